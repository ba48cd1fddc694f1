import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';
import { exported } from '../support/exports';
import { jsonl, simpleRun } from '../support/lines';
import { sketch } from '../support/results';

const tab = (page, name) => page.getByRole('navigation', { name: 'Suite' }).getByRole('link', { name }).click();
const rowOf = (page, table, name) => page.getByRole('table', { name: table }).getByRole('row', { name });
const faultsOf = async (page) => (await axeOn(page).analyze()).violations.map(({ id }) => id);

test('a suite shows its ties, pass^k and slices, recommends within limits, and exports', async ({ page, app }) => {
  const priced = (latency_ms, cost_usd) => (index) => ({
    latency_ms,
    cost_usd,
    metadata: { severity: index ? 'low' : 'high' },
  });
  await app.upload(
    'rows.jsonl',
    jsonl([...sketch('=big', 'PP PP PP', priced(2890, 0.004)), ...sketch('small', 'PP PF PP', priced(1240, 0.001))]),
  );
  await visit(page, `${app.url}/benchmarks/s`);
  await expect(page.getByTestId('lead')).toHaveText(
    '=big leads with 6 of 6 (100%), but is too close to tell from small.',
  );
  await expect(rowOf(page, 'Repeated trials', 'small').getByRole('cell')).toHaveText(['0.833', '0.667', '1.000']);
  await expect(rowOf(page, 'By severity', /low.*small/)).toContainText('3 of 4');
  await expect(page.getByLabel('Max. mean cost')).toHaveValue('');
  await expect(page.getByTestId('recommendation')).toContainText('small is the cheapest of the 2 arms tied for best');
  await page.getByLabel('Min. pass rate').fill('90');
  await page.getByLabel('Max. mean latency').fill('1000');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(rowOf(page, 'Limits', 'small')).toContainText('Misses pass rate (83.3%)');
  await expect(page.locator('main')).toContainText('small is the cheapest of the 2 arms tied for best: 83% at $0.001');

  await page.getByLabel('Min. pass rate').fill('80');
  await page.getByLabel('Max. mean latency').fill('2000');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByTestId('recommendation')).toContainText('small is the cheapest within a pass rate of 80%');
  await expect(rowOf(page, 'Limits', '=big')).toContainText('Misses latency (2.89 s)');

  await tab(page, 'Cases');
  await expect(page).toHaveURL(/cases\?/);
  await page.getByRole('button', { name: 'Share' }).click();
  const report = await page.getByRole('menuitem', { name: /^Report/ }).getAttribute('href');
  expect(await (await fetch(app.url + report)).text()).toContain('a pass rate of 80% and a mean latency of 2');
  await page.keyboard.press('Escape');
  await tab(page, 'Leaderboard');
  await expect(page.getByLabel('Min. pass rate')).toHaveValue('80');
  await page.getByRole('button', { name: 'Clear', exact: true }).click();
  await expect(page.getByLabel('Min. pass rate')).toHaveValue('');

  expect(await exported(page, 'Arms of s', 'CSV')).toEqual([
    'Arm,Rank,Pass rate,95% interval: low,95% interval: high,Passed,Failed,Errored,Mean latency (ms),p95 (ms),Mean cost (USD),Total cost (USD)',
    expect.stringMatching(/^'=big,tied,1,0\.438\d+,(?:1|0\.9{9}\d*),6,0,0,2890,2890,0\.004,0\.024$/),
    expect.stringMatching(/^small,tied,0\.8333/),
  ]);
  expect((await exported(page, 'Arms of s', 'Markdown'))[2]).toContain('| =big | tied | 100.0% | 44–100% | 6 of 6 |');

  await rowOf(page, 'Arms of s', 'small').getByRole('link', { name: '1', exact: true }).click();
  await expect(page.getByTestId('lead')).toHaveText('1 result behind this figure.');
  await visit(page, `${app.url}/benchmarks/s?show=model:small`);
  await expect(page.getByTestId('lead')).toHaveText('6 results behind this figure.');
});

test('B against A gives a verdict, survives a mistyped filter, and leads to two runs side by side', async ({
  page,
  app,
}) => {
  const linked = (model) => (index) => (index === 0 ? { session_id: `run-${model}` } : {});
  await app.upload(
    'rows.jsonl',
    jsonl([...sketch('a', 'FFFFFFFP', linked('a')), ...sketch('b', 'PPPPPPPP', linked('b'))]),
  );
  for (const id of ['run-a', 'run-b']) await app.upload(`${id}.jsonl`, simpleRun(id));
  const sentence = 'B is better by 88 points (58 to 100).';
  expect(await app.get('compare?baseline=model:a&candidate=model:b')).toMatchObject({
    sentence,
    cases: 8,
    regressed: [],
  });
  expect((await app.get('compare?baseline=model:a')).error).toContain('Give two filters');

  await visit(page, `${app.url}/benchmarks/s/compare`);
  await expect(page.getByTestId('lead')).toHaveText(sentence);
  expect(await faultsOf(page)).toEqual([]);
  await page.getByLabel('Filter for A').fill('modle:a');
  await page.keyboard.press('Enter');
  await expect(page.locator('main').getByRole('alert')).toContainText('model');
  await page.getByLabel('Choose A').selectOption('a');
  await expect(page.getByTestId('lead')).toHaveText(sentence);
  await page.getByRole('button', { name: 'Swap A and B' }).click();
  await expect(page.getByTestId('lead')).toHaveText(sentence.replace('better', 'worse'));
  expect(await exported(page, 'Regressed cases', 'CSV')).toHaveLength(8);

  const idOf = async (model) => (await app.get(`runs?filter=model:${model}`)).runs[0].id;
  await expect(page.getByRole('link', { name: 'Side by side: c1' })).toHaveAttribute(
    'href',
    `/runs/compare?a=${await idOf('b')}&b=${await idOf('a')}`,
  );
});

test("the grid filters and pages, exports every case, and opens a case with each arm's output", async ({
  page,
  app,
}) => {
  const named = (model) => (index) => ({ output: `${model} on ${index}`, ...(index === 0 && { case: '../a b?' }) });
  await app.upload(
    'rows.jsonl',
    jsonl([...sketch('a', 'P'.repeat(60), named('a')), ...sketch('b', `F${'P'.repeat(59)}`, named('b'))]),
  );
  await visit(page, `${app.url}/benchmarks/s`);
  await tab(page, 'Cases');
  await expect(page.getByTestId('lead')).toHaveText(
    'Of 60 cases, none failed for every arm, 1 passed for just one, and none is flaky.',
  );
  const rows = await exported(page, 'Cases of s', 'CSV');
  expect([rows.length, rows[1]]).toEqual([61, '../a b?,1,2,passed,failed']);
  await page.getByRole('link', { name: 'Next page' }).click();
  await expect(page.getByText('51–60 of 60')).toBeVisible();
  await page.getByRole('link', { name: 'Solved by one' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(['../a b?']);
  expect(await faultsOf(page)).toEqual([]);

  await page.getByTitle('b: failed').click();
  await expect(page.getByTestId('lead')).toHaveText('Case ../a b? passed 1 of 2 attempts.');
  await expect(page.getByTitle('Output')).toHaveText(['a on 0', 'b on 0']);
  expect(await faultsOf(page)).toEqual([]);
});
