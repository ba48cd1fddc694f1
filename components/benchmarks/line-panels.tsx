'use client';

import { armKey } from '@/lib/features/benchmarks/arms';
import type { Arm, Trend } from '@/lib/features/benchmarks/types/leaderboard';
// A line an arm: over repeated trials, and over batches.
import { formatChance } from '@/lib/features/benchmarks/words/arms';
import { narrow, term } from '@/lib/filter/edit';
import { distinct } from '@/lib/util/collections';
import { formatPercent, plural } from '@/lib/util/numbers';
import { Legend, type Series } from '../charts/parts';
import { TimeChart, type TimePoint } from '../charts/time-chart';
import { Panel } from '../ui/page';
import { useArmSeries } from './arm-label';
import { type ArmsView, ArmTable } from './arm-table';
import { figure } from './figure-table';
import { armUrl, tabUrl } from './links';
import { trendPointUrl } from './night-links';

const MAX_LINES = 8;
const MAX_K_COLUMNS = 5;

function Lines({ label, points, series, of }: { label: string; points: TimePoint[]; series: Series[]; of: number }) {
  return (
    <div className="min-w-0">
      <TimeChart
        label={label}
        points={points}
        series={series}
        format={(share) => formatPercent(share, 1)}
        formatTick={(share) => formatPercent(share)}
        isShare
        joinsGaps
        height={220}
      />
      <div className="flex flex-wrap gap-x-4 gap-y-1 px-4 pb-3 text-xs text-muted">
        <Legend series={series} />
        {of > series.length && `The first ${series.length} of ${of} arms; filter for others.`}
      </div>
    </div>
  );
}

export function TrialsPanel({ arms: all, filter }: ArmsView) {
  const toSeries = useArmSeries();
  const arms = all.filter(({ passHatK }) => passHatK[2] !== undefined);
  const [first] = arms;
  if (!first) return null;
  const ks = distinct(arms.flatMap(({ passHatK }) => Object.keys(passHatK)));
  const points = ks.map(
    (k): TimePoint => ({
      label: `k = ${k}`,
      title: `pass^${k}`,
      hrefOf(key) {
        const arm = arms.find((one) => armKey(one) === key);
        return arm ? armUrl(arm, filter) : tabUrl(first.suite, 'cases', { filter, show: 'flaky' });
      },
      values: Object.fromEntries(arms.map((arm) => [armKey(arm), arm.passHatK[k] ?? null])),
    }),
  );
  const tabled = ks.filter((_, index) => index < MAX_K_COLUMNS - 1 || index === ks.length - 1);
  const columns = [
    ...tabled.map((k) => figure(`pass^${k}`, (arm: Arm) => arm.passHatK[k] ?? null, formatChance)),
    ...tabled.slice(1).map((k) => figure(`pass@${k}`, (arm: Arm) => arm.passAtK[k] ?? null, formatChance)),
  ];
  return (
    <Panel title="Repeated trials" aside="pass^k: all of k trials pass. pass@k: at least one does.">
      <Lines label="pass^k against k" points={points} series={toSeries(arms.slice(0, MAX_LINES))} of={arms.length} />
      <div className="border-t">
        <ArmTable label="Repeated trials" arms={arms} filter={filter} columns={columns} />
      </div>
    </Panel>
  );
}

export function TrendPanel({ trend, arms, filter }: ArmsView & { trend: Trend }) {
  const toSeries = useArmSeries();
  const [first] = arms;
  if (!first || trend.length < 2) return null;
  const points = trend.map(
    ({ batch, name, arms: ran }): TimePoint => ({
      label: name.length > 24 ? `${name.slice(0, 23)}…` : name,
      title: name,
      hrefOf(key) {
        const point = ran.find((one) => armKey(one) === key);
        return point
          ? trendPointUrl(point, trend, filter)
          : tabUrl(first.suite, '', { filter: narrow(filter, term('batch', batch)) });
      },
      values: Object.fromEntries(ran.map((arm) => [armKey(arm), arm.passRate])),
    }),
  );
  const all = trend.flatMap((point) => point.arms);
  const unplotted = all.filter(({ passRate }) => passRate === null).length;
  const basis = [
    'Oldest first',
    (unplotted > 0 || all.some(({ otherCases }) => otherCases > 0)) &&
      "On the cases that an arm's last two batches both ran",
    unplotted > 0 && `${plural(unplotted, 'point')} left out for lacking over a tenth of them`,
  ];
  return (
    <Panel title="Pass rate by batch" aside={basis.filter(Boolean).join(' · ')}>
      <Lines label="Pass rate by batch" points={points} series={toSeries(arms.slice(0, MAX_LINES))} of={arms.length} />
    </Panel>
  );
}
