import { createHmac } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { goTo, visit } from '../support/app.js';
import { jsonl, simpleRun } from '../support/lines.js';
import { signIn, TOKEN, test } from '../support/team.js';

const SESSION = '99999999-2222-4333-8444-555555555555';
const NAME = '<b>réviseur</b> "a"';

test.beforeAll(async ({ team }) => {
  await team.upload('shared.jsonl', simpleRun(SESSION));
  await team.upload('shared-rows.jsonl', jsonl([{ suite: 'shared', case: 'z', passed: false, session_id: SESSION }]));
});

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

test('over plain HTTP, Import, a dropped folder, Copy and a settings file all work', async ({ page, team }, info) => {
  await signIn(page, team, 'reviewer-a');
  await visit(page, `${team.url}/runs/${SESSION}`);
  expect(await page.evaluate(() => [isSecureContext, 'randomUUID' in crypto, 'clipboard' in navigator])).toEqual([
    false,
    false,
    false,
  ]);
  const choose = async (button, name, text) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button.click()]);
    await chooser.setFiles({ name, mimeType: 'application/json', buffer: Buffer.from(text) });
  };
  const status = page.getByRole('region', { name: 'Import' }).getByRole('status');
  await choose(page.getByRole('button', { name: 'Import' }), 'plain.jsonl', simpleRun('plain'));
  await expect(status).toHaveText('1 file imported.');

  const folder = info.outputPath('night');
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/dropped.jsonl`, simpleRun('dropped'));
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  await expect(status).toHaveText('2 files imported.');

  await page.getByRole('button', { name: /^Copy a link/ }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  const filter = page.getByRole('combobox', { name: 'Filter' });
  await filter.press('ControlOrMeta+v');
  await expect(filter).toHaveValue(new RegExp(`^${team.url}/runs/`));

  await visit(page, `${team.url}/permissions/policies`);
  await press(page, 'Add a policy');
  await page.getByLabel('Name', { exact: true }).fill('from-a-file');
  await choose(page.getByText('Choose settings files…'), 'settings.json', '{"permissions":{"deny":["Bash"]}}');
  await expect(page.getByLabel('Where settings.json lives')).toBeVisible();
  await press(page, 'Save');
  await expect(page).toHaveURL(/coverage\?policy=from-a-file/);
});

test('notes and verdicts carry the name given at sign-in, which an ended session asks for in place', async ({
  page,
  team,
}) => {
  const { id, resultId } = await team.ask(`v1/runs/${SESSION}`);
  const asOther = (path, body) =>
    team.ask(`ui/${path}`, { method: 'PUT', body: JSON.stringify(body), headers: { 'x-spoor-name': 'reviewer-b' } });
  await page.goto(`${team.url}/runs/${id}`);
  await page.getByLabel('Your name').fill(NAME);
  await page.getByLabel('Token').fill('a-wrong-token');
  await press(page, 'Sign in');
  await expect(page.getByRole('alert')).toBeVisible();
  await expect(page.getByLabel('Your name')).toHaveValue(NAME);
  await page.getByLabel('Token').fill(TOKEN);
  await press(page, 'Sign in');
  await expect(page.getByRole('navigation', { name: 'Main' })).toContainText(NAME);
  await visit(page, page.url());

  await press(page, 'Note on the run');
  await page.getByRole('textbox', { name: 'Note', exact: true }).fill('The proxy');
  await asOther(`runs/${id}/note`, { step: null, text: 'The fixture', tags: [] });
  await expect(page.getByTestId('note')).toHaveCount(1);
  await page.context().clearCookies({ name: /^spoor-session/ });
  await press(page, 'Save');
  const again = page.getByRole('dialog', { name: 'Sign in again' });
  await expect(again.getByLabel('Your name')).toHaveValue(NAME);
  await again.getByLabel('Token').fill('a-wrong-token');
  await page.keyboard.press('Enter');
  await expect(again.getByRole('alert')).toHaveText('That token does not open this server.');
  await again.getByLabel('Token').fill(TOKEN);
  await again.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByTestId('note')).toHaveText([`${NAME}: The proxy`, 'reviewer-b: The fixture']);
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await press(page, 'Set your own verdict');
  await page.getByRole('textbox', { name: 'Reason' }).fill('Right after all');
  await asOther(`results/${resultId}/verdict`, { verdict: 'skipped', reason: 'A broken case' });
  await expect(page.getByRole('dialog')).toContainText('reviewer-b saved this while you were writing');
  await press(page, 'Replace');
  await expect(page.getByTestId('own-verdict')).toHaveText(`${NAME} passed it: Right after all`);
  await press(page, 'Remove the note by reviewer-b');
  await press(page, 'Remove');
  await expect(page.getByTestId('note')).toHaveText([`${NAME}: The proxy`]);

  // A link that is followed after the session has ended waits for the sign-in.
  await page.context().clearCookies({ name: /^spoor-session/ });
  await goTo(page, 'Runs');
  await page.getByTestId('connection').getByRole('button', { name: 'Sign in' }).click();
  await again.getByLabel('Token').fill(TOKEN);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${team.url}/runs`);

  await page.evaluate(() => localStorage.setItem('spoor:view', '{"name":"A draft"}'));
  await press(page, 'Sign out');
  await expect(page.getByRole('heading', { name: 'Sign in to Spoor' })).toBeVisible();
  expect(await page.evaluate(async () => [localStorage.length, (await fetch('/api/v1/stats')).status])).toEqual([
    0, 401,
  ]);
});

test('a session from before names still opens the server, and a name cannot be put into one', async ({ team }) => {
  const expiry = Date.now() + 60_000;
  const signature = createHmac('sha256', TOKEN).update(`session ${expiry}`).digest('base64url');
  const ask = async (session) => {
    const cookie = `spoor-session-${new URL(team.direct).port}=${session}`;
    return (await fetch(`${team.direct}/api/v1/stats`, { headers: { cookie } })).status;
  };
  expect(await ask(`${expiry}.${signature}`)).toBe(200);
  expect(await ask(`${expiry}.${Buffer.from('reviewer-b').toString('base64url')}.${signature}`)).toBe(401);
});
