import { expect, test } from 'vitest';
import { LONG_RUN_STEPS } from '../../lib/derive/rows/step-blocks';
import { findFirstFailure, labelArtifact, orderArtifacts, readPatch } from '../../lib/features/runs/evidence/artifacts';
import { describeCheck, listFields, markWords } from '../../lib/features/runs/evidence/checks';
import { manyTests, PATCH, refundRun } from '../support/shown-evidence';
import { imported } from '../support/workspace';

const failed = (expected, found, more) => ({ kind: 'state', passed: false, counts: true, expected, found, ...more });

test.each([
  ['a nested field', failed({ a: { b: [1, 2] }, c: 1 }, { c: 1, a: { b: [1, 3] } }), 'a.b[1]: expected 2, found 3'],
  ['one added item', failed(['a', 'b'], ['x', 'a', 'b']), '[0]: expected none, found x'],
  ['only the order', failed([1, 2], [2, 1]), '[0]: expected 1, found 2; [1]: expected 2, found 1'],
  ['text against a number', failed({ n: 40 }, { n: '40' }), 'n: expected 40, found "40"'],
  ['a field that objects inherit', failed({ constructor: 1 }, {}), 'constructor: expected 1, found none'],
  [
    'only the compared arguments',
    failed({ id: 1, note: 'a' }, { id: 2, note: 'b' }, { kind: 'action', compared: ['id'] }),
    'id: expected 1, found 2',
  ],
  ['an unwanted call', failed(undefined, { id: 1 }, { kind: 'action' }), 'expected no such call; found id: 1'],
  ['a missing call', failed({ id: 1 }, undefined, { kind: 'action' }), 'expected id: 1; not made'],
])('a check tells %s', (_, check, words) => {
  expect(describeCheck(check, true)).toBe(words);
});

test('without a run no call is said to be missing, and a check that held has nothing marked', () => {
  expect(describeCheck(failed({ id: 1 }, undefined, { kind: 'action' }), false)).toContain('no call on file');
  expect(listFields(failed('Paris', 'paris.', { passed: true }))).toMatchObject([{ differs: false }]);
});

test('texts are marked word by word, and unrelated ones whole', () => {
  const marked = (...texts) =>
    Object.values(markWords(...texts)).map((side) => side.filter((one) => one.isChanged).map((one) => one.text));
  expect(marked('ships on Monday morning', 'ships on Friday morning')).toEqual([['Monday'], ['Friday']]);
  expect(marked('a red kettle', 'nothing of a kind')).toEqual([['a red kettle'], ['nothing of a kind']]);
});

test('a patch keeps its line numbers, a removed line that looks like a header, and what is no patch', () => {
  const lines = readPatch(`${PATCH}--- a/old.sql\n+++ /dev/null\n@@ -1 +0,0 @@\n--- a comment\nstray words\n`);
  expect(lines.map(({ kind, text, before, after }) => (kind === 'code' ? [before, after, text] : text))).toEqual([
    'cart.py',
    '@@ -7,2 +7,2 @@ class Cart:',
    [7, 7, 'def total(lines):'],
    [8, null, '    return 0'],
    [null, 8, '    return <b>sum</b>(lines)'],
    'old.sql',
    '@@ -1 +0,0 @@',
    [1, null, '-- a comment'],
    'stray words',
  ]);
});

test('output opens at the failed check, past errors of the set-up', () => {
  const find = (lines, check) => findFirstFailure({ kind: 'verifier', text: lines.join('\n') }, check);
  const lines = ['error: no cache', '\u001b[31mE   assert 1 == 2', 'E   assert 3 == 4'];
  expect([find(lines), find(lines, { message: 'assert 3 == 4' }), find(['fine'])]).toEqual([1, 2, null]);
});

test('the longest readable file is the verifier’s output, and the others are told apart', () => {
  const sizes = { 'b/report.json': 900, 'a/out.txt': 1, 'b/out.txt': 40 };
  const all = orderArtifacts(Object.entries(sizes).map(([name, lines]) => ({ name, lines, kind: 'verifier' })));
  expect(all.map((one) => labelArtifact(one, all))).toEqual(['Verifier output', 'a/out.txt', 'report.json']);
});

test('the API and the command line give a run its linked checks, failed first, and its artifacts', async () => {
  const { run, cli } = await imported(refundRun());
  expect(run.checks.map(({ name }) => name)).toEqual([
    'issue_refund',
    'send_coupon',
    'cancel_order',
    'is polite',
    'is brief',
  ]);
  expect(run.checks[0]).toMatchObject({ step: run.steps[1].id, stepNumber: 2 });
  expect(run.artifacts).toEqual([
    { name: 'verifier/out.txt', kind: 'verifier', lines: 10_002 },
    { name: 'fix.diff', kind: 'patch', lines: 8 },
  ]);
  const { stdout } = await cli(['runs', run.id]);
  expect(stdout).toContain('Checks, 1 of 4 held');
  expect(stdout).toMatch(/failed +issue_refund +step 2 +payments\[0\]\.amount: expected 40, found 120/);
  expect(stdout).toMatch(/Not counted toward the verdict\n +failed +is brief/);
  expect(JSON.parse((await cli(['runs', run.id, '--json'])).stdout).checks).toEqual(run.checks);
  expect(await cli(['runs', 'nothing'])).toMatchObject({ status: 2, stderr: expect.stringContaining('"nothing"') });
});

test('a long run opens without its checks, which are linked when asked for', async () => {
  const { run, store } = await imported(refundRun(LONG_RUN_STEPS));
  expect((await store.openRun({ id: run.id })).evidence).toBeNull();
  expect((await store.getEvidence({ id: run.resultId })).groups.missed.checks[0].stepNumber).toBe(LONG_RUN_STEPS + 2);
});

test('a case gives a result with no run its diagnosis, and only counts the tests that held', async () => {
  const { store } = await imported({ 'rows.jsonl': manyTests() });
  const [result] = (await store.getCase({ suite: 'repairs', name: 'cart' })).results;
  expect(result.diagnosis.sentence).toContain('test_total');
  expect(result.evidence.groups.held).toEqual({ total: 3000, checks: [] });
  expect(JSON.stringify(result)).not.toMatch(/Traceback|test_holds|def total/);
  expect(await store.listChecks({ id: result.id, group: 'held', offset: 2999 })).toMatchObject([
    { name: 'test_holds_2999' },
  ]);
  expect(await store.getArtifact({ id: result.id, name: 'other.diff' })).toBeNull();
});
