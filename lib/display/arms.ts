import type { Arm, Limits } from '../model/bench';
import { missedLimits } from '../stats/arms';
import { formatCost, formatCount, formatDuration, formatPercent, formatUsd } from './numbers';

export const describeLimits = ({ minPassRate, maxLatencyMs, maxCostUsd }: Limits): string =>
  `a pass rate of ${formatPercent(minPassRate)}, a mean latency of ${formatDuration(maxLatencyMs)} and a mean cost of ${formatUsd(maxCostUsd)}`;

export function describeMisses(arm: Arm, limits: Limits): string {
  const words: Record<keyof Limits, string> = {
    minPassRate: arm.passRate === null ? 'not graded' : 'pass rate',
    maxLatencyMs: arm.meanLatencyMs === null ? 'latency unknown' : 'latency',
    maxCostUsd: arm.unpricedResults > 0 || arm.meanCostUsd === null ? 'cost unknown' : 'cost',
  };
  return missedLimits(arm, limits)
    .map((limit) => words[limit])
    .join(', ');
}

const gradedOf = (arm: Arm): number => arm.passed + arm.failed + arm.errored;

export const describePasses = (arm: Arm): string => `${formatCount(arm.passed)} of ${formatCount(gradedOf(arm))}`;

export const formatMeanCost = (arm: Arm): string =>
  formatCost(arm.meanCostUsd, { isEstimate: arm.costIsEstimate || arm.unpricedResults > 0 });

export const formatTotalCost = (arm: Arm): string =>
  formatCost(arm.totalCostUsd, { isEstimate: arm.costIsEstimate, isPartial: arm.unpricedResults > 0, digits: 3 });
