import { sql } from 'drizzle-orm';
import { distinct, sumOf } from '../../model/collections';
import type { Inventory, Spend, Stats } from '../../model/reports';
import type { Ending } from '../../model/run';
import { mapTokens } from '../../model/tokens';
import type { Db } from '../db';
import { revision } from '../revision';
import { type Scope, selection } from '../selection';
import { listSavedFilters } from './notes';
import { spendOf, spendRows } from './spend';

const COUNTS = [
  'runs',
  'failedRuns',
  'modelCalls',
  'toolCalls',
  'toolErrors',
  'deniedCalls',
  'partialTokens',
  'partialCost',
] as const;

/** With nothing selected, nothing was spent: that is known. */
const NOTHING: Spend = {
  tokens: mapTokens(() => 0),
  cacheHitRate: null,
  reportedCostUsd: 0,
  costUsd: 0,
  estimatedCostUsd: 0,
  unpricedModels: [],
};

export function stats(db: Db, scope: Scope = {}): Stats {
  const chosen = selection(db, scope);
  const byEnding = db.all<{ ending: Ending } & Record<(typeof COUNTS)[number], number>>(sql`
    select ending, count(*) as runs, sum(status = 'failed') as failedRuns, sum(model_calls) as modelCalls,
      sum(tool_calls) as toolCalls, sum(tool_errors) as toolErrors, sum(denied_calls) as deniedCalls,
      sum(tokens_are_partial) as partialTokens, sum(cost_is_partial) as partialCost
    from runs where ${chosen.runs} group by ending order by 2 desc, 1`);
  const results = db.get<{
    results: number;
    alone: number;
    failed: number;
    partialTokens: number;
    partialCost: number;
  }>(sql`
    select count(*) as results, count(*) filter (where run_id is null) as alone,
      count(*) filter (where run_id is null and status = 'failed') as failed,
      count(*) filter (where run_id is null and verdict <> 'skipped' and total_tokens is null) as partialTokens,
      count(*) filter (where run_id is null and verdict <> 'skipped' and (cost is null or cost_is_partial)) as partialCost
    from results where ${chosen.results}`);
  const total = (name: (typeof COUNTS)[number]) => sumOf(byEnding, (row) => row[name]);
  const spent = spendRows(db, chosen);
  return {
    runs: total('runs'),
    failedRuns: total('failedRuns'),
    results: results.results,
    resultsWithoutRun: results.alone,
    failedResultsWithoutRun: results.failed,
    modelCalls: total('modelCalls'),
    toolCalls: total('toolCalls'),
    toolErrors: total('toolErrors'),
    deniedCalls: total('deniedCalls'),
    models: distinct(spent.map(({ model }) => model).filter(Boolean)).sort(),
    ...(total('runs') + results.results === 0 ? NOTHING : spendOf(spent)),
    partialTokens: total('partialTokens') + results.partialTokens,
    partialCost: total('partialCost') + results.partialCost,
    endings: Object.fromEntries(byEnding.map(({ ending, runs }) => [ending, runs])),
  };
}

export function inventory(db: Db): Inventory {
  return {
    isEmpty: !db.get(sql`select 1 from sources where state = 'ready' limit 1`),
    hasSample: Boolean(db.get(sql`select 1 from sources where state = 'ready' and sample = 1 limit 1`)),
    savedFilters: listSavedFilters(db),
    revision: revision(db),
    models: db.all<{ name: string }>(sql`select name from models order by id`).map(({ name }) => name),
  };
}
