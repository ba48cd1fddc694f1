import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, test } from 'vitest';
import { TABLE_NAMES } from '../../lib/features/tables/columns';
import { pushStore, withdrawStore } from '../../lib/operations/warehouse/push';
import { queryWarehouse } from '../../lib/operations/warehouse/query';
import { ask, findFreePort, PASSWORD } from '../../scripts/postgres.mjs';
import { jsonl, simpleRun, stream, T0, transcript } from '../support/lines.js';
import { SECRET, sessionId, TABLE_FILES } from '../support/tables.js';
import { expectCopy, selectRows, startOwnPostgres } from '../support/warehouse.js';
import { BIN, imported } from '../support/workspace.js';

const postgres = await startOwnPostgres();

async function pushed(files = TABLE_FILES, options = {}) {
  const [space, address] = [await imported(files), await postgres.createDatabase()];
  const push = (more) => pushStore(space.store, address, { name: 'laptop', ...more });
  const expectCurrent = (more) => expectCopy(address, 'laptop', space.store, more);
  return { ...space, address, push, expectCurrent, first: await push(options) };
}

const counts = (sent, unpacked, unchanged, deleted = 0) => ({ sent, unpacked, unchanged, deleted });

async function dump(address) {
  const tables = [...TABLE_NAMES, 'facts', 'stores'].map((name) => `select one::text from spoor.${name} one`);
  return JSON.stringify(await ask(address, tables.join(' union all ')));
}

test('a second push sends nothing, and later ones follow verdicts, notes, growth, prices and deletions', async () => {
  const { store, address, push, first, expectCurrent, results, runs, add, write, spoor } = await pushed();
  expect(first).toMatchObject({ runs: counts(5, 5, 0), results: counts(5, 5, 0), text: 'left-out' });
  await expectCurrent();
  expect(await push()).toMatchObject({ runs: counts(0, 0, 5), results: counts(0, 0, 5) });

  const versionsOfCalls = () => ask(address, 'select xmin::text from spoor.tool_calls order by run_id, step');
  const before = await versionsOfCalls();
  await store.setOwnVerdict({
    id: (await results('case:sql-2'))[0].id,
    verdict: 'passed',
    reason: 'It is right',
    author: 'reviewer-a',
  });
  await store.setNote({ id: (await runs('case:sql-1'))[0].id, step: null, text: 'odd', tags: ['flaky'] });
  expect((await push()).runs).toEqual(counts(2, 0, 3));
  expect(await versionsOfCalls()).toEqual(before);
  expect(
    await selectRows(address, 'select case_id, verdict from runs', { filter: 'has:override OR case:sql-2' }),
  ).toEqual([['sql-2', 'passed']]);
  expect(await selectRows(address, 'select verdict_by from results', { filter: 'has:override' })).toEqual([
    ['reviewer-a'],
  ]);
  expect(await selectRows(address, 'select case_id from results', { filter: 'tag:flaky' })).toEqual([['sql-1']]);
  await expectCurrent();

  const more = transcript(sessionId('b'), { start: T0 + 600_000 }).call('Grep', { pattern: 'x' }, 'none');
  const grown = more.map((line, at) => ({ ...line, uuid: `late-${at}` }));
  await add({ 'second.jsonl': TABLE_FILES['second.jsonl'] + jsonl(grown) });
  expect((await push()).runs.unchanged).toBeGreaterThanOrEqual(3);
  await expectCurrent();

  const total = async () => (await selectRows(address, 'select sum(cost_usd) from model_calls'))[0][0];
  const cheap = await total();
  write('spoor.yaml', 'prices:\n  claude-haiku-4-5: { input: 900, output: 900 }\n');
  expect(spoor(['push', address, '--name', 'laptop'])).toMatchObject({ status: 0 });
  expect(await total()).toBeGreaterThan(cheap);
  await expectCurrent();

  // The calls that the two sessions share pass to the later one.
  await store.deleteRuns({ filter: `id:${sessionId('a')} OR -has:run`, yes: true });
  expect(await push()).toMatchObject({ runs: { deleted: 1 }, results: { deleted: 3 } });
  await expectCurrent();
  await store.deleteRuns({ filter: 'id:*', yes: true });
  await push();
  expect(await ask(address, 'select from spoor.facts')).toEqual([]);
  await expectCurrent();
});

test('text goes only when asked, can be masked, and is removed without unpacking a run', async () => {
  const { address, push, expectCurrent } = await pushed();
  const QUOTED = new RegExp(`${SECRET}|Tidy the shop|No such table|Missed it|expected 2, got 3|a\\.js`);
  expect(await dump(address)).not.toMatch(QUOTED);
  const { warnings } = await queryWarehouse(address, {
    query: "select command from tool_calls where outcome = 'error'",
  });
  expect(warnings).toEqual(['Transcript text (command) is null for the stores that push without --text: laptop.']);

  await push({ text: true });
  await expectCurrent({ text: true });
  expect(await dump(address)).toContain(SECRET);
  await push({ text: true, mask: true });
  await expectCurrent({ text: true, mask: true });
  expect(await dump(address)).not.toContain(SECRET);

  expect(await push({ mask: true })).toMatchObject({ text: 'removed', runs: counts(0, 0, 5) });
  expect(await dump(address)).not.toMatch(QUOTED);
  await expectCurrent({ mask: true });
});

test('characters that PostgreSQL refuses do not stop a push', async () => {
  const command = 'echo \0 \ud800 \\u0000 "{a,b}" \\';
  const row = { case: 'nul\0', passed: false, metadata: { 'k\0': 'NULL' } };
  const files = { run: simpleRun('a', { command, output: 'x\0y' }), 'rows.jsonl': jsonl([row]) };
  const { address } = await pushed(files, { text: true });
  expect(await selectRows(address, "select input ->> 'command', output from tool_calls")).toEqual([
    ['echo \uFFFD \uFFFD \\u0000 "{a,b}" \\', 'x\uFFFDy'],
  ]);
  expect(await selectRows(address, 'select count(*) from results', { filter: 'meta:k*=NULL' })).toEqual([[1]]);
});

test('a name belongs to one store, and not to a copy of its file', async () => {
  const { address, push, expectCurrent, spoor, store, folder } = await pushed();
  const other = await imported({ run: simpleRun('z') });
  await expect(pushStore(other.store, address, { name: 'laptop' })).rejects.toThrow('belongs to another store');
  await expect(withdrawStore(other.store, address, { name: 'laptop' })).rejects.toThrow('belongs to another store');
  spoor(['backup', 'copy.db']);
  const ofCopy = spoor(['push', address, '--name', 'laptop', '--db', join(folder, 'copy.db')]);
  expect(ofCopy).toMatchObject({ status: 2, stderr: expect.stringContaining('belongs to another store') });
  await expectCurrent();

  expect((await push({ name: 'twice' })).otherNames).toEqual(['laptop']);
  await pushStore(other.store, address, { name: 'laptop', replace: true });
  await expectCopy(address, 'laptop', other.store);
  await expectCopy(address, 'twice', store);
  await withdrawStore(store, address, { name: 'twice' });
  expect(await dump(address)).not.toContain('twice');
  await expectCopy(address, 'laptop', other.store);
});

test('stores can make their first pushes together', async () => {
  const [address, { store }] = [await postgres.createDatabase(), await imported(TABLE_FILES)];
  await Promise.all(['a', 'b', 'a'].map((name) => pushStore(store, address, { name })));
  for (const name of ['a', 'b']) await expectCopy(address, name, store);
});

test('a push that is killed half-way leaves whole runs, and the next sends only the rest', async () => {
  const { address, add, store, env, push, expectCurrent } = await pushed({ seed: simpleRun('seed') }, { text: true });
  const files = Array.from({ length: 12 }, (_, number) => {
    const run = stream(`long-${number}`);
    const calls = Array.from({ length: 120 }, (_, at) => run.call('Read', { file_path: `/${at}` }));
    return [`long-${number}`, jsonl([run.init(), ...calls, run.result()])];
  });
  await add(Object.fromEntries(files));
  // An uncommitted row with the last run's key makes the push wait inside a transaction.
  const blocker = new pg.Client(address);
  await blocker.connect();
  const last = (await store.listTableOwners()).runs.at(-1);
  await blocker.query(`begin; insert into spoor.runs (store, id) values ('laptop', '${last}')`);
  const child = spawn(process.execPath, [BIN, 'push', address, '--name', 'laptop', '--text'], { env });
  const listWaiting = () => ask(address, "select from pg_stat_activity where wait_event = 'transactionid'");
  await expect.poll(listWaiting, { timeout: 60_000 }).toHaveLength(1);
  child.kill('SIGKILL');
  await once(child, 'exit');
  await blocker.end();

  const query = `select count(*), count(*) filter (where tool_calls = (select count(*) from tool_calls where run_id = id)),
    (select count(distinct run_id) from tool_calls), (select count(*) from facts) from runs`;
  const { answer, warnings } = await queryWarehouse(address, { query });
  const [[kept, ...whole]] = answer.rows;
  expect(kept > 1 && kept < 13).toBe(true);
  expect(whole).toEqual([kept, kept, kept]);
  expect(warnings.join()).toContain('A push has not finished');
  expect((await push({ text: true })).runs).toEqual(counts(13 - kept, 13 - kept, kept));
  await expectCurrent({ text: true });
  expect((await queryWarehouse(address, { query })).warnings).toEqual([]);
});

test('the password is neither printed nor stored, whatever goes wrong', async () => {
  const { address, store, spoor, database } = await pushed({ run: simpleRun('a') });
  const faults = {
    'password authentication failed': address.replace(PASSWORD, `${PASSWORD}x`),
    'does not exist': `${address}x`,
    ECONNREFUSED: `postgres://127.0.0.1:${await findFreePort()}/x?password=${PASSWORD}`,
    'percent-encoded': address.replace(PASSWORD, `1/${PASSWORD}`),
    'must look like': address.replace('postgres:', 'mysql:'),
  };
  for (const [cause, wrong] of Object.entries(faults)) {
    const { name, message } = await pushStore(store, wrong, {}).catch((error) => error);
    expect([name, message.includes(cause), message.includes(PASSWORD)], message).toEqual(['UserError', true, false]);
  }
  const { status, stdout, stderr } = spoor(['push', address, '--name', 'laptop']);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^Pushed to postgres:\/\/127.* as "laptop": 1 run and 0 results unchanged\./),
  ]);
  const kept = [database, `${database}-wal`].map((path) => readFileSync(path, 'latin1'));
  expect([stdout, stderr, await dump(address), ...kept].join().includes(PASSWORD)).toBe(false);
});
