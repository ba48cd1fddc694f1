// Checks a database file, and copies what can't be derived again out of a damaged one.
import Database from 'better-sqlite3';
import { getErrorMessage } from '../util/errors';
import { type Db, write } from './db';

/** What users brought or entered. Every other table is rebuilt from these. */
export const ORIGINAL_TABLES = [
  'sources',
  'source_blocks',
  'deleted_runs',
  'deleted_sources',
  'notes',
  'former_runs',
  'model_notes',
  'scan_labels',
  'own_verdicts',
  'group_labels',
  'group_members',
  'reviews',
  'saved_filters',
  'saved_views',
  'policies',
  'settings',
] as const;

type Table = (typeof ORIGINAL_TABLES)[number];
type Row = Record<string, unknown>;

const MAX_PROBLEMS = 10;
/** A table is given up after this many row ids in a row lead to damaged pages. */
const MAX_UNREADABLE_ROWS = 50_000;

const KEPT_ROWS: Partial<Record<Table, (row: Row) => boolean>> = {
  sources: ({ state }) => state === 'ready',
  settings: ({ name }) => ['prices', 'contracts', 'graders', 'identity'].includes(String(name)),
};

function withFile<T>(path: string, work: (client: Database.Database) => T): T {
  const client = new Database(path, { readonly: true, fileMustExist: true });
  try {
    return work(client);
  } finally {
    client.close();
  }
}

/** SQLite's own findings; none for a sound file. */
export function checkIntegrity(path: string): string[] {
  try {
    const check = (client: Database.Database) =>
      client.prepare(`pragma integrity_check(${MAX_PROBLEMS})`).pluck().all();
    const lines = withFile(path, check).flatMap((text) => String(text).split('\n'));
    return lines.filter((line) => line !== 'ok' && !line.startsWith('***'));
  } catch (error) {
    return [getErrorMessage(error)];
  }
}

/** Returns the tables of which some rows may have been lost. The damaged file is only read. */
export const copyOriginals = (db: Db, damagedPath: string): Table[] =>
  withFile(damagedPath, (damaged) => {
    // With this, SQLite reads a file that is shorter than its header says, or whose schema is partly lost.
    damaged.unsafeMode(true).pragma('writable_schema = ON');
    return ORIGINAL_TABLES.filter((table) => !write(db, () => copyTable(db.$client, damaged, table)));
  });

function copyTable(sound: Database.Database, damaged: Database.Database, table: Table): boolean {
  const wanted = sound.prepare('select name from pragma_table_info(?)').pluck().all(table);
  let insert: Database.Statement | undefined;
  let isWhole = true;
  const rows = readRows(damaged, table, () => {
    isWhole = false;
  });
  for (const row of rows) {
    if (KEPT_ROWS[table]?.(row) === false) continue;
    const columns = Object.keys(row).filter((name) => wanted.includes(name));
    insert ??= sound.prepare(
      `insert or ignore into ${table} (${columns.map((name) => `"${name}"`)}) values (${columns.map(() => '?')})`,
    );
    if (insert.run(columns.map((name) => row[name])).changes === 0) isWhole = false;
  }
  return isWhole;
}

/** A damaged page ends a scan, so the scan begins again at each later row id until one is past it. */
function* readRows(damaged: Database.Database, table: Table, onLoss: () => void): Generator<Row> {
  let scan: Database.Statement<[number], Row>;
  try {
    const listed = damaged.prepare('select wr from pragma_table_list where name = ?').pluck().get(table);
    if (listed === undefined) return onLoss();
    const key = listed ? '0' : 'rowid';
    scan = damaged.prepare(`select ${key} as _place, * from ${table} not indexed where ${key} >= ?`);
  } catch {
    return onLoss();
  }
  for (let from = 0, failures = 0; failures < MAX_UNREADABLE_ROWS; from++, failures++) {
    try {
      for (const row of scan.iterate(from)) {
        [from, failures] = [Math.max(from, Number(row._place) + 1), 0];
        yield row;
      }
      return;
    } catch {
      onLoss();
    }
  }
}

export function forgetSource(db: Db, id: number): void {
  write(db, () => {
    const unshared = 'select content_id from sources where id = ? except select content_id from sources where id <> ?';
    db.$client.prepare(`delete from source_blocks where content_id in (${unshared})`).run(id, id);
    db.$client.prepare('delete from sources where id = ?').run(id);
  });
}
