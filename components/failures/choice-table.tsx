'use client';

import { ChevronRight } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { Sentence } from '../ui/sentence';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import type { Query } from '../ui/urls';
import { useView } from '../ui/use-view';

const NO_CHOICE = { kind: null, group: null, error: null, example: null, all: null, result: null, artifact: null };

export interface ChoiceRow {
  choice: Query;
  isChosen: boolean;
  title: string;
  detail: ReactNode;
  /** Its place in a list of two levels. */
  place?: 'closed' | 'open' | 'leaf' | 'child';
  /** The cells of a line under it. */
  below?: ReactNode;
}

interface ChoiceTableProps<Row> {
  label: string;
  /** Of the column of titles. */
  name: string;
  columns: Column<Row>[];
  rows: Row[];
}

/** A table whose rows choose what the pane shows. */
export function ChoiceTable<Row extends ChoiceRow>({ label, name, columns, rows }: ChoiceTableProps<Row>) {
  const [router, view] = [useRouter(), useView()];
  const getHref = ({ choice }: Row) => view.with({ ...NO_CHOICE, ...choice });
  const titles: Column<Row> = {
    name,
    value: ({ title }) => title,
    cell: (row) => <Title row={row} href={getHref(row)} />,
    isRowHeading: true,
    headerClass: rows[0]?.place && 'pl-8',
    cellClass: ({ place }) =>
      cx('relative w-full max-w-0 py-2 sm:min-w-48', place && (place === 'child' ? 'pl-12' : 'pl-8')),
  };
  return (
    <DataTable
      label={label}
      columns={[titles, ...columns]}
      rows={rows}
      getKey={({ choice }) => JSON.stringify([choice.kind, choice.group, choice.error])}
      getRowProps={(row) => ({
        className: cx(
          'cursor-pointer align-top',
          row.isChosen ? 'bg-accent-soft' : row.place === 'child' ? 'bg-panel hover:bg-hover' : 'hover:bg-panel',
        ),
        onClick: ({ target }) =>
          target instanceof Element && !target.closest('a') && router.push(getHref(row), { scroll: false }),
      })}
      renderBelow={({ below }) => below}
      className="rounded-b-lg [&_td]:py-2"
    />
  );
}

function Title({ row: { isChosen, title, detail, place }, href }: { row: ChoiceRow; href: string }) {
  const isParent = place === 'open' || place === 'closed';
  return (
    <>
      {isParent && (
        <ChevronRight
          aria-hidden
          className={cx('absolute top-[11px] left-3 size-3.5 text-muted', place === 'open' && 'rotate-90')}
        />
      )}
      <Link
        href={href}
        scroll={false}
        title={title}
        aria-current={isChosen}
        aria-expanded={isParent ? place === 'open' : undefined}
        className={cx('link line-clamp-2 whitespace-normal wrap-anywhere', place !== 'child' && 'font-medium')}
      >
        <Sentence text={title} />
      </Link>
      <span className="flex min-h-5 flex-wrap items-center gap-x-2 text-xs whitespace-normal text-muted">{detail}</span>
    </>
  );
}
