import { COST_PARTS, COST_PATTERNS, type CostView } from '../../../model/cost';
import { toNanos, toUsd } from '../../../model/money';
import { compareNatural, getOrAdd, isOneOf, sumOf } from '../../../util/collections';
import type { ValueCount } from '../../../util/percentile';
import { summarizeTimes } from '../latencies';
import type { Stats } from '../totals';
import { describeSaving } from './savings';
import { compareShares, createSum, listLines, type RunCost, type Share, type Sums, toPlace } from './sums';
import type { CostLine, CostList, CostReport, CostRuns, ToolLine } from './types';

const MAX_SAVINGS = 3;

/** These are whole model calls or runs, so they are as exact as the total. Every other line divides a call. */
const WHOLE: Partial<Record<CostView, string[]>> = {
  part: ['hidden-subagents', 'unattributed'],
  pattern: ['subagents', 'failed-runs'],
};

const isEstimate = (view: CostView, name: string, { estimatedCostUsd }: Pick<Stats, 'estimatedCostUsd'>): boolean =>
  Boolean(estimatedCostUsd) || !WHOLE[view]?.includes(name);

export interface CostInput {
  stats: Stats;
  sums: Sums;
  /** Those with no run. Their cost is in billionths of a dollar. */
  failedResults: { count: number; cost: number };
  toolCalls: { tool: string; calls: number; errors: number }[];
  toolTimes: { name: string; counts: ValueCount[] }[];
  /** Of commands, and of files. */
  limit: number;
}

function rankTools({ toolCalls, toolTimes }: CostInput, costs: CostLine[]): ToolLine[] {
  const times = new Map(toolTimes.map((row) => [row.name, row.counts]));
  const counts = new Map(toolCalls.map((row) => [row.tool, row]));
  const byName = new Map(costs.map((line) => [line.name, line]));
  // A resumed run pays to carry calls that are counted in the run before it.
  return [...new Set([...counts.keys(), ...byName.keys()])]
    .map((name) => {
      const { calls = 0, errors = 0 } = counts.get(name) ?? {};
      return { name, calls, errors, ...summarizeTimes(times.get(name) ?? []), cost: byName.get(name) ?? null };
    })
    .sort(
      (a, b) =>
        (b.totalMs ?? -1) - (a.totalMs ?? -1) ||
        (b.cost?.costUsd ?? 0) - (a.cost?.costUsd ?? 0) ||
        b.calls - a.calls ||
        compareNatural(a.name, b.name),
    );
}

function cutList(lines: CostLine[], limit: number): CostList {
  const others = lines.slice(limit);
  const cost = sumOf(others, ({ costUsd }) => toNanos(costUsd) ?? 0);
  return { lines: lines.slice(0, limit), others: { count: others.length, costUsd: toUsd(cost) ?? 0 } };
}

export function buildCostReport(input: CostInput): CostReport {
  const { stats, sums, failedResults, limit } = input;
  const { costUsd, estimatedCostUsd, partialCost, unpricedModels } = stats;
  const total = toNanos(costUsd) ?? 0;
  // What the runs leave of the total is the cost of results that have no run.
  const ofResults = total - sumOf(sums.part.values(), ({ cost }) => cost);
  if (ofResults) getOrAdd(sums.part, 'unattributed', createSum).cost += ofResults;
  if (failedResults.count) {
    const failed = getOrAdd(sums.pattern, 'failed-runs', createSum);
    failed.cost += failedResults.cost;
    failed.count += failedResults.count;
  }

  const list = (view: CostView): CostLine[] =>
    [...sums[view]]
      .filter(([, { cost }]) => cost !== 0)
      .sort(([nameA, a], [nameB, b]) => b.cost - a.cost || (nameA < nameB ? -1 : 1))
      .map(([name, { cost, shares, ...counts }]) => ({
        name,
        costUsd: toUsd(cost) ?? 0,
        share: total ? cost / total : 0,
        isEstimate: isEstimate(view, name, stats),
        ...counts,
        places: shares.map(toPlace),
      }));
  const listNamed = <Name extends string>(view: CostView, names: readonly Name[]) =>
    list(view).filter((line): line is CostLine<Name> => isOneOf(names, line.name));

  const patterns = listNamed('pattern', COST_PATTERNS);
  const context = {
    large: list('large'),
    outcomes: sums.outcomes,
    isOneRun: stats.runs === 1 && stats.resultsWithoutRun === 0,
  };
  return {
    ...{ costUsd, estimatedCostUsd, partialCost, unpricedModels },
    savings: patterns.flatMap((line) => describeSaving(line, context) ?? []).slice(0, MAX_SAVINGS),
    parts: listNamed('part', COST_PARTS),
    patterns,
    tools: rankTools(input, list('tool')),
    commands: cutList(list('command'), limit),
    files: cutList(list('file'), limit),
  };
}

/** The runs behind one line, the costliest first. */
export function buildCostRuns(
  runs: Iterable<RunCost>,
  stats: Stats,
  { view, name, limit, offset }: { view: CostView; name: string; limit: number; offset: number },
): Omit<CostRuns, 'withoutRun'> {
  const shares: Share[] = [];
  for (const one of runs) {
    const { lines: _, ...run } = one;
    const line = listLines(one, view).find(([own]) => own === name);
    if (line) shares.push({ run, line });
  }
  shares.sort(compareShares);
  return {
    total: shares.length,
    costUsd: toUsd(sumOf(shares, ({ line }) => line[1])) ?? 0,
    isEstimate: isEstimate(view, name, stats),
    runs: shares.slice(offset, offset + limit).map(toPlace),
  };
}
