'use client';

import { ArrowDown, ArrowUp } from 'lucide-react';
import { armKey } from '@/lib/features/benchmarks/arms';
import type { ArmChange, NightChanges } from '@/lib/features/benchmarks/night-changes';
import { formatGap, formatPoints } from '@/lib/features/benchmarks/words/comparison';
import { listGaps, listMovedCases } from '@/lib/features/benchmarks/words/nights';
import { armName } from '@/lib/features/words';
import { formatCount, formatPercent, UNKNOWN } from '@/lib/util/numbers';
import { ArmLabel } from '../benchmarks/arm-label';
import { armChangeUrl, nightUrl } from '../benchmarks/night-links';
import { Warnings } from '../benchmarks/suite-page';
import { Link } from '../ui/link';
import { Panel, PanelNote } from '../ui/page';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';

const TITLE = 'Pass rate since the last batch';
const MAX_GAPS = 5;

function Points({ difference }: ArmChange) {
  if (!difference) return difference === null ? UNKNOWN : 'level';
  const Arrow = difference < 0 ? ArrowDown : ArrowUp;
  return (
    <span
      className={`inline-flex items-center gap-0.5 align-top font-medium ${difference < 0 ? 'text-bad' : 'text-good'}`}
    >
      <Arrow aria-label={difference < 0 ? 'down' : 'up'} className="size-3.5" />
      {formatGap(difference)}
    </span>
  );
}

function listColumns(filter: string): Column<ArmChange>[] {
  const href = (change: ArmChange) => armChangeUrl(change, filter);
  const nightColumns = (name: string, side: 'previous' | 'latest'): Column<ArmChange>[] => [
    {
      name,
      unit: 'pass rate',
      isNumber: true,
      value: (change) => change[side].passRate,
      text: (change) => formatPercent(change[side].passRate),
      title: (change) => change[side].batches.join(', '),
      cell: (change) => (
        <Link href={nightUrl(change, side, filter)} className="flex items-baseline justify-end gap-2">
          <span className="max-w-28 truncate text-xs text-muted normal-nums">{change[side].name}</span>
          <span className="w-10">{formatPercent(change[side].passRate)}</span>
        </Link>
      ),
    },
    { name: `${name} batch`, value: (change) => change[side].batches.join(', '), isHidden: true },
  ];
  const describeMoved = (change: ArmChange) => listMovedCases(change).join(' ');
  return [
    {
      name: 'Suite',
      value: ({ suite }) => suite,
      title: ({ suite }) => suite,
      cellClass: 'max-w-40 truncate text-muted',
    },
    {
      name: 'Arm',
      value: armName,
      cell: (arm) => <ArmLabel arm={arm} />,
      isRowHeading: true,
      cellClass: 'max-w-44 font-medium xl:max-w-64',
    },
    ...nightColumns('Previous', 'previous'),
    ...nightColumns('Latest', 'latest'),
    {
      name: 'Change',
      unit: 'points',
      isNumber: true,
      value: ({ difference }) => difference && difference * 100,
      text: ({ difference }) => formatPoints(difference),
      cell: (change) => (
        <Link href={href(change)}>
          <Points {...change} />
        </Link>
      ),
    },
    { name: 'Cases', isNumber: true, value: ({ cases }) => cases, text: ({ cases }) => formatCount(cases), href },
    {
      name: 'What moved',
      value: describeMoved,
      title: describeMoved,
      cell: (change) => describeMoved(change) && <Link href={href(change)}>{describeMoved(change)}</Link>,
      headerClass: 'w-full',
      cellClass: 'max-w-0 min-w-32 truncate text-muted',
    },
  ];
}

export function ChangesPanel({ changes, filter }: { changes: NightChanges; filter: string }) {
  if (changes.arms.length === 0)
    return (
      <Panel title={TITLE}>
        <PanelNote>No arm {filter && 'in this filter '}has an earlier batch with verdicts to compare with.</PanelNote>
      </Panel>
    );
  const gaps = listGaps(changes);
  const shown =
    gaps.length > MAX_GAPS + 1
      ? [...gaps.slice(0, MAX_GAPS), `${formatCount(gaps.length - MAX_GAPS)} more arms differ between the batches.`]
      : gaps;
  return (
    <Panel title={TITLE} aside="Each arm against its own previous batch, on the cases that both ran">
      <DataTable label={TITLE} columns={listColumns(filter)} rows={changes.arms} getKey={armKey} className="max-h-80" />
      <Warnings warnings={shown} className="border-t px-4 py-2.5" />
    </Panel>
  );
}
