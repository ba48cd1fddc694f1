// A restart, a full disk, a kill and a damaged file.
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, statSync, truncateSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { route } from '../../app/_lib/route';
import { findDamage, rebuildDatabase } from '../../lib/ingest/doctor';
import { Watcher } from '../../lib/ingest/watcher';
import { OPERATIONS, openSpoor } from '../../lib/operations';
import { runOperation } from '../../lib/operations/operation';
import { Random } from '../../lib/sample/random';
import { openStore } from '../../lib/store';
import { openDb } from '../../lib/store/db';
import { getOwnerMark } from '../../lib/util/leftovers';
import { jsonl, transcript } from '../support/lines';
import { sketch } from '../support/results';
import { imported, workspace } from '../support/workspace';

/** Its text does not compress, so it takes several pages. */
function bulkyRun(id) {
  const [log, random] = [transcript(id), new Random(id.charCodeAt(0))];
  return jsonl([log.prompt('Read it'), log.call('Read', { file_path: 'a' }, random.hex(40_000)), log.reply('Done')]);
}

/** A connection of its own, on which the disk is full until `free` is called. */
function fillDisk(database) {
  const db = openDb(database);
  onTestFinished(() => db.$client.close());
  db.$client.pragma('max_page_count = 1');
  return { db, free: () => db.$client.pragma('max_page_count = 1000000') };
}

test('uploads of one group share a batch across a restart, and other groups do not', async () => {
  const { database, write, results } = await workspace();
  const cases = sketch('m', 'PFP');
  for (const [index, group] of ['job', 'job', 'other'].entries()) {
    const server = await openSpoor(database);
    await server.importUpload({ group, name: `${index}.jsonl`, file: write('body', jsonl([cases[index]])) });
    await server.close();
  }
  const batches = Object.fromEntries((await results('batch:*')).map((one) => [one.case, one.batch]));
  expect([batches.c2 === batches.c1, batches.c3 === batches.c1]).toEqual([true, false]);
});

describe('an upload is answered with 503, and can be sent again,', () => {
  const post = (db, file) =>
    route(() => runOperation(db, OPERATIONS.importUpload, { file, name: 'a.jsonl' }))(
      new Request('http://localhost'),
      {},
    );

  test('on a full disk', async () => {
    const { database, write } = await workspace();
    const [{ db, free }, file] = [fillDisk(database), write('body', bulkyRun('a'))];
    const answer = await post(db, file);
    expect([answer.status, await answer.json()]).toEqual([
      503,
      { error: 'a.jsonl: the disk that holds the database is full' },
    ]);
    free();
    expect((await (await post(db, file)).json()).files).toMatchObject([{ status: 'imported', runs: 1 }]);
  });

  test('while another process holds the lock', async () => {
    const { database, write } = await workspace();
    const [db, other, file] = [openDb(database), new Database(database), write('body', bulkyRun('a'))];
    db.$client.pragma('busy_timeout = 0');
    other.exec('begin immediate');
    expect((await post(db, file)).status).toBe(503);
    other.close();
    expect((await post(db, file)).status).toBe(200);
    db.$client.close();
  });
});

test('a watcher says that the disk is full, and catches up with files that have not changed since', async () => {
  const { database, write, folder, ids } = await workspace();
  const [{ db, free }, said] = [fillDisk(database), []];
  const watcher = new Watcher(openStore(db), { onFault: (message) => said.push(message) });
  write('logs/a.jsonl', bulkyRun('a'));
  await watcher.add([join(folder, 'logs')], { labels: {} });
  for (const _ of [1, 2]) await watcher.catchUp();
  expect(said).toEqual([expect.stringMatching(/a\.jsonl: the disk .* is full\. Spoor keeps trying/)]);
  free();
  await watcher.catchUp();
  expect([await ids(), watcher.status().errors, said.length]).toEqual([['a'], [], 2]);
});

test("a killed process's temporary folder and partial backup go, and a living one's stay", async () => {
  const { folder, write, spoor, env } = await workspace();
  env.TMPDIR = join(folder, 'tmp');
  const dead = getOwnerMark().replace(`-${process.pid}-`, `-${spoor(['--version']).pid}-`);
  for (const mark of [dead, getOwnerMark()]) mkdirSync(join(env.TMPDIR, `${mark}abc123`), { recursive: true });
  write(`backups/old.db.${dead}partial`, 'half');
  expect(spoor(['backup', 'backups/new.db']).status).toBe(0);
  expect([readdirSync(env.TMPDIR), readdirSync(join(folder, 'backups'))]).toEqual([
    [`${getOwnerMark()}abc123`],
    ['new.db'],
  ]);
});

describe('a damaged database', () => {
  /** A copy with three runs and a note, and a function that overwrites one of a table's pages. */
  async function makeCopy() {
    const space = await imported(Object.fromEntries(['a', 'b', 'c'].map((id) => [`${id}.jsonl`, bulkyRun(id)])));
    const { id } = (await space.runs()).find(({ externalId }) => externalId === 'c');
    await space.store.setNote({ id, step: null, text: 'Worth a look', tags: [], author: 'reviewer-a' });
    const { file } = await space.store.backup(join(space.folder, 'copy.db'));
    function spoil(where, bytes = Buffer.alloc(4096, 0xff), offset = 0) {
      const db = new Database(file);
      const page = db.prepare(`select pageno from dbstat where ${where} order by path`).pluck().get();
      db.close();
      const handle = openSync(file, 'r+');
      writeSync(handle, bytes, 0, bytes.length, (page - 1) * 4096 + offset);
      closeSync(handle);
    }
    return { ...space, file, id, spoil };
  }

  test('is named as such, and doctor rebuilds it with its notes', async () => {
    const { file, id, spoil, spoor, store } = await makeCopy();
    expect(await findDamage(file)).toEqual([]);
    spoil("name = 'runs'");
    expect(spoor(['runs', '--db', file])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: the database is damaged\. Run spoor doctor[^\n]*\n$/),
    });
    expect(spoor(['doctor', '--db', file])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Rebuilt 3 sources'),
    });
    const sound = await openSpoor(`${file}.rebuilt`);
    expect(await sound.stats()).toEqual(await store.stats());
    expect((await sound.listRuns({ filter: 'has:note' })).runs).toMatchObject([{ id }]);
    expect((await sound.getRun({ id })).notes).toMatchObject([{ author: 'reviewer-a' }]);
    await sound.close();
  });

  test.each([
    ['a lost page', []],
    ['one changed byte', [Buffer.from('?!'), 2000]],
  ])('loses only the source that has %s', async (_, damage) => {
    const { file, spoil, folder } = await makeCopy();
    spoil("name = 'source_blocks' and pagetype = 'overflow'", ...damage);
    expect(await findDamage(file)).not.toEqual([]);
    const rebuilt = await rebuildDatabase(file, `${file}.new`);
    expect(rebuilt).toMatchObject({ sources: 2, lostSources: [join(folder, 'a.jsonl')] });
    expect(await findDamage(rebuilt.file)).toEqual([]);
  });

  test('that is cut short keeps its earlier sources, and one with no first page is refused', async () => {
    const { file } = await makeCopy();
    truncateSync(file, statSync(file).size - 4096);
    expect((await rebuildDatabase(file, `${file}.new`)).sources).toBeGreaterThan(1);
    truncateSync(file, 50);
    await expect(rebuildDatabase(file, `${file}.other`)).rejects.toThrow('Restore a backup');
    expect(existsSync(`${file}.other`)).toBe(false);
  });
});
