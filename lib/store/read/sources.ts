import { desc, eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { Labels } from '../../model/labels';
import type { SourcePage, SourceSummary } from '../../model/source';
import { digest } from '../../util/digest';
import { type Db, oncePerDb } from '../db';
import { deletedSources, results, type SourceRow, sources } from '../schema';
import { countRows, hasRows, like, selectAll, selectValues } from '../select';

export type StoredSource = SourceRow;

/** The `+` keeps SQLite from choosing the state index, which would match nearly every row. */
const isReady = sql`+${sources.state} = 'ready'`;

const SOURCE = getTableColumns(sources);

const selectReady = (db: Db, where: SQL): StoredSource[] =>
  selectAll(db, SOURCE, sql`from sources where ${where} and ${isReady} order by id`);

export const getSource = (db: Db, uid: string): StoredSource | null => selectReady(db, sql`uid = ${uid}`)[0] ?? null;

export const sourcesStamped = (db: Db, stamp: string): StoredSource[] => selectReady(db, sql`stamp = ${stamp}`);

export const sourcesToWipe = (db: Db): StoredSource[] => selectReady(db, sql`copy = 'to-wipe'`);

export type DeletedSource = typeof deletedSources.$inferSelect;

const deletedByPath = oncePerDb((db) =>
  db
    .select()
    .from(deletedSources)
    .where(eq(deletedSources.pathDigest, sql.placeholder('pathDigest')))
    .prepare(),
);

export const deletedSourceAt = (db: Db, path: string): DeletedSource | null =>
  deletedByPath(db).get({ pathDigest: digest([path]) }) ?? null;

export const sourceIds = (db: Db): string[] =>
  selectValues(db, sources.uid, sql`from sources where state = 'ready' order by imported_at, id`);

/** Sorts after whatever may follow a head. */
const LAST_BYTES = Buffer.alloc(1024, 0xff);

/** The sources whose head begins with this one, and then those whose head is the start of it, longest first. */
export function sourcesLike(db: Db, head: Buffer): StoredSource[] {
  const found = [selectReady(db, sql`head between ${head} and ${Buffer.concat([head, LAST_BYTES])}`)];
  // The nearest lesser head is a prefix, or else shows how long the next prefix can be.
  for (let limit = head.subarray(0, -1); ; ) {
    const [nearest] = selectValues(
      db,
      sources.head,
      sql`from sources where head <= ${limit} order by head desc limit 1`,
    );
    if (!nearest) break;
    const shared = nearest.findIndex((byte, at) => byte !== limit[at]);
    if (shared < 0) found.push(selectReady(db, sql`head = ${nearest}`));
    if (nearest.length === 0) break;
    limit = shared < 0 ? nearest.subarray(0, -1) : limit.subarray(0, shared);
  }
  return found.flat();
}

export const isBatchTaken = (db: Db, batch: string): boolean =>
  ['runs', 'results', 'upload_groups'].some((table) => hasRows(db, sql`from ${sql.raw(table)} where batch = ${batch}`));

const sourceRunsSql = (id: number): SQL => sql`runs where uid in (select run_uid from parts where source_id = ${id})`;
const sourceResultsSql = (id: number): SQL =>
  sql`results where id in (select result_id from grades where source_id = ${id})`;

export const sourceCounts = (db: Db, id: number) => ({
  runs: countRows(db, sql`from ${sourceRunsSql(id)}`),
  results: countRows(db, sql`from ${sourceResultsSql(id)}`),
});

/** True if every result of the source already has these labels. */
export function carriesLabels(db: Db, id: number, { tags: _, ...labels }: Labels): boolean {
  const differs = Object.entries(labels).map(([name, value]) => sql`${sql.identifier(name)} is not ${value}`);
  return differs.length === 0 || !hasRows(db, sql`from ${sourceResultsSql(id)} and (${sql.join(differs, sql` or `)})`);
}

/** Those with warnings first, then the newest. `search` is a part of the file's name, or a source's id. */
export function listSources(db: Db, { search = '', limit = 50, offset = 0 }): SourcePage {
  const where = sql`state = 'ready' and (uid = ${search} or instr(lower(name), ${search.toLowerCase()}))`;
  const rows = db
    .select()
    .from(sources)
    .where(where)
    .orderBy(sql`warnings = '[]'`, desc(sources.importedAt), sql`coalesce(mapping, 'null') = 'null'`, sources.name);
  const [totals = { total: 0, bytes: 0, withWarnings: 0 }] = selectAll(
    db,
    {
      total: sql<number>`count(*)`,
      bytes: sql<number>`coalesce(sum(size), 0)`,
      withWarnings: sql<number>`count(*) filter (where warnings <> '[]')`,
    },
    sql`from sources where ${where}`,
  );
  return {
    ...totals,
    sources: rows
      .limit(limit)
      .offset(offset)
      .all()
      .map((row) => summarise(db, row)),
  };
}

function summarise(db: Db, row: SourceRow): SourceSummary {
  const { id, name, format, warnings, unknownRecords, mapping, options, sample } = row;
  const values = (label: 'suite' | 'model' | 'batch') => {
    const column = sql.identifier(label);
    return selectValues(
      db,
      like(results[label], sql`value`),
      sql`
        from (select ${column} as value from ${sourceRunsSql(id)} union select ${column} from ${sourceResultsSql(id)})
        where value is not null limit 8`,
    );
  };
  const modelIsGuess = hasRows(db, sql`from ${sourceResultsSql(id)} and model_is_guess`);
  return {
    id: row.uid,
    name,
    format,
    bytes: row.size,
    importedAt: new Date(row.importedAt).toISOString(),
    ...sourceCounts(db, id),
    unlinked: countRows(db, sql`from ${sourceResultsSql(id)} and +run_id is null`),
    warnings,
    unknownRecords,
    mapping,
    options,
    sample,
    resolved: { suites: values('suite'), models: values('model'), batches: values('batch'), modelIsGuess },
  };
}
