import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { reindex } from '../../lib/ingest/reread';
import { startExport } from '../../lib/operations/sharing/stream';
import { jsonl, simpleRun } from '../support/lines';
import { imported } from '../support/workspace';

const SESSION = '11111111-2222-4333-8444-555555555555';
const FILES = {
  'run.jsonl': simpleRun(SESSION),
  'graded.jsonl': jsonl([
    { case: 'a', model: 'm', passed: true, session_id: SESSION },
    { case: 'b', model: 'm', passed: true },
  ]),
};
const VIEW = { name: 'By model', filter: '', by: ['model'], measure: 'runs', chart: 'bars' };
const SCANNED = {
  scan: 'quit',
  question: 'Did it quit?',
  label: 'yes',
  reason: 'Early',
  model: 'm',
  requestDigest: 'd1',
};

async function exported({ store }, query) {
  let text = '';
  for await (const piece of (await startExport(store, query)).pieces) text += piece;
  return text;
}

async function annotated() {
  const space = await imported(FILES);
  const { store, run } = space;
  await store.setNote({ id: run.id, step: null, text: 'The proxy', tags: [], author: 'reviewer-a' });
  await store.setNote({ id: run.id, step: null, text: 'The fixture', tags: [], author: 'reviewer-b' });
  for (const { id, case: name } of await space.results())
    await store.setOwnVerdict({ id, verdict: 'failed', reason: 'It made up the total', author: `reviewer-${name}` });
  await store.setModelNote({ id: run.id, step: '1', author: 'mcp', text: 'It gave up', labels: ['early'] });
  await store.saveScanLabel({ ...SCANNED, runUid: run.id, steps: [{ id: run.steps[0].id, number: 1 }] });
  await store.saveView(VIEW);
  return space;
}

test('names reach CSV, ATIF, the tables and the report', async () => {
  const space = await annotated();
  const notes = 'reviewer-a: The proxy\nreviewer-b: The fixture';
  expect(parse(await exported(space, { format: 'csv' }), { columns: true, bom: true })).toMatchObject([
    { case: 'a', notes, verdict_by: 'reviewer-a' },
    { case: 'b', notes: '', verdict_by: 'reviewer-b' },
  ]);
  expect(JSON.parse(await exported(space, { format: 'atif' })).notes).toBe(notes);
  const results = (await space.results()).map(({ id }) => id);
  const tables = await space.store.readTables({ results, wanted: { results: ['verdict_by'] } });
  expect(tables.results.map((row) => row.verdict_by).sort()).toEqual(['reviewer-a', 'reviewer-b']);
  expect((await space.store.makeReport({})).html).toMatch(/reviewer-[ab] failed it, saying/);
});

test("JSONL carries names, models' notes, scan labels and saved views, which are taken once", async () => {
  const space = await annotated();
  const { id } = space.run;
  const text = await exported(space, {});
  const copy = await imported({ 'export.jsonl': text });
  expect(copy.reports).toMatchObject([{ warnings: [] }]);
  expect(copy.run).toEqual({ ...(await space.store.getRun({ id })), sources: [expect.anything()] });
  expect(copy.run).toMatchObject({ modelNotes: [{ labels: ['early'] }], scanLabels: [{ label: 'yes' }] });
  expect(await copy.store.listScanTargets(SCANNED)).toEqual([{ id, requestDigest: 'd1' }]);
  expect(await copy.store.listSavedViews()).toEqual([VIEW]);
  expect(await exported(copy, {})).toBe(text);
  expect(await exported(copy, { filter: 'case:a' })).not.toContain(VIEW.name);

  await copy.store.removeView(VIEW);
  await copy.store.forgetScan(SCANNED);
  await reindex(copy.store);
  expect(await exported(copy, {})).not.toMatch(/By model|Did it quit/);
});

test("an export replaces no view, and adds no answer to another question under a scan's name", async () => {
  const text = await exported(await annotated(), {});
  const { store, run, add } = await imported({ 'other.jsonl': simpleRun('other') });
  const own = { ...VIEW, chart: 'table' };
  await store.saveView(own);
  await store.saveScanLabel({ ...SCANNED, question: 'Did it stop?', runUid: run.id, steps: [] });
  await add({ 'export.jsonl': text });
  expect(await store.listSavedViews()).toEqual([own]);
  expect(await store.getRun({ id: SESSION })).toMatchObject({ scanLabels: [], modelNotes: [{ author: 'mcp' }] });
});
