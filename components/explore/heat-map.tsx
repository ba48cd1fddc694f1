'use client';

import { MEASURES, nameAttempt } from '@/lib/features/explore/measures';
import { countAttempts } from '@/lib/features/explore/rows';
import type { Exploration, Row } from '@/lib/features/explore/types';
import { nameGroup } from '@/lib/features/explore/words';
import { extent, groupBy } from '@/lib/util/collections';
import { formatInterval, plural } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { NameScope } from '../ui/short-name';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { KeyLabel } from './keys';
import { opensResults, useRowUrl } from './links';

const MAX_COLUMNS = 40;

/** The rows that differ only in the last dimension. */
interface Line {
  id: string;
  first: Row;
  cells: Map<Row['key'][number] | undefined, Row>;
}

export function HeatMap({ dimensions, rows, total, measure }: Exploration) {
  const rowUrl = useRowUrl();
  const { value, format, isRate } = MEASURES[measure];
  const last = dimensions.length - 1;
  const lines = [...groupBy(rows, ({ key }) => JSON.stringify(key.slice(0, last)))].flatMap(([id, own]): Line[] =>
    own[0] ? [{ id, first: own[0], cells: new Map(own.map((row) => [row.key[last], row])) }] : [],
  );
  const examples = new Map(rows.map((row) => [row.key[last], row]));
  const heads = (dimensions[last]?.keys ?? []).flatMap((key) => examples.get(key) ?? []);
  // A group with no value, such as all that did not fail, would leave every other cell pale.
  const scaled = rows.filter(({ key }) => !key.includes(null));
  const [low = 0, high = 0] = extent([0, ...(isRate ? [1] : (scaled.length ? scaled : rows).map(value))]).map(Number);
  const tint = (amount: number | null) =>
    amount === null
      ? undefined
      : `color-mix(in oklab, var(--color-accent-fill) ${Math.round(4 + (56 * (Math.min(Math.max(amount, low), high) - low)) / (high - low || 1))}%, var(--color-page))`;

  function renderCell(row: Row) {
    const isOtherCount = opensResults(row, measure) && row.results !== countAttempts(row);
    const count = isOtherCount ? plural(row.results, 'result') : plural(countAttempts(row), nameAttempt(total));
    const interval = measure === 'pass-rate' && row.interval ? `, 95% interval ${formatInterval(row.interval)}` : '';
    return (
      <Link
        href={rowUrl(row, measure)}
        title={`${nameGroup(dimensions, row)}: ${format(row)}${interval}`}
        className="flex h-8 items-center justify-center gap-2 px-2.5 tabular-nums hover:underline"
        style={{ background: tint(value(row)) }}
      >
        <span className="font-semibold">{format(row)}</span>
        {measure !== 'runs' && <span className="text-xs">{count}</span>}
      </Link>
    );
  }

  const columns: Column<Line>[] = [
    ...dimensions.slice(0, last).map(
      ({ title }, index): Column<Line> => ({
        ...{ id: `by-${index + 1}`, name: title, isRowHeading: true, cellClass: 'max-w-48 lg:max-w-96' },
        value: ({ first }) => first.labels[index] ?? null,
        cell: ({ first }) => <KeyLabel dimensions={dimensions} row={first} index={index} />,
      }),
    ),
    ...heads.slice(0, MAX_COLUMNS).map((head): Column<Line> => {
      const read = <T,>(get: (row: Row) => T) => {
        return ({ cells }: Line) => {
          const row = cells.get(head.key[last]);
          return row ? get(row) : null;
        };
      };
      return {
        id: JSON.stringify(head.key[last]),
        name: head.labels[last] ?? '',
        header: () => (
          <span className="mx-auto block w-fit max-w-44">
            <KeyLabel dimensions={dimensions} row={head} index={last} />
          </span>
        ),
        value: read(value),
        text: (line) => read(format)(line) ?? '',
        cell: (line) => read(renderCell)(line) ?? <span className="sr-only">none</span>,
        cellClass: 'min-w-24 border-l p-0',
        cellStyle: () => ({ width: `${70 / heads.length}%` }),
      };
    }),
  ];
  return (
    <NameScope names={rows.flatMap(({ labels }) => labels.filter((_, index) => dimensions[index]?.name === 'case'))}>
      <DataTable
        label="Heat map"
        columns={columns}
        rows={lines}
        getKey={({ id }) => id}
        isVirtual
        className="max-h-[70dvh]"
      />
      <p className="flex flex-wrap items-center gap-2 border-t px-4 py-2 text-xs text-muted">
        Lower
        <span
          className="h-2 w-24 rounded-xs"
          style={{ background: `linear-gradient(to right, ${tint(low)}, ${tint(high)})` }}
        />
        higher. Columns: {dimensions[last]?.title}. An empty cell has no {nameAttempt(total)}s.
        {heads.length > MAX_COLUMNS &&
          ` These are the first ${MAX_COLUMNS} of ${heads.length} columns; the table has all.`}
      </p>
    </NameScope>
  );
}
