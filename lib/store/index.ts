// The store's whole surface. Its functions are async and take and give plain values, so that they can run in another
// thread, or one day against another engine, with no change to their callers.
import { type Db, openDb, read } from './db';
import { bench, listResults } from './read/bench';
import { sourceBytes, sourceBytesFrom } from './read/bodies';
import { facets, fieldValues } from './read/facets';
import { overview } from './read/overview';
import { permissionMatrix } from './read/permissions';
import { findInRun, getRawStep, getRun, getStep } from './read/run-detail';
import { listRuns, runNeighbours } from './read/runs';
import {
  carriesLabels,
  getSource,
  isBatchTaken,
  listSources,
  sourceCounts,
  sourceIds,
  sourcesLike,
} from './read/sources';
import { inventory, stats } from './read/stats';
import { latencies, usage } from './read/usage';
import { abandonSource, addAlias, commitSource, sweep } from './write/commit';
import { beginSource, writePending } from './write/pending';
import { remove } from './write/remove';
import { setPrices } from './write/reprice';

export type { StoredSource } from './read/sources';
export type { Scope } from './selection';
export type { Findings } from './write/commit';
export type { PendingBatch, SourceDraft, StoredBody } from './write/pending';
export type { Removable } from './write/remove';

/** What pages, the API and reporting commands ask. */
const QUERIES = {
  inventory,
  stats,
  overview,
  listRuns,
  runNeighbours,
  facets,
  fieldValues,
  getRun,
  getStep,
  getRawStep,
  findInRun,
  usage,
  latencies,
  permissionMatrix,
  bench,
  listResults,
  listSources,
};
const IMPORT_QUERIES = {
  getSource,
  sourceIds,
  sourcesLike,
  sourceCounts,
  carriesLabels,
  isBatchTaken,
  sourceBytes,
  sourceBytesFrom,
};
const COMMANDS = { beginSource, writePending, commitSource, abandonSource, addAlias, sweep, remove, setPrices };

type Operations = Record<string, (db: Db, ...args: never[]) => unknown>;
type Bound<T extends Operations> = {
  [Name in keyof T]: T[Name] extends (db: Db, ...args: infer Args) => infer Answer
    ? (...args: Args) => Promise<Answer>
    : never;
};

export type Queries = Bound<typeof QUERIES>;
export type Store = Queries & Bound<typeof IMPORT_QUERIES> & Bound<typeof COMMANDS> & { close(): Promise<void> };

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
    ...bind({ ...QUERIES, ...IMPORT_QUERIES }, (work) => read(db, work)),
    ...bind(COMMANDS, (work) => work()),
    close: async () => void db.$client.close(),
  };
}
