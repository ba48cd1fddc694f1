import { sql } from 'drizzle-orm';
import { distinct } from '../../util/collections';
import { type Db, execute, write } from '../db';
import { getSource } from '../read/sources';
import { moveRowReviews } from '../reviews';
import { ownVerdicts } from '../schema';
import { selectAll } from '../select';
import { findTouched, rebuildDerivedRows } from './rebuild';
import { markStale, sweep } from './sweep';

const MOVE = {
  verdict: ownVerdicts.verdict,
  reason: ownVerdicts.reason,
  author: ownVerdicts.author,
  row: sql<number | null>`min(new.row)`,
  matches: sql<number>`count(new.row)`,
};

/**
 * Removes sources whose results another now holds, and moves people's verdicts and reviews over to it. A source stays if
 * one of them has no single row to go to. Returns the names of those that stayed.
 */
export function absorbSources(db: Db, uids: string[], intoUid: string): string[] {
  const stayed = write(db, () => {
    const into = getSource(db, intoUid);
    if (!into) return [];
    const sources = distinct(uids).flatMap((uid) => (uid === intoUid ? [] : (getSource(db, uid) ?? [])));
    const absorbed = sources.filter(({ id, uid }) => {
      const moves = selectAll(
        db,
        MOVE,
        sql`from own_verdicts join grades old on old.source_id = ${id} and old.row = own_verdicts.row
        left join grades new on new.source_id = ${into.id} and new.stated ->> 'case' = old.stated ->> 'case'
          and coalesce(new.trial = old.trial, true)
        where source_uid = ${uid} group by own_verdicts.row`,
      );
      if (moves.some(({ matches }) => matches !== 1) || !moveRowReviews(db, { id, uid }, into)) return false;
      for (const { row, verdict, reason, author } of moves)
        execute(
          db,
          sql`insert or ignore into own_verdicts (source_uid, row, verdict, reason, author)
          values (${intoUid}, ${row}, ${verdict}, ${reason}, ${author})`,
        );
      execute(db, sql`delete from own_verdicts where source_uid = ${uid}`);
      return true;
    });
    const ids = absorbed.map(({ id }) => id);
    markStale(db, ids);
    if (ids.length) rebuildDerivedRows(db, findTouched(db, [...ids, into.id]));
    return sources.filter((source) => !absorbed.includes(source)).map(({ name }) => name);
  });
  sweep(db);
  return stayed;
}
