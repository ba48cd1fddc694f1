import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';
import { helpDesk, turns } from '../support/dialogues';
import { jsonl, transcript } from '../support/lines';

const getStep = (page, number) => page.getByRole('article', { name: `Step ${number}`, exact: true });
const getSelected = (page) => page.locator('article[aria-current=true], [role=option][aria-selected=true]');

/** The matches of Find that a reader can see: marked, and not scrolled away or covered. */
const listVisibleMatches = (page) =>
  page.evaluate(() =>
    [...(CSS.highlights.get('found') ?? [])]
      .filter((range) => {
        const [box] = range.getClientRects();
        return box && document.elementFromPoint(box.x + 2, box.y + box.height / 2)?.contains(range.startContainer);
      })
      .map(String),
  );

test('a dialogue reads as a conversation, by mouse and by keyboard', async ({ page, app }) => {
  for (const [name, content] of Object.entries(helpDesk('desk'))) await app.upload(name, content);
  await visit(page, `${app.url}/runs/desk`);
  const conversation = page.getByRole('region', { name: 'Conversation' });
  const selected = getSelected(page);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await test.step('it opens at the failed check, which is pinned at its call', async () => {
    await expect(selected).toHaveAccessibleName('Step 36');
    await expect(selected.getByRole('list', { name: 'Checks that failed here' }).locator('mark')).toHaveText([
      '40',
      '120',
    ]);
    await expect(selected.getByTestId('json-tree')).toBeInViewport();
    await expect(getStep(page, 38)).toContainText('Answer 16 ends.');
    expect(
      (await axeOn(page).include('main').analyze()).violations.filter(({ impact }) =>
        ['serious', 'critical'].includes(impact),
      ),
    ).toEqual([]);
  });

  await test.step('calls open in place, and a subagent unfolds under its call', async () => {
    await press('Home', 'J', 'j', 'j');
    await expect(selected).toHaveAccessibleName('Step 5');
    await expect(selected).not.toContainText('delivered');
    await press('Enter');
    await expect(selected).toContainText('state: delivered');
    await selected.getByRole('button', { name: /^get_order/ }).click();
    await expect(selected).not.toContainText('delivered');
    await press('j');
    await expect(selected.getByRole('button', { name: '1 subagent, 3 steps 1 error' })).toBeVisible();
    await expect(getStep(page, 7)).toHaveCount(0);
    await press('l', 'j');
    await expect(selected.getByRole('heading')).toHaveText('Check stock · scout');
    await press('h');
    await expect(selected).toHaveAccessibleName('Step 6');
    await expect(getStep(page, 7)).toHaveCount(0);
    await press('e');
    await expect(selected).toHaveAccessibleName('Step 8');
    await expect(selected.locator('pre')).toBeInViewport();
  });

  await test.step('the timeline and the address follow the scroll, and a click on the timeline scrolls', async () => {
    const getBandX = async () => (await page.getByTestId('on-screen').boundingBox()).x;
    const before = await getBandX();
    await conversation.hover();
    await page.mouse.wheel(0, 1500);
    await expect(selected).not.toHaveAccessibleName('Step 8');
    await expect(selected).toBeInViewport();
    expect(await getBandX()).toBeGreaterThan(before + 50);
    const number = Number((await selected.getAttribute('aria-label')).replace('Step ', ''));
    await expect(page).toHaveURL(new RegExp(`step=${(await app.get('runs/desk')).steps[number - 1].id}`));
    const box = await page.locator('[data-lane="0"] [data-tone=prompt] rect').last().boundingBox();
    await page.mouse.click(box.x + box.width / 2, box.y + 5);
    await expect(selected).toContainText('Question 30');
    await expect(selected).toBeInViewport();
  });

  await test.step('Find counts the hits in a folded subagent, and crosses a line break in an artifact', async () => {
    const find = page.getByLabel('Find in the run');
    await find.fill('nine lamps');
    await expect(selected).toHaveAccessibleName('Step 9');
    await find.press('Escape');
    await press('h');
    await expect(selected).toContainText('1 found');
    await find.fill('wrong amount');
    await page.getByRole('button', { name: 'In out.txt' }).click();
    await expect(page.getByRole('dialog').locator('mark')).toHaveText(['wrong', 'amount']);
    await press('Escape');
    await find.fill('Question 30');
    await expect(selected).toContainText('Question 30');
  });

  await test.step('the URL holds the view, and the step carries over', async () => {
    await page.getByRole('button', { name: 'Steps', exact: true }).click();
    await expect(page).toHaveURL(/view=steps/);
    await page.reload();
    await expect(page.getByRole('region', { name: 'Step detail' })).toContainText('Question 30');
  });
});

test('a long conversation opens at its step, stays there as the rest loads, and loads text in batches', async ({
  page,
  app,
}) => {
  await app.upload('long.jsonl', jsonl(turns(transcript('long'), 1, 800)));
  const asked = [];
  page.on('request', (request) => /\/(?:bodies\?|steps\/)/.test(request.url()) && asked.push(request.url()));
  await visit(page, `${app.url}/runs/long?step=1200`);
  await expect(page.getByTestId('on-screen')).toBeVisible();
  await expect(getSelected(page)).toContainText('Answer 600 ends.');
  await expect(getSelected(page)).toBeInViewport({ ratio: 0.99 });
  expect(await page.getByRole('article').count()).toBeLessThan(30);
  await page.keyboard.press('End');
  await expect(page.getByText('Answer 800 ends.')).toBeInViewport();
  expect(asked.length).toBeLessThan(6);
});

for (const view of ['steps', 'conversation']) {
  test(`in ${view}, only the reader moves the selection, and a note stays on its step`, async ({ page, app }) => {
    const id = `live-${view}`;
    const log = transcript(id);
    const lines = turns(log, 1, 12);
    await app.upload(`${id}.jsonl`, jsonl(lines));
    const selected = getSelected(page);
    await visit(page, `${app.url}/runs/${id}?view=${view}&step=3&find=begins`);
    await expect(page.getByRole('status')).toHaveText('– of 12');
    await expect(selected).toContainText('Question 2');

    await app.upload(`${id}-later.jsonl`, jsonl([lines, turns(log, 13, 14)]));
    await expect(page.getByRole('status')).toHaveText('– of 14');
    await expect(selected).toContainText('Question 2');
    await expect(page).toHaveURL(/step=3/);

    // Find answers only once the note is open.
    const dialog = page.getByRole('dialog', { name: 'Note on step 3' });
    await page.route('**/find?*', (route) => dialog.waitFor().then(() => route.continue()), { times: 1 });
    await page.getByLabel('Find in the run').fill('Question 14');
    await page.getByRole('button', { name: 'Note on step 3', exact: true }).click();
    await expect(page.locator('[role=status]', { hasText: / of 1$/ })).toBeAttached();
    await dialog.getByLabel('Note', { exact: true }).fill('Asked twice');
    await dialog.getByRole('button', { name: 'Save', exact: true }).click();
    await expect(dialog).toHaveCount(0);
    const { steps, notes } = await app.get(`runs/${id}`);
    expect(notes).toMatchObject([{ step: steps[2].id, text: 'Asked twice' }]);
    await expect(selected).toContainText(view === 'steps' ? 'Question 14' : 'Asked twice');
  });

  test(`in ${view}, a search lands on its best match, and no hit is out of sight`, async ({ page, app }) => {
    const id = `hits-${view}`;
    const log = transcript(id);
    const filler = (lines) => 'an ordinary line of output\n'.repeat(lines);
    const rows = Array.from({ length: 150 }, (_, row) => ({ a: { b: { c: row === 140 ? 'folded otter' : row } } }));
    const lines = [
      log.prompt(`Is the ${id} gate shut?`),
      log.call('Bash', { command: 'make' }, `${filler(300)}the gate\n   latch broke\n${filler(300)}`),
      log.call('Bash', { command: 'make all' }, `${filler(3000)}a late heron\n${filler(10)}`),
      log.call('Read', { file_path: '/home/dev/shop/a.js' }, '7\tconst wren =\n8\t  finch;'),
      log.call('list_rows', {}, JSON.stringify({ rows })),
      log.call('Bash', { command: 'ls', description: 'Look for the badger' }),
      log.reply('A **bold** stoat'),
    ];
    await app.upload(`${id}.jsonl`, jsonl(lines));
    const filter = `gate latch broke "${id}"`;
    await visit(page, `${app.url}/runs?${new URLSearchParams({ filter })}`);
    await expect(page.locator('main mark')).toHaveText('gate latch broke');
    const address = await page.getByRole('table', { name: 'Runs' }).locator('tbody a').getAttribute('href');
    await visit(page, `${app.url}${address}&view=${view}`);
    await expect.poll(() => listVisibleMatches(page)).toEqual(['gate\n   latch broke']);

    for (const [text, shown = text] of [
      ['late heron'],
      ['wren = finch', 'wren =8  finch'],
      ['folded otter'],
      ['the badger'],
      ['bold stoat'],
    ]) {
      await page.getByLabel('Find in the run').fill(text);
      await expect.poll(() => listVisibleMatches(page), text).toEqual([shown]);
    }
  });
}
