import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { fixture } from '../support/agent-files';
import { simpleRun } from '../support/lines';
import { imported } from '../support/workspace';

test('a Claude Code trace keeps the links and notes that it had as a run of its own', async () => {
  const { store, database } = await imported({ 'trace.jsonl': fixture('otlp/claude-code.jsonl') });
  // The id that the release gave this file's run.
  const former = '520f93c965102baf';
  const db = new Database(database);
  const insert = db.prepare('insert into notes (run_uid, step, text, tags) values (?, ?, ?, ?)');
  insert.run(former, '', 'On the run', '["slow"]');
  insert.run(former, 'abcdef012345', 'On a step', '[]');
  db.close();
  await store.reindex();
  const run = await store.getRun({ id: former });
  expect(run.id).not.toBe(former);
  expect(run.notes).toEqual([{ step: null, text: 'On the run\n\nOn a step', tags: ['slow'] }]);
});

test('a file that an earlier release took for another format keeps its links and notes', async () => {
  const { store, database } = await imported({ 'a.jsonl': simpleRun('a') });
  const db = new Database(database);
  db.exec(`update sources set format = 'openai-chat'; update parts set run_uid = 'old'; update runs set uid = 'old';
    insert into notes (run_uid, step, text, tags) values ('old', '', 'On the run', '["slow"]'), ('old', 'abcdef012345', 'On a step', '[]')`);
  db.close();
  await store.reindex();
  expect(await store.getRun({ id: 'old' })).toMatchObject({
    externalId: 'a',
    hasNote: true,
    notes: [{ step: null, text: 'On the run\n\nOn a step', tags: ['slow'] }],
  });
  expect((await store.listRuns({ filter: 'tag:slow' })).runs).toHaveLength(1);
});
