// The failures themselves: all of a filter's, or those of one group or kind.
import { type SQL, sql } from 'drizzle-orm';
import { CAUSE_KINDS } from '../../model/cause';
import type { Db } from '../db';
import { failures, results } from '../schema';
import { countRows, like, selectAll, selectOne, selectValues } from '../select';
import { type Selection, selectTerms } from '../selection';
import { COUNT, FAILURE, IS_MOVED, LABELLED, selectFailures } from './failure-rows';

const { cause, runId, resultId, uid, externalId, sentence, step, model, batch, review } = FAILURE;

const resultUid = like(results.uid, sql`(select uid from results where id = graded_id)`);
const MEMBER = { uid, case: LABELLED.case, model, batch, sentence, step, resultId, resultUid, review };

/** A group's results that have no run, one for each of its most failed cases. */
export function listRunlessSamples(db: Db, chosen: Selection, id: string, limit: number): string[] {
  const members = selectFailures(chosen, sql`cause = ${id} and +failures.result_id is not null`);
  const byCase = sql`from ${members} group by suite, "case" order by count(*) desc, suite, "case" limit ${limit}`;
  return selectValues(db, like(results.uid, sql`min(uid)`), byCase);
}

export function findRunlessMember(db: Db, id: string) {
  const own = selectFailures(selectTerms(db, []), sql`failures.result_id = (select id from results where uid = ${id})`);
  const found = selectOne(db, { ...MEMBER, suite: LABELLED.suite }, sql`from ${own}`);
  if (!found) return null;
  const { suite, ...member } = found;
  return { suite, member };
}

export function listFailures(db: Db, chosen: Selection) {
  const fields = { cause, runId, id: uid, externalId, reason: sentence, step, review, ...LABELLED };
  return selectAll(db, fields, sql`from ${selectFailures(chosen)} order by at desc, uid`);
}

/** `id` is a group's, or the name of a kind. The member is the one at `wanted`, or else the last. */
export function loadGroup(db: Db, chosen: Selection, id: string, wanted: number, limit: number) {
  const members = sql`from ${selectFailures(chosen, Object.hasOwn(CAUSE_KINDS, id) ? sql`kind = ${id}` : sql`cause = ${id}`)}`;
  const position = Math.min(wanted, countRows(db, members) - 1);
  const member = selectOne(
    db,
    MEMBER,
    sql`${members} order by result_id is not null, at desc, uid limit 1 offset ${position}`,
  );
  if (!member) return null;
  // A failure that was moved in has no subject or wording of its own.
  const countBy = (column: SQL, name = column, among = sql`not (${IS_MOVED})`) =>
    selectAll(
      db,
      { name: like(failures.subject, name), count: COUNT },
      sql`${members} where ${column} is not null and ${among} group by ${column} order by 2 desc, 1 limit ${limit}`,
    );
  const wordings = countBy(sql`pattern`, sql`iif(min(wording) = max(wording), min(wording), pattern)`);
  return {
    cases: countBy(sql`"case"`, undefined, sql`1`),
    subjects: countBy(sql`subject`),
    wordings,
    position,
    member,
  };
}
