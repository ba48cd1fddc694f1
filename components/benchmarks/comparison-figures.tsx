'use client';

import { CircleHelp, type LucideIcon, TrendingDown, TrendingUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { armKey } from '@/lib/features/benchmarks/arms';
import type { Change, Comparison, Judgement, PairedTest, Side } from '@/lib/features/benchmarks/types/comparison';
import { formatChance } from '@/lib/features/benchmarks/words/arms';
import {
  describeChange,
  describePoints,
  describeRule,
  describeSide,
  explainVerdict,
  formatP,
  formatPoints,
  formatPointsInterval,
} from '@/lib/features/benchmarks/words/comparison';
import { armName } from '@/lib/features/words';
import { formatCost, formatCount, formatDuration, formatPercent, formatUsd, plural } from '@/lib/util/numbers';
import { type Axis, AxisLabels, IntervalPlot, linearScale } from '../charts/range-plot';
import { Link } from '../ui/link';
import { Panel } from '../ui/page';
import { type Column, hideName, numberColumn, splitInterval } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { GraderMarks } from './arm-label';
import { ARM_COLUMN } from './arm-table';
import { sideUrl } from './side-links';

const FINDINGS: Record<Judgement, [icon: LucideIcon, word: string, tone: string]> = {
  better: [TrendingUp, 'Better', 'text-good'],
  worse: [TrendingDown, 'Worse', 'text-bad'],
  undecided: [CircleHelp, 'Undecided', 'text-muted'],
};

function Finding({ of }: { of: keyof typeof FINDINGS }) {
  const [Icon, word, tone] = FINDINGS[of];
  return (
    <span className={`inline-flex items-center gap-1.5 align-top font-medium ${tone}`}>
      <Icon aria-hidden className="size-3.5" />
      {word}
    </span>
  );
}

/** Symmetric about zero, and wide enough for every interval. */
function axisFor(tests: Pick<PairedTest, 'interval'>[]): Axis {
  const widest = Math.max(0, ...tests.flatMap(({ interval }) => interval?.map(Math.abs) ?? []));
  const reach = [0.1, 0.2, 0.4, 0.6].find((round) => round >= widest) ?? 1;
  return { scale: linearScale(-reach, reach), ticks: [-reach, -reach / 2, 0, reach / 2, reach] };
}

const formatTick = (share: number) => formatPoints(share).replace('.0', '');

function GapPlot({ axis, test }: { axis: Axis; test: Pick<PairedTest, 'difference' | 'interval'> }) {
  return (
    <IntervalPlot
      axis={axis}
      colour="var(--color-accent)"
      value={test.difference}
      interval={test.interval}
      reference={0}
    />
  );
}

const plotColumn = <Row,>(axis: Axis | null, cell: (row: Row) => ReactNode): Column<Row> => ({
  name: 'Plot',
  className: 'w-full min-w-48 px-8! max-lg:hidden',
  header: (name) => (
    <>
      {hideName(name)}
      {axis && <AxisLabels axis={axis} format={formatTick} />}
    </>
  ),
  cell,
});

interface FigureRow {
  name: string;
  unit?: string;
  values: Record<'A' | 'B', number | null>;
  format(value: number | null): string;
  change: string;
  plot?: ReactNode;
}

export function ComparisonFigures({ comparison }: { comparison: Comparison }) {
  const { baseline: a, candidate: b, costUsd, latencyMs, rule, difference, verdict } = comparison;
  const axis = difference === null ? null : axisFor([comparison]);
  function toRow(name: string, change: Change | null, format: FigureRow['format'], formatGap = format): FigureRow {
    const basis = change && change.cases < comparison.cases ? `, on ${plural(change.cases, 'case')}` : '';
    const values = { A: change?.baseline ?? null, B: change?.candidate ?? null };
    return { name, values, format, change: change ? describeChange(change, formatGap) + basis : 'unknown' };
  }
  const f1 = { name: 'F1', values: { A: a.f1, B: b.f1 }, format: formatChance };
  const rows: FigureRow[] = [
    {
      name: 'Pass rate',
      values: { A: a.passRate, B: b.passRate },
      format: (share) => formatPercent(share, 1),
      change: axis ? describePoints(comparison) : 'unknown',
      plot: axis && <GapPlot axis={axis} test={comparison} />,
    },
    ...(rule.f1Change === null ? [] : [{ ...f1, change: `${formatPoints(rule.f1Change)} points` }]),
    {
      ...toRow('Mean cost', costUsd, (usd) => formatCost(usd, { isEstimate: costUsd?.isEstimate }), formatUsd),
      unit: 'USD',
    },
    { ...toRow('Mean latency', latencyMs, formatDuration), unit: 'ms' },
  ];
  function sideColumn(letter: 'A' | 'B', side: Side): Column<FigureRow> {
    const href = sideUrl(side, letter === 'A' ? b : a);
    return {
      name: `${letter}: ${side.arms.length === 1 && side.arms[0] ? armName(side.arms[0]) : plural(side.arms.length, 'arm')}`,
      isNumber: true,
      value: ({ values }) => values[letter],
      text: ({ values, format }) => format(values[letter]),
      href: () => href,
      header: (name) => (
        <div title={describeSide(side)}>
          <span className="flex items-center justify-end gap-1.5">
            <GraderMarks of={side} />
            <Link href={href} className="link max-w-24 sm:max-w-36 truncate xl:max-w-56">
              {name}
            </Link>
          </span>
          <span className="ml-auto block max-w-24 sm:max-w-36 truncate xl:max-w-56 font-normal">
            {side.batches.length === 1 ? ` ${side.batchNames[0]}` : ` ${side.batches.length} batches`}
          </span>
        </div>
      ),
    };
  }
  const columns: Column<FigureRow>[] = [
    {
      name: 'Figure',
      value: ({ name, unit }) => (unit ? `${name} (${unit})` : name),
      text: ({ name }) => name,
      isRowHeading: true,
      cellClass: 'font-medium',
    },
    sideColumn('A', a),
    sideColumn('B', b),
    {
      name: 'Change, with its interval',
      value: ({ change }) => change,
      className: 'pl-6',
      cellClass: 'min-w-40 tabular-nums max-xl:whitespace-normal',
    },
    plotColumn(axis, ({ plot }) => plot),
  ];
  return (
    <Panel title="On the cases that both ran">
      <DataTable
        label="B against A"
        columns={columns}
        rows={rows}
        getKey={({ name }) => name}
        headerClass="align-bottom"
      />
      <dl className="grid gap-x-4 gap-y-1 border-t px-4 py-2.5 sm:grid-cols-[max-content_1fr]">
        <dt className="text-muted">Paired test</dt>
        <dd>
          <Finding of={verdict} /> <span className="ml-2">{explainVerdict(verdict)}</span>
        </dd>
        <dt className="text-muted">Regression rule, by size alone</dt>
        <dd>{describeRule(comparison)}</dd>
      </dl>
    </Panel>
  );
}

export function ArmByArm({ arms }: Pick<Comparison, 'arms'>) {
  const axis = axisFor(arms);
  const columns: Column<(typeof arms)[number]>[] = [
    ARM_COLUMN,
    { name: 'Verdict', value: (arm) => arm.verdict, cell: (arm) => <Finding of={arm.verdict} /> },
    numberColumn('Cases', (arm) => arm.cases, formatCount),
    {
      name: 'Points',
      isNumber: true,
      value: ({ difference }) => difference && difference * 100,
      text: (arm) => formatPoints(arm.difference),
      cellClass: 'font-semibold',
    },
    {
      name: '95% interval',
      isNumber: true,
      canSort: false,
      value: (arm) => arm.interval && formatPointsInterval(arm.interval),
      text: (arm) => formatPointsInterval(arm.interval),
      parts: splitInterval(({ interval }) => interval && [interval[0] * 100, interval[1] * 100]),
    },
    plotColumn(axis, (arm) => <GapPlot axis={axis} test={arm} />),
    numberColumn('p', (arm) => arm.p, formatP),
    numberColumn('Holm p', (arm) => arm.adjustedP, formatP),
  ];
  return (
    <Panel
      title="Each arm of B by itself"
      aside={`Verdicts follow p after Holm's adjustment for ${plural(arms.length, 'test')}`}
    >
      <DataTable label="Each arm of B" columns={columns} rows={arms} getKey={armKey} isSortable />
    </Panel>
  );
}
