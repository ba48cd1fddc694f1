import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildRunChanges } from '../../lib/features/runs/changes/changes';
import { describeChanges } from '../../lib/features/runs/changes/words';
import { describeResult } from '../../lib/formats/claude/tools';
import { describeTool } from '../../lib/formats/tools/describe';
import { jsonl, T0, transcript } from '../support/lines.js';
import { imported } from '../support/workspace.js';

const toText = (lines) => lines.map((line) => `${line}\n`).join('');
const numbered = (lines, first = 1) => toText(lines.map((line, at) => `${String(first + at).padStart(6)}\t${line}`));
const FILE = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve'];

function call(tool, input, output = '', { outcome = 'ok', ...detail } = {}) {
  const { facts, body } = describeTool(tool, input);
  return {
    kind: 'tool',
    tool,
    thread: 'main',
    startedAt: null,
    outcome,
    ...facts,
    body,
    result: describeResult(facts.toolKind, output, detail),
  };
}
const sh = (command, output, options) => call('bash', { command }, output, options);
const read = (lines = FILE) => call('Read', { file_path: '/repo/a.txt' }, numbered(lines).trimEnd());
const edit = (before, after, options, more) =>
  call('Edit', { file_path: '/repo/a.txt', old_string: before, new_string: after, ...more }, '', options);
const patch = (text) => call('apply_patch', `*** Begin Patch\n${text}\n*** End Patch`);

const follow = (steps, family = 'claude', artifacts = []) =>
  buildRunChanges(
    { run: { cwd: '/repo', steps }, inputOf: (s) => s.body, outputOf: (s) => s.result },
    family,
    artifacts,
  );

/** Each part on a line: its numbers, its changed lines and its steps. */
const sketch = ({ parts }) =>
  parts.map(({ kind, oldStart, newStart, lines, steps }) => {
    const shown = lines
      ?.filter(({ sign }) => sign !== ' ' || kind === 'text')
      .map(({ sign, text }) => sign.trim() + text);
    return `${kind} ${lines ? `${oldStart}/${newStart} ${shown.join(' ')} ` : ''}@${steps}`;
  });
const sketchAll = (changes) => Object.fromEntries(changes.files.map((file) => [file.path, sketch(file)]));

/** Applies hunks at the very lines that they name, and fails if a line or a number is wrong. */
function applyExactly(original, hunks) {
  const result = [];
  let at = 0;
  for (const { oldStart, newStart, lines } of hunks) {
    result.push(...original.slice(at, oldStart - 1));
    at = oldStart - 1;
    expect(newStart).toBe(result.length + 1);
    for (const { sign, text } of lines) {
      if (sign !== '+') expect(text ?? original[at]).toBe(original[at++]);
      if (sign !== '-') result.push(text);
    }
  }
  return [...result, ...original.slice(at)];
}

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
      const steps = [];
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

describe('the shell', () => {
  const cat = sh('cat a.txt', toText(FILE));

  test.each([
    [`sed -i '2s/t\\(w\\)o/[\\1&]/' a.txt`, FILE.with(1, '[wtwo]')],
    [`sed -i 's|e|E|g' a.txt`, FILE.map((line) => line.replaceAll('e', 'E'))],
    [`sed -i "s/^t.*e$/a\\nb/" a.txt`, FILE.toSpliced(11, 1, 'a', 'b').toSpliced(2, 1, 'a', 'b')],
    [`sed -i '/^f/d' a.txt`, FILE.toSpliced(3, 2)],
    [`sed -i '/two/,/four/c\\  gone' a.txt`, FILE.toSpliced(1, 3, '  gone')],
    [`sed -i '3i\\\n  x\\\n  y' a.txt`, FILE.toSpliced(2, 0, '  x', '  y')],
    [`sed -i '$a end' a.txt`, [...FILE, 'end']],
    [`echo new > b && sed -i '1r b' a.txt && rm b`, FILE.toSpliced(1, 0, 'new')],
    [`cat >> a.txt <<'E'\n$HOME\nE`, [...FILE, '$HOME']],
    [`tee a.txt <<-E >/dev/null\n\tonly\n\tE`, ['only']],
    [`mkdir -p sub && cd sub && printf 'p\\nq\\n' > b.txt && mv b.txt ../a.txt`, ['p', 'q']],
  ])('follows %j', (line, expected) => {
    const { files } = follow([cat, sh(line)]);
    expect(files.map(({ path }) => path)).toEqual(['a.txt']);
    expect(applyExactly(FILE, files[0].parts)).toEqual(expected);
  });

  test.each([
    ['cat > a.txt <<E\n$HOME\nE'],
    ['echo "$(date)" > a.txt'],
    ['make || echo failed > a.txt'],
    ['make && echo done > a.txt', 'make: *** Error 1', { outcome: 'error' }],
    ['echo x > a.txt; ls', 'bash: a.txt: Permission denied'],
    [`sed -i 's/one/1/;s/two/2/' a.txt`],
    [`sed -i -E 's/(one|two)/x/' a.txt`],
    [`sed -i 's/\\(e*\\)*x/y/' a.txt`],
    [`python - <<'E'\nopen('a.txt', 'w').write('x')\nE`],
  ])('names the file and shows no diff for %j', (...line) => {
    expect(follow([cat, sh(...line)])).toMatchObject({ files: [], unrecorded: [{ path: 'a.txt', steps: [2] }] });
  });

  test('a write counts though the command after it fails, and not if it fails or is refused itself', () => {
    const steps = [
      sh(`cat > t.py <<'E'\nfail()\nE\npython t.py`, 'NameError', { outcome: 'error' }),
      sh('echo x > no/u.py', 'bash: no/u.py: No such file or directory', { outcome: 'error' }),
      sh('echo x > v.py', '', { outcome: 'denied' }),
    ];
    expect(sketchAll(follow(steps))).toEqual({ 't.py': ['text null/1 fail() @1'] });
  });

  test('cut output is not taken for the whole file', () => {
    const cut = sh('cat a.txt', 'one\n... [10 lines truncated] ...\ntwelve\n');
    expect(sketchAll(follow([cut, sh('echo x > a.txt')]))).toEqual({ 'a.txt': ['text null/1 x @2'] });
  });

  test('a script that writes a file it mentions makes the earlier reading void', () => {
    const script = sh(`cat > fix.py <<'E'\nfor name in ['a.txt']: rewrite(open(name, 'r+'))\nE`);
    const changes = follow([cat, script, sh('python fix.py'), sh(`sed -i '2d' a.txt`), sh('rm -f *.py missing')]);
    expect(sketchAll(changes)).toEqual({ 'a.txt': ['diff 2/2 -null @4'] });
    expect(changes.undone).toEqual([{ path: 'fix.py', steps: [2, 5] }]);
  });

  test('what `rm` took unseen is never said to be unchanged', () => {
    const changes = follow([sh('rm -rf build'), sh('make'), sh('rm -rf build')]);
    expect(changes).toMatchObject({ undone: [], unrecorded: [{ path: 'build', steps: [1, 3] }] });
  });

  test('git, formatters and programs are warned of, and readers are not', () => {
    const lines = [
      'git diff | grep x',
      'git stash',
      'npx prettier --write .',
      'sudo make',
      'ls -l; git checkout -b fix',
    ];
    expect(follow(lines.map((line) => sh(line))).commands).toEqual({ git: [2], formatter: [3], program: [4] });
  });

  test('git restores a file to what it was before the run, unless the run has staged', () => {
    const [change, restore] = [edit('two', '2'), sh('git checkout a.txt')];
    expect(follow([cat, change, restore])).toMatchObject({ files: [], undone: [{ steps: [2, 3] }] });
    expect(sketch(follow([cat, change, sh('git add -A'), restore]).files[0]).at(-1)).toBe('unrecorded @4');
  });

  test('a change of folder lasts only where the agent keeps its shell', () => {
    const steps = [sh('cd src'), sh('echo x > b.txt')];
    expect(['claude', 'mini-swe-agent'].map((family) => follow(steps, family).files[0].path)).toEqual([
      'src/b.txt',
      'b.txt',
    ]);
  });

  test('the patch is offered with the files that have no diff here', () => {
    const text = ['a.txt', 'b.txt'].map((name) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-one\n+1\n`).join('');
    const { patch } = follow([edit('one', '1')], 'claude', [{ kind: 'patch', name: 'patch.diff', text }]);
    expect(patch).toEqual({ name: 'patch.diff', otherFiles: ['b.txt'] });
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
