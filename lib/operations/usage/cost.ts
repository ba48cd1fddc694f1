import { z } from 'zod';
import { buildCostReport, buildCostRuns } from '../../features/usage/cost/report';
import { selectResultsOfLine } from '../../features/usage/cost/results';
import { mergeSums, sumLines } from '../../features/usage/cost/sums';
import type { CostReport, CostRuns } from '../../features/usage/cost/types';
import { narrow, term } from '../../filter/edit';
import { COST_VIEWS } from '../../model/cost';
import type { Db } from '../../store/db';
import { countToolCalls, foldRunCosts, queryRunCosts, sumFailedResults } from '../../store/read/cost';
import { queryToolDurations } from '../../store/read/latencies';
import { findRun } from '../../store/read/runs';
import { buildSelection, type Scope } from '../../store/selection';
import { byId, paging, scope } from '../inputs';
import { operation, SCAN } from '../operation';
import { computeStats } from './stats';

const limit = z.int().min(0).default(10).meta({ value: 'n', description: 'how many commands and files (default: 10)' });

function computeCost(db: Db, input: Scope & { limit: number }): CostReport {
  const chosen = buildSelection(db, input);
  return buildCostReport({
    stats: computeStats(db, input),
    sums: foldRunCosts(db, chosen, sumLines, mergeSums),
    failedResults: sumFailedResults(db, chosen),
    toolCalls: countToolCalls(db, chosen),
    toolTimes: queryToolDurations(db, chosen),
    limit: input.limit,
  });
}

export const getCost = operation({
  ...SCAN,
  summary: 'where the money went, and the largest savings',
  route: 'GET /api/v1/cost',
  input: scope.extend({ limit }),
  run: computeCost,
});

export const getRunCost = operation({
  summary: "where one run's money went",
  route: 'GET /api/v1/runs/{id}/cost',
  input: byId.extend({ limit }),
  lane: 'quick',
  cache: 'none',
  run(db, input) {
    const run = findRun(db, input.id);
    return run ? computeCost(db, { filter: term('id', run.uid), limit: input.limit }) : null;
  },
});

export const listCostRuns = operation({
  ...SCAN,
  summary: 'the runs behind one line of the cost, with their costliest steps',
  route: 'GET /api/v1/cost/runs',
  input: scope.extend({
    view: z.enum(COST_VIEWS).default('part').meta({ description: 'the kind of line' }),
    name: z.string().default('').meta({ description: "the line's name" }),
    ...paging.shape,
  }),
  run(db, { view, name, limit = 50, offset = 0, ...input }): CostRuns {
    const terms = selectResultsOfLine(view, name);
    const alone = terms ? computeStats(db, { ...input, filter: narrow(input.filter ?? '', terms) }) : null;
    return {
      ...buildCostRuns(queryRunCosts(db, buildSelection(db, input)), computeStats(db, input), {
        view,
        name,
        limit,
        offset,
      }),
      withoutRun: { results: alone?.results ?? 0, costUsd: alone?.costUsd ?? 0 },
    };
  },
});
