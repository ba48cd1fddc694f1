import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect } from '@playwright/test';
import { applyFilter, drop, goTo, test, visit } from '../support/app';
import { simpleRun } from '../support/lines';

const example = (path) => readFileSync(`examples/${path}`, 'utf8');

test('from dropped files to the failing call, and the figures on every page', async ({ page, app }) => {
  await visit(page, app.url);
  await expect(page.getByText('Nothing imported yet')).toBeVisible();
  const streams = ['success', 'max-turns', 'deny-rule', 'subagent'].map((name) => [
    `${name}.jsonl`,
    example(`sdk-runs/${name}.jsonl`),
  ]);
  await drop(page, { ...Object.fromEntries(streams), 'results.jsonl': example('results.jsonl') });
  await expect(page.getByRole('status')).toHaveText('5 files imported.');
  await expect(page.getByTestId('lead')).toHaveText('2 of 4 runs failed.');
  await page.getByRole('button', { name: 'Close' }).click();

  await goTo(page, 'Runs');
  await expect(page.getByTestId('lead')).toHaveText('4 runs. 2 failed.');
  await applyFilter(page, 'status:failed');
  await expect(page.getByRole('table', { name: 'Runs' }).locator('tbody a')).toHaveText(['deny-rule', 'max-turns']);
  await page.getByRole('link', { name: 'max-turns' }).click();
  await expect(page.getByText('Failed · max turns')).toBeVisible();
  await page.getByRole('option').last().click();
  await page.getByRole('button', { name: /^Go to step/ }).click();
  const detail = page.getByRole('region', { name: 'Step detail' });
  await expect(detail).toContainText('$ npm test');
  await expect(detail).toContainText('FAIL add(1, 2): expected 3, got -1');

  // The filter follows, so these are the two failed recordings: $0.0790 and $0.1137, as their result lines say.
  await goTo(page, 'Usage');
  await expect(page.getByTestId('figure-Cost')).toHaveText('$0.19');
  await expect(page.getByRole('table', { name: 'Tokens and cost by model' }).locator('td')).toHaveText([
    '75',
    '780',
    '196,970',
    '32,442',
    '86%',
    '$0.19',
  ]);

  await goTo(page, 'Permissions');
  await expect(page.getByTestId('lead')).toContainText('8 of 14 calls were denied.');
  const row = (tool) => page.getByRole('row').filter({ has: page.getByRole('link', { name: tool, exact: true }) });
  await expect(row('Bash').getByRole('link', { name: '5 errored' })).toBeVisible();
  await expect(row('Bash').getByRole('link', { name: '3 denied' })).toBeVisible();
  await expect(row('Edit')).toContainText('offered, never used');

  await page.getByRole('button', { name: 'Clear' }).click();
  await expect(page.getByTestId('lead')).toContainText('9 of 22 calls were denied.');
  await goTo(page, 'Benchmarks');
  const cells = page.getByRole('table', { name: 'Arms of fix-add' }).locator('td');
  await expect(cells).toContainText(['50.0%', '15–85%', '2 of 4', '2', '0']);
  await cells.nth(3).getByRole('link').click();
  await expect(page.getByTestId('lead')).toHaveText('2 runs match. All failed.');
});

test('an uncertain table is mapped in a form, then corrected and deleted on Sources', async ({ page, app }) => {
  await visit(page, `${app.url}/sources`);
  await drop(page, { 'grades.csv': 'task,success,correct\na,true,false\nb,true,true\n', 'notes.txt': 'hello' });
  await page.getByLabel('Verdict').selectOption('correct');
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await expect(page.getByRole('status')).toHaveText('1 file imported, 1 failed.');
  await expect(page.getByRole('region', { name: 'Import' })).toContainText(
    'not a known format (text that begins "hello")',
  );
  expect((await app.get('bench')).arms).toMatchObject([{ model: 'grades', modelIsGuess: true, passed: 1 }]);

  await page.getByRole('button', { name: 'Correct grades.csv' }).click();
  await page.getByRole('textbox', { name: 'model' }).fill('alpha');
  await page.getByLabel('Verdict', { exact: true }).selectOption('success');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('table', { name: 'Sources' })).toContainText('alpha');
  expect((await app.get('bench')).arms).toMatchObject([{ model: 'alpha', passed: 2 }]);

  await page.getByRole('button', { name: 'Delete grades.csv' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('Nothing imported yet')).toBeVisible();
});

async function dropFolder(page, folder) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [resolve(folder)], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 700, y: 400, data });
}

const chooseFolder = (page, folder) => page.locator('input[webkitdirectory]').setInputFiles(folder);

for (const [how, give] of Object.entries({ dropped: dropFolder, chosen: chooseFolder })) {
  test(`a ${how} folder is one import, and what it holds besides is skipped`, async ({ page, app }) => {
    await visit(page, app.url);
    await give(page, 'examples');
    await expect(page.getByRole('status')).toHaveText(/^5 files imported, \d+ skipped\.$/);
    expect((await app.get('bench')).arms).toMatchObject([{ results: 4, resultsWithRun: 4, batch: expect.any(String) }]);
  });
}

test('sample data is loaded in one click, marked, and removed in one more', async ({ page, app }) => {
  await visit(page, app.url);
  await page.getByRole('button', { name: 'Load sample data' }).click();
  await expect(page.getByText('Made-up sample data')).toBeVisible({ timeout: 60_000 });
  await app.upload('own.jsonl', simpleRun('own'));
  await page.getByRole('button', { name: 'Remove sample data' }).click();
  await expect(page.getByTestId('figure-Runs')).toHaveText('1');
  await expect(page.getByText('Made-up sample data')).toBeHidden();
});

test.describe('in Los Angeles', () => {
  test.use({ timezoneId: 'America/Los_Angeles' });

  test("charts use the viewer's zone", async ({ page, app }) => {
    await app.upload('a.jsonl', simpleRun('a', { start: Date.parse('2025-01-25T04:08:00Z') }));
    await visit(page, `${app.url}/usage?interval=day`);
    await expect(page.getByText('Times are in America/Los Angeles.')).toBeVisible();
    await expect(page.getByLabel('Cost over time')).toContainText('24 Jan');
  });
});
