import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { jsonl, simpleRun } from '../support/lines';

test('four clicks lead from the overview to a group, its failing step, and where a passing twin differs', async ({
  page,
  demo,
}) => {
  await visit(page, demo.url);
  const rising = page.getByRole('table', { name: 'New and growing failures' });
  await expect(rising).toContainText('Growing');
  await rising.getByRole('link', { name: 'A connection was refused' }).click();
  const group = page.getByRole('region', { name: 'Chosen group' });
  await expect(group.getByTestId('diagnosis')).toContainText('ECONNREFUSED');
  await expect(page.getByRole('table', { name: 'Infrastructure' })).toContainText('Gone');

  await group.getByRole('link', { name: /^Open at step/ }).click();
  await expect(page.getByRole('region', { name: 'Step detail' })).toContainText('connect ECONNREFUSED');

  await page.getByRole('link', { name: 'Compare with a pass' }).click();
  await expect(page.getByRole('region', { name: 'Run A' })).toContainText('Failed');
  await expect(page.getByRole('region', { name: 'Run B' })).toContainText('Passed');
  await expect(page.getByTestId('difference')).toContainText('Difference 1 of');
  await expect(page.getByRole('region', { name: 'Chosen step' }).getByTestId('split-diff').first()).toBeInViewport();

  await page.getByRole('button', { name: 'Next difference' }).click();
  await page.reload();
  await expect(page.getByTestId('difference')).toContainText('Difference 2 of');
});

test('a group shows its example in place, and keeps the name and the state that it is given', async ({ page, app }) => {
  const errors = ['TypeError: cart is not iterable', 'TypeError: cart is not iterable', 'RangeError: too deep'];
  await app.upload(
    'runs.jsonl',
    errors.map((output, index) => simpleRun(`run-${index + 1}`, { output, isError: true })).join(''),
  );
  await app.upload(
    'rows.jsonl',
    jsonl(errors.map((_, index) => ({ case: `c${index}`, passed: false, session_id: `run-${index + 1}` }))),
  );
  await visit(page, `${app.url}/failures`);
  await expect(page.getByTestId('lead')).toHaveText('3 runs failed, from 2 causes.');
  await page.getByRole('link', { name: 'RangeError: too deep' }).click();
  const group = page.getByRole('region', { name: 'Chosen group' });
  await expect(group.locator('pre')).toHaveText(['$ npm test', 'RangeError: too deep']);

  await group.getByRole('button', { name: 'Known' }).click();
  await expect(group.getByRole('button', { name: 'Known' })).toHaveAttribute('aria-pressed', 'true');
  await group.getByRole('button', { name: 'Name this group' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Endless recursion');
  await page.keyboard.press('Enter');
  await expect(group.getByRole('heading', { level: 2 })).toHaveText('Endless recursion');
  expect((await app.get('failures')).groups).toMatchObject([
    { count: 2, name: null, state: 'open' },
    { count: 1, name: 'Endless recursion', state: 'known', runs: [{ externalId: 'run-3' }] },
  ]);
});
