'use client';

import { ArrowDown, ArrowUp } from 'lucide-react';
import { cx } from '../cx';
import { Link } from '../link';
import { ShortName } from '../short-name';
import { FIRST_PAGE } from '../urls';
import { rememberInUrl, useView } from '../use-view';
import { type Column, getText } from './columns';
import { getColumnId, type Order, type ShownColumn } from './use-data-table';

/** Reads what a header writes to `sortParam`, such as `desc:Cost`. */
export function parseOrder(text: string | null): Order | undefined {
  const [, order, sort] = /^(asc|desc):(.+)$/s.exec(text ?? '') ?? [];
  return sort ? { sort, order: order === 'asc' ? 'asc' : 'desc' } : undefined;
}

/** With `sortParam` the browser sorts; without it, the header asks the server for the first page in a new order. */
export function HeaderCell<Row extends object>({
  column,
  sorting,
  sortParam,
}: Omit<ShownColumn<Row>, 'key'> & { sortParam: string | undefined }) {
  const view = useView();
  const { name, header, width, isNumber, className, headerClass } = column;
  const Arrow = sorting?.current === 'desc' ? ArrowDown : ArrowUp;
  const control = {
    className: cx('inline-flex items-center gap-0.5 align-top hover:text-ink', sorting?.current && 'text-ink'),
    children: (
      <>
        {name}
        {sorting?.current && <Arrow aria-hidden className="size-3 shrink-0" />}
      </>
    ),
  };
  const [sort, order] = [getColumnId(column), sorting?.next || null];
  const label = !sorting ? (
    name
  ) : sortParam ? (
    <button type="button" onClick={() => rememberInUrl({ [sortParam]: order && `${order}:${sort}` })} {...control} />
  ) : (
    <Link href={view.with({ sort, order, ...FIRST_PAGE })} {...control} />
  );
  return (
    <th
      style={{ width }}
      aria-sort={sorting?.current ? `${sorting.current}ending` : undefined}
      className={cx(isNumber && 'num', className, headerClass)}
    >
      {header ? header(label) : label}
    </th>
  );
}

export function BodyCell<Row>({ column, row }: { column: Column<Row>; row: Row }) {
  const { isRowHeading, isNumber, className, cellClass } = column;
  const href = column.href?.(row);
  const Tag = isRowHeading ? 'th' : 'td';
  const renderText = () => (column.isName ? <ShortName name={getText(column, row)} /> : getText(column, row));
  const content = column.cell ? column.cell(row) : renderText();
  return (
    <Tag
      scope={isRowHeading ? 'row' : undefined}
      title={column.title?.(row) ?? undefined}
      style={column.cellStyle?.(row)}
      className={cx(isNumber && 'num', className, typeof cellClass === 'function' ? cellClass(row) : cellClass)}
    >
      {href ? (
        <Link href={href} tabIndex={isNumber ? -1 : undefined}>
          {content}
        </Link>
      ) : (
        content
      )}
    </Tag>
  );
}
