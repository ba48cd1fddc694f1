// What a filter's failures are set against: its attempts, its passing runs, and errors in runs with no verdict.
import { eq, sql } from 'drizzle-orm';
import type { Db } from '../db';
import { countChosen, selectGroups } from '../groups';
import { listKeptIds } from '../kept-rows';
import { failures, runSigns, runs } from '../schema';
import { jsonList, like, selectAll, selectOne } from '../select';
import type { Selection } from '../selection';
import { IS_GRADED } from './counted';
import { COUNT, FAILURE, selectAttempts } from './failure-rows';

/** The signatures of fewer are quicker to look up than to scan for. */
const MANY_RUNS = 5000;

const { suite, model, variant } = FAILURE;
const kind = like(failures.kind, sql`min(kind)`);

export const findFailure = (db: Db, runId: number) => db.select().from(failures).where(eq(failures.runId, runId)).get();

/** Counted as failures are: a run once, and a result only if it has no run. */
export function countGradedAttempts(db: Db, chosen: Selection) {
  const sets = selectAttempts(chosen, sql`+status in ('passed', 'failed') and +suite is not null`);
  const sum = { count: COUNT, graded: sql<number>`total(${IS_GRADED})` };
  const arms = selectGroups(db, { sets, by: { suite, model, variant }, sum });
  return arms.flatMap(({ graded, ...arm }) => (graded ? [arm] : []));
}

export function countPassingRuns(db: Db, chosen: Selection, signs: string[]) {
  const passed = sql`status = 'passed' and ${chosen.runs}`;
  const showing = sql`from run_signs
    where sign in (select value from json_each(${JSON.stringify(signs)})) and status = 'passed'
      ${chosen.isEverything ? sql`` : sql`and +run_id in (select id from runs where ${passed})`}
    group by sign`;
  const rows = selectAll(db, { sign: runSigns.sign, count: COUNT }, showing);
  const total = countChosen(db, { table: 'runs', where: passed });
  return { total, bySign: new Map(rows.map(({ sign, count }) => [sign, count])) };
}

/** Signatures of more than one call in runs with no verdict, ordered by runs affected, each with its latest run. */
export function listRecurringSigns(db: Db, chosen: Selection, limit: number) {
  const fields = {
    id: runSigns.sign,
    title: like(failures.title, sql`iif(min(wording) = max(wording), min(wording), min(title))`),
    kind,
    runs: COUNT,
    calls: sql<number>`sum(calls)`,
    unresolved: sql<number>`sum(is_unresolved)`,
  };
  const ungraded = sql`coalesce(verdict, 'unscored') = 'unscored' and ${chosen.runs}`;
  const ids = listKeptIds(db, { table: 'runs', where: ungraded }, MANY_RUNS);
  const ofMany = chosen.isEverything ? sql`` : sql`and run_id in (select id from runs where ${chosen.runs})`;
  const within = ids.length < MANY_RUNS ? sql`and run_id in ${jsonList(ids)}` : ofMany;
  const recurring = sql`from run_signs where kind is not null ${within}
    group by +sign having sum(calls) > 1 order by 4 desc, 5 desc, 1 limit ${limit}`;
  return selectAll(db, fields, recurring).flatMap((row) => {
    const latest = sql`from run_signs cross join runs on runs.id = run_id
      where sign = ${row.id} and kind is not null and ${chosen.runs} order by sort_at desc, uid limit 1`;
    const example = selectOne(db, { run: runs.uid, step: runSigns.step }, latest);
    return example ? { ...row, example } : [];
  });
}
