import { expect, test } from 'vitest';
import { listNested, listRows, nestSteps } from '../../lib/features/runs/conversation/rows';
import { isMostlyTalk } from '../../lib/features/runs/conversation/talk';
import { cutExcerpts, findInLines, listMatches, toFindPattern } from '../../lib/features/runs/find';
import { placeSteps } from '../../lib/features/runs/timeline/layout';
import { turns } from '../support/dialogues';
import { jsonl, transcript } from '../support/lines';
import { imported } from '../support/workspace';

const toSteps = (threads) =>
  threads.map((thread, index) => ({ id: `s${index + 1}`, number: index + 1, kind: 'tool', thread }));
const outline = (nesting, unfolded) =>
  listRows(nesting, new Set(unfolded))
    .map(({ step, depth }) => '>'.repeat(depth) + step.number)
    .join(' ');

test('subagents that ran at once each come whole under their own call, and no step is lost', () => {
  const steps = toSteps(['main', 'main', 'a', 'b', 'a', 'inner', 'b', 'orphan', 'main', 'loop', 'loop']);
  const parents = { main: null, a: 's1', b: 's2', inner: 's5', orphan: 'gone', loop: 's10' };
  const nesting = nestSteps({
    steps,
    threads: Object.entries(parents).map(([id, parentStep]) => ({ id, parentStep })),
  });
  expect(outline(nesting, [])).toBe('1 2 >8 9 >10 >11');
  expect(outline(nesting, ['s1', 's2', 's5'])).toBe('1 >3 >5 >>6 2 >4 >7 >8 9 >10 >11');
  expect(listNested(nesting, 's1').map(({ number }) => number)).toEqual([3, 5, 6]);
});

test('a subagent under no call has its messages folded, unless it is all that the run has', () => {
  const listFull = (threads) =>
    listRows(
      nestSteps({ steps: toSteps(threads).map((step) => ({ ...step, kind: 'message' })), threads: [] }),
      new Set(),
    ).map(({ isMessage }) => isMessage);
  expect(listFull(['main', 'orphan'])).toEqual([true, false]);
  expect(listFull(['orphan'])).toEqual([true]);
});

test('the steps on screen are placed on the timeline without those that are folded between them', () => {
  const bars = [
    [1, 0, 0.1],
    [2, 0.1, 0.9],
    [3, 0.2, 0.3],
  ].map(([step, start, end]) => ({ steps: [step, step], start, end }));
  expect(placeSteps([{ bars }], [1, 3])).toEqual([0, 0.3]);
  expect(placeSteps([{ bars }], [])).toBeNull();
});

test.each([
  ['prompt message', true],
  ['prompt tool message', true],
  ['prompt tool tool message', false],
  [`prompt prompt prompt${' tool'.repeat(15)}`, true],
  [`prompt prompt prompt${' tool'.repeat(16)}`, false],
  ['prompt thought event thought tool', false],
])('a run of "%s" is mostly talk: %s', (kinds, expected) => {
  expect(isMostlyTalk(kinds.split(' ').map((kind) => ({ kind, thread: 'main' })))).toBe(expected);
});

test('bodies come in batches that stop at a large one, and a long run is judged by its start', async () => {
  const log = transcript('long');
  const talk = turns(log, 1, 130);
  const calls = Array.from({ length: 1300 }, (_, n) =>
    log.call('Bash', { command: `echo ${n}` }, n === 9 ? 'x '.repeat(600_000) : `said ${n}`),
  );
  const { store, run } = await imported({ 'long.jsonl': jsonl([talk, calls]) });
  const list = (numbers) =>
    store.listStepBodies({ id: run.id, steps: numbers.map((number) => run.steps[number - 1]?.id ?? 'gone').join() });
  expect((await list([1, 1500, 261, 9999])).map(({ input, output }) => (output ?? input)?.text)).toEqual([
    'Question 1',
    'said 1239',
    'said 0',
    undefined,
  ]);
  expect(await list([269, 270, 271])).toHaveLength(2);
  expect(await store.openRun({ id: run.id, step: '1500' })).toMatchObject({ isMostlyTalk: true });
});

test('a search without quotes gives the step with most of its words, and the closest together', async () => {
  const log = transcript('best');
  const far = 'and so on '.repeat(30);
  const said = [
    'A refund?',
    `The refund ${far} was denied`,
    'denied: the refund',
    'x '.repeat(150_000),
    'Refund was\ndenied today',
    'voucher',
  ];
  const { runs, run, store } = await imported({ 'a.jsonl': jsonl(said.map((text) => log.prompt(text))) });
  const land = async (filter) => {
    const [{ snippet }] = await runs(filter);
    expect(await store.findInRun({ id: run.id, text: snippet.match })).toContain(snippet.step);
    return [run.steps.findIndex(({ id }) => id === snippet.step) + 1, snippet.match];
  };
  expect(await land('refund')).toEqual([1, 'refund']);
  expect(await land('refund was denied')).toEqual([5, 'Refund was denied']);
  expect(await land('refund the denied')).toEqual([3, 'denied: the refund']);
  expect(await land('today refu*')).toEqual([5, 'Refund was denied today']);
  expect(await land('the voucher')).toEqual([6, 'voucher']);
});

test('a match across lines is marked on each, and a long line is quoted around its match', () => {
  const { hits, marks } = findInLines(['no', 'a gate', '', ' latch, gate latch'], 'GATE latch');
  expect(hits).toEqual([1, 3]);
  expect(marks.get(1)).toEqual([{ start: 2, end: 6 }]);
  expect(marks.get(3)).toEqual([
    { start: 0, end: 6 },
    { start: 8, end: 18 },
  ]);
  const text = `hit\n\n${'x'.repeat(500)} hit hit\nend`;
  expect(cutExcerpts(text, listMatches(text, toFindPattern('hit'), 10, 3))).toEqual([
    { line: 3, text: `…${'x'.repeat(159)} hit hit` },
  ]);
});
