import { PERSON_GRADER } from '../../model/result';
import { getOrAdd } from '../../util/collections';
import { mean, preciseSum } from '../../util/percentile';
import { isGraded, isPlaceholder } from './case-table';
import type { Attempt, Quality, Totals } from './types/leaderboard';

export function pickKnown<T>(items: readonly T[], figure: (item: T) => number | null | undefined): number[] {
  const values: number[] = [];
  for (const item of items) {
    const value = figure(item);
    if (typeof value === 'number') values.push(value);
  }
  return values;
}

export function computeTotals(attempts: readonly Attempt[]): Totals {
  const verdicts = { passed: 0, failed: 0, errored: 0, skipped: 0, unscored: 0 };
  const counts = { unpricedResults: 0, resultsWithRun: 0, runs: 0, verdictsByPerson: 0, verdictsByModel: 0 };
  const graders = new Set<string>();
  for (const one of attempts) {
    verdicts[one.verdict]++;
    if (one.verdict !== 'skipped' && (one.costUsd === null || one.costIsPartial)) counts.unpricedResults++;
    if (one.runId !== null) counts.resultsWithRun++;
    if (one.decidesRun) counts.runs++;
    if (!isGraded(one.verdict)) continue;
    if (one.grader === PERSON_GRADER) counts.verdictsByPerson++;
    else if (one.isModelGraded) counts.verdictsByModel++;
    // An errored result was not scored, so its grader is not listed.
    if (one.grader !== PERSON_GRADER && one.verdict !== 'errored') graders.add(one.grader);
  }
  const omitsFailures = attempts.some((one) => one.omitsFailures);
  const listsOnlyPassed = omitsFailures && !attempts.some(isPlaceholder);
  const toRate = (count: number) => (count && !listsOnlyPassed ? verdicts.passed / count : null);
  const costs = pickKnown(attempts, ({ costUsd }) => costUsd);
  return {
    results: attempts.length,
    ...verdicts,
    omitsFailures,
    listsOnlyPassed,
    passRate: toRate(verdicts.passed + verdicts.failed + verdicts.errored),
    passRateOfScored: toRate(verdicts.passed + verdicts.failed),
    reportedCostUsd: roundUsd(preciseSum(pickKnown(attempts, ({ reportedCostUsd }) => reportedCostUsd))),
    totalCostUsd: roundUsd(preciseSum(costs)),
    meanCostUsd: mean(costs),
    costIsEstimate: attempts.some(({ costUsd, reportedCostUsd }) => costUsd !== reportedCostUsd),
    totalLatencyMs: preciseSum(pickKnown(attempts, ({ latencyMs }) => latencyMs)),
    ...counts,
    graders: [...graders].sort(),
  };
}

/** Drops the noise of adding floats. */
const roundUsd = (usd: number | null): number | null => (usd === null ? null : Math.round(usd * 1e9) / 1e9);

export function meanScores(attempts: readonly Attempt[]): Record<string, number> {
  const byName = new Map<string, number[]>();
  for (const { scores } of attempts)
    for (const name in scores) getOrAdd(byName, name, () => []).push(scores[name] ?? 0);
  return Object.fromEntries([...byName.keys()].sort().map((name) => [name, mean(byName.get(name) ?? []) ?? 0]));
}

/** F1 is the harmonic mean of mean precision and mean recall. Without those, it is the mean of the results' F1. */
export function computeQuality(means: Record<string, number>): Quality {
  const named = (wanted: string) => Object.entries(means).find(([name]) => name.toLowerCase() === wanted)?.[1] ?? null;
  const [precision, recall] = [named('precision'), named('recall')];
  if (precision === null || recall === null) return { precision, recall, f1: named('f1') };
  return { precision, recall, f1: precision + recall ? (2 * precision * recall) / (precision + recall) : 0 };
}
