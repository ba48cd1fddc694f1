import { describe, expect, test } from 'vitest';
import { gatherEvidence } from '../../lib/formats/evals/side-records';
import { readTestChecks } from '../../lib/formats/test-reports';

const read = (...texts) => readTestChecks(texts.map((text, at) => ({ name: `${at}.txt`, kind: 'verifier', text })));
const MARKS = { true: '+', false: '-', null: '?' };
const brief = (checks) =>
  checks.map(({ name, passed, message, expected, found }) =>
    [MARKS[passed] + name, message, expected && `${expected} / ${found}`].filter(Boolean).join(' | '),
  );
const banner = (title, mark = '=') => ` ${title} `.padStart(30 + title.length / 2, mark).padEnd(60, mark);

const TRACE = `    def test_total(self):
>       assert total([1, 2]) == 3
E       assert 4 == 3

/t/test_cart.py:9: AssertionError`;
const FAILURES = `${banner('FAILURES')}\n${banner('TestCart.test_total', '_')}\n${TRACE}\n`;
const PYTEST = `${FAILURES}${banner('short test summary info')}
PASSED ../t/test_cart.py::test_tax[a - b]
FAILED ../t/test_cart.py::TestCart::test_total - assert 4...
${banner('1 failed, 1 passed in 0.1s')}`;
const TOTAL = 'assert 4 == 3 | 3 / 4';

describe('console output', () => {
  // biome-ignore format: a table reads best a row a line
  test.each([
    ['pytest -rA', PYTEST, ['+t/test_cart.py::test_tax[a - b]', `-t/test_cart.py::TestCart::test_total | ${TOTAL}`]],
    ['pytest -v', `t/a.py::TestCart::test_total FAILED [ 50%]\nt/a.py::test_b SKIPPED (no db) [100%]\n${FAILURES}`, [`-t/a.py::TestCart::test_total | ${TOTAL}`, '?t/a.py::test_b']],
    ['pytest with no summary', `t/a.py .F\n${FAILURES}`, [`-TestCart.test_total | ${TOTAL}`]],
    ['pytest with no traceback', 'FAILED a.py::test_a - KeyError: 3', ['-a.py::test_a | KeyError: 3']],
    ['a failed teardown', 'PASSED a.py::test_a\nERROR a.py::test_a - OSError: busy', ['-a.py::test_a | OSError: busy']],
    ['a wrapped pane', `${banner('short test summary info')}\r\n\u001b[31mFAILED\u001b[0m ${'a.py::test_a - ValueError: the total of the basket is below zero'.replace(/^.{53}/, '$&\r\n')}\r\n`, ['-a.py::test_a | ValueError: the total of the basket is below zero']],
    ['unittest', `test_a (m.T) ... ok\ntest_b (m.T)\nAdds up. ... FAIL\ntest_c (m.T) ... skipped 'no db'\n${'='.repeat(70)}\nFAIL: test_b (m.T)\n${'-'.repeat(70)}\nTraceback (most recent call last):\n  File "m.py", line 3, in test_b\n    self.assertEqual(1, x)\nAssertionError: 1 != 2\n\nRan 3 tests in 0.1s`, ['+test_a (m.T)', '-test_b (m.T) | 1 != 2', '?test_c (m.T)']],
    ['a test a line', 'test_a ok\ntest_b F\n____ m/t.py:test_b ____\n  File "t.py", line 3, in test_b\n    assert f(1) is None\nAssertionError', ['+test_a', '-test_b | assert f(1) is None']],
    ['go test', '=== RUN   TestSum\n=== RUN   TestSum/two\n    a_test.go:9: Sum(1, 2) = 4, want 3\n--- FAIL: TestSum (0.00s)\n    --- FAIL: TestSum/two (0.00s)\n--- PASS: TestTax (0.00s)\nFAIL', ['-TestSum/two | a_test.go:9: Sum(1, 2) = 4, want 3 | 3 / 4', '+TestTax']],
    ['cargo test', "test a::tax ... ok\ntest a::sum ... FAILED\n\nfailures:\n\n---- a::sum stdout ----\nhello\nthread 'a::sum' panicked at src/a.rs:4:5:\nassertion `left == right` failed\n  left: 4\n right: 3\n\nfailures:\n    a::sum", ['+a::tax', '-a::sum | assertion `left == right` failed']],
    ['Jest', 'FAIL src/a.test.js\n  cart\n    ✓ taxes (2 ms)\n    ✕ sums (1 ms)\n\n  ● cart › sums\n\n    expect(received).toBe(expected)\n\n    Expected: 3\n    Received: 4\n\nTests:       1 failed, 1 passed, 2 total', ['+src/a.test.js > cart > taxes', '-src/a.test.js > cart > sums | expect(received).toBe(expected) | 3 / 4']],
    ['Vitest', ' ✓ a.test.ts > taxes 1ms\n × a.test.ts > sums 2ms\n\n FAIL  a.test.ts > sums\nAssertionError: expected 4 to be 3 // Object.is equality\n⎯⎯⎯\n      Tests  1 failed | 1 passed (2)', ['+a.test.ts > taxes', '-a.test.ts > sums | expected 4 to be 3 // Object.is equality | 3 / 4']],
    ['TAP', "TAP version 13\nok 1 - taxes\nnot ok 2 - sums\n  ---\n  error: 'totals differ'\n  expected: 3\n  actual: 4\n  ...\nok 3 - ships # SKIP\n1..3", ['+taxes', '-sums | totals differ | 3 / 4', '?ships']],
    ['an installer’s log', 'ok 1 package\nERROR could not fetch\n✓ built in 2s\n{ broken', []],
  ])('%s', (_, text, expected) => expect(brief(read(text))).toEqual(expected));
});

const ctrf = (...tests) => JSON.stringify({ results: { tests } });
const readTrace = (trace) => brief(read(ctrf({ name: 't', status: 'failed', trace })))[0];

// biome-ignore format: as above
test.each([
  ['two variables have no expected side', '>   assert a == b\nE   assert 1 == 2', '-t | assert 1 == 2'],
  ['a literal on the left is expected', '>   assert 200 == code\nE   assert 200 == 404', '-t | assert 200 == 404 | 200 / 404'],
  ['a bare assertion gives its source', '>   assert is_sorted\nE   assert False', '-t | assert is_sorted'],
  ['the last of a chain counts', 'E   KeyError: 1\n\nDuring handling\n\nE   ValueError: no row', '-t | ValueError: no row'],
  ['a syntax error comes after its place', 'E     File "a.py", line 1\nE       x(\nE   SyntaxError: never closed', '-t | SyntaxError: never closed'],
  ['a wrapper gives way', 'E   WorkerError: died:\nE   Traceback (most recent call last):\nE     File "a.py", line 1\nE   KeyError: 2', '-t | KeyError: 2'],
])('%s', (_, trace, expected) => expect(readTrace(trace)).toBe(expected));

test('a test that four files report is one check', () => {
  const report = ctrf(
    { name: 'test_cart.py::TestCart::test_total', status: 'failed', message: 'It failed' },
    { name: 'test_cart.py::test_tax', status: 'passed' },
  );
  const junit = '<testsuite><testcase classname="t.test_cart.TestCart" name="test_total"><failure/></testcase>';
  expect(brief(read(PYTEST, report, junit, PYTEST))).toEqual([
    `-test_cart.py::TestCart::test_total | ${TOTAL}`,
    '+t/test_cart.py::test_tax[a - b]',
  ]);
});

test('tests of one name in two files stay apart', () => {
  const text = 'PASSED a/test_x.py::test_one\nFAILED b/test_x.py::test_one - KeyError: 1';
  expect(brief(read(text, text))).toEqual(['+a/test_x.py::test_one', '-b/test_x.py::test_one | KeyError: 1']);
});

test('a patch that quotes test output reports no test', () =>
  expect(readTestChecks([{ name: 'p', kind: 'patch', text: PYTEST }])).toEqual([]));

test('a large log with long lines is read whole', () => {
  const lines = Array.from({ length: 8000 }, (_, at) => `PASSED d${at}/t.py::test_same`);
  const text = [...lines, ...['_ ', '= ', 'a::[', ' '].map((part) => part.repeat(200_000))].join('\n');
  expect(read(text, text)).toHaveLength(8000);
});

test.each([
  ['its id', 't/a.py::TestCart::test_total', FAILURES, 'assert 4 == 3'],
  ['its docstring', 'Adds up.', 'FAIL: test_b (m.T)\nAdds up.\nAssertionError: 1 != 2', '1 != 2'],
  ['its file and error', '../t/a.py - KeyError: 1', 'ERROR ../t/a.py - KeyError: 1', 'KeyError: 1'],
])('a test that a results file lists by %s gets its message from the log', (_, name, text, message) => {
  const listed = [{ name, kind: 'test', passed: false, counts: true }];
  expect(gatherEvidence([{ name: 'out.txt', kind: 'verifier', text }], listed).checks).toMatchObject([
    { name, message },
  ]);
});

test('a testify assertion is no exception, and has its two sides', () => {
  const block = [
    'Error Trace:\tpot_test.go:9',
    'Error:  \tNot equal: ',
    'expected: 3',
    'actual  : 4',
    'Messages:\tcups',
  ];
  const output = ['--- FAIL: TestPour (0.00s)', 'pot_test.go:9:', ...block].join('\n    ');
  expect(brief(read(output))).toEqual(['-TestPour | cups: Not equal | 3 / 4']);
});

test('a JUnit report that an XML formatter has indented still gives the exception', () => {
  const traceback = ['self = &lt;Pot&gt;', 'def test_pour(self):', '&gt; self.pour(3)', 'E ValueError: too full'];
  const failure = `<failure>${traceback.join('\n        ')}</failure>`;
  const report = `<testsuite><testcase classname="pot" name="test_pour">${failure}</testcase></testsuite>`;
  expect(read(report)).toMatchObject([{ passed: false, message: 'ValueError: too full' }]);
});

test('a file that failed to load has its traceback, though pytest names it in two ways', () => {
  const traceback = [banner('ERROR collecting test_pot.py', '_'), '/t/test_pot.py:3: in <module>', 'E   TypeError: no'];
  const summary = [banner('short test summary info'), 'ERROR ../t/test_pot.py - TypeError: no'];
  expect(read([banner('ERRORS'), ...traceback, ...summary].join('\n'))).toMatchObject([
    { name: 't/test_pot.py', detail: expect.stringContaining('in <module>') },
  ]);
});
