import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { importPaths } from '../../lib/ingest/importer';
import { openSpoor } from '../../lib/operations';
import { inProcess } from './in-process';

export const BIN = resolve('dist/spoor.js');

let blank;

/** Running the migrations takes longer than most tests do, so each process runs them once. */
async function createDatabase(path) {
  if (blank) return writeFileSync(path, blank);
  await (await openSpoor(path)).close();
  blank = readFileSync(path);
}

/** A temporary folder with a real database, gone when the test ends. */
export async function workspace() {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-test-'));
  const database = join(folder, 'spoor.db');
  await createDatabase(database);
  const store = await openSpoor(database);
  onTestFinished(async () => {
    await store.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const write = (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  };
  const importNames = async (names, { map, threshold, ...labels } = {}) => {
    const options = { labels, ...(map && { map }), ...(threshold && { threshold }) };
    return (
      await importPaths(
        store,
        names.map((name) => join(folder, name)),
        options,
      )
    ).files;
  };
  const env = { PATH: process.env.PATH, HOME: folder, SPOOR_DB: database, TZ: 'UTC' };
  return {
    folder,
    database,
    env,
    store,
    write,
    importNames,
    /** Writes files and imports them, as one import. */
    async add(files, options) {
      for (const [name, content] of Object.entries(files)) write(name, content);
      return importNames(Object.keys(files), options);
    },
    runs: async (filter = '') => (await store.listRuns({ filter, limit: 1000, timeZone: 'UTC' })).runs,
    ids: async (filter = '') =>
      (await store.listRuns({ filter, timeZone: 'UTC' })).runs.map((run) => run.externalId).sort(),
    arms: async (filter = '') => (await store.bench({ filter })).arms,
    results: async (filter = '') => (await store.listResults({ filter, limit: 1000 })).results,
    /** Runs a command in this process. */
    cli: (args) => inProcess(args, { folder, env }),
    /** Runs the built command, for a test of the process itself: its input, its exit or its threads. */
    spoor: (args, input = '') =>
      spawnSync(process.execPath, [BIN, ...args], { cwd: folder, env, input, encoding: 'utf8' }),
  };
}

/** Imports files into a new workspace, and gives what most tests then look at. */
export async function imported(files, options) {
  const space = await workspace();
  const reports = await space.add(files, options);
  const [first] = await space.runs();
  return {
    ...space,
    reports,
    stats: await space.store.stats(),
    run: first && (await space.store.getRun({ id: first.id })),
  };
}
