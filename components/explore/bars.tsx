'use client';

import { MEASURES, titleMeasure } from '@/lib/features/explore/measures';
import { countAttempts } from '@/lib/features/explore/rows';
import type { Exploration, Row } from '@/lib/features/explore/types';
import { describeShare, nameGroup } from '@/lib/features/explore/words';
import { extent } from '@/lib/util/collections';
import { formatCount, formatInterval } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { type Column, hideName, numberColumn, splitInterval } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { useModelFill } from '../ui/viewer';
import { buildKeyColumns, getRowId } from './keys';
import { useRowUrl } from './links';

export function Bars({ dimensions, rows, total, measure }: Exploration) {
  const [rowUrl, modelFill] = [useRowUrl(), useModelFill()];
  const { value, format, unit, isRate } = MEASURES[measure];
  // Bars start at zero, and a score can be below it.
  const [low = 0, high = 0] = extent([0, ...(isRate ? [1] : rows.map(value))]).map(Number);
  const span = (from: number, to: number) => ({
    left: `${((Math.min(from, to) - low) / (high - low || 1)) * 100}%`,
    width: `${(Math.abs(to - from) / (high - low || 1)) * 100}%`,
  });
  const modelAt = dimensions.findIndex(({ name }) => name === 'model');
  const href = (row: Row) => rowUrl(row, measure);

  function renderBar(row: Row) {
    const amount = value(row);
    if (amount === null) return <span className="text-xs text-muted">unknown</span>;
    const background = modelAt < 0 ? 'var(--color-accent-fill)' : modelFill(String(row.key[modelAt]));
    const label = `${nameGroup(dimensions, row)}: ${format(row)}`;
    return (
      <Link href={href(row)} tabIndex={-1} aria-label={label} title={label} className="relative block h-4 bg-panel">
        <span
          className="absolute inset-y-0 min-w-px rounded-r-xs"
          style={{ ...span(0, amount), background, opacity: row.key.at(-1) === false ? 0.4 : 0.85 }}
        />
        {measure === 'pass-rate' && row.interval && (
          <span className="absolute top-1 flex h-2 items-center border-x border-ink" style={span(...row.interval)}>
            <span className="h-px w-full bg-ink" />
          </span>
        )}
      </Link>
    );
  }

  const title = measure === 'share' ? describeShare(dimensions) : titleMeasure(measure, total);
  const interval: Column<Row> = {
    ...{ name: '95% interval', isNumber: true, canSort: false, cellClass: 'text-muted', href },
    value: (row) => row.interval && formatInterval(row.interval),
    text: (row) => formatInterval(row.interval),
    parts: splitInterval((row) => row.interval),
  };
  const count = numberColumn(titleMeasure('runs', total), (row: Row) => countAttempts(row), formatCount, {
    href: (row) => rowUrl(row),
    cellClass: 'text-muted',
  });
  const columns: Column<Row>[] = [
    ...buildKeyColumns(dimensions, (row) => rowUrl(row)),
    { name: 'Bar', header: hideName, cell: renderBar, className: 'w-full min-w-32' },
    { name: title, id: measure, value, unit, text: format, href, isNumber: true, cellClass: 'font-semibold' },
    ...(measure === 'pass-rate' ? [interval] : []),
    ...(measure === 'runs' ? [] : [count]),
  ];
  return (
    <DataTable
      label="Bars"
      columns={columns}
      rows={rows}
      getKey={getRowId}
      isSortable
      isVirtual
      className="max-h-[70dvh]"
    />
  );
}
