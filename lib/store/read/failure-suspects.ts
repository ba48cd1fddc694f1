// Verdicts that deserve a second look: cases that may be at fault themselves, and passes that may not be earned.
import { sql } from 'drizzle-orm';
import { KINDS } from '../../model/cause';
import type { Db } from '../db';
import { runs, suspectPasses } from '../schema';
import { selectAll, selectValues } from '../select';
import type { Selection } from '../selection';
import { ARM, FAILURE, IS_MOVED, LABELLED, selectFailures } from './failure-rows';

const GRADER_KINDS = KINDS.filter(({ fault }) => fault === 'grader').map(({ kind }) => kind);
const {
  runId,
  kind,
  sentence,
  step,
  missedChecks: missed,
  checks: behind,
  uid,
  externalId,
  suite,
  model,
  variant,
} = FAILURE;
const movedTo = sql<string | null>`iif(${IS_MOVED}, wording, null)`;
const OF_CASE = {
  suite: LABELLED.suite,
  case: LABELLED.case,
  arm: ARM,
  runId,
  kind,
  sentence,
  missed,
  behind,
  movedTo,
};

export function listGraderFaults(db: Db, chosen: Selection) {
  const faults = selectFailures(chosen, sql`kind in ${GRADER_KINDS}`);
  return selectAll(
    db,
    OF_CASE,
    sql`from ${faults} where suite is not null and "case" is not null order by at desc, uid`,
  );
}

/**
 * Every failure among `all` of the cases that missed a check in `chosen`, and have several attempts but no pass.
 * A pass outside the filter, such as the night before, clears a case too.
 */
export function listNeverPassed(db: Db, chosen: Selection, all: Selection) {
  const missed = sql`from (
      select distinct suite as its_suite, "case" as its_case from ${selectFailures(chosen, sql`missed_checks <> '[]'`)})
    cross join results indexed by results_case on "case" = its_case and suite = its_suite
    group by its_suite, its_case having not max(verdict = 'passed') and count(*) > 1`;
  const cases = selectValues(db, sql<string>`json_array(suite, "case")`, missed);
  if (cases.length === 0) return [];
  const isAmong = sql`(suite, "case") in (select value ->> 0, value ->> 1 from json_each(${`[${cases}]`}))`;
  return selectAll(db, OF_CASE, sql`from ${selectFailures(all)} where ${isAmong} order by at desc, uid`);
}

export function listSuspectPasses(db: Db, chosen: Selection) {
  const run = { run: uid, externalId, title: runs.title, suite, case: runs.case, model, variant };
  const passes = sql`from suspect_passes cross join runs on runs.id = run_id where ${chosen.runs} order by suite, "case", uid`;
  return selectAll(db, { ...run, kind: suspectPasses.kind, sentence, step }, passes);
}
