import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { getTableColumns, getTableName, type SQL } from 'drizzle-orm';
import { type BetterSQLite3Database, drizzle } from 'drizzle-orm/better-sqlite3';
import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import { LRUCache } from 'lru-cache';
import { memoize } from '../util/collections';
import { getErrorMessage, UserError } from '../util/errors';
import { makeFolder } from '../util/make-folder';
import { describeSystemError } from '../util/system-errors';
import { migrate } from './migrate';
import { render } from './render';
import { WriteLock } from './write-lock';

export type Db = BetterSQLite3Database & { $client: Database.Database };

const WRITE_LOCK_WAIT_MS = 120_000;
const MAX_CACHED_STATEMENTS = 500;
const MAX_MEMO_ENTRIES = 32;

export function openDb(path: string): Db {
  let client: Database.Database | undefined;
  try {
    makeFolder(dirname(path), 0o700);
    client = new Database(path, { timeout: WRITE_LOCK_WAIT_MS });
    migrate(client, path);
    // A backup is written with a rollback journal.
    client.pragma('journal_mode = WAL');
  } catch (error) {
    client?.close();
    throw new UserError(`${path}: cannot open the database: ${describeSystemError(error) ?? getErrorMessage(error)}`);
  }
  client.pragma('synchronous = NORMAL');
  client.pragma('foreign_keys = ON');
  // Deleted text must not linger in free pages.
  client.pragma('secure_delete = ON');
  client.pragma('cache_size = -32000');
  // Fewer, larger checkpoints: each one syncs the disk.
  client.pragma('wal_autocheckpoint = 8000');
  client.pragma('journal_size_limit = 67108864');
  return drizzle(client);
}

const getStatements = oncePerDb(() => new LRUCache<string, Database.Statement>({ max: MAX_CACHED_STATEMENTS }));

/** Compiling each statement afresh would take most of an import's time. */
export function compile(db: Db, text: string): Database.Statement {
  const statements = getStatements(db);
  let statement = statements.get(text);
  if (!statement) {
    statement = db.$client.prepare(text);
    statements.set(text, statement);
  }
  return statement;
}

export function prepare(db: Db, query: SQL): { statement: Database.Statement; params: unknown[] } {
  const params: unknown[] = [];
  return { statement: compile(db, render(query, params)), params };
}

/** Runs a statement that gives no rows. */
export function execute(db: Db, query: SQL): Database.RunResult {
  const { statement, params } = prepare(db, query);
  return db.$client.inTransaction ? statement.run(params) : write(db, () => statement.run(params));
}

const getLock = oncePerDb((db) => new WriteLock(db.$client));
/** Within another transaction, it makes a savepoint. */
const getTransaction = oncePerDb((db) => db.$client.transaction((work: () => unknown) => work()));

/** Takes the write lock at the start, so that it waits for another writer and does not fail half-way. */
export const write = <T>(db: Db, work: () => T): T =>
  db.$client.inTransaction ? (getTransaction(db)(work) as T) : getLock(db).hold(work);

/**
 * As `write`, for many small changes. Each statement that fires a trigger first copies the pages that it changes, and
 * by default SQLite puts those copies in a file. So it would a large sort, which is why this is not the rule.
 */
export function writeInMemory<T>(db: Db, work: () => T): T {
  db.$client.exec('pragma temp_store = memory');
  try {
    return write(db, work);
  } finally {
    db.$client.exec('pragma temp_store = default');
  }
}

/** `isChecked` is set once `version` is known to be that of the present read. */
const getMemo = oncePerDb(() => ({
  version: '',
  isReading: false,
  isChecked: false,
  values: new LRUCache<string, { value: unknown }>({ max: MAX_MEMO_ENTRIES }),
}));

/** Runs several queries on one snapshot. */
export function read<T>(db: Db, work: () => T): T {
  const memo = Object.assign(getMemo(db), { isReading: true, isChecked: false });
  try {
    return getTransaction(db).deferred(work) as T;
  } finally {
    memo.isReading = false;
  }
}

/** Caches a value that queries share until the data changes. Outside `read` it is always recomputed. */
export function memoizeRead<T>(db: Db, key: string, compute: () => T): T {
  const memo = getMemo(db);
  if (!memo.isReading) return compute();
  if (!memo.isChecked) {
    const version = compile(db, "select data_version || ' ' || total_changes() from pragma_data_version").pluck().get();
    if (version !== memo.version) memo.values.clear();
    Object.assign(memo, { version, isChecked: true });
  }
  const known = memo.values.get(key) ?? { value: compute() };
  memo.values.set(key, known);
  return known.value as T;
}

/** Builds a query once for each connection. Drizzle's builder costs ten times what running the query does. */
export function oncePerDb<T>(build: (db: Db) => T): (db: Db) => T {
  return memoize(build);
}

type Whole<T extends SQLiteTable> = Omit<T['$inferSelect'], 'id'> & { id?: number | null };

/**
 * Inserts a whole row, several times quicker than through Drizzle, and returns its id. With `replace`, a row of the same
 * id is overwritten. `into` names another table with the same columns.
 */
export function createInserter<T extends SQLiteTable>(
  table: T,
  { replace = false, into = String(getTableName(table)) } = {},
): (db: Db, row: Whole<T>) => number {
  const columns = Object.entries(getTableColumns(table));
  const names = columns.map(([, { name }]) => `"${name}"`);
  const overwrite = `on conflict (id) do update set ${names.map((name) => `${name} = excluded.${name}`)}`;
  const text = `insert into ${into} (${names}) values (${names.map(() => '?')}) ${replace ? overwrite : ''}`;
  return (db, row) => {
    const values = columns.map(([key, column]) => {
      const value: unknown = Reflect.get(row, key) ?? null;
      return value === null ? null : column.mapToDriverValue(value);
    });
    const { lastInsertRowid } = compile(db, text).run(values);
    return row.id ?? Number(lastInsertRowid);
  };
}
