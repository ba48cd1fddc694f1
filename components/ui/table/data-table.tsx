'use client';

import { useVirtualizer } from '@tanstack/react-virtual';
import { type ComponentProps, Fragment, type ReactNode, use, useImperativeHandle, useMemo, useRef } from 'react';
import { groupBy } from '@/lib/util/collections';
import { cx } from '../cx';
import { NameScope } from '../short-name';
import { useView } from '../use-view';
import { BodyCell, HeaderCell, parseOrder } from './cells';
import { type Column, getText, toTableRows } from './columns';
import { ExportContext, toSlug } from './export-menu';
import { type Order, useDataTable } from './use-data-table';

export const MAX_PLAIN_ROWS = 200;
const ROW_HEIGHT = 33;

interface DataTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  getKey(row: Row): string;
  /** For a table that holds all its rows, and so can sort them in the browser. */
  isSortable?: boolean;
  /** For a paged list: the order in which the server gave the rows. */
  serverOrder?: Order;
  /** Past `MAX_PLAIN_ROWS`, draws only the rows in view. Needs a limit on its height. */
  isVirtual?: boolean;
  /** Splits the rows into groups. Each function gets a group's first row. */
  sections?: {
    getKey(row: Row): string;
    renderHeading?(row: Row): ReactNode;
    getProps?(row: Row): ComponentProps<'tbody'>;
  };
  /** The cells of a further line under a row. */
  renderBelow?(row: Row): ReactNode;
  /** Replaces the highlight under the pointer. */
  getRowProps?(row: Row): ComponentProps<'tr'>;
  hasHeader?: boolean;
  headerClass?: string;
  /** Of the box around the table, which scrolls sideways so that the page never does. */
  className?: string;
  tableProps?: ComponentProps<'table'>;
}

export function DataTable<Row extends object>(props: DataTableProps<Row>) {
  const { label, columns, serverOrder, sections, tableProps, hasHeader = true } = props;
  const { search } = useView();
  const sortParam = props.isSortable ? `sort-${toSlug(label)}` : undefined;
  const { rows, shown } = useDataTable(columns, props.rows, {
    order: sortParam ? parseOrder(search.get(sortParam)) : serverOrder,
    sortedBy: sortParam ? 'browser' : serverOrder && 'server',
  });
  useImperativeHandle(use(ExportContext), () => ({
    label,
    toRows: (asText) => toTableRows(columns, rows, { asText }),
  }));

  const names = useMemo(
    () =>
      columns.flatMap((column) =>
        column.isName ? props.rows.map((row) => getText(column, row)) : column.hasNameInHeader ? [column.name] : [],
      ),
    [columns, props.rows],
  );

  const box = useRef<HTMLDivElement>(null);
  const isVirtual = Boolean(props.isVirtual) && rows.length > MAX_PLAIN_ROWS;
  const virtualizer = useVirtualizer({
    enabled: isVirtual,
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_HEIGHT,
    // The server has no window to measure, and sends this much.
    initialRect: { width: 0, height: 20 * ROW_HEIGHT },
    overscan: 15,
  });

  function renderRow(row: Row, virtualProps?: ComponentProps<'tr'>) {
    const below = props.renderBelow?.(row);
    return (
      <Fragment key={props.getKey(row)}>
        <tr {...(props.getRowProps?.(row) ?? { className: 'hover:bg-panel' })} {...virtualProps}>
          {shown.map(({ key, column }) => (
            <BodyCell key={key} column={column} row={row} />
          ))}
        </tr>
        {below && <tr>{below}</tr>}
      </Fragment>
    );
  }

  function renderRowsInView() {
    const items = virtualizer.getVirtualItems();
    return (
      <tbody>
        <tr aria-hidden style={{ height: items[0]?.start }} />
        {items.map(({ index }) => {
          const place = { ref: virtualizer.measureElement, 'data-index': index, 'aria-rowindex': index + 2 };
          return rows[index] && renderRow(rows[index], place);
        })}
        <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
      </tbody>
    );
  }

  const renderSections = () =>
    [...groupBy(rows, (row) => sections?.getKey(row) ?? '')].map(([key, own]) => (
      <tbody key={key} {...(own[0] && sections?.getProps?.(own[0]))}>
        {own[0] && sections?.renderHeading && (
          <tr>
            <th colSpan={shown.length} scope="rowgroup" className="bg-panel py-1 text-xs">
              <span className="sticky left-4">{sections.renderHeading(own[0])}</span>
            </th>
          </tr>
        )}
        {own.map((row) => renderRow(row))}
      </tbody>
    ));

  return (
    <div ref={box} className={cx('relative isolate overflow-auto', props.className)}>
      <table
        aria-label={label}
        aria-rowcount={isVirtual ? rows.length + 1 : undefined}
        {...tableProps}
        className={cx('grid-table', tableProps?.className)}
      >
        <NameScope names={names}>
          {hasHeader && (
            <thead className={cx('sticky top-0 z-20 bg-page', props.headerClass)}>
              <tr>
                {shown.map(({ key, column, sorting }) => (
                  <HeaderCell key={key} column={column} sorting={sorting} sortParam={sortParam} />
                ))}
              </tr>
            </thead>
          )}
          {isVirtual ? renderRowsInView() : renderSections()}
        </NameScope>
      </table>
    </div>
  );
}
