import { expect, test } from 'vitest';
import { DIMENSIONS } from '../../lib/features/explore/dimensions';
import { jsonl, simpleRun, T0 } from '../support/lines';
import { imported } from '../support/workspace';

const HOUR = 3_600_000;
const row = (model, name, passed, rest) => ({ suite: 'shop', model, case: name, passed, ...rest });

/** Graded and ungraded runs, a run with two results, and results with no run. */
const mixed = () =>
  imported({
    a: simpleRun('a', { cost: 0.1, command: 'git push', isError: true, labels: { tags: ['flaky', 'slow'] } }),
    b: simpleRun('b', {
      cost: 0.9,
      model: 'claude-opus-4-5',
      start: T0 + 30 * HOUR,
      result: { subtype: 'error_max_turns' },
    }),
    c: simpleRun('c', { cost: 0.3, start: T0 + 40 * 24 * HOUR }),
    d: simpleRun('d', { cost: 0.5, start: T0 + 9 * HOUR }),
    rows: jsonl([
      row('claude-haiku-4-5', 'f(1)', true, { session_id: 'c', metadata: { 'the tier': 'gold' } }),
      row('claude-haiku-4-5', 'two', false, { session_id: 'c', metadata: { 'the tier': 'a, b' } }),
      row('claude-haiku-4-5', 'three', false, { session_id: 'd', reason: 'wrong total' }),
      row('plain', 'f(1)', true, { cost_usd: 0.25, latency_ms: 300, variant: 'short', tags: ['slow'] }),
      row('plain', 'two', false, { timestamp: '2026-03-08T07:30:00Z', metadata: { 'the tier': 'gold' } }),
    ]),
  });

test('every row of every dimension has the figures that stats gives for its filter', async () => {
  const { store, results } = await mixed();
  const timeZone = 'America/New_York';
  const singles = [...DIMENSIONS.map(({ name }) => name), 'meta:"the tier"', 'cost>0.2 OR has:error', '"wrong total"'];
  for (const by of [...singles.map((name) => [name]), ['tag', 'day'], ['suite', 'model', 'batch:latest']]) {
    const { rows, total } = await store.explore({ by, filter: 'suite:shop OR -suite:*', timeZone });
    expect([total.runs, total.results, total.costUsd]).toEqual([4, 5, 2.05]);
    expect(rows.reduce((sum, { runs }) => sum + runs, 0)).toBeGreaterThanOrEqual(4);
    for (const one of rows) {
      const { runs, costUsd, tokens, partialCost, toolCalls, ...stats } = await store.stats({ ...one, timeZone });
      const listed = (await store.listResults({ filter: one.filter, timeZone })).results;
      expect(one, one.filter).toMatchObject({
        ...{ runs, costUsd, tokens, partialCost, results: stats.results, toolCalls: runs ? toolCalls : null },
        passed: listed.filter(({ verdict }) => verdict === 'passed').length,
      });
    }
  }
  expect(await results()).toHaveLength(5);
});

test('a filter groups as yes or no, with its share of each model, and unknown stays unknown', async () => {
  const { store } = await mixed();
  const { rows, sentence, notes } = await store.explore({ by: ['model', 'has:error'] });
  expect(rows.map(({ key, runs, share, passRate, meanCostUsd }) => [key, runs, share, passRate, meanCostUsd])).toEqual([
    [['claude-haiku-4-5', true], 1, 1 / 3, null, 0.1],
    [['claude-haiku-4-5', false], 2, 2 / 3, 1 / 3, 0.4],
    [['plain', false], 0, 1, 0.5, 0.25],
    [['claude-opus-4-5', false], 1, 1, null, 0.9],
  ]);
  expect(rows[2]).toMatchObject({ meanTokens: null, meanToolCalls: null, meanDurationMs: 300, partialCost: 1 });
  expect(sentence).toBe('`has:error` holds for 17% of 6 attempts, from 0% for plain to 33% for claude-haiku-4-5.');
  expect(notes).toContain('Pass rates leave out 2 attempts with no verdict.');
  const byTag = await store.explore({ by: ['tag'] });
  expect(byTag.rows.map(({ key, share }) => [key[0], share])).toEqual([
    ['slow', 2 / 6],
    ['flaky', 1 / 6],
    [null, 4 / 6],
  ]);
  expect(byTag.notes[0]).toContain('Groups overlap');
});

test('pass rates, intervals and scores are those of bench, and repeats do not narrow an interval', async () => {
  const cases = Array.from({ length: 10 }, (_, index) => index);
  const { store, arms } = await imported({
    rows: jsonl([
      ...cases.map((index) => row('once', `c${index}`, index < 6, { score: index < 6 ? 1 : 0.25 })),
      ...cases.flatMap((index) => [0, 1, 2, 3].map((trial) => row('steady', `c${index}`, index < 6, { trial }))),
      ...cases.flatMap((index) => [0, 1].map((trial) => row('flaky', `c${index}`, index + 4 * trial < 5, { trial }))),
      { suite: 'shop', model: 'flaky', case: 'late' },
    ]),
  });
  const { rows, sentence } = await store.explore({ by: ['model'] });
  const find = (model) => rows.find(({ key }) => key[0] === model);
  expect(await arms()).toHaveLength(3);
  for (const { model, passRate, interval, meanScore, results } of await arms())
    expect(find(model)).toMatchObject({
      ...{ passRate, results, runs: 0, costUsd: null },
      interval: interval.map((end) => expect.closeTo(end, 12)),
      meanScore: meanScore === null ? null : expect.closeTo(meanScore, 12),
    });
  // Wilson's interval for 6 of 10.
  expect(find('steady').interval).toEqual([expect.closeTo(0.3127, 4), expect.closeTo(0.8318, 4)]);
  expect(sentence).toBe(
    'Pass rate goes from 30% (6 of 20) for flaky to 60% (6 of 10) for once, across 3 groups. Their 95% intervals overlap.',
  );
  const top = await store.explore({ by: ['model'], sort: 'runs', limit: 1, offset: 1 });
  expect([top.groups, top.rows.map(({ key }) => key)]).toEqual([3, [['flaky']]]);
});

test('it says where it counts more than a benchmark does, and gives no rate for a list of passes', async () => {
  const { store, add } = await imported({
    rows: jsonl([row('m', 'a', false, { batch: 'n1' }), row('m', 'a', true, { batch: 'n2' })]),
  });
  const { rows, notes } = await store.explore({ by: ['model'] });
  expect([rows[0].passRate, notes]).toEqual([0.5, [expect.stringContaining('1 result that Benchmarks leaves out')]]);
  await add({ 'report.json': JSON.stringify({ resolved: ['a__a-1', 'a__a-2'], no_generation: [], no_logs: [] }) });
  const [listed] = (await store.explore({ by: ['model'], filter: '-model:m' })).rows;
  expect(listed).toMatchObject({ passed: 2, passRate: null, interval: null, listsOnlyPassed: true });
});

test('only what splits the selection is offered', async () => {
  const { store } = await mixed();
  const offered = async (filter) => (await store.listDimensions({ filter, timeZone: 'UTC' })).map(({ name }) => name);
  expect(await offered('')).toEqual(
    expect.arrayContaining(['model', 'month', 'meta:"the tier"', 'tool:Bash', 'has:error']),
  );
  expect(await offered('id:a,d')).toEqual(expect.arrayContaining(['hour', 'tag']));
  for (const name of ['model', 'month', 'variant']) expect(await offered('id:a,d')).not.toContain(name);
  expect(await offered('model:none')).toEqual([]);
});

test('a wrong dimension gets advice, and the command prints rows', async () => {
  const { store, cli } = await mixed();
  await expect(store.explore({ by: ['modle'] })).rejects.toThrow('Did you mean "model"?');
  await expect(store.explore({ by: ['meta:tier'] })).rejects.toThrow('Did you mean "the tier"?');
  await expect(store.explore({ by: ['(tool:a'] })).rejects.toThrow(/group by \(tool:a: .* never closed/);
  await expect(store.explore({})).rejects.toThrow('say what to group by');
  expect((await store.explore({ by: ['day'], filter: 'model:none' })).sentence).toBe('No runs or results match.');
  expect((await cli(['explore', '--by', 'model', '--by', 'has:run'])).stdout).toMatch(/^plain +no +2 +100% +50% /m);
});

test('a saved view outlasts a reindex, and can be replaced and removed', async () => {
  const { store, cli } = await mixed();
  const view = {
    name: 'Errors',
    filter: 'tool:a OR tool:b',
    by: ['model', 'has:error'],
    measure: 'share',
    chart: 'heat',
  };
  await store.saveView({ ...view, chart: 'bars' });
  await store.saveView(view);
  await expect(store.saveView({ ...view, by: ['modle'] })).rejects.toThrow("Can't group by");
  await expect(store.saveView({ ...view, filter: '(tool:a' })).rejects.toThrow('never closed');
  expect((await cli(['reindex'])).status).toBe(0);
  expect(await store.listSavedViews()).toEqual([view]);
  await store.removeView({ name: 'Errors' });
  expect(await store.listSavedViews()).toEqual([]);
});

test('the sentence says where groups go against the pooled figures, and which cause is the largest', async () => {
  const some = (model, count, passed, cost_usd) =>
    Array.from({ length: count }, (_, index) => row(model, `${cost_usd}-${index}`, index < passed, { cost_usd }));
  // Dear attempts pass less often for each model, and more often in all.
  const { store } = await imported({
    rows: jsonl([some('strong', 8, 6, 2), some('strong', 2, 2, 0.5), some('weak', 2, 0, 2), some('weak', 8, 2, 0.5)]),
  });
  const say = async (...by) => (await store.explore({ by })).sentence;
  expect(await say('model', 'cost>1')).toContain(
    'Pass rate is 60% (6 of 10) with it and 40% (4 of 10) without, but the other way round in 2 of the 2 groups that have both.',
  );
  expect(await say('cost>9')).toBe('`cost>9` holds for none of 20 results.');
  expect(await say('cause', 'model')).toMatch(/Of those with a known cause, the largest has 8: .* · weak\.$/);
});
