// Past 2,048 rows, sums are kept by range of ids. They must equal plain SQL, and follow every kind of change.
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { multiply } from '../../bench/multiply.mjs';
import { importPaths } from '../../lib/ingest/importer';
import { relabel } from '../../lib/ingest/reread';
import { openSpoor } from '../../lib/operations';
import { Random } from '../../lib/sample/random';
import { takeFirst } from '../../lib/util/collections';
import { percentile } from '../../lib/util/percentile';
import { jsonl, simpleRun, stream, T0 } from '../support/lines';

const [ORIGINALS, TIMES] = [12, 720];
const MODELS = ['claude-haiku-4-5', 'claude-sonnet-4-5'];
const folder = mkdtempSync(join(tmpdir(), 'spoor-test-'));
const database = join(folder, 'spoor.db');
let store;
let plain;

async function addRuns(numbers, more = {}) {
  const paths = numbers.flatMap((n) => {
    const [session_id, model] = [`large-run-${n}`, MODELS[n % 2]];
    const run = {
      model,
      cost: 0.01 * (n + 1),
      start: T0 + n * 60_000,
      command: `make t${n % 5}`,
      isError: n % 3 === 0,
    };
    const row = {
      suite: 's',
      case: `c${n % 3}`,
      model,
      batch: `night-${n < 6 ? 1 : 2}`,
      passed: n % 4 > 0,
      session_id,
    };
    const files = {
      [`${n}.jsonl`]: simpleRun(session_id, { ...run, result: { duration_ms: 1000 + n * 37 } }),
      [`${n}.rows.jsonl`]: jsonl([{ ...row, ...more }]),
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return Object.keys(files).map((name) => join(folder, name));
  });
  await importPaths(store, paths, { labels: {} });
}

beforeAll(async () => {
  store = await openSpoor(database);
  await addRuns([...Array(ORIGINALS).keys()]);
  await store.close();
  multiply(database, TIMES, { withText: false });
  [store, plain] = [await openSpoor(database), new Database(database)];
}, 120_000);
afterAll(async () => {
  plain.close();
  await store.close();
  rmSync(folder, { recursive: true, force: true });
});
afterEach(() => vi.restoreAllMocks());

const SUMS = ['stats', 'listFacets', 'getLatencies', 'getCost'];
/** Everything, a filter on the row itself, and one that reads another table. */
const FILTERS = { '': '1', [`model:${MODELS[0]}`]: `model = '${MODELS[0]}'`, 'error:Bash': 'tool_errors > 0' };

async function expectPlainFigures() {
  for (const [filter, where] of Object.entries(FILTERS)) {
    const rows = plain.prepare(`select * from runs where ${where}`).all();
    const cost = rows.reduce((sum, row) => sum + row.cost, 0) / 1e9;
    const [stats, facets, latencies, report] = await Promise.all(SUMS.map((name) => store[name]({ filter })));
    const failedRuns = rows.filter(({ status }) => status === 'failed').length;
    expect(stats).toMatchObject({ runs: rows.length, results: rows.length, failedRuns, costUsd: cost });
    expect(facets[0].values).toContainEqual({ value: 'failed', count: failedRuns });
    const durations = rows.map((row) => row.duration_ms);
    expect(latencies.runs).toMatchObject({ p50: percentile(durations, 0.5), p95: percentile(durations, 0.95) });
    const wasted = report.patterns.find(({ name }) => name === 'failed-runs');
    const dearest = rows
      .filter(({ status }) => status === 'failed')
      .sort((a, b) => b.cost - a.cost || (a.uid < b.uid ? -1 : 1));
    expect(wasted.runs).toBe(failedRuns);
    expect(wasted.places.map(({ runId }) => runId)).toEqual(dearest.slice(0, 3).map(({ uid }) => uid));
    const { rows: risks, claudeRuns } = await store.countRisks({ filter });
    expect([claudeRuns, risks[0].total.calls, risks[0].total.runs]).toEqual(Array(3).fill(rows.length));
    expect(report.tools[0]).toMatchObject({ name: 'Bash', calls: rows.length, totalMs: rows.length * 1000 });
  }
}

test('sums equal plain SQL, at first and after a run is added, judged and deleted', async () => {
  expect((await store.stats()).runs).toBe(ORIGINALS * TIMES);
  await expectPlainFigures();
  await addRuns([24]);
  await expectPlainFigures();
  const { results } = await store.listResults({ filter: 'id:large-run-6' });
  await store.setOwnVerdict({ id: results[0].id, verdict: 'failed', reason: 'It guessed.' });
  expect((await store.listRuns({ filter: 'id:large-run-6' })).runs[0].status).toBe('failed');
  await expectPlainFigures();
  expect((await store.deleteRuns({ filter: 'id:large-run-24', yes: true })).runs).toBe(1);
  await expectPlainFigures();
});

test('a result with no run is counted, also where it takes the id of a deleted one', async () => {
  const { results } = await store.stats();
  for (const passed of [true, false]) {
    const path = join(folder, `${passed}.jsonl`);
    writeFileSync(path, jsonl([{ suite: 'alone', case: 'only', passed }]));
    await importPaths(store, [path], { labels: {} });
    expect(await store.stats()).toMatchObject({ results: results + 1, failedResultsWithoutRun: passed ? 0 : 1 });
    await store.deleteRuns({ filter: 'suite:alone', yes: true });
  }
  expect((await store.stats()).results).toBe(results);
});

const SCOPE = { suite: 's', timeZone: 'UTC' };
const POLICY = JSON.stringify({ permissions: { allow: ['Bash(make t1)'], deny: ['Bash(make t2)'] } });
const QUESTIONS = [
  ['getOverview'],
  ['groupFailures'],
  ['groupFailures', { filter: 'command:make' }],
  ['getFailureGroup', { id: 'unexplained', position: 3 }],
  ['listDimensions'],
  ['explore', { by: ['batch', 'ending'] }],
  ['explore', { by: ['cause'], filter: 'error:Bash' }],
  ['listRuns', { filter: 'status:failed tool:Bash' }],
  ['stats', { filter: 'tool:Grep OR error:Bash' }],
  ['bench', { filter: 'batch:night-2' }],
  ['habits', { filter: `model:${MODELS[0]} batch:night-1` }],
  ['measureCoverage', { policy: 'tight' }],
  ['tryPolicyEdits', { policy: 'tight', edits: '-allow Bash(make t1)\n+allow Bash(make t4)' }],
];
const askAll = (spoor) => Promise.all(QUESTIONS.map(([name, input]) => spoor[name]({ ...SCOPE, ...input })));

/** Each takes the number of an original run, which lies in the first range. */
const CHANGES = {
  'a new night': (n) => addRuns([n + 40, n + 41], { batch: 'night-3', variant: 'terse' }),
  async 'a verdict'(n) {
    const [{ id, verdict }] = (await store.listResults({ filter: `id:large-run-${n}` })).results;
    await store.setOwnVerdict({ id, verdict: verdict === 'passed' ? 'failed' : 'passed', reason: 'On reflection.' });
  },
  async 'a longer transcript'(n) {
    const path = join(folder, `${n}.jsonl`);
    appendFileSync(
      path,
      jsonl([stream(`large-run-${n}`, { start: T0 + 3_600_000 }).call('Grep', { pattern: 'x' }, 'none')]),
    );
    await importPaths(store, [path], { labels: {} });
  },
  async 'another label'(n) {
    const id = plain.prepare('select uid from sources where path like ? order by id').pluck().get(`%/${n}.rows.jsonl`);
    await relabel(store, id, { labels: { batch: 'night-0' } });
  },
  'a deletion': (n) => store.deleteRuns({ filter: `id:large-run-${n}`, yes: true }),
  // As when a review, or other runs, change only what explains it.
  'another cause alone': () =>
    plain.exec("update failures set cause = 'other' where id = (select min(id) from failures)"),
};

test('what is kept gives the answers of a connection that has kept nothing, after each kind of change', async () => {
  const random = new Random(7);
  const shuffle = (items) =>
    items
      .map((item) => [random.next(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const numbers = shuffle([...Array(ORIGINALS).keys()]);
  await store.savePolicy({ name: 'tight', layers: [{ name: 'settings.json', scope: 'project', text: POLICY }] });
  let before = await askAll(store);
  for (const [name, change] of shuffle(Object.entries(CHANGES))) {
    await change(numbers.pop());
    const fresh = await openSpoor(database);
    const expected = JSON.stringify(await askAll(fresh).finally(fresh.close), null, 1);
    const kept = await askAll(store);
    expect(JSON.stringify(kept, null, 1), name).toBe(expected);
    expect(JSON.stringify(kept), name).not.toBe(JSON.stringify(before));
    before = kept;
  }
}, 120_000);

test('failures, cases and replays that are added up in parts equal plain SQL', async () => {
  const count = (query) => plain.prepare(`select ${query}`).pluck().get();
  const { failures, kinds } = await store.groupFailures();
  expect(failures).toBe(count('count(*) from failures'));
  const ofKind = `from failures join runs on runs.id = run_id where kind = '${kinds[0].kind}'`;
  expect(kinds[0]).toMatchObject({
    count: count(`count(*) ${ofKind}`),
    cases: count(`count(distinct "case") ${ofKind}`),
  });
  expect((await store.explore({ by: ['model'] })).total).toMatchObject({
    cases: count('count(distinct "case") from results'),
    passed: count("count(*) from results where verdict = 'passed'"),
  });
  const { runs, calls, distinctCalls, stoppedRuns, stoppedRunCount } = await store.replayPolicy({ mode: 'dontAsk' });
  expect({ runs, calls, distinctCalls }).toEqual({
    runs: count('count(*) from runs'),
    calls: count('sum(tool_calls) from runs'),
    distinctCalls: count('count(*) from distinct_calls'),
  });
  const stopped = plain
    .prepare("select uid from runs where status <> 'failed' order by sort_at desc, uid")
    .pluck()
    .all();
  expect([stoppedRunCount, stoppedRuns.map(({ id }) => id)]).toEqual([stopped.length, stopped.slice(0, 200)]);
});

test('the first few of a list are those that a whole sort gives, ties included', () => {
  const random = new Random(3);
  const items = Array.from({ length: 300 }, (_, place) => ({ place, rank: random.between(0, 40) }));
  const byRank = (a, b) => a.rank - b.rank;
  for (const count of [0, 1, 8, 149, 300, Infinity])
    expect(takeFirst(items, count, byRank)).toEqual(items.toSorted(byRank).slice(0, count));
});

test('spend falls in the same days as plain SQL puts it, in a zone whose days begin at a quarter to', async () => {
  const days = plain
    .prepare('select sum(cost) / 1e9 from run_usage group by (quarter + 23) / 96 order by min(quarter)')
    .pluck()
    .all();
  const { buckets } = await store.getUsage({ interval: 'day', timeZone: 'Asia/Kathmandu' });
  expect(days.length).toBeGreaterThan(7);
  expect(buckets.map(({ costUsd }) => costUsd)).toEqual(days);
});

/** The statements that some work runs, with their parameters. */
async function listQueries(work) {
  const all = vi.spyOn(Object.getPrototypeOf(plain.prepare('select 1')), 'all');
  await work();
  const queries = all.mock.contexts.map(({ source }, index) => ({ source, params: all.mock.calls[index] }));
  all.mockRestore();
  return queries;
}

const explain = ({ source, params }) =>
  plain
    .prepare(`explain query plan ${source}`)
    .all(...params)
    .map(({ detail }) => detail);

test('after one more run, only its range is read, and by id', async () => {
  const ask = () =>
    Promise.all([...SUMS, 'listArmBatches'].map((name) => store[name]({ suite: 's', filter: 'suite:s' })));
  await ask();
  await addRuns([30], { case: 'new' });
  const ranged = (await listQueries(ask)).filter(({ source }) => source.includes('id between'));
  expect(ranged.length).toBeGreaterThan(8);
  for (const query of ranged) {
    expect(query.params.flat()).toEqual(expect.arrayContaining([8192, 9215]));
    const plan = explain(query).join('\n');
    expect(plan).toMatch(/SEARCH (runs|results) USING INTEGER PRIMARY KEY \(rowid>\? AND rowid<\?\)/);
    expect(plan).not.toMatch(/SCAN (run|result|call)/);
  }
});

test('after one more run, no table of runs, results or failures is scanned or listed whole', async () => {
  const names = ['groupFailures', 'bench', 'listRuns', 'stats', 'listRecurringErrors', 'measureCoverage'];
  const ask = () =>
    Promise.all(names.map((name) => store[name]({ ...SCOPE, filter: 'error:Bash', policy: 'recorded' })));
  await ask();
  await addRuns([36], { case: 'newer', batch: 'night-1' });
  const plans = (await listQueries(ask)).flatMap(explain);
  expect(plans).toContainEqual(expect.stringMatching(/SEARCH run_tools .*\(run_id=\?/));
  const isWhole = (step) => /^SCAN (runs|results|failures|run_\w+)$|INDEX run_tools_tool/.test(step);
  expect(plans.filter(isWhole)).toEqual([]);
});

test.each([
  ['', 'runs_time'],
  ['status:failed', 'runs_status'],
  [`model:${MODELS[0]}`, 'runs_model'],
])('a page of runs for "%s" comes in order from %s', async (filter, index) => {
  const [page] = await listQueries(() => store.listRuns({ filter })).then((all) =>
    all.filter(({ source }) => source.includes('order by runs.sort_at')),
  );
  expect(explain(page)).toEqual([expect.stringContaining(`USING INDEX ${index}`)]);
});
