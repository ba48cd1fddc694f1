import type { CSSProperties, ReactNode } from 'react';
import type { TableRows } from '@/lib/util/table-text';

type Classes = string | false | undefined;

/** Says once what a column shows, how it sorts and what it exports. */
export interface Column<Row> {
  name: string;
  /** Names the column in the URL, where `name` does not. */
  id?: string;
  /** What is sorted and exported. A column without it is only shown. */
  value?(row: Row): string | number | null;
  /** Of `value`, for the heading in CSV. */
  unit?: string;
  /** For a cell of several figures: CSV has a column for each, in the place of `value`. */
  parts?: Record<string, (row: Row) => number | null>;
  /** The value as people read it, for the cell and for Markdown. */
  text?(row: Row): string;
  /** The cell's content, where that is more than its text. */
  cell?(row: Row): ReactNode;
  /** The header's content. `name` holds the control that sorts. */
  header?(name: ReactNode): ReactNode;
  /** Makes the cell a link. The Tab key skips it in a column of numbers, since the row's heading leads there too. */
  href?(row: Row): string | null;
  title?(row: Row): string | null;
  /** Aligned right, and sorted largest first. */
  isNumber?: boolean;
  isRowHeading?: boolean;
  /** Its texts may be long and alike, as the names of cases are, and are shortened so that they still differ. */
  isName?: boolean;
  /** The same of its own name, among those of the other columns. */
  hasNameInHeader?: boolean;
  /** Exported all the same. */
  isHidden?: boolean;
  /** False where the table sorts, but not by this column. */
  canSort?: boolean;
  startsDescending?: boolean;
  /** In pixels. */
  width?: number;
  /** Of the header and the cells. */
  className?: Classes;
  headerClass?: Classes;
  cellClass?: Classes | ((row: Row) => Classes);
  cellStyle?(row: Row): CSSProperties | undefined;
}

export function numberColumn<Row, Value extends number | null>(
  name: string,
  value: (row: Row) => Value,
  format: (value: Value) => string,
  rest?: Partial<Column<Row>>,
): Column<Row> {
  return { name, value, text: (row) => format(value(row)), isNumber: true, ...rest };
}

export const splitInterval = <Row,>(getEnds: (row: Row) => readonly [number, number] | null): Column<Row>['parts'] => ({
  low: (row) => getEnds(row)?.[0] ?? null,
  high: (row) => getEnds(row)?.[1] ?? null,
});

export const getText = <Row,>({ text, value }: Column<Row>, row: Row): string => String((text ?? value)?.(row) ?? '');

/** A header that only a screen reader announces. */
export const hideName = (name: ReactNode) => <span className="sr-only">{name}</span>;

/** With `asText`, figures are rounded and carry their units, as on the page. */
export function toTableRows<Row>(columns: Column<Row>[], rows: Row[], { asText = false } = {}): TableRows {
  const exported = columns
    .filter(({ value }) => value)
    .flatMap((column): Column<Row>[] =>
      column.parts && !asText
        ? Object.entries(column.parts).map(([part, value]) => ({ name: `${column.name}: ${part}`, value }))
        : [column],
    );
  return [
    exported.map(({ name, unit, text }) => (unit && !(asText && text) ? `${name} (${unit})` : name)),
    ...rows.map((row) => exported.map((column) => (asText ? getText(column, row) : String(column.value?.(row) ?? '')))),
  ];
}
