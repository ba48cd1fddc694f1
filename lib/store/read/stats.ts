import { type SQL, sql } from 'drizzle-orm';
import { ENDINGS, type Ending } from '../../model/run';
import { QUARTER_MS } from '../../util/calendar';
import type { Db } from '../db';
import { compareBy, selectGroups, sumRows } from '../groups';
import type { Rows } from '../ranges';
import { models, runTools, runUsage } from '../schema';
import { hasRows, selectValues, unqualified } from '../select';
import type { Selection } from '../selection';

const total = (expression: string) => sql<number>`total(${sql.raw(expression)})`;

export function countRunTotals(db: Db, chosen: Selection) {
  // One pass with a sum for each ending, because grouping by it would sort every run.
  const endings = Object.fromEntries(ENDINGS.map((ending) => [ending, total(`ending = '${ending}'`)]));
  const fields = {
    runs: sql<number>`count(*)`,
    failedRuns: total(`status = 'failed'`),
    modelCalls: total('model_calls'),
    toolCalls: total('tool_calls'),
    toolErrors: total('tool_errors'),
    deniedCalls: total('denied_calls'),
    partialTokens: total('tokens_are_partial'),
    partialCost: total('cost_is_partial'),
    ...(endings as Record<Ending, SQL<number>>),
  };
  return sumRows(db, { table: 'runs', where: chosen.runs }, fields);
}

/** All but `results` count only the results that have no run. */
export function countResultTotals(db: Db, chosen: Selection) {
  const fields = {
    results: sql<number>`count(*)`,
    withoutRun: total('run_id is null'),
    failed: total(`run_id is null and status = 'failed'`),
    partialTokens: total(`run_id is null and verdict <> 'skipped' and total_tokens is null`),
    partialCost: total(`run_id is null and verdict <> 'skipped' and (cost is null or cost_is_partial)`),
  };
  return sumRows(db, { table: 'results', where: chosen.results }, fields);
}

const sum = (name: string) => sql<number | null>`sum(${sql.raw(name)})`;
const SPEND = {
  input: sum('input'),
  output: sum('output'),
  cacheRead: sum('cache_read'),
  cacheWrite: sum('cache_write'),
  cost: sum('cost'),
  reportedCost: sum('reported_cost'),
};

const LAST_QUARTER = sql<number>`max(quarter)`;

/** A result's cost and its run's cost are the same money, so a result counts only if it has no run. */
const selectSpenders = (chosen: Selection): SQL =>
  sql`run_id is null and (cost is not null or total_tokens is not null) and ${chosen.results}`;

/** Rows with an unknown figure stay apart, so that unknown never turns into zero. */
const BY_MODEL = {
  ...unqualified({ model: runUsage.model }),
  isUnpriced: sql`cost is null`,
  lacksCache: sql`cache_read is null`,
};
const RESULT_QUARTER = sql.raw(`coalesce(started_at / ${QUARTER_MS}, -1)`);

/** The spend of runs and of results, under the columns of `run_usage`. */
const selectSpend = (chosen: Selection) => ({
  sets: [
    { table: 'runs' as const, where: chosen.runs },
    { table: 'results' as const, where: selectSpenders(chosen) },
  ],
  from: (rows: SQL, table: Rows['table']) =>
    table === 'runs'
      ? sql`run_usage where run_id in (select id from ${rows})`
      : sql`(select *, suite as project, ${RESULT_QUARTER} as quarter from ${rows})`,
});

export const querySpend = (db: Db, chosen: Selection) =>
  selectGroups(db, { ...selectSpend(chosen), by: BY_MODEL, sum: SPEND });

/** When the first and the last dated spend began, in milliseconds. Null if there is none. */
export function findSpendSpan(db: Db, chosen: Selection): [first: number, last: number] | null {
  const [min, max] = [{ first: sql<number | null>`min(quarter) filter (where quarter >= 0)` }, { last: LAST_QUARTER }];
  const [span] = selectGroups(db, { ...selectSpend(chosen), by: {}, min, max });
  return typeof span?.first === 'number' ? [span.first * QUARTER_MS, span.last * QUARTER_MS] : null;
}

/** The place of a row's quarter hour among some that ascend, by a binary search. */
function findPlace(starts: number[], from = 0, to = starts.length): string {
  const middle = (from + to) >> 1;
  if (to - from <= 1) return String(from);
  return `iif(quarter < ${starts[middle]}, ${findPlace(starts, from, middle)}, ${findPlace(starts, middle, to)})`;
}

/** Spend by model, one more label, and the periods that begin at `starts`. The earliest comes first. */
export function querySpendOverTime(db: Db, chosen: Selection, split: 'model' | 'project' | 'suite', starts: number[]) {
  const period = sql.raw(`iif(quarter < 0, -1, ${findPlace(starts.map((start) => Math.ceil(start / QUARTER_MS)))})`);
  const by = { period, ...BY_MODEL, ...unqualified({ name: runUsage[split] }) };
  const [min, max] = [{ quarter: sql<number>`min(quarter)` }, { lastQuarter: LAST_QUARTER }];
  const rows = selectGroups(db, { ...selectSpend(chosen), by, sum: SPEND, min, max });
  return rows.sort(compareBy(['quarter', 'model', 'name']));
}

/** The most denied tools first. */
export function countDenials(db: Db, chosen: Selection, limit: number) {
  const tools = selectGroups(db, {
    table: 'runs',
    where: sql`denied_calls > 0 and ${chosen.runs}`,
    from: (rows) => sql`run_tools where denied > 0 and run_id in (select id from ${rows})`,
    by: { tool: runTools.tool },
    sum: { calls: sql<number>`sum(denied)`, runs: sql<number>`count(*)` },
  });
  return tools.sort((a, b) => b.calls - a.calls).slice(0, limit);
}

export const hasSources = (db: Db): boolean => hasRows(db, sql`from sources where state = 'ready'`);

export const hasSample = (db: Db): boolean => hasRows(db, sql`from sources where state = 'ready' and sample = 1`);

export const listModels = (db: Db): string[] => selectValues(db, models.name, sql`from models order by id`);
