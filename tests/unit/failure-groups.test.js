import { describe, expect, test } from 'vitest';
import { reindex } from '../../lib/ingest/reread';
import { Random } from '../../lib/sample/random';
import { jsonl, simpleRun, T0, transcript } from '../support/lines';
import { pairwiseF1, plantClaudeRuns, plantCodexRuns } from '../support/planted';
import { imported, workspace } from '../support/workspace';

test.each([
  ['Claude', plantClaudeRuns],
  ['Codex', plantCodexRuns],
])('seven causes planted in 500 %s runs are found again', { timeout: 60_000 }, async (_, plantRuns) => {
  const { plan, logs, rows } = plantRuns(11);
  const { store } = await imported({ 'runs.jsonl': logs.join(''), 'results.jsonl': jsonl(rows) });
  const { groups, failures } = await store.reportFailures();
  expect(failures).toBe(plan.size);
  expect(pairwiseF1(plan, groups)).toBeGreaterThanOrEqual(0.95);
});

test('diagnoses are the same in any order of import, and after a deletion', { timeout: 60_000 }, async () => {
  const { logs, rows } = plantClaudeRuns(5, 80);
  const files = Array.from({ length: 8 }, (_, part) => [
    [`runs-${part}.jsonl`, logs.slice(part * 10, part * 10 + 10).join('')],
    [`results-${part}.jsonl`, jsonl(rows.slice(part * 10, part * 10 + 10))],
  ]).flat();
  const expected = await (await imported(Object.fromEntries(files))).store.reportFailures();

  const random = new Random(3);
  const shuffled = files.map((file) => [random.next(), file]).sort(([a], [b]) => a - b);
  const space = await workspace();
  const extra = plantClaudeRuns(6, 40);
  await space.add(
    { extra: extra.logs.join(''), graded: jsonl(extra.rows.map((row) => ({ ...row, passed: false }))) },
    { batch: 'other' },
  );
  for (const [, [name, text]] of shuffled) await space.add({ [name]: text });
  await space.store.remove({ filter: 'batch:other' });
  expect(await space.store.reportFailures()).toEqual(expected);
});

const LINT = { command: 'npm run lint', output: 'Error: no lint configuration', isError: true };

/** Runs and their results, from `[count, passed, what the one call does, labels]`. */
function suite(name, entries) {
  const runs = entries
    .flatMap(([count, ...rest]) => Array.from({ length: count }, () => rest))
    .map(([passed, call, labels], index) => ({ id: `${name}-run-${index + 1}`, passed, call, labels, index }));
  return {
    [`${name}.jsonl`]: runs.map(({ id, call }) => simpleRun(id, call)).join(''),
    [`${name}-results.jsonl`]: jsonl(
      runs.map(({ id, passed, labels, index }) => ({
        suite: 's',
        case: `c${index}`,
        batch: name,
        session_id: id,
        passed,
        ...labels,
      })),
    ),
  };
}

test('an error stops being a cause once passing runs of its suite show it as often', async () => {
  const space = await imported(suite('one', [[3, false, LINT]]));
  const reasons = async () => [...new Set((await space.runs('status:failed')).map(({ reason }) => reason))];
  const blamed = ['`npm run lint` failed with “Error: no lint configuration”, and the agent never got past it.'];
  expect(await reasons()).toEqual(blamed);
  await space.add(suite('elsewhere', [[5, true, LINT, { suite: 'another' }]]));
  expect(await reasons()).toEqual(blamed);
  await space.add(suite('two', [[5, true, LINT]]));
  expect(await reasons()).toEqual(['The grader gave no reason, and nothing on file explains the failure.']);
  await space.store.remove({ filter: 'batch:two' });
  expect(await reasons()).toEqual(blamed);
});

describe('a module, a quoted name or a phrase', () => {
  const failing = (output) => [{ command: 'make', output, isError: true }];
  const saying = (reason) => [{}, { reason }];
  // biome-ignore format: a table reads best a row a line
  test.each([
    [(name, n) => failing(n % 2 ? `No module named '${name}.core'` : `Error: Cannot find module '${name}'`), (name) => `The module \`${name}\` was not found`, 'A module was not found'],
    [(name, n) => failing(`KeyError: no column '${name}' in row ${n}`), (name) => `KeyError: no column '${name}' in row …`, "KeyError: no column '…' in row …"],
    [(name, n) => saying(n % 2 ? `missed: ${name}; missed: more` : `The answer doesn't mention "${name}"`), (name) => `The answer missed “${name}”`, 'The answer missed an expected phrase'],
  ])('is a group from three failures on, and rarer ones stay together (%#)', async (fault, titleOf, general) => {
    const batch = (name, names) => suite(name, names.map((one, n) => [1, false, ...fault(one, n)]));
    const space = await imported(batch('one', ['yaml', 'yaml', 'yaml', 'yaml', 'zod', 'zod', 'lxml', 'chalk', 'rich']));
    const groups = async () => Object.fromEntries((await space.store.groupFailures()).groups.map(({ title, count }) => [title, count]));
    const before = { [titleOf('yaml')]: 4, [general]: 5 };
    expect(await groups()).toEqual(before);
    await space.add(batch('two', ['zod']));
    expect(await groups()).toEqual({ ...before, [titleOf('zod')]: 3, [general]: 3 });
    await space.store.remove({ filter: 'batch:two' });
    expect(await groups()).toEqual(before);
  });
});

test('a group has its count, share, spread, cost and the passing runs that show its sign', async () => {
  const space = await imported({
    ...suite('one', [
      [5, false, { ...LINT, cost: 0.5 }, { model: 'small' }],
      [1, false, { ...LINT, cost: 0.25 }, { model: 'large' }],
      [1, true, LINT],
      [20, true, {}],
    ]),
    'bare.jsonl': jsonl(
      ['x', 'y'].map((name) => ({ case: name, error: `Timed out after ${name === 'x' ? 30 : 45}s` })),
    ),
  });
  const { groups, failures, failedRuns } = await space.store.reportFailures();
  expect([failures, failedRuns]).toEqual([8, 6]);
  expect(groups).toMatchObject([
    {
      title: 'Error: no lint configuration',
      count: 6,
      share: 0.75,
      cases: 6,
      models: [
        { name: 'small', count: 5 },
        { name: 'large', count: 1 },
      ],
      wasted: { costUsd: 2.75 },
      inPassingRuns: 1,
      isInfrastructure: false,
    },
    { kind: 'limit', count: 2, runs: [], wasted: { costUsd: null }, inPassingRuns: null },
  ]);
  const [lint, timeout] = groups.map(({ id }) => id);
  expect(await space.runs(`cause:${lint}`)).toHaveLength(6);
  expect(await space.runs(`sign:${lint} status:passed`)).toHaveLength(1);
  expect(await space.runs(`-cause:${lint}`)).toHaveLength(21);
  expect((await space.results(`cause:${timeout}`)).map((result) => result.case)).toEqual(['x', 'y']);
  expect((await space.store.groupFailures({ filter: 'status:failed' })).groups[0].inPassingRuns).toBe(1);
  expect(JSON.parse((await space.cli(['failures', '--json'])).stdout).groups).toEqual(groups);
  expect((await space.cli(['failures'])).stdout).toContain(
    '6 runs and 2 other results failed, all by the agent’s own mistake.',
  );
});

describe('against the previous batch', () => {
  const rowsOf = (batch, reasons, { size = 20, model = 'm' } = {}) => {
    const failed = Object.entries(reasons).flatMap(([reason, count]) => Array(count).fill(reason));
    return Array.from({ length: size }, (_, index) => ({
      suite: 's',
      case: `c${index}`,
      model,
      batch,
      passed: !failed[index],
      reason: failed[index],
    }));
  };
  const trendsOf = ({ groups, gone }) =>
    Object.fromEntries([...groups, ...gone].map(({ title, change }) => [title, change?.trend ?? null]));

  test('a group is new, growing, steady or gone, whichever batch the filter shows', async () => {
    const { store } = await imported({
      'rows.jsonl': jsonl([
        rowsOf('night-1', { rude: 1, vague: 3, late: 2 }),
        rowsOf('night-2', { rude: 5, vague: 4, empty: 1 }),
      ]),
    });
    const expected = { rude: 'growing', vague: 'steady', late: 'gone', empty: 'new' };
    expect(trendsOf(await store.groupFailures())).toEqual(expected);
    const latest = await store.groupFailures({ filter: 'batch:latest' });
    expect(trendsOf(latest)).toEqual(expected);
    expect(latest.groups.map(({ count }) => count)).toEqual([5, 4, 1]);
    expect(trendsOf(await store.groupFailures({ filter: 'batch:night-1' }))).toEqual({
      rude: null,
      vague: null,
      late: null,
    });
  });

  test('a larger batch is no growth, and an arm that sat out has mended nothing', async () => {
    const { store } = await imported({
      'rows.jsonl': jsonl([
        rowsOf('night-1', { rude: 2 }),
        rowsOf('night-1', { late: 3 }, { model: 'retired' }),
        rowsOf('night-2', { rude: 2 }, { size: 60 }).map((row, index) =>
          index < 56 ? row : { ...row, passed: false, reason: 'rude' },
        ),
      ]),
    });
    expect(trendsOf(await store.groupFailures())).toEqual({ rude: 'steady', late: null });
  });
});

test('a name and a state outlast a reindex and a re-import, and a fixed cause that returns says so', async () => {
  const files = suite('one', [[2, false, LINT]]);
  const space = await imported(files);
  const group = async () => (await space.store.groupFailures()).groups[0];
  const { id } = await group();
  await space.store.labelGroup({ id, name: 'Lint is not set up' });
  await space.store.labelGroup({ id, state: 'fixed' });
  await reindex(space.store);
  await space.store.remove({ filter: 'suite:s' });
  await space.add(files);
  expect(await group()).toMatchObject({ id, name: 'Lint is not set up', state: 'fixed', isBack: false });
  expect((await space.store.getRun({ id: 'one-run-1' })).diagnosis.group).toEqual({ id, title: 'Lint is not set up' });
  await space.add(suite('two', [[1, false, { ...LINT, start: Date.now() + 1000 }]]));
  expect(await group()).toMatchObject({ id, count: 3, isBack: true });
  await expect(space.store.labelGroup({ id: 'nothing', state: 'known' })).rejects.toThrow(
    'no group of failures with the id "nothing"',
  );
});

test('errors and denials that recur in runs with no verdict are ranked by the runs that meet them', async () => {
  const session = (number, calls) => {
    const run = transcript(`session-${number}`, { start: T0 + number * 60_000 });
    return jsonl([
      run.prompt('Help'),
      calls.map(([command, output]) => run.call('Bash', { command }, output ?? 'ok', { isError: Boolean(output) })),
    ]);
  };
  const port = (number) => ['npm start', `Error: listen EADDRINUSE: address already in use :::${number}`];
  const push = ['git push', 'Permission to use Bash with command git push has been denied.'];
  const { store } = await imported({
    a: session(1, [port(3000), ['npm start'], push, push]),
    b: session(2, [port(8080), ['make', 'Error: only once']]),
    ...suite('graded', [[3, true, LINT]]),
  });
  const errors = await store.listRecurringErrors();
  expect(errors).toMatchObject([
    { title: 'A port was already in use', runs: 2, calls: 2, unresolved: 1, isDenial: false },
    { title: '`git push` was denied', runs: 1, calls: 2, isDenial: true },
  ]);
  expect(
    (await store.getExample({ id: errors[0].example.run, step: errors[0].example.step })).step.errorLine,
  ).toContain('8080');
});
