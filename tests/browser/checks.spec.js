import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';
import { jsonl } from '../support/lines';
import { manyTests, refundRun } from '../support/shown-evidence';

async function openRun(page, app, { query = '', lookUps = 0 } = {}) {
  for (const [name, content] of Object.entries(refundRun(lookUps))) await app.upload(name, content);
  await visit(page, `${app.url}/runs/refund${query}`);
  return page.getByRole('list', { name: 'Failed checks' }).getByRole('listitem');
}

async function listFindings(page) {
  const { violations } = await axeOn(page).analyze();
  return violations.filter(({ impact }) => ['serious', 'critical'].includes(impact)).map(({ nodes }) => nodes[0].html);
}

test('a run leads with its checks: the differing field marked, each linked to its step', async ({ page, app }) => {
  const failed = await openRun(page, app);
  await expect(page.getByRole('heading', { name: 'Checks, 1 of 4 held' })).toBeVisible();
  await expect(failed.first().locator('mark')).toHaveText(['40', '120']);
  await expect(failed.first()).not.toContainText('card');
  await expect(failed.nth(1).locator('[data-side=found]')).toContainText('not made');
  await expect(failed.nth(2).locator('[data-side=expected]')).toContainText('no such call');
  await expect(page.getByRole('list', { name: 'Not counted toward the verdict' })).toHaveText('is brief');

  await failed.nth(2).getByRole('button', { name: 'step 3' }).press('Enter');
  await expect(page.getByRole('option', { selected: true })).toContainText('cancel_order');
  await failed.first().getByRole('button', { name: 'issue_refund' }).press('Enter');
  await expect(failed.first()).toContainText('payments[0].via: card');
  expect(await listFindings(page)).toEqual([]);

  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 700, height: 900 });
  expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  expect(await listFindings(page)).toEqual([]);
  await page.keyboard.press('c');
  await expect(failed).toHaveCount(0);
});

test('the verifier’s output opens at its failure, the patch as a diff, and the URL keeps which', async ({
  page,
  app,
}) => {
  await openRun(page, app);
  expect(await page.content()).not.toContain('fetching part');
  await page.keyboard.press('v');
  const sheet = page.getByRole('dialog');
  await expect(sheet.getByText('assert 7 == 8')).toBeInViewport();
  expect(await sheet.getByText('fetching part').count()).toBeLessThan(200);
  expect(await listFindings(page)).toEqual([]);

  await sheet.getByRole('button', { name: 'Patch' }).click();
  await expect(page).toHaveURL(/artifact=fix\.diff/);
  await page.reload();
  await expect(sheet).toContainText('8+    return <b>sum</b>(lines)');
  await page.keyboard.press('Escape');
  await expect(sheet).toHaveCount(0);
  await expect(page).not.toHaveURL(/artifact/);
});

test('what is sought in a run is found in its artifacts', async ({ page, app }) => {
  await openRun(page, app, { query: '?find=Quokka' });
  await page.getByRole('button', { name: 'In out.txt' }).click();
  const sheet = page.getByRole('dialog');
  await expect(sheet.locator('mark')).toHaveText('quokka');
  await expect(sheet.locator('mark')).toBeInViewport();

  await sheet.getByLabel('Find in the file').fill('part 4321');
  await page.keyboard.press('Enter');
  await expect(sheet.getByRole('status')).toHaveText('2 of 2');
  await expect(sheet.locator('[aria-current=true]')).toHaveText('9323fetching part 4321');
});

test('a long run gets its checks after it has opened', async ({ page, app }) => {
  const failed = await openRun(page, app, { query: '?step=1', lookUps: 1600 });
  await failed.first().getByRole('button', { name: 'step 1,602' }).click();
  await expect(page.getByRole('option', { selected: true })).toContainText('issue_refund');
});

test('a result with no run shows its evidence on the case’s page, with passing tests folded', async ({ page, app }) => {
  await app.upload('rows.jsonl', manyTests());
  await visit(page, `${app.url}/benchmarks/repairs/case?name=cart`);
  await expect(page.getByTestId('diagnosis')).toContainText('test_total');
  await expect(page.getByRole('list', { name: 'Failed checks' })).toContainText(/passed before.*assert 7 == 8/);
  expect(await page.content()).not.toMatch(/test_holds|Traceback of/);

  await page.getByRole('button', { name: /test_total/ }).click();
  await expect(page.getByText('Traceback of the total')).toBeVisible();
  await page.getByRole('button', { name: 'Show 200 of 3,000 that held' }).click();
  await expect(page.getByRole('list', { name: 'Checks that held' }).getByRole('listitem')).toHaveCount(200);

  await page.getByRole('button', { name: 'Patch' }).click();
  await expect(page).toHaveURL(/result=.+&artifact=fix\.diff/);
  await page.reload();
  await expect(page.getByRole('dialog', { name: 'Patch' })).toContainText('cart.py');
});

test('a wrong answer stands beside the expected one', async ({ page, app }) => {
  const row = {
    suite: 'quiz',
    case: 'day',
    passed: false,
    output: 'It ships on Friday',
    expected: 'It ships on Monday',
  };
  await app.upload('rows.jsonl', jsonl([row]));
  await visit(page, `${app.url}/benchmarks/quiz/case?name=day`);
  await expect(page.getByRole('region', { name: 'Evidence' })).toContainText('It ships on Monday');
});
