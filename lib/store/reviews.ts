// Reviews as the user's data: by a run's id, or by the rows that graded a result with no run, whose own id changes
// with its labels. A failure keeps all of its reviews, so that an undo brings back the one before.
import { type SQL, sql } from 'drizzle-orm';
import type { Review } from '../model/review';
import { isOriginal } from './copies';
import { type Db, execute } from './db';
import { failures, reviews, runs } from './schema';
import { hasRows, like, selectAll, selectValues } from './select';

export type ReviewKey = Pick<typeof reviews.$inferSelect, 'knownBy' | 'uid' | 'row'>;

/** As `findRun`, it knows a run by the ids that it had before. */
const REVIEWED_RUN = sql`iif(known_by = 'run', coalesce(
  (select id from runs where uid = reviews.uid),
  (select run_id from run_marks where field = 'former' and value = reviews.uid),
  (select runs.id from former_runs cross join runs on runs.uid = run_uid where former_runs.uid = reviews.uid)), null)`;

/** A copy from an export goes by its original's source and row. */
const REVIEWED_RESULT = sql`iif(known_by = 'row', coalesce(
  (select result_id from sources cross join grades on grades.source_id = sources.id
    where sources.uid = reviews.uid and +state = 'ready' and grades.row = reviews.row),
  (select result_id from grades cross join sources on sources.id = source_id
    where origin is not null and origin ->> 'id' = +reviews.uid and origin ->> 'place' = +reviews.row
      and state = 'ready' and +result_id is not null)), null)`;

/** The reviews of attempts that fail today. A result may have found its run since. */
const OF_FAILURES = sql`(
  with placed as materialized (
    select rowid as key, at, review, ${REVIEWED_RUN} as run, ${REVIEWED_RESULT} as result from reviews)
  select key, at, placed.review, failures.id as failure from placed cross join failures
    on failures.result_id = result or failures.run_id = coalesce(run, (select run_id from results where id = result)))`;

export const hasReviews = (db: Db): boolean => hasRows(db, sql`from reviews`);

/** The oldest first. A review of a result is listed once for each of its rows. */
export const listFailureReviews = (db: Db) =>
  selectAll(
    db,
    { failure: like(failures.id, sql`failure`), review: like(reviews.review, sql`review`) },
    sql`from ${OF_FAILURES} order by at, review`,
  );

export function addReview(db: Db, keys: ReviewKey[], review: Review): void {
  for (const key of keys)
    db.insert(reviews)
      .values({ ...key, at: review.at, review })
      .onConflictDoNothing()
      .run();
}

export function removeReview(db: Db, failureId: number, at: number): void {
  const keys = sql`select key from ${OF_FAILURES} where failure = ${failureId} and at = ${at}`;
  execute(db, sql`delete from reviews where rowid in (${keys})`);
}

const load = (db: Db, where: SQL): Review[] =>
  selectValues(db, reviews.review, sql`from reviews where ${where} order by at`);

export function loadRunReviews(db: Db, uid: string): Review[] {
  if (!hasReviews(db)) return [];
  const ids = sql`select ${uid} union select uid from former_runs where run_uid = ${uid}
    union select value from run_marks indexed by run_marks_run
    where run_id = (select ${runs.id} from runs where uid = ${uid}) and field = 'former'`;
  return load(db, sql`known_by = 'run' and uid in (${ids})`);
}

export const loadRowReviews = (db: Db, sourceUid: string, row: number): Review[] =>
  load(db, sql`known_by = 'row' and uid = ${sourceUid} and row = ${row}`);

/** Copies an export's reviews into the user's own, but for the attempts that already have one. */
export function importReviews(db: Db, sourceId: number): void {
  const ofGrades = sql`source_id = ${sourceId} and not is_deleted`;
  execute(
    db,
    sql`insert or ignore into reviews (known_by, uid, row, at, review)
    with given(known_by, uid, row, review) as (
      select 'run', run_uid, 0, value from parts, json_each(origin, '$.reviews') where source_id = ${sourceId}
      union select 'row', origin ->> 'id', origin ->> 'place', value
      from grades, json_each(origin, '$.reviews') where ${ofGrades}
      union select 'row', uid, origin ->> 'place', value
      from grades, json_each(origin, '$.reviews') cross join sources where ${ofGrades} and ${sql.raw(isOriginal('sources', 'grades'))})
    select known_by, uid, row, review ->> 'at', review from given
    where (known_by, uid, row) not in (select known_by, uid, row from reviews)`,
  );
}

type Source = { id: number; uid: string };

/** For a source whose results another now holds. Returns false and moves none if one has no single row to go to. */
export function moveRowReviews(db: Db, from: Source, into: Source): boolean {
  const own = sql`known_by = 'row' and uid = ${from.uid}`;
  const moves = selectAll(
    db,
    { before: sql<number>`old.row`, now: sql<number>`min(new.row)`, matches: sql<number>`count(new.row)` },
    sql`from grades old left join grades new on new.source_id = ${into.id}
      and new.stated ->> 'case' = old.stated ->> 'case' and coalesce(new.trial = old.trial, true)
    where old.source_id = ${from.id} and old.row in (select row from reviews where ${own}) group by old.row`,
  );
  if (moves.some(({ matches }) => matches !== 1)) return false;
  for (const { before, now } of moves)
    execute(db, sql`update or replace reviews set uid = ${into.uid}, row = ${now} where ${own} and row = ${before}`);
  return true;
}

/** Call inside the transaction of a deletion. */
export function forgetReviewsOfRemoved(db: Db): void {
  execute(db, sql`delete from reviews where coalesce(${REVIEWED_RUN}, ${REVIEWED_RESULT}) is null`);
}
