import { describe, expect, test } from 'vitest';
import { applyExactly, call, edit, FILE, follow, sh, sketch, sketchAll, toText } from '../support/changes';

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

  test('where no exit status is recorded, only a write that nothing could have stopped counts', () => {
    const type = (keystrokes) => call('bash_command', { keystrokes }, `root@box:/repo# ${keystrokes}`);
    const changes = follow([type(`cat > a.py <<'E'\npass\nE\n`), type('make && echo done > b.txt\n')], 'atif');
    expect(sketchAll(changes)).toEqual({ 'a.py': ['text null/1 pass @1'] });
    expect(changes.unrecorded).toEqual([{ path: 'b.txt', steps: [2] }]);
  });

  test('a tool that runs code is warned of as a program', () => {
    const steps = ['execute_ipython_cell', 'TodoWrite', 'mcp__files__write_file'].map((tool) => call(tool, {}));
    expect(follow(steps).commands.program).toEqual([1, 3]);
  });

  test('cut output is not taken for the whole file', () => {
    const cut = sh('cat a.txt', 'one\n... [10 lines truncated] ...\ntwelve\n');
    expect(sketchAll(follow([cut, sh('echo x > a.txt')]))).toEqual({ 'a.txt': ['text null/1 x @2'] });
  });

  test('a script that writes a file it mentions makes the earlier reading void', () => {
    const script = sh(`cat > fix.py <<'E'\nfor name in ['a.txt']: rewrite(open(name, 'r+'))\nE`);
    const changes = follow([cat, script, sh('python fix.py'), sh(`sed -i '2d' a.txt`), sh('rm -f *.py')]);
    expect(sketchAll(changes)).toEqual({});
    expect(changes).toMatchObject({
      undone: [{ path: 'fix.py', steps: [2, 5] }],
      unrecorded: [{ path: 'a.txt', steps: [4] }],
    });
  });

  test('lines are removed by number only where the file is known to reach that far', () => {
    const steps = [sh('grep -n six a.txt', '6:six\n'), sh(`sed -i '2,3d' a.txt`), sh(`sed -i '4,90d' a.txt`)];
    expect(sketchAll(follow(steps))).toEqual({ 'a.txt': ['diff 2/2 -null -null @2', 'unrecorded @3'] });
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
    const steps = [
      sh('cd src'),
      sh('cd no', 'bash: cd: no: No such file or directory', { outcome: 'error' }),
      sh('echo x > b.txt'),
    ];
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
