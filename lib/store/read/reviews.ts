// What reviewing asks of the failures: one of them, those that were reviewed, and a group's in a fixed order.
import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import { CAUSE_KINDS } from '../../model/cause';
import { selectMovedOut } from '../cause-terms';
import type { Db } from '../db';
import { failures } from '../schema';
import { like, selectAll, selectOne, selectValues } from '../select';
import type { Selection } from '../selection';
import { COUNT, FAILURE, SHARED_TITLE, selectFailures } from './failure-rows';

const { uid, runId, cause, kind, review } = FAILURE;
const IS_REVIEWED = sql`failures.id in (select id from failures where review is not null)`;

/** By its run's row, or by the public id of its result. */
export function findAttemptFailure(db: Db, attempt: { runId: number } | { resultUid: string }) {
  const ofResult = (column: SQL, uid: string) => sql`(select ${column} from results where uid = ${uid})`;
  const where =
    'runId' in attempt
      ? sql`run_id = ${attempt.runId}`
      : sql`result_id = ${ofResult(sql`id`, attempt.resultUid)} or run_id = ${ofResult(sql`run_id`, attempt.resultUid)}`;
  const own = (column: string) =>
    sql.raw(`coalesce((select ${column} from runs where id = failures.run_id),
      (select ${column} from results where id = failures.result_id))`);
  const fields = { uid: sql<string>`${own('uid')}`, suite: sql<string | null>`${own('suite')}` };
  return selectOne(db, { ...getTableColumns(failures), ...fields }, sql`from failures where ${where}`);
}

export const listReviewed = (db: Db, chosen: Selection) =>
  selectAll(db, { runId, cause, kind, review }, sql`from ${selectFailures(chosen, IS_REVIEWED)}`);

/**
 * The failures that are in a group or a kind, those that were moved out of it, and the one that is `shown`. They are
 * in order of case, so that a case's trials are read together, and no review changes that order.
 */
export function listQueue(db: Db, chosen: Selection, group: string, shown: number | null) {
  const column = Object.hasOwn(CAUSE_KINDS, group) ? sql`kind` : sql`cause`;
  const members = sql`failures.id in (select id from failures where ${column} = ${group} union select ${shown}
    union ${selectMovedOut([group])})`;
  return selectAll(
    db,
    { uid, runId, cause, kind, review },
    sql`from ${selectFailures(chosen, members)} order by suite, "case", model, variant, at, uid`,
  );
}

export const findGroup = (db: Db, id: string) =>
  selectOne(
    db,
    { cause: failures.cause, kind: failures.kind, title: failures.title },
    sql`from failures where cause = ${id} order by title limit 1`,
  );

/** How the rule worded a group from which every failure has been moved. */
export const loadEmptiedTitle = (db: Db, id: string): string | undefined =>
  selectValues(
    db,
    sql<string>`iif(min(rule ->> 'wording') = max(rule ->> 'wording'), min(rule ->> 'wording'), min(rule ->> 'title'))`,
    sql`from failures where review is not null and rule ->> 'cause' = ${id} group by rule ->> 'cause'`,
  )[0];

export const listAllGroups = (db: Db) =>
  selectAll(
    db,
    { id: failures.cause, kind: like(failures.kind, sql`min(kind)`), title: SHARED_TITLE, count: COUNT },
    sql`from failures group by cause order by 4 desc, 1`,
  );

export const listGroupIds = (db: Db, chosen: Selection): string[] =>
  selectValues(db, cause, sql`from ${selectFailures(chosen)} group by cause`);
