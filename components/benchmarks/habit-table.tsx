'use client';

import type { ReactNode } from 'react';
import type { Behaviour, HabitBasis, HabitLine, RunGroup } from '@/lib/features/benchmarks/habits/types';
import {
  describeGroupScore,
  formatGroupScore,
  formatHabitRate,
  HABIT_KIND_WORDS,
  nameScore,
  nameSides,
} from '@/lib/features/benchmarks/habits/words';
import { formatP, formatPoints } from '@/lib/features/benchmarks/words/comparison';
import { Badge } from '../ui/badge';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { Meter } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { type Column, numberColumn } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { runsUrl } from '../ui/urls';

type Line = HabitLine & { isAlike: boolean };
type SideName = 'baseline' | 'candidate';

const SIDES = ['baseline', 'candidate'] as const;

function RunsLink({ group, label, children }: { group: RunGroup; label: string; children: ReactNode }) {
  if (group.runs === 0) return children;
  return (
    <Link href={runsUrl(group.filter)} title={`Open ${label}`} className="hover:underline">
      {children}
    </Link>
  );
}

const HABIT_COLUMN: Column<Line> = {
  name: 'Habit',
  value: ({ description }) => description,
  isRowHeading: true,
  headerClass: 'w-full',
  cellClass: ({ isAlike }) =>
    cx('min-w-48 whitespace-normal wrap-anywhere', isAlike ? 'pl-8 text-muted' : 'font-medium'),
  cell: ({ description, kind, isAlike }) => (
    <>
      {isAlike && 'In much the same runs: '}
      <Sentence text={description} /> {!isAlike && <Badge>{HABIT_KIND_WORDS[kind]}</Badge>}
    </>
  ),
};

const rateColumn = (side: SideName, name: string): Column<Line> => ({
  name,
  value: (line) => line[side].rate,
  text: (line) => formatHabitRate(line[side]),
  parts: {
    share: (line) => line[side].rate,
    'runs with it': (line) => line[side].count,
    runs: (line) => line[side].runs,
  },
  isNumber: true,
  cell: ({ [side]: own, isAlike }) => (
    <RunsLink group={own.with} label={`the runs with this habit (${name})`}>
      {formatHabitRate(own)}
      {!isAlike && (
        <span className={cx('mt-1 block min-w-24', own.count === 0 && '**:min-w-0')}>
          <Meter share={own.rate} fill={side === 'candidate' ? 'bg-accent-fill' : 'bg-quiet-fill'} />
        </span>
      )}
    </RunsLink>
  ),
});

/** Under the score of both arms together comes each arm's, since a better arm lifts whatever habits it has. */
const scoreColumn = (half: 'with' | 'without', basis: HabitBasis): Column<Line> => ({
  name: `${nameScore(basis)} ${half}`,
  value: ({ [half]: group }) => group.passRate ?? group.meanScore,
  text: (line) => describeGroupScore(line[half]),
  parts: { mean: ({ [half]: group }) => group.passRate ?? group.meanScore, runs: (line) => line[half].runs },
  isNumber: true,
  cell: (line) => (
    <>
      <RunsLink group={line[half]} label={`all the runs ${half} this habit`}>
        {describeGroupScore(line[half])}
      </RunsLink>
      {basis.design === 'arms' && !line.isAlike && (
        <span className="flex justify-end gap-2 text-xs text-muted">
          {SIDES.map((side, index) => {
            const [name, group] = [nameSides('arms')[index], line[side][half]];
            return (
              <RunsLink key={side} group={group} label={`the runs ${half} this habit (${name})`}>
                <span>
                  {name} {formatGroupScore(group)}
                </span>
              </RunsLink>
            );
          })}
        </span>
      )}
    </>
  ),
});

export function HabitTable({ label, lines, basis }: { label: string; lines: Behaviour[]; basis: HabitBasis }) {
  const [a, b] = nameSides(basis.design);
  const columns: Column<Line>[] = [
    HABIT_COLUMN,
    rateColumn('baseline', a),
    rateColumn('candidate', b),
    numberColumn('Points', (line: Line) => line.difference, formatPoints, {
      value: ({ difference }) => difference * 100,
      title: ({ adjustedP }) => `Adjusted p: ${formatP(adjustedP)}`,
    }),
    scoreColumn('with', basis),
    scoreColumn('without', basis),
    {
      name: 'Adjusted p',
      value: ({ adjustedP }) => adjustedP,
      text: ({ adjustedP }) => formatP(adjustedP),
      isHidden: true,
    },
    { name: 'Filter', value: ({ term }) => term, isHidden: true },
  ];
  const rows = lines.flatMap(({ alike, ...line }) => [
    { ...line, isAlike: false },
    ...alike.map((one) => ({ ...one, isAlike: true })),
  ]);
  return <DataTable label={label} columns={columns} rows={rows} getKey={({ term }) => term} />;
}
