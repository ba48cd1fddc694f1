import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeOutcome } from '../../lib/features/sources/words';
import { withBundledFiles } from '../../lib/ingest/bundle';
import { importPaths } from '../../lib/ingest/importer';
import { reindex } from '../../lib/ingest/reread';
import { Watcher } from '../../lib/ingest/watcher';
import {
  harborJob,
  harborTrial,
  leaderboardTree,
  sweSubmission,
  TEST_LOG,
  terminalBenchRun,
  under,
} from '../support/jobs';
import { imported, workspace } from '../support/workspace';
import { zip } from '../support/zip';

async function importFolder(files, space) {
  const own = space ?? (await workspace());
  for (const [name, content] of Object.entries(under('job', files))) own.write(name, content);
  const report = await importPaths(own.store, [join(own.folder, 'job')], { labels: {} });
  return { ...own, report, outcome: describeOutcome(report) };
}

const tally = async ({ arms }) =>
  (await arms()).map(({ model, passed, results }) => `${model} ${passed}/${results}`).sort();
async function readEvidence({ store, results }, filter) {
  const { groups, artifacts } = await store.getEvidence({ id: (await results(filter))[0].id });
  return { checks: Object.values(groups).flatMap(({ checks }) => checks), artifacts };
}
const listNames = ({ artifacts }) => artifacts.map(({ name }) => name).sort();
const LID = { passed: false, message: expect.stringContaining('the lid is open') };

describe('a Harbor job', () => {
  test('is one batch though it was resumed, and keeps its evidence through a reindex', async () => {
    const space = await importFolder(harborJob());
    await reindex(space.store);
    expect(await tally(space)).toEqual(['heron 1/3']);
    expect(space.outcome).toContain('1 Harbor job: 3 trials, 1 passed, as the job itself states.');
    const evidence = await readEvidence(space, 'case:mop');
    expect(listNames(evidence)).toEqual(['verifier/reward.txt', 'verifier/test-stdout.txt']);
    expect(evidence.checks).toContainEqual(expect.objectContaining(LID));
    expect(listNames(await readEvidence(space, 'case:dust'))).toContain('exception.txt');
  });

  test('says loudly where its own count differs', async () => {
    expect((await importFolder(harborJob({ total: 5 }))).outcome).toContain(
      'WARNING: 1 Harbor job: Spoor counts 3 trials, 1 passed, but the job itself states 5 trials, 1 passed.',
    );
  });

  test('is one batch with no summary, and moves whole when the summary comes', async () => {
    const { 'result.json': summary, ...trials } = harborJob();
    const space = await importFolder(trials);
    expect([await tally(space), space.outcome]).toEqual([['heron 1/3'], expect.stringContaining('states no totals')]);
    await importFolder({ 'result.json': summary }, space);
    expect((await space.results()).map(({ batch }) => batch)).toEqual(['second', 'second', 'second']);
  });

  test('stays apart from other jobs in its folder, however deep', async () => {
    const space = await importFolder({
      ...under('a', harborJob({ id: 'a' })),
      ...under('old/b', harborJob({ id: 'b' })),
    });
    expect((await space.results('case:mop')).map(({ batch }) => batch).sort()).toEqual(['a', 'b']);
    expect(space.outcome).toContain('2 Harbor jobs:\na: 3 trials, 1 passed, as the job itself states.\nb: 3 trials');
  });

  test('keeps both ends of a huge log, and no binary file', async () => {
    const log = `first\n${'filler\n'.repeat(700_000)}${TEST_LOG}`;
    const space = await importFolder(
      harborTrial('mop', 0, 'a', { 'verifier/test-stdout.txt': log, 'verifier/shot.png': Buffer.alloc(9) }),
    );
    const evidence = await readEvidence(space, 'case:mop');
    expect(listNames(evidence)).toEqual(['verifier/reward.txt', 'verifier/test-stdout.txt']);
    expect(evidence.checks).toContainEqual(expect.objectContaining(LID));
    const [{ id }] = await space.results();
    for (const text of ['first', 'Spoor left out'])
      expect(await space.store.findInArtifacts({ id, text })).toEqual(['verifier/test-stdout.txt']);
  });

  test("takes a call's result from the step after it", async () => {
    const call = (id) => ({
      source: 'agent',
      tool_calls: [{ tool_call_id: id, function_name: 'exec', arguments: {} }],
    });
    const answer = (id, code) => ({
      source: 'agent',
      message: 'out',
      extra: { tool_call_id: id, exec_exit_code: code },
    });
    const steps = [call('a'), answer('a', 0), call('b'), answer('b', 127)];
    const { run, stats } = await imported({ t: JSON.stringify({ schema_version: 'ATIF-v1.6', steps }) });
    expect(run.steps.map(({ outcome }) => outcome)).toEqual(['ok', 'error']);
    expect(stats.modelCalls).toBe(2);
  });
});

describe('a SWE-bench submission', () => {
  test('is one arm, with its runs, tests and patches', async () => {
    const space = await importFolder(sweSubmission());
    expect(await tally(space)).toEqual(['heron 1/3']);
    expect(await space.store.stats()).toMatchObject({ runs: 2, results: 3, resultsWithoutRun: 1 });
    expect(space.outcome).toContain('1 SWE-bench job: 3 instances, 1 passed, as the job itself states.');
    const evidence = await readEvidence(space, 'case:acme__pot-2');
    expect(evidence.checks).toMatchObject([
      { ...LID, passedBefore: false },
      { passed: true, passedBefore: true },
    ]);
    expect(listNames(evidence)).toEqual(['patch.diff', 'test_output.txt']);
  });

  test("does not take a neighbour's reports, runs or summary", async () => {
    const space = await importFolder({
      ...under('a', sweSubmission('heron')),
      ...under('b', sweSubmission('wren')),
      'c/kite.json': JSON.stringify({ submitted_ids: ['acme__pot-1'], resolved_ids: ['acme__pot-1'] }),
    });
    expect(await tally(space)).toEqual(['heron 1/3', 'kite 1/1', 'wren 1/3']);
    expect(await space.store.stats()).toMatchObject({ runs: 4, resultsWithoutRun: 3 });
  });

  test('takes the place of its summary and of its earlier self, with the verdicts and reviews that people gave', async () => {
    const { 'logs/acme__pot-1/report.json': late, ...early } = sweSubmission();
    const space = await workspace();
    const summary = 'trajs/reports/verified__test-20260301.json';
    await space.add({ [`job/${summary}`]: early[summary] });
    await space.store.setOwnVerdict({
      id: (await space.results('case:acme__pot-2'))[0].id,
      verdict: 'passed',
      reason: 'Flaky',
    });
    await space.store.reviewFailure({ id: (await space.results('case:acme__pot-3'))[0].id, name: 'Vague issue' });
    await importFolder(early, space);
    await importFolder({ 'logs/acme__pot-1/report.json': late }, space);
    expect(await space.results()).toHaveLength(3);
    expect(await space.results('case:acme__pot-2')).toMatchObject([{ verdict: 'passed', reason: 'Flaky' }]);
    expect(await space.results('kind:named-agent')).toMatchObject([{ case: 'acme__pot-3' }]);
  });
});

describe('Terminal-Bench', () => {
  test('a leaderboard tree is one arm a submission', async () => {
    const space = await importFolder(leaderboardTree());
    expect(await tally(space)).toEqual(['heron 1/2', 'kite 2/2', 'wren-2.5 0/2']);
    const evidence = await readEvidence(space, 'model:heron status:failed');
    expect(listNames(evidence)).toEqual(['panes/post-test.txt']);
    expect(evidence.checks).toContainEqual(expect.objectContaining({ name: 'test_lid', ...LID }));
  });

  test('a run that left no results.json is read from its trials', async () => {
    const { 'results.json': _, ...files } = terminalBenchRun('a', [true, false]);
    expect(await tally(await importFolder(files))).toEqual(['Tinker 1/2']);
  });
});

test.each([
  ['Harbor', harborJob(), ['heron 1/3']],
  ['SWE-bench', sweSubmission(), ['heron 1/3']],
  ['Terminal-Bench', leaderboardTree(), ['heron 1/2', 'kite 2/2', 'wren-2.5 0/2']],
])('a %s job counts once, whether zipped, watched as it is written or imported again', async (_, files, arms) => {
  const space = await imported({ 'job.zip': zip(under('job', files)) });
  expect(await tally(space)).toEqual(arms);
  const { length } = await space.results();
  const { report } = await importFolder(files, space);
  expect(report.files.filter(({ status }) => status !== 'unchanged' && status !== 'skipped')).toEqual([]);

  const live = await workspace();
  live.write('job/notes', 'started');
  const watcher = new Watcher(live.store);
  await watcher.add([join(live.folder, 'job')], { labels: {} });
  for (const [name, content] of Object.entries(files)) {
    live.write(`job/${name}`, content);
    await watcher.catchUp();
  }
  expect([await tally(live), (await live.results()).length]).toEqual([arms, length]);
});

test('a bundle that is cut short is refused whole', async () => {
  const file = (await workspace()).write('bundle', '[{"name":"a","size":9,"isFound":true}]\nabc');
  await expect(withBundledFiles(file, async () => {})).rejects.toThrow('not as long as its list of files says');
});

describe('tables', () => {
  const table = (...cases) => `case,passed\n${cases.map((row) => `${row}\n`).join('')}`;
  const listSuites = async ({ results }) => [...new Set((await results()).map(({ suite }) => suite))].sort();

  test('picked together, one a model, are one suite', async () => {
    const space = await imported({ 'quiz_heron.csv': table('a,1', 'b,0'), 'quiz_wren.csv': table('a,0', 'b,0') });
    expect(await listSuites(space)).toEqual(['quiz']);
  });

  test('in a folder are a suite each if unrelated, and one if they are shards', async () => {
    const [sums, maps] = [table('add,1', 'halve,0'), table('peru,1', 'mali,1')];
    expect(await listSuites(await importFolder({ 'sums.csv': sums, 'maps.csv': maps }))).toEqual(['maps', 'sums']);
    expect(await listSuites(await importFolder({ 'part-1.csv': sums, 'part-2.csv': maps }))).toEqual(['job']);
  });

  test('that a text quotes are no results, unless the file is named', async () => {
    const space = await importFolder({
      'task.txt': `Answer like this:\n${table('a,1', 'b,0')}`,
      'real.txt': table('c,1'),
    });
    expect(await space.results()).toMatchObject([{ case: 'c' }]);
    expect(await space.importNames(['job/task.txt'])).toMatchObject([{ results: 2 }]);
  });

  test('never merge into one attempt in silence', async () => {
    const rows = (passed) => `case,model,trial,passed\na,heron,1,${passed}\n`;
    const { report } = await importFolder({ 'one.csv': rows(true), 'two.csv': rows(false) });
    expect(report.files[1].warnings).toEqual([expect.stringMatching(/same case, arm, batch and trial as .*one\.csv/)]);
  });
});
