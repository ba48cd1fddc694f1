import { expect, test } from 'vitest';
import { reindex, relabel } from '../../lib/ingest/reread';
import { answerRoute } from '../../lib/server/api';
import { jsonl, simpleRun } from '../support/lines';
import { imported } from '../support/workspace';

const SESSION = '11111111-2222-4333-8444-555555555555';
const FILES = {
  'run.jsonl': simpleRun(SESSION),
  'graded.jsonl': jsonl([
    { suite: 's', case: 'a', model: 'm', passed: false, score: 0.4, reason: 'missed: index', session_id: SESSION },
    { suite: 's', case: 'b', model: 'm', passed: false },
  ]),
};

test("a person's verdict replaces the grader's everywhere, until it is withdrawn", async () => {
  const { store, run, arms, ids } = await imported(FILES);
  await store.setOwnVerdict({ id: run.resultId, verdict: 'passed', reason: 'It says "key" for index' });
  expect(await arms()).toMatchObject([{ passed: 1, failed: 1, meanScore: 0.4 }]);
  expect(await store.stats()).toMatchObject({ failedRuns: 0, results: 2 });
  expect(await ids('has:override status:passed')).toEqual([SESSION]);
  expect(await store.getRun({ id: run.id })).toMatchObject({
    hasOwnVerdict: true,
    reason: null,
    grades: [
      { grader: 'person', verdict: 'passed', reason: 'It says "key" for index' },
      { verdict: 'failed', reason: 'missed: index' },
    ],
  });
  await store.setOwnVerdict({ id: run.resultId });
  expect(await store.getRun({ id: run.id })).toMatchObject({ status: 'failed', hasOwnVerdict: false });
});

test('the routes take notes, verdicts, labels and saved filters as the pages send them', async () => {
  const { store, run } = await imported(FILES);
  const send = (method, path, body) =>
    answerRoute(store, new Request(`http://localhost/api/${path}`, { method, body: JSON.stringify(body) }));
  const verdict = `ui/results/${run.resultId}/verdict`;
  await send('PUT', `ui/runs/${run.id}/note`, { step: null, text: 'Slow', tags: [] });
  await send('PUT', verdict, { verdict: 'passed', reason: 'Right after all' });
  await expect(send('PUT', verdict, { reason: 'No verdict' })).rejects.toThrow('Give the verdict');
  expect(await send('GET', `v1/runs/${run.id}`)).toMatchObject({ status: 'passed', notes: [{ text: 'Slow' }] });

  await send('PUT', verdict, null);
  await send('POST', `ui/groups/${run.diagnosis.group.id}?name=Index&state=known`);
  const { groups } = await send('GET', 'v1/failures?filter=case:a');
  expect(groups).toMatchObject([{ name: 'Index', state: 'known', runs: [{ id: run.id }] }]);

  await send('PUT', 'ui/saved-filters', { name: ' Failed ', filter: 'status:failed' });
  expect((await store.getInventory()).savedFilters).toEqual([{ name: 'Failed', filter: 'status:failed' }]);
  expect(await send('GET', 'ui/values?field=case')).toEqual(['a', 'b']);
  expect(await send('GET', `ui/runs/${run.id}/steps/1/raw`)).toMatchObject([{ line: 2 }, { line: 3 }]);
  expect(await send('GET', 'v1/runs/nobody')).toBeNull();
});

test('a result with no run takes a verdict too, and every verdict needs a reason', async () => {
  const { store, results } = await imported(FILES);
  const [{ id }] = await results('case:b');
  await expect(store.setOwnVerdict({ id, verdict: 'skipped', reason: ' ' })).rejects.toThrow('Give a reason');
  await store.setOwnVerdict({ id, verdict: 'skipped', reason: 'The fixture was broken' });
  expect(await results('has:override')).toMatchObject([{ case: 'b', verdict: 'skipped', grader: 'person' }]);
});

test('notes, tags, verdicts and saved filters outlast importing again, relabelling and reindexing', async () => {
  const { store, run, add, reports, ids } = await imported(FILES);
  const step = run.steps.find(({ tool }) => tool === 'Bash').id;
  await store.setNote({ id: run.id, step: null, text: ' Looks like the proxy ', tags: ['flaky', ' flaky', ''] });
  await store.setNote({ id: run.id, step, text: '', tags: ['slow'] });
  await store.setOwnVerdict({ id: run.resultId, verdict: 'passed', reason: 'Right after all' });
  await store.saveFilter({ name: 'Flaky', filter: 'tag:flaky' });

  await add(FILES);
  await relabel(store, reports[1].sourceId, { labels: { batch: 'renamed' } });
  await reindex(store);

  expect(await store.getRun({ id: run.id })).toMatchObject({
    batch: 'renamed',
    status: 'passed',
    tags: ['flaky', 'slow'],
    notes: [
      { step: null, text: 'Looks like the proxy', tags: ['flaky'] },
      { step, text: '', tags: ['slow'] },
    ],
  });
  for (const filter of ['tag:flaky', 'tag:slow', 'has:note', '"the PROXY"'])
    expect(await ids(filter), filter).toEqual([SESSION]);
  expect((await store.getInventory()).savedFilters).toEqual([{ name: 'Flaky', filter: 'tag:flaky' }]);

  await store.setNote({ id: run.id, step: null, text: '', tags: [] });
  expect(await ids('has:note')).toEqual([]);
});

test('a note on a missing step, or a mistyped saved filter, is refused and changes nothing', async () => {
  const { store, run } = await imported(FILES);
  await expect(store.setNote({ id: run.id, step: 'nowhere', text: 'x', tags: [] })).rejects.toThrow('no step');
  await expect(store.saveFilter({ name: 'x', filter: 'modle:m' })).rejects.toThrow('model');
  expect((await store.getRun({ id: run.id })).notes).toEqual([]);
  expect((await store.getInventory()).savedFilters).toEqual([]);
});

test('deleting a run deletes what was written about it', async () => {
  const { store, run, add } = await imported(FILES);
  await store.setNote({ id: run.id, step: null, text: 'quotes a password', tags: [] });
  await store.setOwnVerdict({ id: run.resultId, verdict: 'passed', reason: 'quotes it too' });
  await store.remove({ filter: 'case:a' });
  await add(FILES);
  expect(await store.getRun({ id: run.id })).toMatchObject({ notes: [], hasOwnVerdict: false });
});

test("a suite's chosen grader decides, ahead of the first in the file", async () => {
  const row = { suite: 's', case: 'a', model: 'm', trial: 1 };
  const { store, results } = await imported({
    'graded.jsonl': jsonl([
      { ...row, grader: 'phrases', passed: false },
      { ...row, grader: 'judge', passed: true },
    ]),
  });
  await store.setSuiteGraders({ graders: { s: 'judge' } });
  expect(await results()).toMatchObject([{ verdict: 'passed', grader: 'judge' }]);
  await store.setSuiteGraders({ graders: {} });
  expect(await results()).toMatchObject([{ verdict: 'failed', grader: 'phrases' }]);
});

test('each name keeps a note of its own on a step, and a verdict says who set it', async () => {
  const { store, run, results, reports } = await imported(FILES);
  const put = (path, body, name) => {
    const init = { method: 'PUT', body: JSON.stringify(body), headers: { 'x-spoor-name': name } };
    return answerRoute(store, new Request(`http://localhost/api/ui/${path}`, init));
  };
  const note = (text, tags = []) => ({ step: null, text, tags });
  await put(`runs/${run.id}/note`, note('The proxy', ['flaky']), 'reviewer-a');
  await put(`runs/${run.id}/note`, note('The fixture', ['slow']), encodeURIComponent('réviseur-b'));
  await put(`runs/${run.id}/note`, { ...note('Seen nightly'), author: 'ci' }, 'reviewer-a');
  await put(`results/${run.resultId}/verdict`, { verdict: 'passed', reason: 'Right after all' }, 'reviewer-a');
  await relabel(store, reports[1].sourceId, { labels: { batch: 'renamed' } });
  await reindex(store);
  expect(await store.getRun({ id: run.id })).toMatchObject({
    tags: ['flaky', 'slow'],
    notes: [
      { author: 'ci', text: 'Seen nightly' },
      { author: 'reviewer-a', text: 'The proxy' },
      { author: 'réviseur-b', text: 'The fixture' },
    ],
    grades: [{ grader: 'person', author: 'reviewer-a' }, { verdict: 'failed' }],
  });
  expect(await results('has:override')).toMatchObject([{ author: 'reviewer-a' }]);

  await put(`runs/${run.id}/note`, note(''), 'reviewer-a');
  expect((await store.getRun({ id: run.id })).notes.map(({ author }) => author)).toEqual(['ci', 'réviseur-b']);
});

test('a form does not overwrite a note or a verdict that changed after it was opened', async () => {
  const { store, run } = await imported(FILES);
  const note = { id: run.id, step: null, tags: [], seen: { text: '', tags: [] } };
  await store.setNote({ ...note, text: 'First' });
  // A save whose answer was lost is sent again.
  await store.setNote({ ...note, text: 'First' });
  await expect(store.setNote({ ...note, text: 'Second' })).rejects.toThrow('changed while you were writing');
  await store.setNote({ ...note, text: 'Second', seen: { text: 'First', tags: [] } });
  expect((await store.getRun({ id: run.id })).notes).toEqual([{ step: null, text: 'Second', tags: [] }]);

  const first = { verdict: 'passed', reason: 'Right after all' };
  const second = { id: run.resultId, verdict: 'skipped', reason: 'The fixture was broken', author: 'reviewer-b' };
  await store.setOwnVerdict({ id: run.resultId, ...first, author: 'reviewer-a', seen: null });
  await expect(store.setOwnVerdict({ ...second, seen: null })).rejects.toThrow('reviewer-a set a verdict');
  await store.setOwnVerdict({ ...second, seen: first });
  expect((await store.getRun({ id: run.id })).grades[0]).toMatchObject({ verdict: 'skipped', author: 'reviewer-b' });
});
