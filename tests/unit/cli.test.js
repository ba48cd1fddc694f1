import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonl, simpleRun, transcript, usage } from '../support/lines';
import { BIN, imported, workspace } from '../support/workspace';

test('JSON goes alone to standard output; a file that cannot be read is exit 2, and the others still import', async () => {
  const { spoor, write } = await workspace();
  write('a.jsonl', `not json\n${simpleRun('a')}`);
  const { status, stdout, stderr } = spoor(['import', 'missing.jsonl', 'a.jsonl', '-', '--json'], simpleRun('b'));
  expect(status).toBe(2);
  expect(JSON.parse(stdout).files).toMatchObject([
    { path: 'missing.jsonl', format: null, error: 'missing.jsonl: no such file or folder' },
    {
      path: 'a.jsonl',
      format: 'claude-sdk',
      runs: 1,
      results: 0,
      warnings: [expect.stringMatching(/^a\.jsonl:1: /)],
      error: null,
    },
    { path: 'stdin', runs: 1 },
  ]);
  expect(stderr).toContain('warning: a.jsonl:1:');
});

test('an uncertain guess is exit 2 with the candidates, and --map settles it', async () => {
  const { spoor, write } = await workspace();
  write('a.csv', 'task,success,correct\na,true,false\n');
  expect(spoor(['import', 'a.csv'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--map passed=success, --map passed=correct'),
  });
  expect(spoor(['import', 'a.csv', '--map', 'passed=correct'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('columns: case=task passed=correct'),
  });
});

test('the commands give what the store does, as JSON and as text', async () => {
  const { spoor, store } = await imported({
    a: simpleRun('a', { cost: 0.25 }),
    rows: jsonl([{ case: 'x\u001b[2J', passed: false, reason: 'No index', session_id: 'a' }]),
  });
  const filter = '-status:passed';
  for (const [command, query, shown] of [
    ['stats', 'stats', '1, 1 failed'],
    ['runs', 'listRuns', 'No index'],
    ['bench', 'bench', '0 of 1'],
  ]) {
    expect(JSON.parse(spoor([command, '--json', '--filter', filter]).stdout)).toEqual(await store[query]({ filter }));
    const { stdout } = spoor([command]);
    expect([stdout.includes(shown), stdout.includes('$0.25'), stdout.includes('\u001b')]).toEqual([true, true, false]);
  }
});

test('delete shows the counts and asks', async () => {
  const { spoor, ids } = await imported({ a: simpleRun('a'), b: simpleRun('b') });
  expect(spoor(['delete', '--filter', 'id:a'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('This deletes 1 run.'),
  });
  expect(await ids()).toEqual(['a', 'b']);
  expect(JSON.parse(spoor(['delete', '--filter', 'id:a', '--json'], 'y\n').stdout)).toEqual({ runs: 1, results: 0 });
  expect(spoor(['reindex']).stdout).toBe('Rebuilt from 1 source.\n');
  expect(await ids()).toEqual(['b']);
});

test.each([
  [['stat'], 'Did you mean stats?'],
  [['stats', '--filter', 'modle:x'], 'Did you mean "model"?'],
  [['runs', '--limit', 'many'], '--limit must be a whole number'],
  [['import', 'a', '--map', 'pased=x'], 'Did you mean passed?'],
  [['import'], 'missing required argument'],
  [['delete'], 'either --filter or --source'],
  [['stats', '--config', 'none.yaml'], 'none.yaml: cannot read'],
  [['serve', '--host', '0.0.0.0'], 'beyond loopback Spoor needs a token'],
  [['serve', '--token', 'short'], 'at least 16 characters'],
  [['serve', '--upload-token', 'an-upload-token-alone'], 'without the main one'],
  [['import', 'x', '--to', 'ftp:x'], "give the server's address"],
  [['backup', 'copy.db', '--db', 'missing.db'], 'no database to back up'],
])('spoor %j is exit 2 with one line of advice', async (args, advice) => {
  const { status, stdout, stderr } = (await workspace()).spoor(args);
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([2, '', [expect.stringContaining(advice)]]);
});

test('spoor.yaml prices a model, and a mistake in it is reported with its line', async () => {
  const { spoor, write } = await imported({
    a: jsonl([transcript('a').reply('hi', { model: 'in-house', tokens: usage(1e6, 1e6) })]),
  });
  write('spoor.yaml', 'prices:\n  in-house:\n    input: 1\n    output: 2\n');
  expect(JSON.parse(spoor(['stats', '--json']).stdout).costUsd).toBe(3);
  write('spoor.yaml', 'prices:\n  in-house:\n    input: 1\n    ouput: 2\n');
  expect(spoor(['stats'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('spoor.yaml:4: unknown key "ouput"'),
  });
});

test('every --help has an example', async () => {
  const { cli, spoor } = await workspace();
  for (const group of [[], ['permissions']]) {
    const listing = spoor([...group, '--help']).stdout.split('Commands:')[1];
    const names = [...listing.matchAll(/^ {2}(?!help|spoor)([a-z]+) /gm)].map(([, name]) => name);
    expect(names.length).toBeGreaterThan(3);
    for (const name of names)
      expect((await cli([...group, name, '--help'])).stdout, name).toMatch(/Examples?:\n +.*spoor /);
  }
});

test('--db comes before SPOOR_DB', async () => {
  const { spoor, folder } = await imported({ a: simpleRun('a') });
  expect(JSON.parse(spoor(['stats', '--json', '--db', 'other/new.db']).stdout).runs).toBe(0);
  expect(existsSync(join(folder, 'other/new.db'))).toBe(true);
});

test.each(['/proc/none/spoor.db', 'a.jsonl/spoor.db'])(
  'a database at %s, which cannot be made, gets one line',
  async (path) => {
    const { spoor, write } = await workspace();
    write('a.jsonl', simpleRun('a'));
    const { status, stderr } = spoor(['stats', '--db', path]);
    expect([status, stderr.trim().split('\n')]).toEqual([
      2,
      [expect.stringContaining('spoor.db: cannot open the database')],
    ]);
  },
);

test('a command finishes its work when nobody reads its messages', async () => {
  const { folder, env, write, store } = await workspace();
  const child = spawn(process.execPath, [BIN, 'import', write('a.jsonl', simpleRun('a'))], { cwd: folder, env });
  child.stderr.destroy();
  child.stdout.resume();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect((await store.stats()).runs).toBe(1);
});
