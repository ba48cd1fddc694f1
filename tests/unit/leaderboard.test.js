import { expect, test } from 'vitest';
import { durationTicks, logTicks } from '../../components/charts/log-ticks';
import { paretoFront } from '../../lib/features/benchmarks/choice';
import { describeMisses } from '../../lib/features/benchmarks/words/arms';
import { toCsv, toMarkdown } from '../../lib/util/table-text';
import { jsonl, simpleRun } from '../support/lines';
import { sketch, winners } from '../support/results';
import { imported, workspace } from '../support/workspace';

const stored = (...rows) => imported({ 'rows.jsonl': jsonl(rows.flat()) });
const benchOf = async (...rows) => (await stored(...rows)).store.bench();
const near = (value) => expect.closeTo(value, 4);
const passing = (count, of) => 'P'.repeat(count).padEnd(of, 'F');

test('arms that a paired test cannot tell from the best are tied, though their intervals say otherwise', async () => {
  const { arms, suites } = await benchOf(
    sketch('a', passing(30, 40)),
    sketch('b', passing(28, 40)),
    sketch('c', passing(22, 40)),
  );
  expect(arms.map(({ standing }) => standing)).toEqual(['best', 'tied', 'behind']);
  expect(arms[2].interval[1]).toBeGreaterThan(arms[0].interval[0]);
  expect(arms[2].againstBest).toEqual({
    cases: 40,
    difference: near(-0.2),
    p: near(2 / 256),
    adjustedP: near(6 / 256),
  });
  expect(suites[0].sentence).toBe('a leads with 30 of 40 (75%), but is too close to tell from b.');
});

test('a gap that two arms settle is a tie among three', async () => {
  const two = [sketch('a', passing(30, 40)), sketch('b', passing(24, 40))];
  expect((await benchOf(...two)).suites[0].sentence).toBe(
    'a is best with 30 of 40 (75%), 15 points ahead of b, which is beyond noise.',
  );
  expect((await benchOf(...two, sketch('c', passing(27, 40)))).arms.map(({ standing }) => standing)).toEqual([
    'best',
    'tied',
    'tied',
  ]);
});

test('arms that ran different cases are said to, even as many of them', async () => {
  const { arms, suites } = await benchOf(sketch('a', 'PP..'), sketch('b', '.PF.'), sketch('c', '..FF'));
  expect(suites[0].warnings).toEqual([expect.stringContaining('different cases: 0 of 4 have a verdict from all')]);
  expect(arms.map(({ standing }) => standing)).toEqual(['best', 'tied', 'apart']);
});

test.each([0, 30])('a top arm that ran two cases does not make all arms equal, with %i more of them', async (more) => {
  const { arms } = await benchOf(
    sketch('brief', 'PP'),
    sketch('good', passing(36, 40)),
    sketch('close', passing(34, 40)),
    ...Array.from({ length: more + 1 }, (_, index) => sketch(`poor-${index}`, passing(10, 40))),
  );
  expect(arms.map(({ standing }) => standing)).toEqual(['best', 'tied', 'tied', ...Array(more + 1).fill('behind')]);
  expect(arms[3]).toMatchObject({ againstBest: { cases: 2 }, lostTo: { model: 'good', cases: 40, difference: -0.65 } });
});

test('the highest rate is not called best if it loses on the shared cases', async () => {
  const { suites } = await benchOf(
    sketch('easy', `FFFFFF${'P'.repeat(30)}`),
    sketch('hard', `PPPPPP${'.'.repeat(30)}FFF`),
  );
  expect(suites[0].sentence).toBe(
    'easy has the highest rate, 30 of 36 (83%), but on the cases they share it loses to hard.',
  );
});

test('an error stays in the denominator, and the rate without it is labelled', async () => {
  expect((await benchOf(sketch('a', 'PE'))).suites[0].sentence).toBe(
    'a passed 1 of 2 (50%): 1 of 1 scored (100%), 1 errored.',
  );
  expect((await benchOf(sketch('a', 'PPFFFEEEEE'))).arms).toMatchObject([
    { passed: 2, failed: 3, errored: 5, passRate: 0.2, passRateOfScored: 0.4 },
  ]);
});

test('an unscored result is not a zero, and an unknown latency is not a fast one', async () => {
  const rest = (index) => ({ latency_ms: [2000, null, 4000][index] });
  expect((await benchOf(sketch('a', 'PPU', rest))).arms).toMatchObject([
    { unscored: 1, passRate: 1, meanLatencyMs: 3000, p50LatencyMs: 3000 },
  ]);
});

test('F1 is the harmonic mean of mean precision and recall, over the cases that expect something', async () => {
  const clean = {
    scores: { precision: 0, recall: 0 },
    details: { expectations: { found: [], missed: [], unexpected: [] } },
  };
  const rest = (index) =>
    [{ scores: { precision: 1, recall: 0.5, tone: 0.2 } }, { scores: { precision: 0.5, recall: 1 } }, clean][index];
  expect((await benchOf(sketch('a', 'PPP', rest))).arms).toMatchObject([
    { precision: 0.75, recall: 0.75, f1: 0.75, scores: { tone: 0.2 } },
  ]);
});

test('cost per pass needs every cost, and each arm says which limits it missed', async () => {
  const { arms, recommended, suites } = await benchOf(
    sketch('gap', 'PP', (index) => ({ latency_ms: 1, cost_usd: index ? null : 0.001 })),
    sketch('slow', 'PF', { latency_ms: 9000, cost_usd: 0.02, input_tokens: 30 }),
  );
  expect(arms).toMatchObject([
    { costPerPassUsd: null },
    { costPerPassUsd: 0.04, meanTokens: { input: 30, output: null } },
  ]);
  expect(arms.map((arm) => describeMisses(arm))).toEqual(['cost unknown', 'pass rate, latency, cost']);
  expect([recommended, suites[0].recommendation]).toEqual([[], expect.stringMatching(/^No arm is within/)]);
});

test('a weakened prompt is off the leaderboard unless asked for, and is never recommended', async () => {
  const mutant = { variant: 'm', tags: ['mutant'], details: { mutant: { of: null, change: 'drop a line' } } };
  const { store } = await stored(
    sketch('a', 'P', { latency_ms: 1, cost_usd: 0.002 }),
    sketch('a', 'P', { latency_ms: 1, cost_usd: 0.001, ...mutant }),
  );
  expect(await store.bench()).toMatchObject({ arms: [{ variant: null }], recommended: [{ variant: null }] });
  expect(await store.bench({ filter: 'variant:m' })).toMatchObject({ arms: [{ isMutant: true }], recommended: [] });
});

test('the front holds the points that nothing beats on both counts', () => {
  const points = [
    [1, 0.5],
    [2, 0.5],
    [3, 0.9],
    [3, 0.8],
    [4, 0.7],
    [0, 0.1],
  ].map(([price, quality]) => ({ price, quality }));
  expect(paretoFront(points).map(({ price, quality }) => [price, quality])).toEqual([
    [0, 0.1],
    [1, 0.5],
    [3, 0.9],
  ]);
});

test("a person's verdict, a model's and a change of scorer are counted and said", async () => {
  const judged = { grader: 'judge', scores: { clarity: 0.5 }, details: { isModelGraded: true } };
  const { store, results } = await stored(sketch('a', 'PF', { grader: 'weighted' }), sketch('b', 'FF', judged));
  const [overruled] = await results('model:b case:c1');
  await store.setOwnVerdict({ id: overruled.id, verdict: 'passed', reason: 'The judge misread it.' });
  const { arms, suites } = await store.bench();
  expect(arms[1]).toMatchObject({ passed: 1, verdictsByPerson: 1, verdictsByModel: 1, modelGradedScores: ['clarity'] });
  expect(suites[0].warnings).toEqual([
    expect.stringContaining('different scorers (weighted, judge)'),
    'A person set 1 verdict.',
    expect.stringContaining('A model gave 1 verdict'),
  ]);
  expect(await results('model:b')).toMatchObject([
    { isModelGraded: true },
    { grader: 'person', reason: 'The judge misread it.' },
  ]);
});

test('results are sliced by metadata, and a key that no case has is refused', async () => {
  const rest = (index) => ({ metadata: index < 3 ? { severity: index ? 'high' : 'low' } : undefined });
  const { store } = await stored(sketch('a', 'PPFF', rest));
  expect((await store.bench({ by: 'severity' })).suites[0].slices).toMatchObject([
    { value: 'high', passed: 1, failed: 1, interval: [near(0.0945), near(0.9055)] },
    { value: 'low', passRate: 1 },
    { value: null, passRate: 0 },
  ]);
  await expect(store.bench({ by: 'sevrity' })).rejects.toThrow('These have: severity.');
});

test('JUnit tests are counted, timed and priced by tier', async () => {
  const cost = '<properties><property name="cost_usd" value="0.25"/></properties>';
  const { store, cli } = await imported({
    'junit.xml': `<testsuite name="pytest">
      <testcase classname="tests.e2e.test_flow" name="a" time="30">${cost}</testcase>
      <testcase classname="tests.e2e.test_flow" name="b" time="10">${cost}<failure message="no"/></testcase>
      <testcase classname="tests.unit.test_sum" name="c" time="0.5"/>
      <testcase classname="tests.unit.test_sum" name="d" time="0"><skipped/></testcase></testsuite>`,
  });
  const { arms, suites } = await store.bench();
  expect(suites[0].slices).toMatchObject([
    { value: 'unit', passed: 1, skipped: 1, totalLatencyMs: 500, totalCostUsd: null },
    { value: 'e2e', passed: 1, failed: 1, totalLatencyMs: 40_000, totalCostUsd: 0.5 },
  ]);
  expect(arms[0].meanLatencyMs).toBe(13_500);
  expect((await cli(['bench'])).stdout).toMatch(/e2e .* 1 of 2 .* 40\.0 s +\$0\.50/);
});

test('a list of winners has no pass rate until the number of cases is given, nor once its cases are filtered', async () => {
  const { store, cli, add, arms } = await workspace();
  await add({ 'a.json': winners(1, 2, 3) });
  const unknown = { passRate: null, interval: null, meanScore: null, passAtK: {}, listsOnlyPassed: true };
  expect(await arms()).toMatchObject([{ passed: 3, ...unknown }]);
  expect((await store.bench()).suites[0].warnings).toEqual([expect.stringContaining('--cases N')]);
  expect((await cli(['bench'])).stdout).not.toContain('100');
  await cli(['import', 'a.json', '--cases', '10']);
  expect(await arms()).toMatchObject([{ passRate: 0.3, cases: 10, passAtK: { 1: near(0.3) } }]);
  expect(await arms('case:acme*')).toMatchObject([unknown]);
});

test('lists of winners from one model are trials, and a case failed in each that leaves it out', async () => {
  const { write, cli, arms } = await workspace();
  write('first.json', winners(1, 2));
  write('second.json', winners(1, 3));
  await cli(['import', 'first.json', 'second.json', '--model', 'a', '--batch', 'b', '--cases', '10']);
  expect(await arms()).toMatchObject([
    { passRate: 0.2, cases: 10, passHatK: { 2: near(0.1) }, passAtK: { 2: near(0.3) } },
  ]);
});

test("a file's own summary is shown only where its rows disagree", async () => {
  const report = (accuracy) =>
    JSON.stringify({
      results: [true, false].map((is_resolved, index) => ({
        task_id: `t${index}`,
        trial_name: `t${index}.1-of-1.x`,
        is_resolved,
      })),
      accuracy,
      n_resolved: 1,
      n_unresolved: 1,
    });
  const { store } = await imported({ 'right.json': report(0.5), 'wrong.json': report(0.75) });
  const gaps = async (filter) => (await store.bench({ filter })).suites.flatMap(({ discrepancies }) => discrepancies);
  const gap = {
    file: expect.stringMatching(/wrong.json$/),
    stated: { rate: 0.75 },
    counted: { rate: 0.5, passed: 1, total: 2 },
  };
  expect([await gaps(''), await gaps('verdict:passed'), await gaps('model:right')]).toMatchObject([[gap], [gap], []]);
});

test('the trend holds every batch, oldest first', async () => {
  const { store } = await stored(sketch('a', 'PP', { batch: 'night-10' }), sketch('a', 'PE', { batch: 'night-9' }));
  expect(await store.getTrend({ suite: 's' })).toMatchObject([
    { batch: 'night-9', arms: [{ passed: 1, graded: 2 }] },
    { batch: 'night-10', arms: [{ passed: 2, graded: 2 }] },
  ]);
});

test('the grid puts disagreement first, and finds flaky, unsolved and once-solved cases', async () => {
  const { store } = await stored(
    sketch('a', 'PP FF PP PF PP'),
    sketch('b', 'PP FE FF PF PF'),
    sketch('c', 'PP FF FF PF .'),
  );
  const cases = async (query) => (await store.getCaseGrid({ suite: 's', ...query })).rows.map((row) => row.case);
  expect(await cases()).toEqual(['c3', 'c5', 'c4', 'c2', 'c1']);
  expect(await cases({ offset: 1, limit: 2 })).toEqual(['c5', 'c4']);
  expect(await Promise.all(['flaky', 'failed-by-all', 'solved-by-one'].map((view) => cases({ view })))).toEqual([
    ['c5', 'c4'],
    ['c2'],
    ['c3'],
  ]);
  const { arms, rows } = await store.getCaseGrid({ suite: 's', view: 'flaky', limit: 1 });
  expect(arms.map(({ model }) => model)).toEqual(['a', 'b', 'c']);
  expect(rows[0].cells.map((marks) => marks.map(({ verdict }) => verdict))).toEqual([
    ['passed', 'passed'],
    ['passed', 'failed'],
    [],
  ]);
});

test("a case shows each arm's output, from its run where the row has none", async () => {
  const rows = [...sketch('a', 'P', { output: 'From the row.' }), ...sketch('b', 'F', { session_id: 'run-b' })];
  const { store, run } = await imported({ 'rows.jsonl': jsonl(rows), 'run.jsonl': simpleRun('run-b') });
  const lastMessage = run.steps.findLast(({ kind }) => kind === 'message').summary;
  expect(await store.getCase({ suite: 's', name: 'c1' })).toMatchObject({
    passed: 1,
    graded: 2,
    results: [{ output: 'From the row.' }, { output: lastMessage, runId: run.id }],
  });
  expect(await store.getCase({ suite: 's', name: 'c*' })).toBeNull();
});

test('CSV quotes what it must and defuses formulas, but not numbers', () => {
  const cells = ['=1+1', '+cmd', '-2+3', '@SUM(A1)', ' =x', '\tx', 'a;=1', 'say "hi",\nbye', '-0.5', '+9.0', '1e-7'];
  expect(cells.map((cell) => toCsv([[cell]]).slice(0, -2))).toEqual([
    "'=1+1",
    "'+cmd",
    "'-2+3",
    "'@SUM(A1)",
    "' =x",
    '"\'\tx"',
    '"a;=1"',
    '"say ""hi"",\nbye"',
    '-0.5',
    '+9.0',
    '1e-7',
  ]);
});

test('Markdown keeps each cell in its place, as plain text', () => {
  expect(toMarkdown([['a', 'b'], ['x|y\nz', '<b>[l](u) snake_case'], ['short']])).toBe(
    '| a | b |\n| --- | --- |\n| x\\|y z | \\<b>\\[l\\](u) snake_case |\n| short |  |\n',
  );
});

test.each([
  [0.00012, 0.00087],
  [1, 1],
  [0.001, 900],
  [100, 1000],
  [366, 190_000],
  [0, 0],
  [2, 9e7],
])('ticks enclose %d to %d', (low, high) => {
  const enclose = (ticks, from, to) => ticks.length > 1 && ticks[0] > 0 && ticks[0] <= from && ticks.at(-1) >= to;
  expect(enclose(durationTicks(low, high), Math.max(low, 1), high)).toBe(true);
  if (low > 0) expect(enclose(logTicks(low, high), low, high)).toBe(true);
});

test('a large suite, which is kept in memory, follows changes made here and by another process', async () => {
  const { store, cli, write, arms, results } = await stored(sketch('a', 'P'.repeat(10_000)));
  const passes = async () => (await arms()).map(({ passed }) => passed);
  expect(await passes()).toEqual([10_000]);
  await store.setOwnVerdict({ id: (await results('case:c1'))[0].id, verdict: 'failed', reason: 'Wrong file.' });
  expect(await passes()).toEqual([9999]);
  await cli(['import', write('more.jsonl', jsonl(sketch('b', 'F')))]);
  expect(await passes()).toEqual([9999, 0]);
});

test("a second grader's score keeps apart from named scores, and only its latest counts", async () => {
  const regraded = (gradedAt, score, scores) =>
    sketch('a', 'P', { grader: 'recall', score, scores, details: { gradedAt } });
  const { arms } = await imported({
    'a.jsonl': jsonl(sketch('a', 'P', { grader: 'weighted' })),
    'b.jsonl': jsonl(regraded(2, 1, {})),
    'c.jsonl': jsonl(regraded(1, 0.7, { stale: 1 })),
  });
  expect((await arms()).map(({ recall, scores }) => [recall, scores])).toEqual([[null, { 'score by recall': 1 }]]);
});

test('an arm that is level with another is not said to lead', async () => {
  const { suites } = await benchOf(sketch('a', 'PPF'), sketch('b', 'PFP'), sketch('c', 'PFF'));
  expect(suites[0].sentence).toBe('a shares the highest rate, 2 of 3 (67%), and is too close to tell from b and c.');
});
