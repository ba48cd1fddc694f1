import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonl } from '../support/lines';
import { sketch } from '../support/results';
import { workspace } from '../support/workspace';

const NONE = { minPassRate: 'off', maxLatencyMs: 'off', maxCostUsd: 'off' };

const arm = (model, passes, cost_usd, cases = 20) =>
  sketch(model, Array.from({ length: cases }, (_, index) => (index < passes ? 'P' : 'F')).join(' '), () => ({
    cost_usd,
  }));

async function withArms(...arms) {
  const space = await workspace();
  await space.add({ 'rows.jsonl': jsonl(arms.flat()) });
  return space;
}

test('with the latency limit off, an arm with no latency is recommended; the JSON keeps its defaults', async () => {
  const { add, cli, store } = await workspace();
  await add({ 'rows.jsonl': readFileSync('tests/fixtures/settings/no-latency.jsonl') });
  expect(await store.bench()).toMatchObject({
    recommended: [],
    limits: { maxLatencyMs: 5000, maxCostUsd: 0.01, minPassRate: 0.9 },
  });
  expect(JSON.parse((await cli(['bench', '--max-latency-ms', 'off', '--json'])).stdout)).toMatchObject({
    recommended: [{ model: 'cheap' }],
    limits: { maxLatencyMs: null, maxCostUsd: 0.01 },
  });
  expect((await cli(['bench'])).stdout).toMatch(
    /Without the default limits \(.*--max-latency-ms off.*\), cheap is the cheapest/,
  );
  expect((await store.makeReport()).html).toContain('cheap is the cheapest of the 2 arms tied for best');
  expect((await store.makeReport({ maxLatencyMs: 900 })).html).toContain('No arm is within a mean latency of 900 ms.');
});

test.each([
  ['failing cheaply wins nothing', [arm('a', 20, 2), arm('b', 2, 1)], {}, /^a has the highest pass rate: 100% at \$2/],
  ['price breaks a tie', [arm('a', 20, 2), arm('b', 19, 1)], {}, /^b is the cheapest of the 2 arms tied for best: 95%/],
  ['a tie on two cases is no reason to pick 0%', [arm('a', 2, 2, 2), arm('b', 0, 1, 2)], {}, /^a has the highest/],
  [
    'an unknown cost is not the cheapest',
    [arm('a', 20, 2), arm('b', 19)],
    { minPassRate: 0.5 },
    /^a has the highest pass rate within a pass rate of 50%: .* The cost of 1 arm is unknown\.$/,
  ],
  ['level arms share the rate', [arm('a', 20), arm('b', 20)], {}, /^a shares the highest pass rate: 100%\./],
  [
    'a cost limit rules out the best',
    [arm('a', 20, 2), arm('b', 9, 1), arm('c', 3, 0.5)],
    { maxCostUsd: 1 },
    /^b has the highest pass rate within a mean cost of \$1/,
  ],
  ['nothing passed', [arm('a', 0, 2), arm('b', 0, 1)], {}, /^No arm has a pass rate above zero/],
])('%s', async (_, arms, limits, sentence) => {
  const { store } = await withArms(...arms);
  expect((await store.bench({ ...NONE, ...limits })).suites[0].recommendation).toMatch(sentence);
});

test('where the leaderboard ties two arms that compare tells apart, both say why', async () => {
  // Six discordant cases give p = 0.031, and three pairs make that 0.094.
  const { store } = await withArms(arm('a', 20), arm('b', 17), arm('c', 14));
  const compare = (filter) => store.compare({ baseline: 'model:c', candidate: 'model:a', filter });
  const correction = expect.stringContaining('corrected for many comparisons (3 pairs');
  const { arms, suites } = await store.bench();
  expect([arms[2].standing, suites[0].warnings]).toEqual(['tied', [correction]]);
  expect(await compare()).toMatchObject({ verdict: 'better', warnings: [correction] });
  expect((await store.bench({ filter: 'model:a,c' })).suites[0].warnings).toEqual([]);
  expect((await compare('model:a,c')).warnings).toEqual([]);
});
