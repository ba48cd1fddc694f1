// Fragments and grades imported from an export. A copy is inactive if its original or a later copy is stored.
import { type SQL, sql } from 'drizzle-orm';
import { overlayLabels } from '../model/labels';
import type { Origin } from '../model/origin';
import type { ImportOptions } from '../model/source';
import { type Db, execute } from './db';
import { grades, parts, runs } from './schema';
import { hasRows, like, selectValues } from './select';

type Table = 'parts' | 'grades';

/** A source with the same hash is the original too, unless it was imported with different label flags. */
export const isOriginal = (source: string, copy: string): string => `
  (${source}.uid = ${copy}.origin ->> 'id'
    or ${source}.hash = ${copy}.origin ->> 'hash' and ${source}.options -> 'labels' in ('{}', ${copy}.origin -> 'flagged'))`;

/** True for originals and active copies. The query must join `table` with `sources`. */
export function isActiveCopy(table: Table): SQL {
  const [place, isLive] = table === 'parts' ? ['ordinal', '1'] : ['row', 'not other.is_deleted'];
  return sql.raw(`(${table}.origin is null or
    not exists (
      select 1 from sources holder cross join ${table} other on other.source_id = holder.id
      where ${isOriginal('holder', table)} and +holder.state = 'ready' and other.${place} = ${table}.origin ->> 'place' and ${isLive})
    and not exists (
      select 1 from ${table} other cross join sources holder on holder.id = other.source_id
      where other.origin is not null and other.origin ->> 'id' = ${table}.origin ->> 'id'
        and other.origin ->> 'place' = ${table}.origin ->> 'place' and holder.state = 'ready' and ${isLive}
        and (holder.imported_at, holder.uid, other.id) > (sources.imported_at, sources.uid, ${table}.id)))`);
}

/** The path, import time and labels of a copy's original source. The export's own import flags override them. */
export const getOriginFields = ({ path, importedAt, flagged }: Origin, options: ImportOptions) => ({
  path,
  importedAt,
  options: { labels: overlayLabels(flagged, options.labels) },
});

/** The runs or series whose active copy may change when these sources are added or removed. */
export function findAffectedCopies(db: Db, table: Table, ids: SQL): string[] {
  if (!hasRows(db, sql.raw(`from ${table} indexed by ${table}_origin where origin is not null`))) return [];
  const [name, from] = [sql.raw(table === 'parts' ? 'run_uid' : 'series'), sql.raw(table)];
  const names = sql`
    with family as materialized (
      select uid, hash from sources where id in ${ids}
      union select origin ->> 'id', origin ->> 'hash' from ${from} where source_id in ${ids} and +origin is not null)
    select ${name} as name from ${from} where origin is not null and origin ->> 'id' in (select uid from family)
    union select ${name} from ${from} where origin is not null and origin ->> 'hash' in (select hash from family)
    union select ${name} from ${from} where source_id in (
      select id from sources where uid in (select uid from family) or hash in (select hash from family))`;
  return selectValues(db, like(table === 'parts' ? parts.runUid : grades.series, sql`name`), sql`from (${names})`);
}

/** The ids of the given grades and of all their copies, which must be deleted with them. */
export const withCopies = (gradeIds: SQL): SQL => sql`
  with given as materialized (
    select grades.id, coalesce(origin ->> 'id', uid) as uid, coalesce(origin ->> 'place', row) as place
    from grades cross join sources on sources.id = source_id where grades.id in (${gradeIds}))
  select id from given union select copy.id from given cross join grades copy
  where origin is not null and origin ->> 'id' = +given.uid and origin ->> 'place' = +given.place`;

/** The run that an exported result had. */
export function findOriginRun(db: Db, resultId: number): number | null {
  const joined = sql`grades cross join runs on uid = origin ->> 'runId'`;
  return (
    selectValues(
      db,
      runs.id,
      sql`from ${joined} where grades.result_id = ${resultId} and +origin is not null limit 1`,
    )[0] ?? null
  );
}

/** Copies an export's notes, scan labels and manual verdicts into the user's own, without overwriting any. */
export function importNotes(db: Db, sourceId: number): void {
  execute(
    db,
    sql`insert or ignore into notes (run_uid, step, author, text, tags)
    select run_uid, coalesce(value ->> 'step', ''), coalesce(value ->> 'author', ''), value ->> 'text', value -> 'tags'
    from parts, json_each(origin, '$.notes') where source_id = ${sourceId}`,
  );
  execute(
    db,
    sql`insert or ignore into model_notes (run_uid, step, author, text, labels)
    select run_uid, coalesce(value ->> 'step', ''), value ->> 'author', value ->> 'text', value -> 'labels'
    from parts, json_each(origin, '$.modelNotes') where source_id = ${sourceId}`,
  );
  // A scan's name stands for one question.
  execute(
    db,
    sql`with asked as materialized (select distinct scan, question from scan_labels)
    insert or ignore into scan_labels (run_uid, scan, question, label, reason, steps, model, request_digest)
    select run_uid, value ->> 'scan', value ->> 'question', value ->> 'label', value ->> 'reason', value -> 'steps',
      value ->> 'model', value ->> 'requestDigest'
    from parts, json_each(origin, '$.scanLabels') where source_id = ${sourceId}
      and not exists (select 1 from asked where scan = value ->> 'scan' and question <> value ->> 'question')`,
  );
  const verdict = sql`origin ->> 'place', origin ->> '$.ownVerdict.verdict', origin ->> '$.ownVerdict.reason',
    origin ->> '$.ownVerdict.author'`;
  const hasOne = sql`source_id = ${sourceId} and not is_deleted and origin -> 'ownVerdict' is not null`;
  execute(
    db,
    sql`insert or ignore into own_verdicts (source_uid, row, verdict, reason, author)
    select origin ->> 'id', ${verdict} from grades where ${hasOne}
    union select uid, ${verdict} from grades cross join sources where ${hasOne} and ${sql.raw(isOriginal('sources', 'grades'))}`,
  );
}
