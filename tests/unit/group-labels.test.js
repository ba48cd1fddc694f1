import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { getGroupName } from '../../lib/features/failures/words';
import { relabel } from '../../lib/ingest/reread';
import { jsonl, simpleRun } from '../support/lines';
import { imported, workspace } from '../support/workspace';

const FIXTURES = resolve('tests/fixtures/databases');

test('labels and ids of format 2 outlast the upgrade, and an import that adds the evidence', {
  timeout: 120_000,
}, async () => {
  const space = await workspace();
  const path = space.write('old/spoor.db', gunzipSync(readFileSync(`${FIXTURES}/format-2.db.gz`)));
  const ask = async (...args) => JSON.parse((await space.cli([...args, '--db', path, '--json'])).stdout);
  const printed = JSON.parse(readFileSync(`${FIXTURES}/format-2.json`, 'utf8')).groups;
  const membersOf = ({ runs, results }) => [...runs.map(({ id }) => id), ...results.map((result) => result.case)];
  const check = async () => {
    const { groups } = await ask('failures');
    for (const { id, name, state, runs, results } of printed) {
      for (const member of [...runs, ...results])
        expect(groups.find((group) => membersOf(group).includes(member))).toMatchObject({ name, state, isBack: false });
      expect((await ask('failures', '--filter', `cause:${id}`)).groups.flatMap(membersOf).sort()).toEqual(
        [...runs, ...results].sort(),
      );
    }
    expect(new Set(groups.map(getGroupName)).size).toBe(groups.length);
  };
  await check();
  await ask('import', `${FIXTURES}/format-2-jobs/harbor`);
  await check();
});

const silent = (names) =>
  jsonl(names.map((name) => ({ suite: 's', batch: 'b', model: 'm', case: name, passed: false, session_id: name })));
const runOf = (name, output) => simpleRun(name, { output, isError: true });

test('a group that splits hands its label to each part, also for failures that joined it later', async () => {
  const { store, add, ids, results, database } = await imported({ 'first.jsonl': silent(['a', 'c']) });
  const groups = async () =>
    (await store.groupFailures()).groups.sort((one, other) => one.title.localeCompare(other.title));
  const [{ id }] = await groups();
  await store.labelGroup({ id, name: 'Chores', state: 'known' });
  await add({ 'second.jsonl': silent(['b']) });
  await add({ 'runs.jsonl': runOf('a', 'RangeError: too deep') + runOf('b', 'TypeError: cart is not iterable') });

  const [deep, rest, cart] = await groups();
  expect([deep, cart, rest].map(getGroupName)).toEqual([
    'Chores · RangeError: too deep',
    'Chores · TypeError: cart is not iterable',
    'Chores',
  ]);
  expect(cart).toMatchObject({ name: 'Chores', state: 'known', inherited: { from: id, count: 1 } });
  expect((await store.getRun({ id: 'a' })).diagnosis.group.title).toBe('Chores · RangeError: too deep');
  expect([await ids(`cause:${id}`), await ids(`group:${id}`)]).toEqual([['a', 'b'], []]);
  expect(await results(`cause:${id}`)).toHaveLength(3);
  expect((await store.listSuccessors({ id })).map(({ name }) => name).sort()).toEqual([deep.id, cart.id].sort());

  await store.labelGroup({ id: deep.id, state: 'fixed' });
  await store.labelGroup({ id: cart.id, name: '' });
  expect(await groups()).toMatchObject([
    { name: 'Chores · RangeError: too deep', state: 'fixed', inherited: null },
    { name: 'Chores', state: 'known' },
    { name: null, state: 'known' },
  ]);

  await store.remove({ filter: 'suite:s' });
  const db = new Database(database, { readonly: true });
  expect(db.prepare('select count(*) from group_members').pluck().get()).toBe(0);
  db.close();
});

test('a result is followed when new labels change its id', async () => {
  const { store, reports, results } = await imported({ 'rows.jsonl': silent(['a']) });
  const [{ id }] = (await store.groupFailures()).groups;
  await store.labelGroup({ id, name: 'Chores' });
  const [before] = await results();
  await relabel(store, reports[0].sourceId, { labels: { suite: 'renamed' } });
  const [after] = await results();
  expect(after.id).not.toBe(before.id);
  await store.setOwnVerdict({ id: after.id, verdict: 'failed', reason: 'The floor is wet' });
  expect((await store.groupFailures()).groups).toMatchObject([{ title: 'The floor is wet', name: 'Chores' }]);
});
