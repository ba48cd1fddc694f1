import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { reindex } from '../../lib/ingest/reread';
import { imported } from '../support/workspace';

const atif = (steps) =>
  JSON.stringify({
    schema_version: 'ATIF-v1.5',
    session_id: '9d2c41aa-hall',
    agent: { name: 'tinker', version: '1' },
    steps,
  });
const call = (command, more) => ({
  source: 'agent',
  message: '',
  tool_calls: [{ tool_call_id: 'c1', function_name: 'exec', arguments: { command } }],
  ...more,
});
const observation = { results: [{ content: 'No such folder' }] };

test('notes on the steps that format 2 made of a result move to its call', async () => {
  const result = { source: 'agent', message: 'No such folder', observation, extra: { tool_call_id: 'c1' } };
  const { run, store, database } = await imported({
    't.json': atif([{ source: 'user', message: 'List the hall.' }, call('ls hall'), result]),
  });
  // The ids are those that the release gave this file's last two steps.
  const former = ['cdecb2a848c8', '4e1068e127fe'];
  expect(run.steps[1].formerIds).toEqual(former);
  const db = new Database(database);
  for (const [index, step] of former.toSorted().entries())
    db.prepare('insert into notes (run_uid, step, text, tags) values (?, ?, ?, ?)').run(
      run.id,
      step,
      `Note ${index}`,
      `["tag${index}"]`,
    );
  db.close();
  await reindex(store);
  expect((await store.getRun({ id: run.id })).notes).toEqual([
    { step: run.steps[1].id, text: 'Note 0\n\nNote 1', tags: ['tag0', 'tag1'] },
  ]);
});

test('a call that a converter appended without its result goes back to its time', async () => {
  const at = (second) => ({ timestamp: `2026-03-02T10:00:0${second}Z` });
  const { run } = await imported({
    't.json': atif([
      { source: 'user', message: 'Go', ...at(0) },
      call('make', { observation, ...at(2) }),
      { source: 'agent', message: 'Done', ...at(3) },
      call('ls', at(1)),
    ]),
  });
  expect(run.steps.map(({ summary }) => summary)).toEqual(['Go', 'ls', 'make', 'Done']);
});
