// A table with one row per arm, in which each figure links to the results that it counts.

import type { ReactNode } from 'react';
import type { Interval, Totals } from '@/lib/features/benchmarks/types/leaderboard';
import { describePasses, formatMeanCost, formatTotalCost } from '@/lib/features/benchmarks/words/arms';
import { formatCount, formatDuration, formatInterval, formatPercent } from '@/lib/util/numbers';
import { AxisLabels, IntervalPlot, SHARE_AXIS } from '../charts/range-plot';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { type Column, splitInterval } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';

export interface Figure<Row> extends Pick<Column<Row>, 'name' | 'unit' | 'canSort' | 'parts'> {
  /** A column with no value in any row is left out. */
  value(row: Row): number | string | null;
  text(row: Row): string;
  /** Whether a row needs this column, for columns that a value alone should not show. */
  isCalledFor?(row: Row): boolean;
  /** Narrows the link to the results that the figure counts. */
  terms?: string;
  mark?: ReactNode;
  isMain?: boolean;
  /** Left out of a narrow window. */
  isMinor?: boolean;
  /** Drawn beside the text, in whatever width is left. */
  plot?: { axis: ReactNode; of(row: Row): ReactNode };
}

const MAX_PACKED_COLUMNS = 4;

interface FigureTableProps<Row> {
  label: string;
  rows: Row[];
  getKey(row: Row): string;
  headings: Column<Row>[];
  columns: Figure<Row>[];
  hrefOf(row: Row, terms: string): string;
  /** Says that rows were left out, so that sorting would mislead. */
  isPartial?: boolean;
}

const beside = (text: ReactNode, plot: ReactNode) => (
  <span className="flex items-center gap-8">
    <span className="w-20 shrink-0">{text}</span>
    <span className="mr-3 w-full min-w-24 max-lg:hidden">{plot}</span>
  </span>
);

export function FigureTable<Row extends object>({
  headings,
  columns,
  hrefOf,
  isPartial,
  ...table
}: FigureTableProps<Row>) {
  const figures = columns.filter(({ value, isCalledFor }) =>
    table.rows.some((row) => value(row) !== null && (isCalledFor?.(row) ?? true)),
  );
  function toColumn({ terms = '', plot, mark, isMain, isMinor, ...figure }: Figure<Row>): Column<Row> {
    const isAllZero = !isMain && table.rows.every((row) => figure.value(row) === 0);
    return {
      ...figure,
      isNumber: true,
      className: cx(isMinor && 'max-xl:hidden', isAllZero && 'max-lg:hidden', plot && 'w-full'),
      cellClass: isMain && 'font-semibold',
      header: (name) =>
        plot ? (
          beside(name, plot.axis)
        ) : (
          <span className="inline-flex items-center gap-1 align-top">
            {mark}
            {name}
          </span>
        ),
      cell(row) {
        const [value, content] = [figure.value(row), plot ? beside(figure.text(row), plot.of(row)) : figure.text(row)];
        if (value === null || (terms && value === 0)) return content;
        return (
          <Link href={hrefOf(row, terms)} tabIndex={terms ? 0 : -1}>
            {content}
          </Link>
        );
      },
    };
  }
  const asHeading = { isRowHeading: true, cellClass: 'max-w-44 font-medium lg:max-w-60 xl:max-w-80' };
  const isSparse = figures.length <= MAX_PACKED_COLUMNS && !figures.some(({ plot }) => plot);
  return (
    <DataTable
      {...table}
      columns={[...headings.map((heading) => ({ ...heading, ...asHeading })), ...figures.map(toColumn)]}
      isSortable={!isPartial && table.rows.length > 1}
      className={cx(isSparse && 'packed xl:[&_.num]:min-w-28')}
    />
  );
}

export function figure<Row>(
  name: string,
  value: (row: Row) => number | null,
  format: (value: number | null) => string,
  rest: Partial<Figure<Row>> = {},
): Figure<Row> {
  return { name, value, text: (row) => format(value(row)), ...rest };
}

export const duration = <Row,>(name: string, value: (row: Row) => number | null, isMinor = false): Figure<Row> =>
  figure(name, value, formatDuration, { unit: 'ms', isMinor });

export const MEAN_COST: Figure<Totals> = {
  name: 'Mean cost',
  unit: 'USD',
  value: (row) => row.meanCostUsd,
  text: formatMeanCost,
};
export const TOTAL_COST: Figure<Totals> = {
  name: 'Total cost',
  unit: 'USD',
  value: (row) => row.totalCostUsd,
  text: formatTotalCost,
};

type Rated = Totals & { interval: Interval | null };

/** The pass rate with its interval, drawn as ranked dots, and the counts that it comes from. */
export function rateColumns<Row extends Rated>(colourOf: (row: Row) => string): Figure<Row>[] {
  const percent = (share: number | null) => formatPercent(share, 1);
  return [
    figure('Pass rate', (row) => row.passRate, percent, { isMain: true }),
    {
      name: '95% interval',
      canSort: false,
      value: ({ interval }) => interval?.map((end) => end.toFixed(4)).join(' to ') ?? null,
      text: ({ interval }) => formatInterval(interval),
      parts: splitInterval(({ interval }) => interval),
      plot: {
        axis: <AxisLabels axis={SHARE_AXIS} format={(share) => (share % 0.5 ? '' : formatPercent(share))} />,
        of: (row) => (
          <IntervalPlot axis={SHARE_AXIS} colour={colourOf(row)} value={row.passRate} interval={row.interval} />
        ),
      },
    },
    { name: 'Passed', value: (row) => row.passed, text: describePasses, terms: 'verdict:passed' },
    figure('Failed', (row) => (row.listsOnlyPassed ? null : row.failed), formatCount, {
      terms: 'verdict:failed',
      isMinor: true,
    }),
    figure('Errored', (row) => row.errored, formatCount, { terms: 'verdict:errored' }),
    figure('Of scored', (row) => row.passRateOfScored, percent, {
      isCalledFor: (row) => row.errored > 0,
      isMinor: true,
    }),
    figure('Skipped', (row) => row.skipped, formatCount, {
      isCalledFor: (row) => row.skipped > 0,
      terms: 'verdict:skipped',
      isMinor: true,
    }),
    figure('Unscored', (row) => row.unscored, formatCount, {
      isCalledFor: (row) => row.unscored > 0,
      terms: 'verdict:unscored',
    }),
  ];
}
