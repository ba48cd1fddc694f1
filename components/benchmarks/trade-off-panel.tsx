'use client';

import { completeCost, paretoFront } from '@/lib/features/benchmarks/choice';
import type { Arm } from '@/lib/features/benchmarks/types/leaderboard';
import { describePasses, formatMeanCost } from '@/lib/features/benchmarks/words/arms';
import {
  formatDuration,
  formatDurationTick,
  formatInterval,
  formatPercent,
  formatUsdTick,
  plural,
} from '@/lib/util/numbers';
import { FrontChart, type FrontPoint } from '../charts/front-chart';
import { durationTicks, logTicks } from '../charts/log-ticks';
import { Legend } from '../charts/parts';
import { Panel } from '../ui/page';
import { useView } from '../ui/use-view';
import { Choice } from '../ui/view-links';
import { useArmSeries } from './arm-label';
import type { ArmsView } from './arm-table';
import { armUrl } from './links';

const MAX_NAMED = 12;

const PRICES = {
  cost: { of: completeCost, ticksFor: logTicks, formatPrice: formatUsdTick },
  latency: { of: (arm: Arm) => arm.meanLatencyMs, ticksFor: durationTicks, formatPrice: formatDurationTick },
};

export function TradeOffPanel({ arms, filter }: ArmsView) {
  const series = useArmSeries()(arms);
  const asked = useView().search.get('against');
  const pointsBy = (name: keyof typeof PRICES) =>
    arms.flatMap((arm, index): FrontPoint[] => {
      const [price, line] = [PRICES[name].of(arm), series[index]];
      if (price === null || arm.passRate === null || arm.interval === null || !line) return [];
      const facts = [
        { name: 'Pass rate', value: `${formatPercent(arm.passRate, 1)} (${describePasses(arm)})` },
        { name: '95% interval', value: formatInterval(arm.interval) },
        { name: 'Mean cost', value: formatMeanCost(arm) },
        { name: 'Mean latency', value: formatDuration(arm.meanLatencyMs) },
      ];
      return [{ ...line, href: armUrl(arm, filter), price, quality: arm.passRate, interval: arm.interval, facts }];
    });
  const usable = (['cost', 'latency'] as const).filter((name) => pointsBy(name).length > 1);
  const against = usable.find((name) => name === asked) ?? usable[0];
  if (!against) return null;
  const points = pointsBy(against);
  const unknown = Object.keys(PRICES).filter((name) => !usable.some((one) => one === name));
  return (
    <Panel
      title={`Pass rate against mean ${against}`}
      aside={
        <Choice
          label="Against"
          param="against"
          value={against}
          options={{ cost: 'Cost', latency: 'Latency' }}
          unavailable={Object.fromEntries(unknown.map((name) => [name, 'Known for fewer than two arms']))}
        />
      }
    >
      <FrontChart
        label={`Pass rate against mean ${against}`}
        points={points}
        front={paretoFront(points)}
        {...PRICES[against]}
      />
      <div className="flex flex-wrap gap-x-4 gap-y-1 px-4 pb-1.5 text-xs text-muted">
        <Legend series={series.filter(({ name }) => points.some((point) => point.name === name)).slice(0, MAX_NAMED)} />
      </div>
      <p className="px-4 pb-3 text-xs text-muted">
        Filled dots are the Pareto front: no other arm passes more for less. Grey lines are 95% intervals.
        {points.length < arms.length &&
          ` ${plural(arms.length - points.length, 'arm')} of unknown ${against} or pass rate left out.`}
      </p>
    </Panel>
  );
}
