import { describe, expect, test } from 'vitest';
import { isGeneratedName } from '../../lib/features/benchmarks/batch-names';
import { describeNightChanges, describeShortfall, listGaps } from '../../lib/features/benchmarks/words/nights';
import { inProcess } from '../support/in-process';
import { jsonl } from '../support/lines';
import { readNight, SPLIT_NIGHTS } from '../support/nights';
import { sketch } from '../support/results';
import { workspace } from '../support/workspace';

const NIGHTS = { baseline: 'batch:previous', candidate: 'batch:latest' };

/** Each argument is one import: a fixture's name, or rows. */
async function importSingly(...imports) {
  const space = await workspace();
  for (const [index, one] of imports.entries())
    await space.add({ [`${index}.jsonl`]: typeof one === 'string' ? readNight(one) : jsonl(one) });
  return {
    ...space,
    changes: async (filter) => (await space.store.getOverview({ filter, timeZone: 'UTC' })).changes,
    async trends(filter) {
      const { groups, gone } = await space.store.groupFailures({ filter });
      return [...groups, ...gone].map(({ change }) => change?.trend ?? null);
    },
    async gate(...args) {
      const { json } = await inProcess(['check', '--json', '--baseline', 'batch:previous', ...args], space);
      return Object.fromEntries(
        json.checks.map(({ name, scope, status }) => [`${name} ${scope ?? ''}`.trim(), status]),
      );
    },
  };
}

const on = (day, rest) => ({ timestamp: `2026-12-${day}T02:00:00Z`, ...rest });

test('a night that stopped half-way shows its two regressions, no rise, and no cause gone', async () => {
  const { store, changes, trends, gate, cli } = await importSingly('short-second-night');
  const found = await changes();
  expect(describeNightChanges(found)).toBe(
    'On partial, alpha fell from 100% to 80% on the 10 cases that both batches ran (2 regressed).',
  );
  expect(describeShortfall(found)).toBe('The latest batch lacks 10 verdicts.');
  expect(listGaps(found)).toEqual(['On partial, alpha has no verdict on 10 of the 20 cases of its previous batch.']);
  expect(await trends()).not.toContain('gone');
  expect(await trends('batch:latest')).not.toContain('gone');
  expect((await store.getTrend({ suite: 'partial' })).map(({ arms }) => arms[0].passRate)).toEqual([1, 0.8]);
  expect(await store.compare(NIGHTS)).toMatchObject({ cases: 10, difference: expect.closeTo(-0.2), fixed: [] });
  expect(await gate()).toEqual({ baselineCases: 'failed', maxDrop: 'failed' });
  expect((await cli(['report', '--out', '-'])).stdout).toContain(describeNightChanges(found));
  expect((await cli(['bench'])).stdout).toContain('20 results of earlier batches are left out.');
});

describe('with one import a model', () => {
  test.each([[SPLIT_NIGHTS], [SPLIT_NIGHTS.toReversed()]])('every model is looked at: %s', async (names) => {
    const { store, changes, trends, gate } = await importSingly(...names);
    const found = await changes();
    expect(describeNightChanges(found)).toMatch(/^On gone, alpha fell from 100% to 30% \(7 regressed\)\./);
    expect(found).toMatchObject({
      arms: [{ latest: { name: expect.stringMatching(/^24 Dec/) } }, {}],
      missingArms: [],
    });
    expect(await trends()).toEqual(['growing']);
    expect((await store.compare(NIGHTS)).arms[0]).toMatchObject({ model: 'alpha', difference: expect.closeTo(-0.7) });
    expect(await gate()).toMatchObject({
      'maxDrop alpha': 'failed',
      'maxDrop beta': 'passed',
      'baselineCases beta': 'passed',
    });
  });

  test('batch:latest keeps the changes, and says what its totals leave out', async () => {
    const { changes, results, trends, cli } = await importSingly(...SPLIT_NIGHTS);
    const { arms, leftOut } = await changes('batch:latest');
    expect(arms).toEqual((await changes()).arms);
    expect(await trends('batch:latest')).not.toContain('gone');
    expect(leftOut.results).toBe(10);
    expect(await results(`batch:${leftOut.batches}`)).toHaveLength(20);
    for (const args of [['failures'], ['report', '--out', '-']])
      expect((await cli([...args, '--filter', 'batch:latest'])).stdout).toContain('leave out 10 results');
  });

  test('a model that has not come in is missing, and the cause that only it had is not gone', async () => {
    const { changes, gate, trends } = await importSingly(
      sketch('a', 'PP', on(23)),
      sketch('b', 'PF', on(23, { reason: 'rude' })),
      sketch('a', 'PP', on(24)),
    );
    expect(listGaps(await changes())).toEqual([expect.stringMatching(/^On s, b has not run since 23 Dec/)]);
    expect(await gate()).toMatchObject({ 'baselineCases a': 'passed', 'baselineCases b': 'failed' });
    expect(await trends()).toEqual([null]);
  });

  test("a gate on one model's file does not ask for the other's", async () => {
    const { gate, write, database } = await importSingly(...SPLIT_NIGHTS.slice(0, 2));
    const file = write('tonight.jsonl', readNight('night2-alpha'));
    expect(await gate(file, '--db', database)).toEqual({ baselineCases: 'passed', maxDrop: 'failed' });
  });
});

test("one model's fix does not hide another's regression of the same case", async () => {
  const { store, changes, cli } = await importSingly('opposite-changes');
  expect((await changes()).arms).toMatchObject([
    { model: 'beta', regressed: 2, fixed: 0 },
    { model: 'alpha', regressed: 0, fixed: 1 },
  ]);
  expect(describeNightChanges(await changes())).toMatch(/beta fell .*\(2 regressed\)\. 1 other arm rose\.$/);
  const moved = (await store.compare(NIGHTS)).changes.map(({ arm, candidate }) => `${arm.model} ${candidate.passed}`);
  expect(moved.sort()).toEqual(['alpha 1', 'beta 0', 'beta 0']);
  expect((await cli(['compare', ...Object.values(NIGHTS)])).stdout).toMatch(
    /Regressed for beta \(2\).*\nFixed for alpha \(1\)/,
  );
});

test('a level night says what moved', async () => {
  const { changes } = await importSingly('level');
  expect(describeNightChanges(await changes())).toMatch(
    /^On level, alpha is level at \d+% \(3 regressed, 3 fixed\)\.$/,
  );
});

describe('dated results with no batch', () => {
  test('in two files are two nights, not flaky trials, and importing again changes nothing', async () => {
    const { add, store } = await workspace();
    const files = { 'b.jsonl': readNight('dated-2'), 'a.jsonl': readNight('dated-1') };
    await add(files);
    const trend = await store.getTrend({ suite: 'together', timeZone: 'UTC' });
    expect(trend.map(({ name }) => name.slice(0, 6))).toEqual(['23 Dec', '24 Dec']);
    expect((await store.getCaseGrid({ suite: 'together' })).counts.flaky).toBe(0);
    await add(files);
    expect(await store.getTrend({ suite: 'together', timeZone: 'UTC' })).toEqual(trend);
  });

  test('stay together if they are numbered trials, or other arms', async () => {
    const { add, results } = await workspace();
    const [first, second] = [sketch('a', 'PF', on(23)), sketch('a', 'PP', on(24)).map((row) => ({ ...row, trial: 2 }))];
    const unnumbered = (model, day) => sketch(model, 'PF', on(day, { trial: undefined }));
    await add({ a: jsonl(first), b: jsonl(second), c: jsonl(unnumbered('c', 20)), d: jsonl(unnumbered('d', 26)) });
    expect(new Set((await results()).map(({ batch }) => batch)).size).toBe(1);
  });

  test('in one file come with an offer that compares the days arm by arm', async () => {
    const { add, store } = await workspace();
    await add({ 'both.jsonl': readNight('dated-1') + readNight('dated-2') });
    const [{ lastDayStart }] = await store.getCoverage();
    expect(lastDayStart).toBe('2026-12-24T02:01:00.000Z');
    const { changes } = await store.compare({ baseline: `before:${lastDayStart}`, candidate: `after:${lastDayStart}` });
    expect(changes.length).toBeGreaterThanOrEqual(7);
    expect(changes.filter(({ arm }) => arm === null)).toEqual([]);
  });
});

test('shards that were imported apart are one night', async () => {
  const shards = [
    sketch('a', 'PP..', on(23)),
    sketch('a', '..PP', on(23)),
    sketch('a', 'FP..', on(24)),
    sketch('a', '..PP', on(24)),
  ];
  const { changes, gate, store } = await importSingly(...shards);
  expect((await changes()).arms).toMatchObject([{ cases: 4, difference: -0.25, missingCases: 0 }]);
  expect((await store.getTrend({ suite: 's' })).map(({ arms }) => arms[0].passRate)).toEqual([1, 0.75]);
  expect(await gate()).toEqual({ baselineCases: 'passed', maxDrop: 'failed' });
});

test('a night with no verdict fails the gate, mends nothing, and is passed over as a baseline', async () => {
  const night = (batch, outcomes) => sketch('a', outcomes, { batch, reason: 'rude' });
  const { changes, gate, trends, add } = await importSingly(
    night('n0', 'PF'),
    night('n1', 'PF'),
    night('n2', 'UU').map(({ score, ...row }) => ({ ...row, verdict: 'skipped' })),
  );
  expect([describeNightChanges(await changes()), describeShortfall(await changes())]).toEqual([
    '',
    'The latest batch lacks 2 verdicts.',
  ]);
  expect(await gate()).toMatchObject({ baselineCases: 'failed' });
  expect(await trends()).toEqual([null]);
  await add({ 'n3.jsonl': jsonl(night('n3', 'PP')) });
  expect((await changes()).arms).toMatchObject([{ previous: { name: 'n1' }, difference: 0.5 }]);
  expect(await trends()).toEqual(['gone']);
});

test('a retired arm is missed for one night, and a new one is said not to be compared', async () => {
  const night = (batch, ...models) => models.flatMap((model) => sketch(model, 'PF', { batch }));
  const space = await importSingly(night('n1', 'a', 'old'), night('n2', 'a'), night('n3', 'a', 'new'));
  expect(listGaps(await space.changes())).toEqual(['On s, new has no earlier batch to compare with.']);
  expect(listGaps(await space.changes('batch:n2'))).toEqual(['On s, old has not run since n1.']);
  expect((await space.store.compare(NIGHTS)).warnings).toEqual(['Left out, as only B has it: new.']);
  expect(await space.cli(['check', '--baseline', 'batch:previous'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('new is not in the baseline'),
  });
});

test('a model that replaces another is compared with it', async () => {
  const { gate } = await importSingly(sketch('a', 'PP', on(22)), sketch('a', 'PP', on(23)), sketch('b', 'PF', on(24)));
  expect(await gate()).toEqual({ baselineCases: 'passed', maxDrop: 'failed' });
});

test('a short night in the middle has no point on the trend', async () => {
  const { store } = await importSingly(
    ...['PPFF', 'PP', 'PPFF', 'PPPF'].map((outcomes, night) => sketch('a', outcomes, { batch: `n${night}` })),
  );
  expect((await store.getTrend({ suite: 's' })).map(({ arms }) => arms[0].passRate)).toEqual([0.5, null, 0.5, 0.75]);
});

test('a filter on the verdict leaves the changes alone, and gets a warning elsewhere', async () => {
  const { changes, store, cli } = await importSingly('level');
  const filter = 'status:failed';
  expect(await changes(filter)).toEqual(await changes());
  const warning = 'The filter selects on how attempts came out (status:failed), which can distort pass rates.';
  expect((await store.compare({ ...NIGHTS, filter })).warnings).toContain(warning);
  for (const args of [['bench'], ['report', '--out', '-']])
    expect((await cli([...args, '--filter', filter])).stdout).toContain(warning);
});

test.each([
  ['import-2026-12-01-093000-2', true],
  ['3f2a9c1e-77b0-4c1d-9a55-0b6f1c2d3e4f', true],
  ['Kx7PqTz3mW9bLc2VdR8nYa', true],
  ['nightly-41', false],
  ['9fceb02d0ae598e95dc970b74767f19372d61af8', false],
])('%s is a generated name: %s', (name, expected) => expect(isGeneratedName(name)).toBe(expected));

describe('a night that lacks a model and half of its cases', () => {
  const missing = (name) => ({ checks: [{ name, passed: false }] });
  const night = (day, arms) =>
    Object.entries(arms).flatMap(([model, outcomes]) =>
      sketch(model, outcomes, (index) => on(day, outcomes[index] === 'F' ? missing('totals') : {})),
    );
  const load = () => importSingly(night(22, { a: 'PPPF', b: 'PPPF', c: 'PPPF' }), night(23, { a: 'F..F', b: 'F..F' }));

  test('is said to, by the leaderboard, the comparison and the failures', async () => {
    const space = await load();
    const say = async (...args) => (await space.cli(args)).stdout;
    expect(await say('bench')).toMatch(/On s, c has not run since 22 Dec.*, so its figures are older/);
    expect(await say('bench', '--filter', 'batch:latest')).toMatch(/c has not run since .*batch:latest leaves it out/);
    expect(await say('bench', '--filter', 'batch:*')).not.toContain('has not run');
    expect((await space.store.compare(NIGHTS)).sentence).toMatch(/B lacks 1 arm and 4 verdicts that A has\.$/);
    expect(await say('failures', '--filter', 'batch:latest')).toContain('a has no verdict on 2 of the 4 cases');
  });

  test('makes no case suspect that passed the night before', async () => {
    const { suspectCases } = await (await load()).store.findSuspects({ filter: 'batch:latest' });
    expect(suspectCases.map((one) => one.case)).toEqual(['c4']);
  });
});

test("the gate warns where one suite's rise hides another's fall", async () => {
  const night = (day, x, y) => [...sketch('a', x, on(day, { suite: 'x' })), ...sketch('a', y, on(day, { suite: 'y' }))];
  const space = await importSingly(night(22, 'PPPP', 'FFPP'), night(23, 'FFPP', 'PPPP'));
  const { json } = await inProcess(['check', '--json', '--baseline', 'batch:previous'], space);
  expect(json.checks.find(({ name }) => name === 'maxDrop')).toMatchObject({
    status: 'passed',
    details: [expect.stringMatching(/^warning: x regressed by itself \(100.* → 50/)],
  });
});
