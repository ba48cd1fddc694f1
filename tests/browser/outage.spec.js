import { expect } from '@playwright/test';
import { drop, goTo, visit } from '../support/app.js';
import { jsonl, simpleRun } from '../support/lines.js';
import { signIn, test } from '../support/team.js';

const SESSION = '11111111-2222-4333-8444-555555555555';
const UNREACHABLE = "Spoor can't be reached";
const RULES = '{"permissions":{"allow":["Read"]}}';

test.beforeAll(async ({ team }) => {
  await team.upload('run.jsonl', simpleRun(SESSION));
  const row = { suite: 'outage', case: 'a', passed: false, reason: 'missed: index', session_id: SESSION };
  await team.upload('graded.jsonl', jsonl([row]));
});

test.beforeEach(({ page, team }) => signIn(page, team, 'reviewer-a'));

const getRun = (team) => team.ask(`v1/runs/${SESSION}`);

/** Each form: its page, the button that opens it, what is typed, and where that shows once it is saved. */
const FORMS = [
  ['/failures?filter=suite:outage', 'Name this group', { Name: 'No index' }, 'No index'],
  [`/runs/${SESSION}`, 'Note on the run', { Note: 'Half an hour of thought' }, 'reviewer-a: Half an hour of thought'],
  [`/runs/${SESSION}`, 'Set your own verdict', { Reason: 'It says key' }, 'It says key'],
  ['/runs?filter=case:a', 'Saved filters', { Name: 'Case a' }, 'Case a'],
  ['/explore?by=model', 'Save view', { 'Name of the view': 'By model' }, 'By model'],
  ['/permissions/policies', 'Add a policy', { Name: 'read-only', 'Pasted JSON': RULES }, 'read-only'],
  ['/sources', 'Correct graded.jsonl', { Model: 'heron' }, 'heron'],
];

test('every form keeps its text through an outage and a reload, and saves when tried again', async ({ page, team }) => {
  const form = page.getByRole('dialog');
  const field = (name) => form.getByRole('textbox', { name, exact: true });
  const save = () => form.getByRole('button', { name: 'Save', exact: true }).click();
  for (const [path, button, typed, shown] of FORMS)
    await test.step(button, async () => {
      await visit(page, team.url + path);
      await page.getByRole('button', { name: button }).click();
      for (const [name, text] of Object.entries(typed)) await field(name).fill(text);
      await team.relay.stop();
      await save();
      await expect(form.getByRole('alert')).toContainText(UNREACHABLE);
      for (const [name, text] of Object.entries(typed)) await expect(field(name)).toHaveValue(text);

      await team.relay.start();
      await page.reload();
      for (const [name, text] of Object.entries(typed)) await expect(field(name)).toHaveValue(text);
      await save();
      await expect(page.getByRole('button', { name: 'Save', exact: true })).toBeHidden();
      await expect(page.locator('body')).toContainText(shown, { useInnerText: true });
      expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);
    });
  expect(await getRun(team)).toMatchObject({ status: 'passed', model: 'heron' });
});

test('the page outlasts a refresh, a live update and a link that get no whole answer', async ({ page, team }) => {
  const { id } = await getRun(team);
  const [notice, note] = [page.getByTestId('connection'), page.getByRole('textbox', { name: 'Note', exact: true })];
  await visit(page, `${team.url}/runs/${id}`);
  await page.evaluate(() => Object.assign(window, { isFirstLoad: true }));
  const open = () => page.getByRole('button', { name: 'Note on the run' }).click();

  async function saveInVain() {
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText(UNREACHABLE);
  }

  // A proxy answers for the server: first the save, and then only the refresh that follows it.
  const answerAsProxy = (_, outgoing) => outgoing.writeHead(502).end('<h1>Down</h1>');
  team.relay.intercept = answerAsProxy;
  await open();
  await note.fill('Saved in time');
  await saveInVain();
  team.relay.intercept = (incoming, outgoing) => incoming.method === 'GET' && answerAsProxy(incoming, outgoing);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(note).toBeHidden();
  await expect(notice).toContainText(UNREACHABLE);
  team.relay.intercept = null;
  await expect(page.getByTestId('note')).toContainText('Saved in time');
  await expect(notice).toBeHidden();

  // The server stops half-way through a live update, under an open form.
  await open();
  await note.fill('Still typing');
  const cut = new Promise((done) => {
    team.relay.intercept = ({ headers }, outgoing) => {
      if (headers.rsc) outgoing.writeHead(200, { 'content-type': 'text/x-component' }).write('1:', done);
      return headers.rsc;
    };
  });
  const body = JSON.stringify({ step: null, text: 'From a script', tags: [], author: 'ci' });
  await team.ask(`ui/runs/${id}/note`, { method: 'PUT', body });
  await cut;
  await team.relay.stop();
  team.relay.intercept = null;
  await expect(notice).toContainText(UNREACHABLE);
  await saveInVain();
  await page.keyboard.press('Escape');
  await open();
  await expect(note).toHaveValue('Still typing');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await open();
  await expect(note).toHaveValue('Saved in time');
  await page.keyboard.press('Escape');

  await goTo(page, 'Sources');
  await team.relay.start();
  await expect(page.getByRole('button', { name: 'Correct run.jsonl' })).toBeVisible();
  expect(await page.evaluate(() => window.isFirstLoad)).toBe(true);
});

test('an upload can be tried again after an outage, and a reload warns and then names what it dropped', async ({
  page,
  team,
}) => {
  const tray = page.getByRole('region', { name: 'Import' });
  const files = (...names) => Object.fromEntries(names.map((name) => [`${name}.jsonl`, simpleRun(name)]));
  await visit(page, `${team.url}/runs`);
  await team.relay.stop();
  await drop(page, files('first'));
  await expect(tray).toContainText(UNREACHABLE);
  await team.relay.start();
  await tray.getByRole('button', { name: 'Try again' }).click();
  await expect(tray.getByRole('status')).toHaveText('1 file imported.');

  team.relay.intercept = ({ url }) => url.includes('name=b.jsonl');
  await drop(page, files('a', 'b', 'c'));
  await expect(tray.getByRole('status')).toContainText('2 of 3');
  const asked = [];
  page.on('dialog', (dialog) => asked.push(dialog.type()) && dialog.accept());
  await page.reload();
  expect(asked).toEqual(['beforeunload']);
  await expect(tray.getByRole('status')).toHaveText('2 files not imported.');
  const missing = tray.getByRole('list', { name: 'Not imported' }).getByRole('listitem');
  await expect(missing).toHaveText(['b.jsonl', 'c.jsonl']);

  team.relay.intercept = null;
  await drop(page, files('b'));
  await expect(tray.getByRole('status')).toHaveText('1 file imported.');
  await expect(missing).toHaveText(['c.jsonl']);
  await page.reload();
  await expect(missing).toHaveText(['c.jsonl']);
  expect(asked).toHaveLength(1);
});
