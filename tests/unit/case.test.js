import { expect, test } from 'vitest';
import { describeComparedCase, findCounterpart, pairArms } from '../../lib/features/benchmarks/case-sides';
import { jsonl } from '../support/lines';
import { sketch } from '../support/results';
import { imported } from '../support/workspace';

async function expectedOf(...rows) {
  const { store } = await imported({
    'rows.jsonl': jsonl(rows.map((row) => ({ suite: 's', case: 'c', passed: false, ...row }))),
  });
  return (await store.getCase({ suite: 's', name: 'c' })).expected;
}

test('a case expects its answer once, and nothing where nothing is recorded', async () => {
  const checks = [{ name: 'match', kind: 'output', passed: false, expected: ['Paris', 'paris'] }];
  expect(await expectedOf({ expected: 'Paris\nparis', output: 'Lyon', checks })).toEqual({
    answer: 'Paris\nparis',
    lists: [],
    keptTests: 0,
  });
  expect(await expectedOf({ output: 'Lyon' })).toBeNull();
});

test('a case expects the calls, tests and conditions of its fullest attempt, without what one attempt found', async () => {
  const checks = [
    { name: 'refund', kind: 'action', passed: false, counts: false, expected: { order: 7 } },
    { name: 'test_b', kind: 'test', passed: false, expected: '8', found: '7' },
    { name: 'test_a', kind: 'test', passed: true, passedBefore: false },
    { name: 'test_old', kind: 'test', passed: true, passedBefore: true },
    { name: 'tone', kind: 'criterion', passed: true, expected: 'Is polite' },
    { name: 'is brief', kind: 'criterion', passed: true, counts: false },
  ];
  expect(await expectedOf({ model: 'a', checks: checks.slice(1, 2) }, { model: 'b', checks })).toEqual({
    answer: null,
    lists: [
      { kind: 'calls', total: 1, items: [{ name: 'refund', value: 'order: 7' }] },
      { kind: 'tests', total: 2, items: ['test_a', 'test_b'].map((name) => ({ name, value: '' })) },
      { kind: 'conditions', total: 1, items: [{ name: 'tone', value: 'Is polite' }] },
    ],
    keptTests: 1,
  });
});

test('the sides of a case are those of the comparison, arm by arm, and across suites', async () => {
  const night = (batch, day) => ({ batch, started_at: `2026-03-0${day}T01:00:00Z` });
  const rows = [
    ...[...sketch('x', 'PP P', night('n1', 1)), ...sketch('x', 'FP P', night('n2', 2))],
    ...[...sketch('y', 'F P', night('n1', 1)), ...sketch('y', 'P P', night('n2', 2))],
    ...sketch('x', 'F .', { suite: 'other', batch: 'n0', started_at: '2026-02-01T01:00:00Z' }),
  ];
  const { store } = await imported({ 'rows.jsonl': jsonl(rows) });
  const sides = await store.compareCase({
    name: 'c1',
    baseline: 'suite:s batch:previous',
    candidate: 'suite:s batch:latest',
  });
  const brief = (results) => results.map(({ model, batch, verdict }) => `${model} ${batch} ${verdict}`).join(', ');
  expect(pairArms(sides).map(({ baseline, candidate }) => [brief(baseline), brief(candidate)])).toEqual([
    ['x n1 passed, x n1 passed', 'x n2 failed, x n2 passed'],
    ['y n1 failed', 'y n2 passed'],
  ]);
  expect(describeComparedCase('c1', sides)).toBe('On case c1, A passed 2 of 3 attempts and B passed 2 of 3 attempts.');
  const across = (name) => store.compareCase({ name, baseline: 'suite:other', candidate: 'suite:s model:y' });
  expect(describeComparedCase('c1', await across('c1'))).toBe('On case c1, A failed and B passed.');
  expect(describeComparedCase('c2', await across('c2'))).toBe('On case c2, A has no attempt and B passed.');
});

test('a trial is set against a run that ended otherwise, else against the same trial', () => {
  const trial = (number, verdict, runId = `run-${number}`) => ({ trial: number, verdict, runId });
  const others = [trial(1, 'passed'), trial(2, 'passed'), trial(3, 'failed'), trial(4, 'passed', null)];
  expect(
    [trial(2, 'failed', 'own'), trial(2, 'passed', 'own'), trial(4, 'failed', 'own')].map((one) =>
      findCounterpart(one, others),
    ),
  ).toEqual(['run-2', 'run-3', 'run-1']);
});

test('a batch that a program named is shown by when it began, and keeps its id', async () => {
  const batches = [
    '2024-08-01T15:53:26.301478',
    '2024-08-01__16-20-43',
    '3f50c6a3-dae3-4188-b18f-4f89edca7a67',
    '2024-08-01',
  ];
  const rows = batches.flatMap((batch, index) =>
    sketch('a', 'P', { batch, started_at: `2024-08-01T1${index}:05:00Z` }),
  );
  const { store } = await imported({ 'rows.jsonl': jsonl(rows) });
  for (const suite of ['s', null])
    expect(
      await store.nameBatches({ batches: batches.map((batch) => ({ suite, batch })), timeZone: 'Asia/Tokyo' }),
    ).toEqual(['1 Aug 2024, 19:05', '1 Aug 2024, 20:05', '1 Aug 2024, 21:05', '2024-08-01']);
  const { baseline } = await store.compare({
    baseline: `batch:"${batches[0]}"`,
    candidate: `batch:${batches[1]}`,
    timeZone: 'UTC',
  });
  expect(baseline).toMatchObject({ batches: [batches[0]], batchNames: ['1 Aug 2024, 10:05'] });
});
