import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeChanges } from '../../lib/features/runs/changes/words';
import {
  applyExactly,
  call,
  edit,
  FILE,
  follow,
  numbered,
  patch,
  read,
  sh,
  sketch,
  sketchAll,
  toText,
} from '../support/changes';
import { jsonl, T0, transcript } from '../support/lines.js';
import { imported } from '../support/workspace.js';

describe('random edits of a known file', () => {
  const WAYS = ['replace', 'reported', 'patch', 'sed', 'write', 'undo', 'failed', 'look'];
  const change = fc.record({
    way: fc.constantFrom(...WAYS),
    at: fc.nat(60),
    count: fc.integer({ min: 1, max: 3 }),
    added: fc.array(fc.constantFrom('new', 'new', '}', ''), { maxLength: 3 }),
  });

  /** Makes each change to a real list of lines, and writes the call that an agent would have made. */
  function play(original, changes, steps) {
    const versions = [original];
    const authors = new Map();
    for (const [index, { way, at, count, added }] of changes.entries()) {
      const lines = versions.at(-1);
      const start = at % Math.max(1, lines.length - count);
      const fresh = added.map((text, place) => (text === 'new' ? `new ${index}.${place};` : text));
      const next = way === 'undo' ? (versions.at(-2) ?? lines) : lines.toSpliced(start, count, ...fresh);
      const [from, to] = [toText(lines), toText(next)];
      const [before, after] = [toText(lines.slice(start, start + count)), toText(fresh)];
      const isUnique = before !== '' && from.indexOf(before) === from.lastIndexOf(before);
      const range = `${start + 1},${start + count}`;
      if (way === 'look')
        steps.push(sh(`nl -ba a.txt | sed -n '${range}p'`, numbered(lines.slice(start, start + count), start + 1)));
      else if (way === 'failed') steps.push(edit(before, after, { outcome: at % 2 ? 'error' : 'denied' }));
      if (way === 'look' || way === 'failed' || from === to || lines.length < 5) continue;
      if (way === 'replace' && isUnique) steps.push(edit(before, after));
      else if (way === 'patch' && isUnique)
        steps.push(
          patch(
            `*** Update File: a.txt\n@@\n${before.replace(/^(?=.*\n)/gm, '-')}${after.replace(/^(?=.*\n)/gm, '+')}`.trimEnd(),
          ),
        );
      else if (way === 'sed' && fresh.every(Boolean))
        steps.push(sh(`sed -i '${range}${fresh.length ? `c ${fresh.join('\\n')}` : 'd'}' a.txt`));
      else if (way === 'write') steps.push(sh(`cat > a.txt <<'END'\n${to}END`));
      else
        steps.push(
          edit('x', 'y', { structuredPatch: structuredPatch('a', 'a', from, to, '', '', { context: 3 }).hunks }),
        );
      for (const line of next) if (!lines.includes(line)) authors.set(line, steps.length);
      versions.push(next);
    }
    return { final: versions.at(-1), authors };
  }
  const original = Array.from({ length: 40 }, (_, at) => (at % 5 === 4 ? '}' : `line ${at};`));
  const countChanged = (hunks) =>
    hunks.flatMap(({ lines }) => lines).filter((line) => (line.sign ?? line[0]) !== ' ').length;

  test('give the true net diff, as short as any, with the step that wrote each line', () => {
    const property = fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
      const steps = [read(original)];
      const { final, authors } = play(original, changes, steps);
      const hunks = follow(steps).files[0]?.parts ?? [];
      expect(applyExactly(original, hunks)).toEqual(final);
      expect(countChanged(hunks)).toBe(countChanged(structuredPatch('a', 'a', toText(original), toText(final)).hunks));
      for (const { lines, steps: linked } of hunks) {
        expect(linked.every((step) => step > 1 && steps[step - 1].outcome === 'ok') && linked.length > 0).toBe(true);
        for (const { text } of lines) if (text.startsWith('new')) expect(linked).toContain(authors.get(text));
      }
    });
    fc.assert(property, { seed: 21, numRuns: 150 });
  });

  test('give true lines and numbers where the file is only glimpsed', () => {
    const glimpsed = change.filter(({ way }) => ['reported', 'sed', 'undo', 'look'].includes(way));
    const property = fc.property(fc.array(glimpsed, { maxLength: 12 }), (changes) => {
      const steps = [sh('nl -ba a.txt | tail -1', numbered(original.slice(-1), original.length))];
      const { final } = play(original, changes, steps);
      expect(applyExactly(original, follow(steps).files[0]?.parts ?? [])).toEqual(final);
    });
    fc.assert(property, { seed: 22, numRuns: 150 });
  });
});

describe('edit tools', () => {
  test('an undone edit vanishes, and a rewritten line links to both of its steps', () => {
    const steps = [read(), edit('two', 'TWO'), edit('twelve', '12'), edit('TWO', 'two'), edit('12', 'dozen')];
    expect(sketchAll(follow(steps))).toEqual({ 'a.txt': ['diff 9/9 -twelve +dozen @3,5'] });
    const undone = follow([edit('two', 'TWO'), edit('TWO', 'two')]);
    expect(undone).toMatchObject({ files: [], undone: [{ path: 'a.txt', steps: [1, 2] }] });
    expect(describeChanges(undone)).toBe('The run’s edits left no change.');
  });

  test('an edit of unseen text has no line number, and takes away those that it may have moved', () => {
    const glimpse = call('Read', { file_path: '/repo/a.txt', offset: 5, limit: 2 }, numbered(['five', 'six'], 5));
    const steps = [glimpse, edit('six', '6'), edit('one', 'one\nand a half')];
    expect(sketchAll(follow(steps))).toEqual({ 'a.txt': ['diff 5/null -six +6 @2', 'diff null/null +and a half @3'] });
    const later = read(FILE.toSpliced(5, 1, '6').toSpliced(1, 0, 'and a half'));
    expect(sketchAll(follow([...steps, later]))).toEqual({ 'a.txt': ['diff 1/1 +and a half -six +6 @2,3'] });
  });

  test('a replacement of every occurrence is placed only in a file that is known whole', () => {
    const all = edit('ve', 'VE', {}, { replace_all: true });
    expect(sketchAll(follow([all]))).toEqual({ 'a.txt': ['everywhere null/null -ve +VE @1'] });
    expect(applyExactly(FILE, follow([read(), all]).files[0].parts)).toEqual(
      FILE.map((one) => one.replace('ve', 'VE')),
    );
  });

  test('text that the edits do not explain parts the diff in two', () => {
    const steps = [read(), edit('two', '2'), read(['header', ...FILE.with(1, '2')]), edit('ten', '10')];
    expect(sketch(follow(steps).files[0])).toEqual(['diff 1/1 -two +2 @2', 'mismatch @3', 'diff 8/8 -ten +10 @4']);
  });

  test('a whole write is a new file, a diff or a bare text, by what is known of the old one', () => {
    const write = (output) => call('Write', { file_path: '/repo/a.txt', content: 'one\n2\n' }, output);
    const [made, blind, known] = [
      [write('File created successfully at: a.txt')],
      [write()],
      [read(['one', 'two']), write()],
    ].map((steps) => follow(steps).files[0]);
    expect([made.status, ...sketch(made)]).toEqual(['created', 'diff 1/1 +one +2 @1']);
    expect([blind.status, ...sketch(blind)]).toEqual(['written', 'text null/1 one 2 @1']);
    expect([known.status, ...sketch(known)]).toEqual(['edited', 'diff 1/1 -two +2 @2']);
  });

  test('a reported diff that spells tabs as spaces still cancels out', () => {
    const report = (...lines) => ({ structuredPatch: [{ oldStart: 1, newStart: 1, lines }] });
    const steps = [
      read(['\tx = 1']),
      edit('1', '2', report('-  x = 1', '+  x = 2')),
      edit('2', '1', report('-  x = 2', '+  x = 1')),
    ];
    expect(follow(steps).files).toEqual([]);
  });

  test('other agents’ editors and patches are followed', () => {
    const editor = (input, output) => call('str_replace_editor', { path: '/repo/b.py', ...input }, output);
    const listing = `The file has been edited. Here's the result of running \`cat -n\` on a snippet:\n${numbered(['a = 1', 'b = 3'], 40)}`;
    const changes = follow([
      editor({ command: 'str_replace', old_str: 'b = 2', new_str: 'b = 3' }, listing),
      editor({ command: 'insert', insert_line: 41, new_str: 'c = 4' }),
      editor({ command: 'str_replace', old_str: 'z', new_str: 'y' }, 'No replacement was performed.'),
      patch('*** Add File: c.txt\n+first\n+second\n*** Delete File: old.txt'),
      patch('*** Update File: c.txt\n*** Move to: d.txt\n@@\n first\n-second\n+last'),
      call('MultiEdit', {
        file_path: 'e.txt',
        edits: [
          { old_string: 'p', new_string: 'q' },
          { old_string: 'q', new_string: 'r' },
        ],
      }),
      call('edit', { path: 'f.txt', from: '3', to: '4', content: 'joined' }, '', { outcome: 'unanswered' }),
      call('edit_file', { target_file: 'g.ts', code_edit: '// ... existing code ...' }),
    ]);
    expect(sketchAll(changes)).toEqual({
      'b.py': ['diff 40/40 -b = 2 +b = 3 +c = 4 @1,2'],
      'old.txt': [],
      'd.txt': ['text null/1 first last @4,5'],
      'e.txt': ['diff null/null -p +r @6'],
      'f.txt': ['diff 3/3 -null -null +joined @7'],
    });
    expect(changes.files.map(({ status, unconfirmed }) => `${status}${unconfirmed}`)).toEqual([
      'edited',
      'deleted',
      'written',
      'edited',
      'edited7',
    ]);
    expect(changes).toMatchObject({
      failed: [3],
      undone: [{ path: 'c.txt' }],
      unrecorded: [{ path: 'g.ts', steps: [8] }],
    });
  });
});

test('a subagent’s edits join those of a stored run', async () => {
  const [main, helper] = [transcript('s1'), transcript('s1', { agentId: 'a1', start: T0 + 4000 })];
  const file_path = '/home/dev/shop/a.txt';
  const opening = [main.prompt('Count'), ...main.call('Read', { file_path }, numbered(FILE).trimEnd())];
  const { store, run } = await imported({
    's1.jsonl': jsonl([
      ...opening,
      ...main.call('Agent', { prompt: 'Use digits' }, 'Done', { toolUseResult: { agentId: 'a1' } }),
    ]),
    's1/subagents/agent-a1.jsonl': jsonl([
      helper.prompt('Use digits'),
      ...helper.call('Edit', { file_path, old_string: 'six', new_string: '6' }),
    ]),
  });
  const { number } = run.steps.find(({ tool }) => tool === 'Edit');
  expect(sketchAll(await store.getRunChanges({ id: run.id }))).toEqual({ 'a.txt': [`diff 3/3 -six +6 @${number}`] });
  expect(await store.getRunChanges({ id: 'none' })).toBeNull();
});

describe('SWE-agent and OpenHands', () => {
  const PATCH = 'diff --git a/pot.py b/pot.py\n--- a/pot.py\n+++ b/pot.py\n@@ -2 +2 @@\n-two\n+2\n';
  const window = (...lines) => ['[File: /work/pot.py (3 lines total)]', ...lines, ''].join('\n');
  const between = (line) => ['1:one', '<<<<< START CURSOR >>>>>', line, '<<<<< END CURSOR >>>>>', '3:three'];
  async function changesOf(name, document) {
    const { store } = await imported({ [name]: JSON.stringify(document) });
    const [{ id }] = (await store.listRuns()).runs;
    return { ...(await store.getRunChanges({ id })), steps: (await store.getRun({ id })).steps };
  }
  const trajectory = (...steps) => ({
    trajectory: steps.map(([action, observation]) => ({ action, observation, state: { open_file: '/work/pot.py' } })),
  });

  test('an edit between cursors replaces those lines, and the submission is offered as the patch', async () => {
    const { files, patch, steps } = await changesOf(
      'pot.traj',
      trajectory(
        ['set_cursors 2 2', window(...between('2:two'))],
        ['edit\n2\nend_of_edit', window(...between('2:2'))],
        ['submit', `\n${PATCH}`],
      ),
    );
    expect(files.map(({ status, parts }) => [status, parts[0].lines.map(({ sign, text }) => sign + text)])).toEqual([
      ['edited', [' one', '-two', '+2', ' three']],
    ]);
    expect(patch).toEqual({ step: steps.at(-1).id, otherFiles: [] });
  });

  test('an edit whose cursors are not shown is no whole write', async () => {
    const { files, unrecorded } = await changesOf('pot.traj', trajectory(['edit\n2\nend_of_edit', 'File updated.']));
    expect([files, unrecorded.map(({ path }) => path)]).toEqual([[], ['/work/pot.py']]);
  });

  test('in a chat log, an edit is of the file that its result shows, and else is warned of', async () => {
    const turn = (id, content) => [
      {
        role: 'assistant',
        tool_calls: [{ id, function: { name: 'edit', arguments: '{"search":"a","replace":"b"}' } }],
      },
      { role: 'tool', tool_call_id: id, content },
    ];
    const messages = [{ role: 'user', content: 'Mend it' }, ...turn('a', window('1:b')), ...turn('b', 'Replaced.')];
    const { unrecorded, commands } = await changesOf('chat.json', { messages });
    expect([unrecorded, commands.program]).toEqual([[{ path: '/work/pot.py', steps: [2] }], [3]]);
  });

  test('an ungraded attempt’s patch is its last step', async () => {
    const history = [{ id: 0, source: 'user', action: 'message', args: { content: 'Mend it' } }];
    const attempt = { instance_id: 'pot', metadata: {}, history, test_result: { git_patch: PATCH } };
    const { patch, steps } = await changesOf('output.jsonl', attempt);
    expect(patch).toEqual({ step: steps.at(-1).id, otherFiles: ['pot.py'] });
  });
});
