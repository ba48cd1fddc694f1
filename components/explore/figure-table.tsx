'use client';

import { listKnownMeasures, MEASURES, titleMeasure } from '@/lib/features/explore/measures';
import type { Exploration, Row } from '@/lib/features/explore/types';
import { describeShare } from '@/lib/features/explore/words';
import { narrow } from '@/lib/filter/edit';
import { formatCount, formatInterval, plural } from '@/lib/util/numbers';
import { type Column, splitInterval } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { buildKeyColumns, getRowId } from './keys';
import { useRowUrl } from './links';

export const describePasses = ({ passed, graded, cases }: Row): string =>
  `${formatCount(passed)} of ${formatCount(graded)} passed, on ${plural(cases, 'case')}`;

export function FigureTable({ dimensions, rows, total, measure }: Exploration) {
  const rowUrl = useRowUrl();
  const interval: Column<Row> = {
    name: '95% interval',
    value: (row) => row.interval && formatInterval(row.interval),
    text: (row) => formatInterval(row.interval),
    parts: splitInterval((row) => row.interval),
    title: describePasses,
    href: (row) => rowUrl(row, 'pass-rate'),
    isNumber: true,
    canSort: false,
    cellClass: 'text-muted',
  };
  // No one list holds both runs and results that have no run, so each gets its own count.
  const counts: Column<Row>[] = [
    {
      name: 'Runs',
      value: (row) => row.runs,
      href: (row) => (row.runs ? rowUrl({ ...row, resultsWithoutRun: 0 }) : null),
    },
    {
      name: 'Results with no run',
      value: (row) => row.resultsWithoutRun,
      href: (row) => rowUrl({ ...row, runs: 0, filter: narrow(row.filter, '-has:run') }),
    },
  ];
  const figures = listKnownMeasures(rows).flatMap((name): Column<Row>[] => {
    if (name === 'runs' && total.runs && total.resultsWithoutRun)
      return counts.map((count) => ({ ...count, isNumber: true }));
    const { value, format, unit } = MEASURES[name];
    const column: Column<Row> = {
      name: name === 'share' ? describeShare(dimensions) : titleMeasure(name, total),
      ...{ id: name, value, unit, text: format, isNumber: true },
      href: (row) => rowUrl(row, name),
      cellClass: name === measure && 'font-semibold',
    };
    return name === 'pass-rate' ? [{ ...column, title: describePasses }, interval] : [column];
  });
  return (
    <DataTable
      label="Groups"
      columns={[
        ...buildKeyColumns(dimensions, (row) => rowUrl(row)),
        ...figures.map((column) => ({ ...column, headerClass: 'whitespace-normal' })),
      ]}
      rows={rows}
      getKey={getRowId}
      isSortable
      isVirtual
      className="max-h-[70dvh]"
    />
  );
}
