import { expect, test } from 'vitest';
import { regressionRule } from '../../lib/features/benchmarks/regression';
import { describeRule } from '../../lib/features/benchmarks/words/comparison';
import { jsonl } from '../support/lines';
import { sketch, winners } from '../support/results';
import { imported, workspace } from '../support/workspace';

const SIDES = { baseline: 'model:a', candidate: 'model:b' };
const near = (value) => expect.closeTo(value, 3);

async function compared(a, b, { restOfA, restOfB, ...query } = {}) {
  const { store } = await imported({ 'rows.jsonl': jsonl([...sketch('a', a, restOfA), ...sketch('b', b, restOfB)]) });
  return store.compare({ ...SIDES, ...query });
}

test("single trials get McNemar's test, a paired interval and a sentence", async () => {
  const same = 'P'.repeat(56) + 'F'.repeat(33);
  const [weak, strong] = [`P${'F'.repeat(10)}${same}`, `F${'P'.repeat(10)}${same}`];
  const comparison = await compared(weak, strong);
  expect(comparison).toMatchObject({
    sentence: 'B is better by 9 points (3 to 15).',
    cases: 100,
    difference: near(0.09),
    interval: [near(0.0263), near(0.1537)],
    p: expect.closeTo(0.01171875, 7),
    test: 'mcnemar',
    verdict: 'better',
    regressed: ['c1'],
    fixed: ['c2', 'c3', 'c4', 'c5', 'c6', 'c7', 'c8', 'c9', 'c10', 'c11'],
    rule: { outcome: 'improved' },
    warnings: [],
  });
  expect((await compared(strong, weak)).sentence).toBe('B is worse by 9 points (3 to 15).');
});

test('a small gap on few cases is too close to tell, with the number that would settle it', async () => {
  const comparison = await compared(`FFFFFFFFPPPP${'P'.repeat(28)}`, `PPPPPPPPFFFF${'P'.repeat(28)}`);
  expect(comparison.sentence).toBe('Too close to tell on 40 cases; about 260 would settle it.');
  expect(comparison).toMatchObject({ verdict: 'undecided', rule: { outcome: 'improved' } });
});

test('five wins and no loss is undecided, and its interval reaches zero', async () => {
  expect(await compared('F'.repeat(100), `PPPPP${'F'.repeat(95)}`)).toMatchObject({
    p: near(0.0625),
    verdict: 'undecided',
    interval: [0, near(0.0935)],
  });
});

test.each([
  ['the same outcomes', 'PPP', 'PPP', { p: 1, difference: 0, interval: [near(-0.5615), near(0.5615)] }],
  ['one case', 'F', 'P', { p: 1, difference: 1, interval: [near(-0.587), 1] }],
  ['a constant gap', 'FF FF FF', 'PP PP PP', { p: near(0.25), test: 'sign', interval: [near(-0.123), 1] }],
  ['a gap that is constant but for rounding', 'PFFFF PPFFF', 'PPFFF PPPFF', { p: near(0.5), test: 'sign' }],
])('%s is never certainty', async (_, a, b, expected) => {
  expect(await compared(a, b)).toMatchObject({ verdict: 'undecided', ...expected });
});

test('with repeated trials each case counts once, however many it has', async () => {
  expect(await compared('FFFFFFFF P PF', 'PPPPPPPP F PF')).toMatchObject({
    test: 'paired-t',
    cases: 3,
    difference: 0,
    baseline: { passRate: 0.5 },
    candidate: { passRate: 0.5 },
    fixed: ['c1'],
    regressed: ['c2'],
  });
});

test('cases with a verdict on one side are left out, and errors count as failures; both are said', async () => {
  expect(await compared('PPPP.', 'PEU.P')).toMatchObject({
    cases: 2,
    difference: -0.5,
    warnings: [
      'Cases with a verdict on one side only are left out: 2 in A, 1 in B.',
      'Errored results count as failures: 0 in A, 1 in B.',
    ],
  });
  expect(await compared('PP..', '..PP')).toMatchObject({
    cases: 0,
    difference: null,
    p: null,
    rule: { outcome: 'unknown' },
  });
});

test('with a number of cases, one that a side does not list failed there', async () => {
  expect(await compared('PP..', '.PPP', { cases: 10 })).toMatchObject({
    cases: 10,
    difference: near(0.1),
    baseline: { passRate: 0.2 },
    fixed: ['c3', 'c4'],
    regressed: ['c1'],
  });
  await expect(compared('PP..', '.PPP', { cases: 3 })).rejects.toThrow('given as 3, but the two sides name 4');
});

test('two lists of winners give a test at once, and a size once the number of cases is known', async () => {
  const { store, add } = await workspace();
  await add({ 'a.json': winners(1, 2), 'b.json': winners(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) });
  const p = expect.closeTo(0.01171875, 7);
  expect(await store.compare(SIDES)).toMatchObject({
    sentence: 'B is better: B did better on 10 cases, and A on 1.',
    difference: null,
    p,
    candidate: { passRate: null },
  });
  const sized = { cases: 100, difference: near(0.09), p, regressed: ['acme__shop-1'] };
  expect(await store.compare({ ...SIDES, cases: 100 })).toMatchObject(sized);

  const other = await workspace();
  other.write('a.json', winners(1, 2));
  other.write('b.json', winners(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
  other.write('c.json', winners(1, 3));
  await other.cli(['import', 'a.json', 'b.json', '--cases', '100']);
  await other.cli(['import', 'c.json', '--cases', '30']);
  expect(await other.store.compare(SIDES)).toMatchObject(sized);
  expect(await other.store.compare({ ...SIDES, candidate: 'model:c' })).toMatchObject({
    cases: 0,
    verdict: 'undecided',
  });
});

test('cost and latency change over the cases where both are known', async () => {
  const restOfA = (index) => ({ latency_ms: 1000, cost_usd: index < 2 ? 0.01 : null });
  const restOfB = (index) => ({ latency_ms: 1400 + index * 100, cost_usd: index < 2 ? 0.02 : 5 });
  expect(await compared('PPP', 'PPP', { restOfA, restOfB })).toMatchObject({
    costUsd: { cases: 2, baseline: 0.01, candidate: 0.02 },
    latencyMs: { cases: 3, difference: 500, interval: [expect.closeTo(251.6, 1), expect.closeTo(748.4, 1)] },
  });
  expect((await compared('PP', 'PP', { restOfB })).costUsd).toBeNull();
});

test.each([
  [{ passRate: 0.8 }, { passRate: 0.75 }, 'unchanged'],
  [{ passRate: 0.75 }, { passRate: 0.8 }, 'unchanged'],
  [{ passRate: 0.8 }, { passRate: 0.749 }, 'regressed'],
  [{ passRate: 0.7 }, { passRate: 0.76 }, 'improved'],
  [{ passRate: 0.7, f1: 0.9 }, { passRate: 0.9, f1: 0.84 }, 'regressed'],
  [{ passRate: 0.7, f1: 0.5 }, { passRate: 0.7, f1: 0.9 }, 'unchanged'],
])('the five-point rule: %o to %o is %s', (a, b, outcome) => {
  expect(regressionRule(a, b).outcome).toBe(outcome);
});

test('two nights are compared arm by arm as well, with Holm', async () => {
  const night = (batch, a, b) => [...sketch('a', a, { batch }), ...sketch('b', b, { batch })];
  const rows = [...night('night-1', 'PPPPPPPP', 'PPPPPPPP'), ...night('night-2', 'FFFFFFPP', 'PPPPPPPP')];
  const { store } = await imported({ 'rows.jsonl': jsonl(rows) });
  expect(await store.compare({ baseline: 'batch:previous', candidate: 'batch:latest' })).toMatchObject({
    verdict: 'worse',
    warnings: [],
    arms: [
      { model: 'a', p: near(0.03125), adjustedP: near(0.0625), verdict: 'undecided' },
      { model: 'b', p: 1, adjustedP: 1 },
    ],
  });
  expect(await store.compare(SIDES)).toMatchObject({ baseline: { batches: ['night-2'] }, difference: 0.75 });
});

test('an arm that fell is named, though another rose as much', async () => {
  const [all, none] = ['P'.repeat(9), 'F'.repeat(9)];
  const night = (batch, a, b) => [...sketch('a', a, { batch }), ...sketch('b', b, { batch })];
  const { store } = await imported({ 'rows.jsonl': jsonl([...night('n1', all, none), ...night('n2', none, all)]) });
  const { sentence } = await store.compare({ baseline: 'batch:n1', candidate: 'batch:n2' });
  expect(sentence).toMatch(/^Too close to tell on 9 cases.* By itself, a is worse\. By itself, b is better\.$/);
});

test('cases pair across two suites, but not between the suites of one side', async () => {
  const rows = [
    ...sketch('a', 'PF', { suite: 'x' }),
    ...sketch('a', 'FF', { suite: 'y' }),
    ...sketch('b', 'PP', { suite: 'y' }),
  ];
  const { store } = await imported({ 'rows.jsonl': jsonl(rows) });
  expect(await store.compare({ ...SIDES, baseline: 'suite:x' })).toMatchObject({ cases: 2, difference: 0.5 });
  expect(await store.compare(SIDES)).toMatchObject({ cases: 2, difference: 1, baseline: { unpairedCases: 2 } });
});

test('other scorers, a model as judge and overlapping filters get a warning', async () => {
  const restOfB = { grader: 'judge', details: { isModelGraded: true } };
  expect((await compared('PF', 'PP', { restOfA: { grader: 'weighted' }, restOfB })).warnings).toEqual([
    "A was graded by weighted and B by judge, so a gap may be the scorers'.",
    'Verdicts that a model gave: 0 in A, 2 in B.',
  ]);
  expect((await compared('PF', 'PP', { candidate: 'model:*' })).warnings[0]).toMatch('the same 2 results');
});

test('spoor compare prints the verdict, gives JSON, and names a side that matches nothing', async () => {
  const { cli } = await imported({ 'rows.jsonl': jsonl([...sketch('a', 'FFFFFFFP'), ...sketch('b', 'PPPPPPPP')]) });
  const text = (await cli(['compare', 'model:a', 'model:b'])).stdout;
  expect(text).toMatch(/^B is better by 88 points \(58 to 100\)\.\n/);
  expect(text).toContain('Fixed (7): c1, c2');
  expect(JSON.parse((await cli(['compare', 'model:a', 'model:b', '--cases', '70', '--json'])).stdout)).toMatchObject({
    cases: 70,
    difference: near(0.1),
  });
  expect(await cli(['compare', 'model:a', 'model:z'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The candidate matches no result: model:z'),
  });
});

test.each([
  [
    'undecided',
    0.7,
    0.8,
    'A rise of more than 5 points: pass rate +10.0. The rule ignores chance, so this does not show that B is better.',
  ],
  [
    'undecided',
    0.8,
    0.7,
    'A fall of more than 5 points: pass rate −10.0. The rule ignores chance, so this does not show that B is worse.',
  ],
  ['better', 0.7, 0.72, 'Within 5 points: pass rate +2.0. The gap is real, but too small for the rule.'],
  ['better', 0.7, 0.8, 'A rise of more than 5 points: pass rate +10.0.'],
  ['undecided', 0.7, 0.72, 'Within 5 points: pass rate +2.0.'],
])('beside a test that is %s, the rule on %d to %d says how the two fit', (verdict, a, b, words) => {
  expect(describeRule({ verdict, rule: regressionRule({ passRate: a }, { passRate: b }) })).toBe(words);
});
