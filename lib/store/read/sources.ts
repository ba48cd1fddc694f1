import { and, desc, eq, type SQL, sql } from 'drizzle-orm';
import type { Labels } from '../../model/labels';
import type { SourcePage, SourceSummary } from '../../model/source';
import type { Db } from '../db';
import { type SourceRow, sources } from '../schema';

export type StoredSource = SourceRow;

/** The `+` keeps SQLite from choosing the state index, which would match nearly every row. */
const isReady = sql`+${sources.state} = 'ready'`;

export const getSource = (db: Db, uid: string): StoredSource | null =>
  db
    .select()
    .from(sources)
    .where(and(eq(sources.uid, uid), isReady))
    .get() ?? null;

export const sourceIds = (db: Db): string[] =>
  db
    .all<{ uid: string }>(sql`select uid from sources where state = 'ready' order by imported_at, id`)
    .map(({ uid }) => uid);

/** The sources that begin as these bytes do, or that are so short that these bytes begin with all of them. */
export function sourcesLike(db: Db, head: Buffer): StoredSource[] {
  const longer = sql`head >= ${head} and head < ${Buffer.concat([head, Buffer.from([0xff, 0xff])])}`;
  const shorter = sql`head = (select max(head) from sources where head < ${head} and +state = 'ready') and head = substr(${head}, 1, length(head))`;
  return [longer, shorter].flatMap((where) =>
    db.select().from(sources).where(and(where, isReady)).orderBy(sources.id).all(),
  );
}

export const isBatchTaken = (db: Db, batch: string): boolean =>
  Boolean(
    db.get(
      sql`select 1 from runs where batch = ${batch} union all select 1 from results where batch = ${batch} limit 1`,
    ),
  );

const runsOf = (id: number): SQL => sql`runs where uid in (select run_uid from parts where source_id = ${id})`;
const resultsOf = (id: number): SQL => sql`results where id in (select result_id from grades where source_id = ${id})`;

export function sourceCounts(db: Db, id: number): { runs: number; results: number } {
  return db.get(
    sql`select (select count(*) from ${runsOf(id)}) as runs, (select count(*) from ${resultsOf(id)}) as results`,
  );
}

/** True if every result of the source already has these labels. */
export function carriesLabels(db: Db, id: number, { tags: _, ...labels }: Labels): boolean {
  const differs = Object.entries(labels).map(([name, value]) => sql`${sql.identifier(name)} is not ${value}`);
  return (
    differs.length === 0 || !db.get(sql`select 1 from ${resultsOf(id)} and (${sql.join(differs, sql` or `)}) limit 1`)
  );
}

export interface SourceQuery {
  /** A part of the file's name, or a source's id. */
  search?: string;
  limit?: number;
  offset?: number;
}

/** Those with warnings first, then the newest. */
export function listSources(db: Db, { search = '', limit = 50, offset = 0 }: SourceQuery = {}): SourcePage {
  const where = sql`state = 'ready' and (uid = ${search} or instr(lower(name), ${search.toLowerCase()}))`;
  const rows = db
    .select()
    .from(sources)
    .where(where)
    .orderBy(sql`warnings = '[]'`, desc(sources.importedAt), sql`coalesce(mapping, 'null') = 'null'`, sources.name);
  const totals = db.get<Omit<SourcePage, 'sources'>>(sql`
    select count(*) as total, coalesce(sum(size), 0) as bytes, count(*) filter (where warnings <> '[]') as withWarnings from sources where ${where}`);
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
  const values = (column: string) =>
    db
      .all<{ value: string }>(sql`
        select value from (select ${sql.identifier(column)} as value from ${runsOf(id)} union select ${sql.identifier(column)} from ${resultsOf(id)})
        where value is not null limit 8`)
      .map(({ value }) => value);
  const { unlinked, guesses } = db.get<{ unlinked: number; guesses: number }>(sql`
    select count(*) filter (where run_id is null) as unlinked, count(*) filter (where model_is_guess) as guesses from ${resultsOf(id)}`);
  return {
    id: row.uid,
    name,
    format,
    bytes: row.size,
    importedAt: new Date(row.importedAt).toISOString(),
    ...sourceCounts(db, id),
    unlinked,
    warnings,
    unknownRecords,
    mapping,
    options,
    sample,
    resolved: { suites: values('suite'), models: values('model'), batches: values('batch'), modelIsGuess: guesses > 0 },
  };
}
