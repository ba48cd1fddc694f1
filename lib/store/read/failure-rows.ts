// SQL shared by all the queries about a filter's failures.
import { type SQL, sql } from 'drizzle-orm';
import type { Rows } from '../ranges';
import { failures, results, runs } from '../schema';
import { like, unqualified } from '../select';
import type { Selection } from '../selection';

const { cause, kind, sentence, step, runId, resultId, checks, missedChecks, review } = failures;
const { uid, externalId, suite, model, variant, batch } = runs;

/** The columns of `selectFailures`. */
export const FAILURE = {
  ...unqualified({ cause, kind, sentence, step, runId, resultId, checks, missedChecks, review }),
  ...unqualified({ uid, externalId, suite, case: runs.case, model, variant, batch }),
};
/** For failures that are results, or whose labels the query tests for null. */
export const LABELLED = unqualified({
  suite: results.suite,
  case: results.case,
  model: results.model,
  batch: results.batch,
});

export const IS_MOVED = sql`review ->> 'outcome' is 'moved'`;
export const COUNT = sql<number>`count(*)`;
export const ARM = sql<string>`json_array(model, variant)`;

/** The attempts of a selection that meet a condition: its runs, and its results that have no run. */
export const selectAttempts = (chosen: Selection, where: SQL): Rows[] => [
  { table: 'runs', where: sql`${where} and ${chosen.runs}` },
  { table: 'results', where: sql`run_id is null and ${where} and ${chosen.results}` },
];

/** Failed runs and failed results with no run, as one table. What a query does not ask for is never read. */
export function selectFailures(chosen: Selection, where: SQL = sql`1`): SQL {
  const columns = (table: string) =>
    sql.raw(`
      failures.id, cause, kind, subject, is_general, checks, missed_checks, failures.title, pattern, wording,
      sentence, step, review, failures.run_id, failures.result_id, uid, suite, "case", model, variant, batch, cost, reported_cost, cost_is_partial,
      started_at, coalesce(${table}.started_at, imported_at) as at`);
  return sql`(
    select ${columns('runs')}, external_id, runs.result_id as graded_id
    from failures cross join runs on runs.id = failures.run_id
    where ${where} and ${chosen.runs}
    union all
    select ${columns('results')}, null, results.id from failures cross join results on results.id = failures.result_id
    where ${where} and ${chosen.results})`;
}

/** A group's title, as `chooseTitle` gives it for failures that are loaded. */
export const SHARED_TITLE = like(
  failures.title,
  sql`
  case when min(wording) = max(wording) then min(wording)
  when min(subject) <> max(subject) then min(title)
  when min(pattern) = max(pattern) and min(pattern) not like '%…%…%' then min(pattern) else min(title) end`,
);
