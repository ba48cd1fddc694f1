import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { Db } from '../db';
import { failures, grades, results } from '../schema';
import { countRows, like, selectAll, selectOne } from '../select';
import { ARM_BATCH } from './counted';

export const RUN_OF_RESULT = sql<string | null>`(select uid from runs where runs.id = results.run_id)`;

const { trial, verdict, grader, score, cost, reportedCost, durationMs: latencyMs } = results;
const IDS = { row: results.id, id: results.uid };

/** The reason shown for a result that passed its grader but broke a contract. */
const BROKEN_CONTRACT = sql`(select sentence from failures where run_id = results.run_id and results.verdict = 'passed')`;

export const countResults = (db: Db, where: SQL): number => countRows(db, sql`from results where ${where}`);

/** Failures first. */
export function queryResults(db: Db, where: SQL, limit: number, offset: number) {
  const order = sql`status <> 'failed', "case", results.model, variant, results.batch, results.trial`;
  const fields = {
    ...{ ...IDS, ...ARM_BATCH, case: results.case, trial, verdict, grader, score },
    reason: like(grades.reason, sql`substr(coalesce(${BROKEN_CONTRACT}, reason, error), 1, 2000)`),
    output: like(grades.answer, sql`substr(answer, 1, 2000)`),
    ...{ latencyMs, cost, reportedCost, runId: RUN_OF_RESULT, isModelGraded: sql`details ->> 'isModelGraded'` },
  };
  return selectAll(
    db,
    fields,
    sql`from (select * from results where ${where} order by ${order} limit ${limit} offset ${offset}) results
      cross join grades on grades.id = grade_id order by ${order}`,
  );
}

/** With no suite, those of every suite that `where` allows. */
export const queryCaseResults = (db: Db, suite: string | null, name: string, where: SQL) =>
  selectAll(
    db,
    { ...IDS, ...ARM_BATCH, trial, verdict, latencyMs, cost, reportedCost, runId: RUN_OF_RESULT },
    sql`from results where results.id in (select id from results where "case" = ${name})
      and +suite = coalesce(${suite}, suite) and ${where} order by model, variant, batch, trial`,
  );

/** A run that several results share is diagnosed once, by its own result. */
export const findResultFailure = (db: Db, resultId: number) =>
  selectOne(
    db,
    getTableColumns(failures),
    sql`from failures where result_id = ${resultId} or run_id = (
      select runs.id from results cross join runs on runs.id = results.run_id
      where results.id = ${resultId} and runs.result_id = results.id)`,
  );
