import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';
import { jsonl, simpleRun, stream } from '../support/lines';
import { sketch } from '../support/results';
import { PATCH } from '../support/shown-evidence';

const faultsOf = async (page) => (await axeOn(page).analyze()).violations.map(({ id }) => id);

function editingRun() {
  const say = stream('edits');
  const edit = (name, before, after, options) =>
    say.call('Edit', { file_path: `/home/dev/shop/${name}`, old_string: before, new_string: after }, 'ok', options);
  return jsonl([
    say.init(),
    say.prompt('Mend the total'),
    ...say.call('Read', { file_path: '/home/dev/shop/total.js', offset: 40 }, '40\tlet sum = 1;\n41\treturn sum;'),
    ...edit('total.js', 'sum = 1', 'sum = 2'),
    ...edit('total.js', 'sum = 2', 'sum = "<img src=x>"'),
    ...edit('total.js', 'return', 'yield', { isError: true }),
    ...edit('notes.md', 'old', 'new'),
    ...edit('debug.js', 'quiet', 'loud'),
    ...edit('debug.js', 'loud', 'quiet'),
    ...say.call('Bash', { command: 'npx prettier --write src && sort list > list.txt' }),
    say.result(),
  ]);
}

test('Changes shows net diffs, links hunks and doubts to their steps, and offers the patch', async ({ page, app }) => {
  await app.upload('edits.jsonl', editingRun());
  const artifacts = [{ name: 'fix.diff', kind: 'patch', text: PATCH }];
  await app.upload('rows.jsonl', jsonl([{ case: 'total', passed: true, session_id: 'edits', artifacts }]));
  const { id } = (await app.get('runs')).runs[0];
  const calls = (await app.get(`runs/${id}`)).steps
    .filter(({ kind }) => kind === 'tool')
    .map(({ number }) => String(number));
  await visit(page, `${app.url}/runs/${id}`);
  await page.getByRole('button', { name: 'Changes' }).click();
  await expect(page).toHaveURL(/view=changes/);
  await page.reload();

  const region = (name) => page.getByRole('region', { name, exact: true });
  await expect(region('Changes')).toContainText('The steps show changes to 2 files: 2 lines added and 2 removed.');
  await expect(region('total.js').getByTestId('hunk')).toHaveText(
    /^Line 40.*40−let sum = 1;40\+let sum = "<img src=x>";4141 return sum;$/,
  );
  await expect(region('total.js').getByRole('link')).toHaveText(calls.slice(1, 3));
  await expect(region('notes.md').getByTestId('hunk')).toHaveText(
    new RegExp(`not show where in the file. step${calls[4]}−old\\+new$`),
  );
  await expect(region('No net change')).toContainText('debug.js');
  await expect(page.getByRole('list', { name: 'Failed edits' }).getByRole('link')).toHaveText([calls[3]]);
  await expect(region('May have changed more').getByRole('listitem')).toHaveText([
    `list.txt step${calls[7]}`,
    `Formatters can change any file step${calls[7]}`,
  ]);
  expect(await faultsOf(page)).toEqual([]);

  await page.getByRole('button', { name: 'Fold all' }).click();
  await expect(page.getByTestId('hunk')).toHaveCount(0);
  await page.getByLabel('Find in the run').fill('sum = 2');
  await expect(region('total.js').locator('[aria-current]')).toHaveText(calls[1]);

  await expect(region('Changes')).toContainText('including changes to cart.py');
  await page.getByRole('button', { name: 'Open the patch' }).click();
  await expect(page.getByRole('dialog', { name: 'Patch' })).toContainText('cart.py');
  await page.keyboard.press('Escape');
  await region('total.js')
    .getByRole('link', { name: `Step ${calls[2]}` })
    .click();
  await expect(page.getByTestId('diff')).toContainText('sum = 2');
  await expect(page).not.toHaveURL(/view=changes/);
});

test('a case opened from a comparison has A beside B, and batches go by their names', async ({ page, app }) => {
  const BATCHES = { a: '2024-08-01T15:53:26.301478', b: '2024-08-01T16:20:43.824977', c: 'nightly' };
  const more = (model) => (index, trial) => ({
    batch: BATCHES[model],
    ...(index === 0 && { expected: 'Monday', output: `${model} says ${trial}`, session_id: `${model}${trial}` }),
  });
  const rows = Object.entries({ a: 'FF P', b: 'FP P', c: 'P P' }).flatMap(([model, outcomes]) =>
    sketch(model, outcomes, more(model)),
  );
  await app.upload(
    'rows.jsonl',
    jsonl(rows.map((row) => ({ ...row, started_at: `2024-08-01T0${row.model === 'a' ? 1 : 2}:00:00Z` }))),
  );
  for (const id of ['a0', 'a1', 'b0', 'b1'])
    await app.upload(`${id}.jsonl`, simpleRun(id, { start: Date.parse('2024-08-01T03:00:00Z') }));
  const idOf = async (session) => (await app.get('runs')).runs.find(({ externalId }) => externalId === session).id;
  const [main, comparison] = [
    page.locator('main'),
    `${app.url}/benchmarks/s/compare?baseline=model:a&candidate=model:b`,
  ];
  const showsNames = async () => {
    await expect(main).toContainText('1 Aug 2024, 01:00');
    await expect(main).not.toContainText('T15:53');
  };

  await visit(page, comparison);
  await expect(page.getByTestId('lead')).toContainText('Too close to tell');
  await expect(main).toContainText('The rule ignores chance, so this does not show that B is better.');
  await expect(main).not.toContainText('Improved');
  await showsNames();

  await page.getByRole('table', { name: 'Fixed cases' }).getByRole('link', { name: 'c1', exact: true }).click();
  await expect(page.getByTestId('lead')).toHaveText(
    'On case c1, A passed 0 of 2 attempts and B passed 1 of 2 attempts.',
  );
  await expect(page.getByRole('region', { name: 'Expected' })).toHaveText('Monday');
  const [a, b] = [page.getByTestId('side-A'), page.getByTestId('side-B')];
  await expect(a.getByRole('article')).toContainText(['a says 0', 'a says 1']);
  await expect(b.getByRole('article')).toContainText(['b says 0', 'b says 1']);
  const [left, right] = [await a.boundingBox(), await b.boundingBox()];
  expect([left.y, left.x + left.width <= right.x]).toEqual([right.y, true]);
  await showsNames();
  expect(await faultsOf(page)).toEqual([]);
  await expect(page.getByRole('link', { name: 'The comparison' })).toHaveAttribute(
    'href',
    comparison.slice(app.url.length),
  );

  await a.getByRole('link', { name: 'Compare with B' }).first().click();
  await expect(page).toHaveURL(`${app.url}/runs/compare?a=${await idOf('a0')}&b=${await idOf('b1')}`);
  await showsNames();
  await page.goBack();
  await page.getByRole('link', { name: 'All arms' }).click();
  await expect(page.getByTestId('lead')).toHaveText('Case c1 passed 2 of 5 attempts.');
  await expect(page.getByRole('region', { name: 'Expected' })).toHaveText('Monday');

  for (const path of ['/runs', '/failures?filter=model:a', `/runs/${await idOf('a0')}`]) {
    await page.goto(app.url + path);
    await showsNames();
  }
});
