// The names and states of groups, and where the failures of an earlier group have gone.
import { sql } from 'drizzle-orm';
import { selectMovedOut } from '../cause-terms';
import type { Db } from '../db';
import { recordedFailures } from '../group-members';
import { failures, groupLabels } from '../schema';
import { hasRows, like, selectAll, selectValues } from '../select';
import type { Selection } from '../selection';
import { COUNT, FAILURE, SHARED_TITLE, selectFailures } from './failure-rows';

export const hasGroup = (db: Db, cause: string): boolean => hasRows(db, sql`from failures where cause = ${cause}`);

export const loadGroupTitle = (db: Db, cause: string): string =>
  selectValues(db, SHARED_TITLE, sql`from failures where cause = ${cause}`)[0] ?? '';

export const listLabels = (db: Db) => db.select().from(groupLabels).all();

/** How many failures each group has from each labelled group, the most first. */
export function listHeirs(db: Db) {
  const labelled = sql`cause in (select cause from group_labels where name is not null or state <> 'open')`;
  const fields = { cause: like(failures.cause, sql`moved.cause`), from: groupLabels.cause, count: COUNT };
  const moved = sql`from ${recordedFailures(labelled)} moved cross join group_labels on group_labels.cause = origin
    group by moved.cause, origin order by 3 desc, max(state_since) desc, origin`;
  return selectAll(db, fields, moved);
}

/** An attempt with no time of its own goes by its import, and importing it again does not make it a new failure. */
export function hasRecurred(db: Db, chosen: Selection, cause: string, since: number): boolean {
  const isNew = sql`at > ${since} and id not in (select id from ${recordedFailures(sql`at <= ${since}`)})`;
  return hasRows(db, sql`from ${selectFailures(chosen, sql`cause = ${cause}`)} where ${isNew}`);
}

export function countSuccessors(db: Db, chosen: Selection, cause: string) {
  // A group that still stands says for itself what people moved out of it.
  const byPeople = hasGroup(db, cause) ? sql`` : sql`union ${selectMovedOut([cause])}`;
  const moved = sql`cause <> ${cause} and failures.id in (select id from ${recordedFailures(sql`cause = ${cause}`)} ${byPeople})`;
  const grouped = sql`from ${selectFailures(chosen, moved)} group by cause order by 2 desc, 1`;
  return selectAll(db, { name: FAILURE.cause, count: COUNT }, grouped);
}
