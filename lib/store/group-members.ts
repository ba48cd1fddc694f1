// Records group membership, because a group's id changes with the evidence and rules while its attempts stay.
import { type SQL, sql } from 'drizzle-orm';
import { type Db, execute, write } from './db';
import { hasRows } from './select';

/**
 * Records the present members of the groups that `which` selects. An attempt is recorded under every id that it is
 * known by, since a result's id changes with its labels, and a result may find its run later. Here and below,
 * a failure that a person moved is left out: it shows nothing of how the rules regroup.
 */
export function recordMembers(db: Db, which: SQL): void {
  execute(
    db,
    sql`
    insert or ignore into group_members (cause, known_by, uid, row, at)
    with attempts as materialized (
      select cause, runs.uid as run, results.id as result_id, results.uid as result,
        coalesce(runs.started_at, runs.imported_at, results.started_at, results.imported_at) as at
      from failures left join runs on runs.id = failures.run_id
      left join results on results.id = coalesce(failures.result_id, runs.result_id) where rule is null and ${which})
    select cause, 'run', run, 0, at from attempts where run is not null
    union all select cause, 'result', result, 0, at from attempts where result is not null
    union all select cause, 'row', sources.uid, row, at
    from attempts cross join grades on grades.result_id = attempts.result_id cross join sources on sources.id = source_id`,
  );
}

/** The run or result that a record stands for today, if it is still there. */
const RECORDED_RESULT = sql`
  case known_by when 'result' then (select id from results where uid = group_members.uid)
  when 'row' then (
    select result_id from sources cross join grades on grades.source_id = sources.id
    where sources.uid = group_members.uid and +state = 'ready' and grades.row = group_members.row) end`;
const RECORDED_RUN = sql`iif(known_by = 'run', (select id from runs where uid = group_members.uid), null)`;

/** A table of the recorded attempts that still fail: `origin` is the group that each was in, and `at` its time then. */
export const recordedFailures = (which: SQL): SQL => sql`(
  with recorded as materialized (
    select cause as origin, at, ${RECORDED_RUN} as run, ${RECORDED_RESULT} as result from group_members where ${which})
  select origin, min(at) as at, failures.id, cause, run_id, result_id from recorded cross join failures
    on failures.result_id = result or failures.run_id = coalesce(run, (select run_id from results where id = result))
  where rule is null group by origin, failures.id)`;

/** Call before a reindex, which may group failures by different rules. */
export function recordAllGroups(db: Db): void {
  write(db, () => recordMembers(db, sql`1`));
}

/** Call before an import, which may regroup attempts. Covers the groups that the user's data names. */
export function recordFollowedGroups(db: Db): void {
  const followed = sql`
    select cause from group_labels
    union select review ->> 'cause' from reviews where review -> 'confirms' is null
    union select cause from saved_filters cross join (select distinct cause from failures) where instr(filter, cause)
    union select cause from saved_views cross join (select distinct cause from failures)
      where instr(filter || dimensions, cause)`;
  if (hasRows(db, sql`from (${followed})`)) write(db, () => recordMembers(db, sql`cause in (${followed})`));
}

/** Call inside the transaction of a deletion. */
export function forgetRemovedMembers(db: Db): void {
  execute(db, sql`delete from group_members where coalesce(${RECORDED_RUN}, ${RECORDED_RESULT}) is null`);
}
