// Each arm's batches, and the cases in them.
import { type SQL, sql } from 'drizzle-orm';
import { MUTANT_TAG } from '../../model/labels';
import { distinct } from '../../util/collections';
import type { Db } from '../db';
import { selectGroups } from '../groups';
import { grades, results } from '../schema';
import { hasRows, jsonList, selectAll, selectValues } from '../select';
import type { Selection } from '../selection';
import { ARM_BATCH, type ArmBatch, IS_GRADED, isAmong } from './counted';

const graded = sql<number>`total(${IS_GRADED})`;

/** When each arm's batches began, and how many of their attempts are graded. */
export const BATCH_FIGURES = {
  sum: { graded },
  min: { started: sql<number | null>`min(started_at)`, imported: sql<number>`min(imported_at)` },
};

export const toBegun = <T extends { started: number | null; imported: number }>({ started, imported, ...row }: T) => ({
  ...row,
  began: started ?? imported,
});

export const queryRanBatches = (db: Db, where: SQL) =>
  selectGroups(db, { table: 'results', where, by: ARM_BATCH, ...BATCH_FIGURES }).map(toBegun);

export const queryCaseTallies = (db: Db, where: SQL, { suite, model, variant, batch }: ArmBatch) =>
  selectAll(
    db,
    { case: results.case, passed: sql<number>`total(verdict = 'passed')`, graded },
    sql`from results where suite = ${suite} and model = ${model} and variant is ${variant} and batch = ${batch}
      and ${where} group by "case"`,
  );

export const keepBatches = (where: SQL, batches: ArmBatch[]): SQL => sql`${where} and ${isAmong(batches)}`;

/** Narrows a selection to some arms' batches. Prompt mutants and runs with no result go by the batch alone. */
export function narrowToBatches(chosen: Selection, batches: ArmBatch[]): Pick<Selection, 'runs' | 'results'> {
  const names = jsonList(distinct(batches.map(({ batch }) => batch)));
  const among = sql`(${isAmong(batches)} or (instr(results.tags, ${JSON.stringify(MUTANT_TAG)}) and results.batch in ${names}))`;
  return {
    results: sql`(${chosen.results} and ${among})`,
    runs: sql`(${chosen.runs} and (runs.result_id in (select id from results where ${among})
      or (runs.result_id is null and runs.batch in ${names})))`,
  };
}

/** The batches that are wanted, stood still for `gapMs` and then ran some case again, with when they last took up again. */
export function listLateRepeats(db: Db, where: SQL, gapMs: number, isWanted: (batch: string) => boolean) {
  const spans = selectGroups(db, {
    table: 'results',
    where,
    by: { suite: results.suite, batch: results.batch },
    min: { first: sql<number | null>`min(started_at)` },
    max: { last: sql<number | null>`max(started_at)` },
  });
  const long = spans.filter(({ batch, first, last }) => isWanted(batch) && (last ?? 0) - (first ?? 0) >= gapMs);
  return long.flatMap(({ suite, batch }) => {
    const own = sql`from results where suite = ${suite} and batch = ${batch} and ${where}`;
    const gaps = sql`from (select started_at as at, started_at - lag(started_at) over (order by started_at) as gap ${own})
      where gap >= ${gapMs}`;
    const [resumed = null] = selectValues(db, sql<number | null>`max(at)`, gaps);
    const repeated = sql`${own} group by model, variant, "case"
      having min(started_at) < ${resumed} and max(started_at) >= ${resumed}`;
    return resumed !== null && hasRows(db, repeated) ? [{ suite, batch, resumed }] : [];
  });
}

/** The times and cases of a source's rows that state neither a batch nor a trial. */
export function listUnbatchedRows(db: Db, sourceUid: string) {
  const attempt = sql<string>`json_array(suite, model, stated ->> 'variant', stated ->> 'case')`;
  return selectAll(
    db,
    { attempt, startedAt: grades.startedAt },
    sql`from grades where source_id in (select id from sources where uid = ${sourceUid} and state = 'ready')
      and stated ->> 'batch' is null and trial is null and not is_deleted`,
  );
}
