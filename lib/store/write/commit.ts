import { and, eq, sql } from 'drizzle-orm';
import { codeOf } from '../../model/errors';
import { type Db, write } from '../db';
import { type SourceRow, sources } from '../schema';
import { pendingSource } from './pending';
import { settle, type Touched } from './settle';

export type Findings = Pick<SourceRow, 'warnings' | 'unknownRecords' | 'mapping' | 'summaries'>;

const SILENCE_OF_A_CRASH_MS = 6 * 3_600_000;
const ROWS_A_SWEEP = 200;

export function contentsOf(db: Db, sourceIds: number[]): Touched {
  const ids = sql`(select value from json_each(${JSON.stringify(sourceIds)}))`;
  const names = (rows: { name: string }[]) => rows.map(({ name }) => name);
  return {
    runs: names(db.all(sql`select run_uid as name from parts where source_id in ${ids} order by id`)),
    series: names(
      db.all(sql`select series as name from grades where source_id in ${ids} group by series order by min(id)`),
    ),
  };
}

/** Shows a pending source, in place of its earlier reading, in one transaction. */
export function commitSource(db: Db, id: number, findings: Findings): void {
  const replacedAny = write(db, () => {
    const source = pendingSource(db, id);
    const earlier = db
      .select({ id: sources.id, size: sources.size })
      .from(sources)
      .where(and(eq(sources.uid, source.uid), sql`+state = 'ready'`))
      .all();
    // Another process may have stored more of the same file meanwhile.
    const isOvertaken = earlier.some(({ size }) => size > source.size);
    const losers = isOvertaken ? [id] : earlier.map((one) => one.id);
    for (const uid of source.omitted.runs) dropParts(db, id, uid);
    db.update(sources)
      .set({ ...findings, state: 'ready' })
      .where(eq(sources.id, id))
      .run();
    retire(db, losers);
    settle(db, contentsOf(db, [id, ...losers]));
    return losers.length > 0;
  });
  if (replacedAny) sweep(db);
}

/** Notes another path of a stored source, so that results which name that path find its runs. */
export function addAlias(db: Db, id: number, path: string): void {
  write(db, () => {
    db.run(sql`update sources set aliases = json_insert(aliases, '$[#]', ${path}) where id = ${id}`);
    settle(db, { ...contentsOf(db, [id]), series: [] });
  });
}

export function retire(db: Db, sourceIds: number[]): void {
  for (const id of sourceIds) db.run(sql`update sources set state = 'stale' where id = ${id}`);
}

export function dropParts(db: Db, sourceId: number, runUid: string): void {
  const dropped = db.all<{ ordinal: number }>(
    sql`delete from parts where run_uid = ${runUid} and source_id = ${sourceId} returning ordinal`,
  );
  for (const { ordinal } of dropped)
    db.run(sql`delete from body_blocks where source_id = ${sourceId} and part = ${ordinal}`);
}

export function abandonSource(db: Db, id: number): void {
  db.run(sql`update sources set state = 'stale' where id = ${id} and state = 'pending'`);
  sweep(db);
}

/** Removes stale readings, and pending ones whose process has died, a few rows at a time. */
export function sweep(db: Db): void {
  const unready = db.all<Pick<SourceRow, 'id' | 'state' | 'writer' | 'touchedAt' | 'contentId'>>(sql`
    select id, state, writer, touched_at as touchedAt, content_id as contentId from sources where state in ('pending', 'stale')`);
  for (const { id, state, writer, touchedAt, contentId } of unready) {
    if (state === 'pending' && isAlive(writer) && Date.now() - touchedAt < SILENCE_OF_A_CRASH_MS) continue;
    if (db.run(sql`update sources set state = 'stale' where id = ${id} and state <> 'ready'`).changes === 0) continue;
    const isUnshared = sql`not exists (select 1 from sources where content_id = ${contentId} and +state <> 'stale')`;
    const remains = [
      ...['body_blocks', 'parts', 'grades'].map((table) => ({ table: sql.raw(table), where: sql`source_id = ${id}` })),
      { table: sql.raw('source_blocks'), where: sql`content_id = ${contentId} and ${isUnshared}` },
    ];
    for (const { table, where } of remains) {
      while (
        db.run(
          sql`delete from ${table} where rowid in (select rowid from ${table} where ${where} limit ${ROWS_A_SWEEP})`,
        ).changes > 0
      );
    }
    db.run(sql`delete from sources where id = ${id}`);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
