// Attempts, by arm, batch and case. An attempt is a run, or a result that has no run.
import { sql } from 'drizzle-orm';
import { distinct, joinLists } from '../../util/collections';
import { listNewestBatches } from '../batches';
import type { Db } from '../db';
import { selectGroups } from '../groups';
import { loadKept } from '../kept-rows';
import { RANGE_NUMBER, type Rows } from '../range-stamps';
import { results, runs } from '../schema';
import { like, selectAll, selectValues } from '../select';
import type { Selection } from '../selection';
import type { ArmBatch } from './counted';
import { FAILURE, LABELLED, selectAttempts } from './failure-rows';
import { BATCH_FIGURES, toBegun } from './nights';

const BY_BATCH = {
  suite: like(results.suite, sql`coalesce(suite, '')`),
  model: like(results.model, sql`coalesce(model, '')`),
  variant: FAILURE.variant,
  batch: LABELLED.batch,
};
const CASE = like(results.case, sql`coalesce("case", '')`);

export function listAttemptBatches(db: Db, chosen: Selection) {
  const sets = selectAttempts(chosen, sql`+batch is not null`);
  return selectGroups(db, { sets, by: BY_BATCH, ...BATCH_FIGURES }).map(toBegun);
}

/**
 * `decided` have passed or failed; `ended` also counts the runs that finished with no verdict. A case may have several
 * rows, which add up.
 */
export function countCaseAttempts(db: Db, chosen: Selection, { suite, model, variant, batch }: ArmBatch) {
  const fields = {
    case: CASE,
    id: sql<number>`min(id)`,
    decided: sql<number>`total(status in ('passed', 'failed'))`,
    ended: sql<number>`total(status = 'failed' or (verdict is null and status <> 'running'))`,
  };
  const own = sql`batch = ${batch} and suite is ${suite || null} and model is ${model || null} and variant is ${variant}`;
  const count = (rows: Rows) =>
    loadKept(db, rows, {
      name: 'case attempts',
      load: (where) =>
        selectAll(db, fields, sql`from ${sql.raw(rows.table)} where ${where} group by 1, ${RANGE_NUMBER}`),
      weigh: (row) => 100 + row.case.length,
    });
  return joinLists(selectAttempts(chosen, own).map(count));
}

/** Runs with no suite get an automatic batch per import, so only batches that were named are compared. */
export function listNamedBatches(db: Db, attempts: { batch: string }[]): string[] {
  const stated = like(runs.batch, sql`stated ->> 'batch'`);
  const named = distinct(attempts.map(({ batch }) => batch)).filter(
    (batch) => selectValues(db, stated, sql`from runs where batch = ${batch} and suite is null limit 1`)[0] !== null,
  );
  if (named.length < 2) return [];
  return listNewestBatches(db, sql`suite is null`, sql`0`).filter((batch) => named.includes(batch));
}
