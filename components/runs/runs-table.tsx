'use client';

import { useRouter } from 'next/navigation';
import type { CSSProperties, MouseEvent } from 'react';
import type { RunSummary } from '@/lib/features/runs/types';
import { RUN_SORTS, type RunOrder } from '@/lib/model/sorting';
import { sumOf } from '@/lib/util/collections';
import { cx } from '../ui/cx';
import { Sentence } from '../ui/sentence';
import { useShownColumns } from '../ui/table/column-menu';
import { type Column, hideName } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { runUrl } from '../ui/urls';
import { useHotkeys } from '../ui/use-hotkeys';
import { useView } from '../ui/use-view';
import { RUN_COLUMN_CHOICE, RUN_COLUMNS, type RunRow, STATUS_WIDTH } from './columns';
import { useTicked } from './ticked';
import { useCursor } from './use-cursor';

const MIN_TEXT_PX = 120;
const TICK_WIDTH = 30;
/** Hidden in a narrow window, to leave room for the title. */
const MINOR_COLUMNS = ['tokens', 'duration', 'time'];

export function RunsTable({ runs, order }: { runs: RunSummary[]; order: RunOrder }) {
  const router = useRouter();
  const { filter, search } = useView();
  const shown = useShownColumns(RUN_COLUMN_CHOICE);
  const chosen = search.get('columns');
  const rows = runs.map((run) => ({
    ...run,
    href: runUrl(run.id, {
      filter,
      sort: order.sort,
      order: order.order,
      columns: chosen,
      step: run.snippet?.step,
      find: run.snippet?.match,
    }),
  }));
  const { table, cursor } = useCursor(runs.map(({ id }) => id));
  const { ticked, toggle } = useTicked();
  useHotkeys({ x: () => runs[cursor] && toggle(runs[cursor].id) });

  // A reason is a whole sentence, so it gets a line under its run.
  const inLine = RUN_COLUMNS.filter(({ id }) => id !== 'reason' && shown.includes(id));
  const getUnderline = ({ snippet, reason }: RunRow) =>
    snippet ? (
      <Snippet {...snippet} />
    ) : (
      reason &&
      shown.includes('reason') && (
        <span title={reason}>
          <Sentence text={reason} />
        </span>
      )
    );
  // Columns that the user chose or sorted by are never hidden.
  const minor = chosen ? [] : MINOR_COLUMNS.filter((id) => id !== order.sort);
  const major = inLine.filter(({ id }) => !minor.includes(id));
  const sumWidths = (some: Column<RunRow>[]) => `${TICK_WIDTH + sumOf(some, ({ width }) => width ?? MIN_TEXT_PX)}px`;
  const columns: Column<RunRow>[] = [
    {
      name: 'Compare',
      header: hideName,
      width: TICK_WIDTH,
      cellClass: (run) => cx('p-0', getUnderline(run) && 'border-b-0 pt-1'),
      cell: ({ id, title }) => (
        <label className="flex h-6 cursor-pointer items-center pl-4">
          <input
            type="checkbox"
            aria-label={`Compare ${title}`}
            checked={ticked.includes(id)}
            onChange={() => toggle(id)}
            className="size-3 cursor-pointer accent-accent"
          />
        </label>
      ),
    },
    ...inLine.map((column) => ({
      ...column,
      canSort: RUN_SORTS.some((sort) => sort === column.id),
      className: cx('px-2 last:pr-4', column.className, minor.includes(column.id) && 'max-xl:hidden'),
      headerClass: 'h-8',
      cellClass: (run: RunRow) => cx('truncate', getUnderline(run) && 'border-b-0 pb-0'),
    })),
  ];

  function open(event: MouseEvent, href: string) {
    const isOwnClick = (event.target as Element).closest('a, label') || getSelection()?.toString();
    if (!isOwnClick) router.push(href);
  }

  return (
    <DataTable<(typeof rows)[number]>
      label="Runs"
      columns={columns}
      rows={rows}
      getKey={({ id }) => id}
      serverOrder={{ sort: order.sort ?? 'time', order: order.order ?? 'desc' }}
      className="min-h-0 flex-1"
      tableProps={{
        ref: table,
        // On a phone the title takes the rest of the screen, and the figures are a scroll away.
        className: 'min-w-[calc(var(--narrow)+8rem)] table-fixed sm:min-w-(--narrow) xl:min-w-(--wide)',
        style: { '--wide': sumWidths(inLine), '--narrow': sumWidths(major) } as CSSProperties,
      }}
      getRowProps={() => ({})}
      sections={{
        getKey: ({ id }) => id,
        getProps: ({ id, href }) => ({
          onClick: (event) => open(event, href),
          className: cx(
            'scroll-mt-8 cursor-pointer',
            id === runs[cursor]?.id ? 'bg-accent-soft [&_a]:outline-none' : 'hover:bg-panel',
          ),
        }),
      }}
      renderBelow={(run) =>
        getUnderline(run) && (
          <>
            <td
              colSpan={1 + major.length}
              className="truncate pt-0 text-xs text-muted"
              style={{ paddingLeft: TICK_WIDTH + 8 + (shown[0] === 'status' ? STATUS_WIDTH : 0) }}
            >
              {getUnderline(run)}
            </td>
            {/* A span over hidden columns would bring them back. */}
            {minor.length > 0 && <td colSpan={minor.length} className="max-xl:hidden" />}
          </>
        )
      }
    />
  );
}

function Snippet({ place, before, match, after }: NonNullable<RunSummary['snippet']>) {
  return (
    <code>
      {place && <span className="font-sans font-medium">{place}: </span>}
      {before}
      <mark>{match}</mark>
      {after}
    </code>
  );
}
