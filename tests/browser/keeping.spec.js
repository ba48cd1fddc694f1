import { expect } from '@playwright/test';
import { applyFilter, test, visit } from '../support/app.js';
import { jsonl, simpleRun } from '../support/lines.js';

const session = (digit) => `${String(digit).repeat(8)}-2222-4333-8444-555555555555`;

test('a verdict, a note, a saved filter and two ticked runs', async ({ app, page }) => {
  const details = { expectations: { found: ['injection'], missed: ['parameterized'], unexpected: [] } };
  const rows = [1, 2].map((digit) => ({
    suite: 'review',
    case: `sql-${digit}`,
    passed: false,
    session_id: session(digit),
    details,
  }));
  for (const digit of [1, 2]) await app.upload(`run-${digit}.jsonl`, simpleRun(session(digit)));
  await app.upload('graded.jsonl', jsonl(rows));
  await visit(page, `${app.url}/runs/${session(1)}`);
  await page.getByRole('option', { name: /Done/ }).click();
  await expect(page.getByRole('list', { name: 'Expectations' })).toHaveText('missed parameterizedfound injection');

  await page.getByRole('button', { name: 'Set your own verdict' }).click();
  await page.getByLabel('Reason').fill('It says "bound values"');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Grades' })).toContainText('set by a person');

  await page.getByRole('button', { name: /^Note on step/ }).click();
  await page.getByLabel('Note', { exact: true }).fill('<b>Add the synonym</b>');
  await page.getByLabel('Tags').fill('grader-gap');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByTestId('note')).toContainText('<b>Add the synonym</b>');

  await page.getByRole('link', { name: '#grader-gap' }).click();
  await expect(page.getByRole('table', { name: 'Runs' }).getByLabel('Set by a person')).toHaveCount(1);
  await page.getByRole('button', { name: 'Saved filters' }).click();
  await page.getByLabel('Name').fill('Gaps in the grader');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('link', { name: /Gaps in the grader/ })).toBeVisible();
  await page.keyboard.press('Escape');

  await applyFilter(page, '');
  for (const name of ['Compare sql-2', 'Compare sql-1']) {
    await page.getByLabel(name).click();
    await expect(page.getByLabel(name)).toBeChecked();
  }
  await expect(page.getByRole('link', { name: 'Compare the two' })).toHaveAttribute(
    'href',
    /^\/runs\/compare\?a=\w+&b=\w+$/,
  );

  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Go to' }).fill('gaps');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('combobox', { name: 'Filter' })).toHaveValue('tag:grader-gap');
});

test('the palette finds a suite, and ? lists the shortcuts', async ({ demo, page }) => {
  const [{ suite }] = (await demo.get('bench')).arms;
  await visit(page, `${demo.url}/sources`);
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Next, previous step');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Go to' }).fill(suite.slice(0, 4));
  await page.getByRole('option', { name: `${suite} Suite` }).click();
  await expect(page).toHaveURL(`${demo.url}/benchmarks/${suite}`);
});
