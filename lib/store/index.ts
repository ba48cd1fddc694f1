// The store's whole surface. Its functions are async and take and give plain values, so that they can run in another
// thread, or one day against another engine, with no change to their callers.

import * as benchmarks from './areas/benchmarks';
import * as contracts from './areas/contracts';
import * as evals from './areas/evals';
import * as failures from './areas/failures';
import { importQueries, importSteps } from './areas/imports';
import * as notes from './areas/notes';
import * as permissions from './areas/permissions';
import { type Db, openDb, read } from './db';
import { facets, fieldValues } from './read/facets';
import { latencies } from './read/latencies';
import { getRun, openRun } from './read/run-detail';
import { listRuns, runNeighbours } from './read/runs';
import { listSources } from './read/sources';
import { inventory, stats } from './read/stats';
import { findInRun, getRawStep, getStep } from './read/steps';
import { usage } from './read/usage';
import { dataVersion } from './revision';
import { backup, finishUpgrade, unfinishedUpgrade } from './upkeep';
import { remove } from './write/remove';
import { setPrices } from './write/reprice';

export type * from './areas/imports';
export type { Scope } from './selection';
export type { Removable } from './write/remove';

/** What pages, the API and reporting commands ask. */
const QUERIES = {
  inventory,
  stats,
  listRuns,
  runNeighbours,
  facets,
  fieldValues,
  getRun,
  openRun,
  getStep,
  getRawStep,
  findInRun,
  usage,
  latencies,
  listSources,
  ...failures.queries,
  ...permissions.queries,
  ...benchmarks.queries,
  ...contracts.queries,
  ...evals.queries,
  ...notes.queries,
};
/** What pages and commands change. Each takes the write lock itself. */
const EDITS = {
  remove,
  setPrices,
  ...failures.edits,
  ...permissions.edits,
  ...benchmarks.edits,
  ...contracts.edits,
  ...evals.edits,
  ...notes.edits,
};
const UPKEEP = { dataVersion, backup, unfinishedUpgrade, finishUpgrade };

type Operations = Record<string, (db: Db, ...args: never[]) => unknown>;
type Bound<T extends Operations> = {
  [Name in keyof T]: T[Name] extends (db: Db, ...args: infer Args) => infer Answer
    ? (...args: Args) => Promise<Answer>
    : never;
};

export type Queries = Bound<typeof QUERIES>;
export type Edits = Bound<typeof EDITS>;
export type Store = Queries &
  Edits &
  Bound<typeof importQueries> &
  Bound<typeof importSteps> &
  Bound<typeof UPKEEP> & { close(): Promise<void> };

export async function openStore(path: string): Promise<Store> {
  const db = openDb(path);
  const bind = <T extends Operations>(operations: T, around: (work: () => unknown) => unknown) =>
    Object.fromEntries(
      Object.entries(operations).map(([name, operation]) => [
        name,
        async (...args: never[]) => around(() => operation(db, ...args)),
      ]),
    ) as Bound<T>;
  return {
    ...bind({ ...QUERIES, ...importQueries }, (work) => read(db, work)),
    ...bind({ ...EDITS, ...importSteps, ...UPKEEP }, (work) => work()),
    close: async () => void db.$client.close(),
  };
}
