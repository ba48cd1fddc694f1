import fc from 'fast-check';
import { expect, test } from 'vitest';
import { complete } from '../../lib/filter/complete';
import { narrow, term, toggle } from '../../lib/filter/edit';
import { parseFilter } from '../../lib/filter/parse';
import { isUserError } from '../../lib/util/errors';
import { jsonl, simpleRun, T0 } from '../support/lines';
import { imported } from '../support/workspace';

const threeRuns = () =>
  imported({
    a: simpleRun('a', {
      cost: 0.1,
      command: 'cd x && git push',
      output: 'This command requires approval',
      isError: true,
      labels: { tags: ['flaky'] },
    }),
    b: simpleRun('b', {
      cost: 0.9,
      model: 'claude-opus-4-5',
      output: "Exit code 1\n\u001b[31mError\u001b[0m: Cannot find module './util'",
      isError: true,
      result: { subtype: 'error_max_turns', duration_ms: 180_000 },
    }),
    c: simpleRun('c', { start: T0 + 86_400_000, output: 'module cannot be found' }),
    rows: jsonl([
      { suite: 'code review', case: 'sql-1', score: 0.5, reason: 'missed: parameterized', session_id: 'c' },
    ]),
  });

test('each kind of term selects the right runs', async () => {
  const { ids } = await threeRuns();
  const expected = {
    'status:failed': 'bc',
    'status:failed -ending:max_turns': 'c',
    'model:claude-haiku': '',
    'model:claude-haiku-*': 'ac',
    'model:claude-opus-4-5,nothing': 'b',
    'suite:"code review"': 'c',
    '-suite:"code review"': 'ab',
    '-suite:*': 'ab',
    'tool:bash': 'abc',
    'ran:Bash': 'c',
    'error:Bash': 'b',
    'denied:Bash': 'a',
    'offered:Write -tool:Write': 'abc',
    'command:"git push"': 'a',
    'has:denial': 'a',
    'has:error': 'ab',
    'refused:approval': 'a',
    '-tag:flaky': 'bc',
    'cost>0.5': 'b',
    'cost<=$0.1': 'ac',
    'duration>2m': 'b',
    'score<1': 'c',
    'took:Bash:1s-2s': 'bc',
    'took:model:2s-': '',
    'tool==bash': '',
    'tool==Bash,Read': 'abc',
    'model==claude-haiku-*': '',
    'model==opus-4-5': '',
    'cost==0.9': 'b',
    'took==bash:1s-2s': '',
    'took:model@opus-4-5:0-': 'b',
    'spent:cost:2026-03-03': 'c',
    'spent:output:..2026-03-03@haiku-4-5': 'a',
    'spent:tokens@opus-4-5,cost:2026-03-03..': 'bc',
    'spent:cache-write': '',
    'shared:"id:c"': 'c',
    'after:2026-03-03': 'c',
    'before:2026-03-03': 'ab',
    '"cannot find module"': 'b',
    'cannot module': 'bc',
    '"error: cannot"': 'b',
    'module -found': 'b',
    'param*': 'c',
    push: 'a',
    'Error: Cannot find -> module': 'b',
    '"npm test exit"': '',
  };
  const actual = {};
  for (const filter of Object.keys(expected)) actual[filter] = (await ids(filter)).join('');
  expect(actual).toEqual(expected);
});

test('a match comes with its snippet and its step', async () => {
  const { runs, store } = await threeRuns();
  const [{ id, snippet }] = await runs('"cannot find module"');
  expect(snippet).toEqual({
    before: 'Exit code 1 Error: ',
    match: 'Cannot find module',
    after: " './util'",
    step: (await store.getRun({ id })).steps[0].id,
  });
  expect(await store.findInRun({ id, text: 'NNOT fi' })).toEqual([snippet.step]);
});

test.each([
  ['modle:x', 'Did you mean "model"?'],
  ['status:faild', 'Did you mean "failed"?'],
  ['duration>5', 'with a unit'],
  ['after:2026-02-30', 'is not a date'],
  ['model>3', 'is not a number'],
  ['-"???"', 'not punctuation alone'],
  ['suite:', 'needs a value'],
])('%s gets advice', (filter, advice) => {
  expect(() => parseFilter(filter, 'UTC')).toThrow(advice);
});

test('URLs, paths and flags are text to search for', () => {
  expect(parseFilter('https://x.io C:\\a std::vec --force', 'UTC').map(({ kind, negated }) => [kind, negated])).toEqual(
    Array(4).fill(['text', false]),
  );
});

test('whatever is typed gives runs or advice, never a fault', async () => {
  const { store } = await threeRuns();
  const pieces = fc.constantFrom(
    '"',
    '*',
    '-',
    ' ',
    ':',
    ',',
    '\\',
    '(',
    "'",
    '[',
    '%',
    '\0',
    '>',
    'NEAR',
    'OR',
    'model:',
    'cost',
    'has:',
    'a',
    '1',
    'é',
    '\ud800',
  );
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 8 }), async (parts) => {
    const outcome = await store.getOverview({ filter: parts.join('') }).catch((error) => error);
    expect(outcome instanceof Error && !isUserError(outcome) ? outcome : 'fine').toBe('fine');
  });
  await fc.assert(property, { seed: 3, numRuns: 400 });
});

test('a term built from any value reads back as that value', () => {
  const property = fc.property(fc.string({ minLength: 1, unit: fc.constantFrom(...'ab ",\\:/<>=-\n') }), (value) => {
    expect(parseFilter(narrow('cost>1', term('case', value)), 'UTC')[1]).toMatchObject({
      field: 'case',
      values: [value],
    });
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test('ticking a facet adds and removes one value', () => {
  expect(toggle('model:a "x y"', 'model', 'b c')).toBe('"x y" model:a,"b c"');
  expect(toggle('model:a -model:z', 'model', 'a')).toBe('-model:z');
});

test('completion offers fields, then their values', () => {
  const offered = (typed, stored = []) => complete(typed, typed.length, stored).map(({ filter }) => filter);
  expect(offered('cost>1 -sta')).toEqual(['cost>1 -status:']);
  expect(offered('status:passed,fa')).toEqual(['status:passed,failed ']);
  expect(offered('suite:rev', ['code review', 'other', 'review'])).toEqual(['suite:review ', 'suite:"code review" ']);
});
