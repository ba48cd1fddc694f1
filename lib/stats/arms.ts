import type { Arm, Limits } from '../model/bench';
import { distinct, groupBy, isPresent, naturalOrder } from '../model/collections';
import { FINISHED_GRADER, type Verdict } from '../model/result';
import { sumKnown } from '../model/tokens';
import { passAtK, passRateInterval } from './pass-rate';
import { mean, percentile } from './percentile';

export const DEFAULT_LIMITS: Limits = { maxLatencyMs: 5000, maxCostUsd: 0.01, minPassRate: 0.9 };
const TOLERANCE = 1e-9;

export interface Attempt {
  suite: string;
  case: string;
  model: string;
  modelIsGuess: boolean;
  variant: string | null;
  batch: string;
  verdict: Verdict;
  grader: string;
  score: number | null;
  latencyMs: number | null;
  costUsd: number | null;
  reportedCostUsd: number | null;
  costIsPartial: boolean;
  hasRun: boolean;
}

export const armKey = ({ suite, model, variant }: Pick<Attempt, 'suite' | 'model' | 'variant'>): string =>
  JSON.stringify([suite, model, variant]);

/** One row an arm: by suite, then best first. */
export function summariseArms(attempts: Attempt[]): Arm[] {
  const arms = [...groupBy(attempts, armKey).values()].flatMap((own) => (own[0] ? [summarise(own[0], own)] : []));
  return arms.sort(
    (a, b) =>
      naturalOrder(a.suite, b.suite) || (b.passRate ?? -1) - (a.passRate ?? -1) || naturalOrder(armKey(a), armKey(b)),
  );
}

function summarise({ suite, model, variant }: Attempt, attempts: Attempt[]): Arm {
  const count = (wanted: Verdict, among = attempts) => among.filter(({ verdict }) => verdict === wanted).length;
  const graded = attempts.filter(({ verdict }) => verdict !== 'skipped' && verdict !== 'unscored');
  const cases = [...groupBy(graded, (one) => one.case).values()].map((own) => ({
    trials: own.length,
    passed: count('passed', own),
  }));
  const latencies = attempts.map(({ latencyMs }) => latencyMs).filter(isPresent);
  const costs = attempts.map(({ costUsd }) => costUsd).filter(isPresent);
  const batches = distinct(attempts.map(({ batch }) => batch)).sort(naturalOrder);
  return {
    suite,
    model,
    modelIsGuess: attempts.every(({ modelIsGuess }) => modelIsGuess),
    variant,
    batch: batches.length === 1 ? (batches[0] ?? null) : null,
    batches,
    results: attempts.length,
    cases: distinct(attempts.map((one) => one.case)).length,
    passed: count('passed'),
    failed: count('failed'),
    errored: count('errored'),
    skipped: count('skipped'),
    unscored: count('unscored'),
    finishedOnly: graded.length > 0 && graded.every(({ grader }) => grader === FINISHED_GRADER),
    passRate: graded.length ? count('passed') / graded.length : null,
    interval: passRateInterval(cases),
    meanScore: mean(graded.map(({ score }) => score).filter(isPresent)),
    reportedCostUsd: roundUsd(sumKnown(attempts.map(({ reportedCostUsd }) => reportedCostUsd))),
    totalCostUsd: roundUsd(sumKnown(costs)),
    meanCostUsd: mean(costs),
    costIsEstimate: attempts.some(({ costUsd, reportedCostUsd }) => costUsd !== reportedCostUsd),
    unpricedResults: attempts.filter((one) => one.verdict !== 'skipped' && (one.costUsd === null || one.costIsPartial))
      .length,
    meanLatencyMs: mean(latencies),
    p50LatencyMs: percentile(latencies, 0.5),
    p95LatencyMs: percentile(latencies, 0.95),
    ...passAtK(cases),
    resultsWithRun: attempts.filter(({ hasRun }) => hasRun).length,
  };
}

/** Drops the noise of adding floats, which would otherwise depend on their order. */
const roundUsd = (usd: number | null): number | null => (usd === null ? null : Math.round(usd * 1e9) / 1e9);

/** The limits that an arm misses. An unknown figure misses its limit: an arm of unknown cost is not cheap. */
export function missedLimits(arm: Arm, limits: Limits): (keyof Limits)[] {
  const isWithin = (value: number | null, most: number) => value !== null && value <= most + TOLERANCE;
  const met: Record<keyof Limits, boolean> = {
    minPassRate: arm.passRate !== null && arm.passRate >= limits.minPassRate - TOLERANCE,
    maxLatencyMs: isWithin(arm.meanLatencyMs, limits.maxLatencyMs),
    maxCostUsd: arm.unpricedResults === 0 && isWithin(arm.meanCostUsd, limits.maxCostUsd),
  };
  return (['minPassRate', 'maxLatencyMs', 'maxCostUsd'] as const).filter((limit) => !met[limit]);
}

/** For each suite, the cheapest arm within the limits. */
export function recommend(arms: Arm[], limits: Limits): Pick<Arm, 'suite' | 'model' | 'variant'>[] {
  const fit = arms.filter((arm) => missedLimits(arm, limits).length === 0);
  return [...groupBy(fit, ({ suite }) => suite).values()].map((own) => {
    const { suite, model, variant } = own.reduce((best, arm) =>
      (arm.meanCostUsd ?? 0) < (best.meanCostUsd ?? 0) ? arm : best,
    );
    return { suite, model, variant };
  });
}
