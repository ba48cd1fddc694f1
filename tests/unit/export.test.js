import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { maskDeep } from '../../lib/features/sharing/mask';
import { erase } from '../../lib/ingest/delete';
import { importPaths } from '../../lib/ingest/importer';
import { reindex } from '../../lib/ingest/reread';
import { startExport } from '../../lib/operations/sharing/stream';
import { jsonl, simpleRun } from '../support/lines';
import { sketch, winners } from '../support/results';
import { imported, workspace } from '../support/workspace';

const SESSION = '11111111-2222-4333-8444-555555555555';
const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
const FILES = {
  'run.jsonl': simpleRun(SESSION, { cost: 0.25, output: 'the giraffe is missing' }),
  'nameless.jsonl': simpleRun('test-session', { cost: 0.5, command: 'ls' }),
  'graded.jsonl': jsonl([
    { case: 'a', model: 'm', passed: false, score: 0.4, reason: 'missed: index', session_id: SESSION },
    { case: 'b', model: 'm', passed: false, cost_usd: 1, input_tokens: 7, output_tokens: 3 },
    { case: 'b', model: 'm', passed: true, cost_usd: 2, output: 'an okapi answer' },
  ]),
};

async function exported({ store }, query = {}) {
  let text = '';
  for await (const piece of (await startExport(store, { format: 'jsonl', ...query })).pieces) text += piece;
  return text;
}

async function annotated() {
  const space = await imported(FILES);
  const run = await space.store.getRun({ id: SESSION });
  await space.store.setNote({ id: run.id, step: null, text: 'Look here', tags: ['flaky'] });
  await space.store.setNote({ id: run.id, step: run.steps[0].id, text: 'And here', tags: [] });
  await space.store.setOwnVerdict({ id: run.resultId, verdict: 'passed', reason: 'It says "key"' });
  const [alone] = await space.results('case:b verdict:failed');
  await space.store.setOwnVerdict({ id: alone.id, verdict: 'skipped', reason: 'Broken fixture' });
  return {
    ...space,
    run: await space.store.getRun({ id: run.id }),
    stats: await space.store.stats(),
    text: await exported(space),
  };
}

describe('JSONL', () => {
  test('export, import and export again are equal, for every format', async () => {
    const first = await workspace();
    const folders = readdirSync('tests/fixtures/formats').map((name) => `tests/fixtures/formats/${name}`);
    await importPaths(first.store, [...folders, 'examples/sdk-runs', 'examples/results.jsonl'], { labels: {} });
    const text = await exported(first);
    const second = await imported({ 'export.jsonl': text });
    expect(second.reports).toMatchObject([{ format: 'spoor-export', warnings: [] }]);
    expect(second.stats.runs).toBeGreaterThan(15);
    expect(await exported(second)).toBe(text);
    expect(second.stats).toEqual(await first.store.stats());
    expect(await second.runs()).toEqual(await first.runs());
    expect(await second.results()).toEqual(await first.results());
    expect(await second.arms()).toEqual(await first.arms());
  }, 60_000);

  test("notes, tags and a person's verdicts arrive, and are then the user's own", async () => {
    const { text, run } = await annotated();
    const copy = await imported({ 'export.jsonl': text });
    expect(await copy.store.getRun({ id: run.id })).toEqual({ ...run, sources: [expect.anything()] });
    expect(await copy.results('verdict:skipped')).toMatchObject([{ grader: 'person', reason: 'Broken fixture' }]);
    expect(await exported(copy)).toBe(text);

    await copy.store.setNote({ id: run.id, step: null, text: 'Changed', tags: [] });
    await copy.store.setNote({ id: run.id, step: run.steps[0].id, text: '', tags: [] });
    await copy.store.setOwnVerdict({ id: run.resultId });
    await reindex(copy.store);
    await copy.importNames(['export.jsonl']);
    await erase(copy.store, { filter: 'id:test-session' });
    expect(await copy.store.getRun({ id: run.id })).toMatchObject({
      notes: [{ text: 'Changed' }],
      tags: [],
      verdict: 'failed',
    });
    expect(await copy.results('has:override')).toMatchObject([{ case: 'b' }]);
  });

  test('nothing doubles in the store that it came from, nor with a second export', async () => {
    const space = await annotated();
    await space.add({ 'all.jsonl': space.text, 'some.jsonl': await exported(space, { filter: 'case:b' }) });
    expect(await space.store.stats()).toEqual(space.stats);
    expect(await exported(space)).toBe(space.text);
    for (const { sourceId } of space.reports) await space.store.remove({ source: sourceId });
    expect(await space.store.stats()).toEqual(space.stats);
    expect(await space.results('has:override')).toHaveLength(2);
  });

  test.each([
    ['before', (text) => [{ 'export.jsonl': text }, FILES]],
    ['after', (text) => [FILES, { 'export.jsonl': text }]],
  ])('nothing doubles when it is imported %s the original files', async (_, imports) => {
    const { text, stats } = await annotated();
    const space = await workspace();
    for (const files of imports(text)) await space.add(files);
    expect(await space.store.stats()).toEqual(stats);
    expect(await space.ids('tag:flaky has:override')).toEqual([SESSION]);
  });

  test('a deletion takes the copies too, and an export brings back what was deleted', async () => {
    const space = await annotated();
    await space.add({ 'some.jsonl': await exported(space, { filter: 'case:b' }) });
    await erase(space.store, { filter: 'case:b' });
    expect(await space.results()).toMatchObject([{ case: 'a' }]);
    await space.add({ 'all.jsonl': space.text });
    expect(await space.store.stats()).toEqual(space.stats);
  });

  test('what is deleted from an export stays out after a reindex, and the rest stays whole', async () => {
    const copy = await imported({ 'export.jsonl': (await annotated()).text });
    await erase(copy.store, { filter: 'case:a' });
    const before = await exported(copy);
    await reindex(copy.store);
    expect(await copy.store.stats()).toMatchObject({ runs: 1, results: 2, costUsd: 3.5 });
    expect(await exported(copy)).toBe(before);
    expect(before).not.toContain('giraffe');
  });

  test('a filter keeps trial numbers, and a list of winners still has no pass rate', async () => {
    const space = await imported({ ...FILES, 'winners.json': winners(1, 2) });
    const copy = await imported({ 'export.jsonl': await exported(space, { filter: 'verdict:passed' }) });
    expect(await copy.results('case:b')).toMatchObject([{ trial: 2 }]);
    expect(await copy.arms('case:acme*')).toMatchObject([{ passed: 2, passRate: null }]);
  });

  test('control characters are escaped, and come back as they were', async () => {
    const output = 'a\u009b2Jb\u2028c';
    const text = await exported(await imported({ 'run.jsonl': simpleRun(SESSION, { output }) }));
    expect(text).not.toMatch(/[\u009b\u2028]/);
    const { store, run } = await imported({ 'export.jsonl': text });
    expect((await store.getStep({ id: run.id, step: run.steps[0].id })).output.text).toBe(output);
  });

  const FIRST_VERSION = readFileSync('tests/fixtures/formats/spoor-export/version-1.jsonl', 'utf8');

  test('the first version is read', async () => {
    const { stats, store, reports } = await imported({ 'export.jsonl': FIRST_VERSION });
    expect(reports).toMatchObject([{ warnings: [] }]);
    expect(stats).toMatchObject({ runs: 2, results: 3, resultsWithoutRun: 2, toolCalls: 2, costUsd: 3.75 });
    expect(await store.getRun({ id: SESSION })).toMatchObject({
      verdict: 'passed',
      hasOwnVerdict: true,
      tags: ['flaky'],
    });
  });

  test('a newer version is refused with advice, and damage is named', async () => {
    const lines = FIRST_VERSION.trim().split('\n');
    const reportOn = async (text) => (await imported({ 'x.jsonl': text })).reports[0];
    expect((await reportOn(FIRST_VERSION.replace('"version":1', '"version":2'))).error).toMatch(
      /version 2.*Update Spoor/,
    );
    expect((await reportOn(lines.slice(0, -2).join('\n'))).warnings).toEqual([expect.stringContaining('cut short')]);
    expect((await reportOn(FIRST_VERSION.replace('"score":0.4', '"score":[]'))).warnings).toEqual([
      expect.stringMatching(/x\.jsonl:10: result skipped: grades\.0\.score: .*expected number/),
    ]);
  });
});

test('CSV has a row a run or lone result, adds up to the total, and runs no formula', async () => {
  const hostile = ['=HYPERLINK("http://example.test","x")', '+1+cmd|a', '@SUM(A1)', '-2+3', 'a,"b"\n=c;=d'];
  const space = await imported({
    ...FILES,
    'h.jsonl': jsonl(hostile.map((reason, at) => ({ case: `h${at}`, passed: false, reason }))),
  });
  const rows = parse(await exported(space, { format: 'csv' }), { columns: true, bom: true });
  expect(rows.map(({ kind }) => kind)).toEqual(['run', 'run', ...Array(7).fill('result')]);
  expect(rows.reduce((sum, row) => sum + Number(row.cost_usd), 0)).toBe(space.stats.costUsd);
  expect(rows.filter((row) => row.case.startsWith('h')).map(({ reason }) => reason)).toEqual([
    ...hostile.slice(0, 4).map((text) => `'${text}`),
    hostile[4],
  ]);
});

test('ATIF keeps to the rules of the format, and reads back with the same calls, tokens and cost', async () => {
  const space = await workspace();
  await importPaths(space.store, ['examples/sdk-runs'], { labels: {} });
  const text = await exported(space, { format: 'atif' });
  const documents = text.trim().split('\n').map(JSON.parse);
  const subagents = documents.flatMap((document) => document.subagent_trajectories ?? []);
  const steps = [...documents, ...subagents].flatMap((document) => document.steps.map((step, at) => ({ ...step, at })));
  for (const { at, step_id, source, tool_calls, observation, metrics, model_name } of steps) {
    expect(step_id).toBe(at + 1);
    if (source !== 'agent') expect(tool_calls ?? metrics ?? model_name).toBeUndefined();
    for (const result of observation?.results ?? [])
      expect(tool_calls.map((call) => call.tool_call_id)).toContain(result.source_call_id);
  }
  const references = steps
    .flatMap((step) => step.observation?.results ?? [])
    .flatMap((one) => one.subagent_trajectory_ref ?? []);
  expect(references).toEqual([{ trajectory_id: subagents[0].trajectory_id }]);
  const { runs, modelCalls, toolCalls, toolErrors, tokens, costUsd } = await space.store.stats();
  const { stats } = await imported({ 'atif.jsonl': text });
  expect(stats).toMatchObject({ runs, modelCalls, toolCalls, toolErrors, tokens, costUsd });
});

describe('masking', () => {
  test.each(['jsonl', 'csv', 'atif'])('%s holds a secret only if it is not masked', async (format) => {
    const space = await imported({ 'run.jsonl': simpleRun(SESSION, { command: `gh auth --with ${TOKEN}` }) });
    await space.store.setNote({ id: space.run.id, step: null, text: `leaked ${TOKEN}`, tags: [] });
    expect(await exported(space, { format })).toContain(TOKEN);
    const text = await exported(space, { format, mask: true });
    expect(text).toContain('leaked [redacted');
    expect(text).not.toContain(TOKEN.slice(0, 10));
  });

  test('it finds a secret by its key, repeated bare, and cut off', () => {
    const value = {
      json: { password: 'Tr0ub4dor-x91' },
      args: ['Tr0ub4dor-x91', TOKEN],
      summary: `x ${TOKEN.slice(0, 14)}…`,
      n: 1,
    };
    const mask = expect.stringMatching(/^(x )?\[redacted [^\]]+\]…?$/);
    expect(maskDeep(value)).toEqual({ json: { password: mask }, args: [mask, mask], summary: mask, n: 1 });
  });
});

describe('the command', () => {
  test('an export is a baseline for check', async () => {
    const { cli, write } = await imported({ 'old.jsonl': jsonl(sketch('m', 'PPPP')) });
    const written = await cli(['export', '--filter', 'batch:latest', '--out', 'base/line.jsonl', '--json']);
    expect(JSON.parse(written.stdout)).toEqual({ file: 'base/line.jsonl', runs: 0, results: 4 });
    const check = async (outcomes) =>
      (await cli(['check', write('new.jsonl', jsonl(sketch('m', outcomes))), '--baseline', 'base/line.jsonl'])).status;
    expect([await check('PPPP'), await check('PPFF')]).toEqual([0, 1]);
  }, 60_000);

  test('it goes by the name that it is to write, and writes nothing for a bad filter', async () => {
    const { cli, folder, runs } = await imported(FILES);
    await cli(['export', '--out', 'runs.csv']);
    expect(readFileSync(join(folder, 'runs.csv'), 'utf8')).toMatch(/^\uFEFFid,kind,/);
    await cli(['export', '--format', 'atif', '--out', 'atif/']);
    expect(readdirSync(join(folder, 'atif'))).toEqual((await runs()).map(({ id }) => `${id}.json`).sort());
    expect((await cli(['export', '--filter', 'cost>lots', '--out', 'bad.jsonl'])).status).toBe(2);
    expect(existsSync(join(folder, 'bad.jsonl'))).toBe(false);
    expect((await cli(['export', '--out', 'spoor.db'])).stderr).toContain('is the database');
  }, 60_000);
});
