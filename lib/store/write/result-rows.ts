// Results, derived from the grades of their series and from the run that they are linked to.
import { getTableColumns, sql } from 'drizzle-orm';
import { groupAttempts } from '../../derive/assemble/attempts';
import { buildAttempt, getArmBatchKey } from '../../derive/attempt';
import { buildResultRow, deriveResult } from '../../derive/result';
import { getOrAdd } from '../../util/collections';
import { type Attempt, loadSeriesGrades, loadSiblingAttempts } from '../attempts';
import { findConfig } from '../configured';
import { createInserter, type Db, execute } from '../db';
import { getPricer } from '../prices';
import { type ResultRow, results, runs } from '../schema';
import { hasRows, jsonList, selectAll, selectOne, selectValues } from '../select';
import { recordModel } from './run-rows';

const saveResult = createInserter(results, { replace: true });
const [RESULT, RUN] = [getTableColumns(results), getTableColumns(runs)];

export type ResultKeys = Pick<ResultRow, 'id' | 'case' | 'trial' | 'runId' | 'sessionId' | 'trajectory'>;

/** Regroups a series' grades into results. Existing links to runs stay until `relink` runs. */
export function regroupSeries(db: Db, series: string): { kept: ResultKeys[]; removed: ResultKeys[] } {
  const before = new Map(
    selectAll(db, RESULT, sql`from results where series = ${series}`).map((row) => [row.trial, row]),
  );
  const kept: ResultKeys[] = [];
  // An inactive copy belongs to no result.
  if (before.size)
    execute(db, sql`update grades set result_id = null where series = ${series} and +origin is not null`);
  for (const [trial, own] of groupAttempts(loadSeriesGrades(db, series))) {
    const attempt = buildAttempt(own);
    if (!attempt) continue;
    const { id = null, runId = null } = before.get(trial) ?? {};
    const row = buildResultRow(attempt, getPricer(db, findConfig(own)), { id, trial, runId });
    const resultId = saveResult(db, row);
    for (const grade of attempt.grades)
      execute(db, sql`update grades set result_id = ${resultId} where id = ${grade.id}`);
    kept.push({ id: resultId, case: row.case, trial, runId, sessionId: row.sessionId, trajectory: row.trajectory });
    before.delete(trial);
  }
  const removed = [...before.values()];
  for (const { id } of removed) execute(db, sql`delete from results where id = ${id}`);
  return { kept, removed };
}

/** Fills in a result's missing fields from its linked run. */
export function refreshResult(db: Db, id: number, attempt: Attempt | null, sharerCounts: Map<string, number>): void {
  const row = selectOne(db, RESULT, sql`from results where id = ${id}`);
  if (!row || !attempt) return;
  const run = row.runId === null ? undefined : selectOne(db, RUN, sql`from runs where id = ${row.runId}`);
  const linked =
    run &&
    Object.assign(run, {
      sharers: getOrAdd(
        sharerCounts,
        `${run.id} ${getArmBatchKey(attempt.grades[0])}`,
        () => loadSiblingAttempts(db, run.id, attempt).length,
      ),
      brokeContract: run.status === 'failed' && hasRows(db, sql`from violations where run_id = ${run.id}`),
    });
  const pricer = getPricer(db, findConfig(attempt.grades));
  saveResult(db, Object.assign(row, deriveResult(attempt, linked ?? null, pricer)));
}

export function recordResultModels(db: Db, ids: number[]): void {
  const inOrder = sql`from results where id in ${jsonList(ids)} group by model order by min(id)`;
  for (const model of selectValues(db, results.model, inOrder)) recordModel(db, model);
}
