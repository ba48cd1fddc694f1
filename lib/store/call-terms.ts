// `took:` and `spent:` as SQL. They read the rows that Usage sums, so that a bar and its list can't differ.
import { type SQL, sql } from 'drizzle-orm';
import type { Spent, Took } from '../filter/calls';
import type { SpendKind } from '../filter/fields';
import { QUARTER_MS } from '../util/calendar';
import type { Db } from './db';
import { hasRow, throughRun } from './linked-rows';
import { resolveModelNames } from './model-names';
import { any, matches, matchesTool } from './name-terms';

const isOfModel = (db: Db, column: SQL, model: string | null, isExact: boolean): SQL =>
  model === null ? sql`1` : matches(column, { values: isExact ? [model] : resolveModelNames(db, [model]), isExact });

/** Over `runs`. */
export function tookCondition(db: Db, { tool, model, from, to }: Took, isExact: boolean): SQL {
  const isCalled =
    tool === null
      ? sql`tool = '' and ${isOfModel(db, sql`model`, model, isExact)}`
      : sql`tool <> '' and ${matchesTool(sql`tool`, { values: [tool], isExact })}`;
  return sql`exists (
    select 1 from call_times, json_each('[' || times || ']')
    where run_id = runs.id and ${isCalled} and value >= ${from} and value < ${to})`;
}

const SPEND_COLUMNS: Record<SpendKind, string[]> = {
  cost: ['cost'],
  tokens: ['input', 'output', 'cache_read', 'cache_write'],
  input: ['input'],
  output: ['output'],
  'cache-read': ['cache_read'],
  'cache-write': ['cache_write'],
  cache: ['input', 'cache_read', 'cache_write'],
};

/** Spend is kept by the quarter hour. That of a result with no run is put at its start. */
export function spentCondition(
  db: Db,
  table: 'runs' | 'results',
  { what, period, model }: Spent,
  isExact: boolean,
): SQL {
  function holds(rows: 'run_usage' | 'results', quarter: string): SQL {
    const column = (name: string) => sql.raw(`${rows}.${name}`);
    const toQuarter = (time: number) => Math.max(Math.ceil(time / QUARTER_MS), 0);
    const conditions = [
      any(SPEND_COLUMNS[what].map((name) => sql`${column(name)} <> 0`)),
      isOfModel(db, column('model'), model, isExact),
    ];
    if (what === 'cache') conditions.push(sql`${column('cache_read')} is not null`);
    if (period)
      conditions.push(sql`${column(quarter)} between ${toQuarter(period.from)} and ${toQuarter(period.to) - 1}`);
    return sql.join(conditions, sql` and `);
  }
  const ofRun = hasRow('run_usage', holds('run_usage', 'quarter'));
  if (table === 'runs') return ofRun;
  return any([throughRun(ofRun), sql`(results.run_id is null and ${holds('results', `started_at / ${QUARTER_MS}`)})`]);
}
