'use client';

import type { Arm } from '@/lib/features/benchmarks/types/leaderboard';
// The figures of each arm beyond its pass rate. A panel with nothing to show renders nothing.
import { formatChance, formatCostPerPass } from '@/lib/features/benchmarks/words/arms';
import { TOKEN_WORDS } from '@/lib/features/words';
import { TOKEN_KINDS, totalTokens } from '@/lib/model/tokens';
import { distinct, extent } from '@/lib/util/collections';
import {
  formatCount,
  formatDuration,
  formatDurationTick,
  formatScore,
  formatTokens,
  UNKNOWN,
} from '@/lib/util/numbers';
import { durationTicks } from '../charts/log-ticks';
import { AxisLabels, BoxPlot, type FiveNumbers, logScale } from '../charts/range-plot';
import { ModelGradedMark } from '../ui/grader-marks';
import { Panel } from '../ui/page';
import { useModelColour } from '../ui/viewer';
import { type ArmsView, ArmTable } from './arm-table';
import { duration, type Figure, figure, MEAN_COST, TOTAL_COST } from './figure-table';

const QUALITY = { precision: 'Precision', recall: 'Recall', f1: 'F1' } as const;

export function ScoresPanel({ arms, filter }: ArmsView) {
  const named = distinct(arms.flatMap(({ scores }) => Object.keys(scores)));
  const addsToPassRate = ({ meanScore, passRate }: Arm) =>
    meanScore !== null && Math.abs(meanScore - (passRate ?? -1)) > 1e-9;
  if (named.length === 0 && !arms.some(addsToPassRate)) return null;
  const markIf = (isModelGraded: (arm: Arm) => boolean) => ({ mark: arms.some(isModelGraded) && <ModelGradedMark /> });
  const markScores = (...names: string[]) =>
    markIf((arm) => arm.modelGradedScores.some((name) => names.includes(name)));
  const columns: Figure<Arm>[] = [
    figure(
      'Mean score',
      (arm) => arm.meanScore,
      formatScore,
      markIf((arm) => arm.verdictsByModel > 0),
    ),
    ...(['precision', 'recall', 'f1'] as const).map((key) =>
      figure(
        QUALITY[key],
        (arm: Arm) => arm[key],
        formatChance,
        key === 'f1' ? markScores('f1', 'precision', 'recall') : markScores(key),
      ),
    ),
    ...named
      .filter((name) => !Object.hasOwn(QUALITY, name.toLowerCase()))
      .map((name) =>
        figure(
          name,
          ({ scores }: Arm) => (Object.hasOwn(scores, name) ? (scores[name] ?? null) : null),
          formatScore,
          markScores(name),
        ),
      ),
  ];
  return (
    <Panel title="Scores" aside="Means over the results that have each score">
      <ArmTable label="Scores" arms={arms} filter={filter} columns={columns} />
    </Panel>
  );
}

function getLatencySpread({
  p5LatencyMs: low,
  p25LatencyMs: from,
  p50LatencyMs: median,
  p75LatencyMs: to,
  p95LatencyMs: high,
}: Arm): FiveNumbers | null {
  return low === null || from === null || median === null || to === null || high === null
    ? null
    : [low, from, median, to, high];
}

export function LatencyPanel({ arms, filter }: ArmsView) {
  const colourOf = useModelColour();
  const [low, high] = extent(arms.flatMap((arm) => getLatencySpread(arm) ?? []));
  if (low === null) return null;
  const ticks = durationTicks(low, high);
  const axis = { ticks, scale: logScale(ticks[0] ?? 1, ticks.at(-1) ?? 1) };
  const box = (arm: Arm) => {
    const values = getLatencySpread(arm);
    return values && <BoxPlot axis={axis} colour={colourOf(arm.model)} values={values} />;
  };
  const columns: Figure<Arm>[] = [
    duration('Mean', (arm) => arm.meanLatencyMs),
    duration('p50', (arm) => arm.p50LatencyMs),
    figure('p95', (arm) => arm.p95LatencyMs, formatDuration, {
      unit: 'ms',
      plot: { axis: <AxisLabels axis={axis} format={formatDurationTick} />, of: box },
    }),
    duration('Total', (arm) => arm.totalLatencyMs),
  ];
  return (
    <Panel title="Latency" aside="The box holds the middle half; whiskers run from p5 to p95, on a log scale">
      <ArmTable label="Latency" arms={arms} filter={filter} columns={columns} />
    </Panel>
  );
}

export function CostPanel({ arms, filter }: ArmsView) {
  if (arms.every((arm) => arm.meanCostUsd === null && totalTokens(arm.meanTokens) === null)) return null;
  const columns: Figure<Arm>[] = [
    figure('Results', (arm) => arm.results, formatCount),
    ...TOKEN_KINDS.map((kind) =>
      figure(
        `${TOKEN_WORDS[kind]} tokens`,
        (arm: Arm) => arm.meanTokens[kind],
        (count) => (count === null ? UNKNOWN : formatTokens(Math.round(count))),
        { isCalledFor: (arm) => Boolean(arm.meanTokens[kind]) },
      ),
    ),
    MEAN_COST,
    TOTAL_COST,
    { name: 'Cost per pass', unit: 'USD', value: (arm) => arm.costPerPassUsd, text: formatCostPerPass },
    figure('Unpriced', (arm) => arm.unpricedResults, formatCount, {
      isCalledFor: (arm) => arm.unpricedResults > 0,
      terms: 'has:unknown-cost -verdict:skipped',
    }),
  ];
  const hasEstimates = arms.some((arm) => arm.costIsEstimate);
  return (
    <Panel
      title="Tokens and cost"
      aside={`Tokens are means of an attempt${hasEstimates ? '; ~ marks an estimate' : ''}`}
    >
      <ArmTable label="Tokens and cost" arms={arms} filter={filter} columns={columns} />
    </Panel>
  );
}
