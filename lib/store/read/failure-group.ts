// The failures themselves: all of a filter's, or one of them.
import { sql } from 'drizzle-orm';
import type { CountedFailure } from '../../model/failure';
import type { Db } from '../db';
import { results } from '../schema';
import { like, selectAll, selectOne, selectValues } from '../select';
import { type Selection, selectTerms } from '../selection';
import { FAILURE, LABELLED, selectFailures } from './failure-rows';

const { cause, runId, resultId, uid, externalId, sentence, step, model, batch, review } = FAILURE;

const resultUid = like(results.uid, sql`(select uid from results where id = graded_id)`);
const MEMBER = {
  uid,
  suite: LABELLED.suite,
  case: LABELLED.case,
  model,
  batch,
  sentence,
  step,
  resultId,
  resultUid,
  review,
};

/** A group's results that have no run, one for each of its most failed cases. */
export function listRunlessSamples(db: Db, chosen: Selection, id: string, limit: number): string[] {
  const members = selectFailures(chosen, sql`cause = ${id} and +failures.result_id is not null`);
  const byCase = sql`from ${members} group by suite, "case" order by count(*) desc, suite, "case" limit ${limit}`;
  return selectValues(db, like(results.uid, sql`min(uid)`), byCase);
}

export function findRunlessMember(db: Db, id: string) {
  const own = selectFailures(selectTerms(db, []), sql`failures.result_id = (select id from results where uid = ${id})`);
  return selectOne(db, MEMBER, sql`from ${own}`);
}

export function listFailures(db: Db, chosen: Selection) {
  const fields = { cause, runId, id: uid, externalId, reason: sentence, step, review, ...LABELLED };
  return selectAll(db, fields, sql`from ${selectFailures(chosen)} order by at desc, uid`);
}

/** What the example of a group shows. */
export function loadMember(db: Db, { id, isRun }: CountedFailure) {
  const own = isRun ? sql`failures.run_id = ${id}` : sql`failures.result_id = ${id}`;
  return selectOne(db, MEMBER, sql`from ${selectFailures(selectTerms(db, []), own)}`);
}
