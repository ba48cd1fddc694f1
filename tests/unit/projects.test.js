// Two projects, each with its own spoor.yaml, and one database.
import { readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { inProcess } from '../support/in-process';
import { jsonl, simpleRun } from '../support/lines';
import { workspace } from '../support/workspace';

const configure = (blocked, rate, grader) =>
  JSON.stringify({
    contracts: { blockedCommands: [blocked] },
    prices: { own: { input: rate, output: rate } },
    suites: { a: { grader }, b: { grader } },
  });

const listGrades = (suite) =>
  ['kind', 'harsh'].map((grader) => ({
    ...{ suite, case: 'c', model: 'own', grader, passed: grader === 'kind' },
    ...(grader === 'kind' && { input_tokens: 1_000_000, output_tokens: 0 }),
  }));

async function openProjects() {
  const space = await workspace();
  for (const name of ['a', 'b']) {
    for (const [index, command] of ['git push', 'make'].entries())
      space.write(`${name}/out/${index}.jsonl`, simpleRun(`run-${name}-${index}`, { command }));
    space.write(`${name}/out/grades.jsonl`, jsonl(listGrades(name)));
  }
  space.write('a/spoor.yaml', configure('git push', 1, 'kind'));
  space.write('b/spoor.yaml', configure('make', 5, 'harsh'));
  const spoor = (project, ...args) => inProcess(args, { folder: join(space.folder, project), env: space.env });
  const figures = async () => ({
    broken: await space.ids('has:violation'),
    results: Object.fromEntries((await space.results()).map((one) => [one.suite, [one.verdict, one.costUsd]])),
  });
  const pathOf = (project) => join(realpathSync(space.folder), project, 'spoor.yaml');
  return { ...space, spoor, figures, pathOf };
}

const ONLY_A = { broken: ['run-a-0'], results: { a: ['passed', 1] } };
const BOTH = { broken: ['run-a-0', 'run-b-1'], results: { a: ['passed', 1], b: ['failed', 5] } };

test("a command in one project leaves the other's contracts, prices and graders", async () => {
  const { spoor, figures, write, store, pathOf } = await openProjects();
  await spoor('a', 'import', 'out');
  expect(await figures()).toEqual(ONLY_A);
  expect((await spoor('b', 'stats')).stderr).toContain(`of ${pathOf('b')} apply to nothing stored`);
  expect(await figures()).toEqual(ONLY_A);

  expect((await spoor('b', 'import', 'out')).stderr).not.toContain('apply to nothing');
  for (const args of [['stats'], ['reindex'], ['import', '../b/out', '--tag', 'seen']]) await spoor('a', ...args);
  expect(await figures()).toEqual(BOTH);
  const grid = await store.getContractGrid({ filter: 'id:run-b-1' });
  expect(grid.contracts).toMatchObject([{ limits: [expect.stringContaining('make')] }]);

  write('b/spoor.yaml', '');
  await spoor('b', 'stats');
  expect(await figures()).toMatchObject({ broken: ['run-a-0'], results: { a: ['passed', 1], b: ['passed', null] } });
});

test('what has no file of its own follows the first file, until its folder gets one', async () => {
  const { spoor, figures, write, pathOf } = await openProjects();
  await spoor('.', 'import', 'a/out');
  rmSync(pathOf('b'));
  await spoor('b', 'import', 'out');
  await spoor('a', 'stats');
  expect((await figures()).broken).toEqual(['run-a-0', 'run-b-0']);
  write('b/spoor.yaml', configure('make', 5, 'harsh'));
  await spoor('b', 'stats');
  expect(await figures()).toEqual(BOTH);
});

test('a gate judges by its own file, and stores nothing of that', async () => {
  const { spoor, figures } = await openProjects();
  await spoor('a', 'import', 'out');
  const broke = await spoor('b', 'check', '--filter', 'id:run-a-1');
  expect(broke).toMatchObject({ status: 1, stdout: expect.stringContaining('make') });
  expect((await spoor('b', 'check', '--filter', 'id:run-a-0')).status).toBe(0);
  expect(await figures()).toEqual(ONLY_A);
});

test('files are listed with their state, and can be cleared and adopted', async () => {
  const { spoor, figures, write, pathOf } = await openProjects();
  for (const project of ['a', 'b']) await spoor(project, 'import', 'out');
  write('b/spoor.yaml', 'contracts:\n  maxCals: 1');
  expect((await spoor('a', 'config', 'list', '--json')).json.files).toMatchObject([
    { file: pathOf('a'), isOwn: true, state: 'applied', contracts: { count: 1, sources: 3 } },
    { file: pathOf('b'), state: 'broken', error: expect.stringContaining(':2: unknown key "maxCals"') },
  ]);
  rmSync(pathOf('b'));
  expect((await spoor('a', 'config', 'list')).stdout).toContain('The file is gone.');

  await spoor('a', 'config', 'clear', '../b/spoor.yaml', '--only', 'contracts');
  expect(await figures()).toEqual({ ...BOTH, broken: ['run-a-0'] });
  expect((await spoor('a', 'config', 'adopt', '--filter', 'id:run-b-0', '--json')).json.sources).toBe(1);
  expect(await figures()).toEqual({ ...BOTH, broken: ['run-a-0', 'run-b-0'] });
  await spoor('a', 'config', 'adopt');
  expect((await figures()).results).toEqual({ a: ['passed', 1], b: ['passed', 1] });
  expect(await spoor('a', 'config', 'clear', 'other.yaml')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('other.yaml has set nothing'),
  });
});

test("a released database's settings apply until the file that says the same takes them over", async () => {
  const { spoor, write, pathOf } = await openProjects();
  // The release of format 2 wrote it, with `spoor import out` in project a.
  const db = ['--db', write('old.db', gunzipSync(readFileSync('tests/fixtures/databases/format-2-configured.db.gz')))];
  const read = async (project) => {
    const { json, stderr } = await spoor(project, 'bench', '--json', ...db);
    const { runs } = (await spoor(project, 'runs', '--filter', 'has:violation', '--json', ...db)).json;
    return { broken: runs.map((run) => run.externalId), arm: [json.arms[0].passed, json.arms[0].totalCostUsd], stderr };
  };
  const stored = { broken: ['run-a-0'], arm: [1, 1] };
  expect(await read('.')).toMatchObject(stored);
  expect(await read('b')).toMatchObject({ ...stored, stderr: expect.stringContaining('an earlier Spoor imported') });
  expect(await read('a')).toEqual({ ...stored, stderr: '' });
  const { files } = (await spoor('.', 'config', 'list', '--json', ...db)).json;
  expect(files.map(({ file }) => file).sort()).toEqual([pathOf('a'), pathOf('b')]);
  write('a/spoor.yaml', configure('make', 2, 'harsh'));
  expect(await read('a')).toMatchObject({ broken: ['run-a-1'], arm: [0, 2] });
});
