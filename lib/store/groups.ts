// `group by` over many runs or results, summed range by range.
import { type SQL, sql } from 'drizzle-orm';
import { compareCodePoints } from '../util/collections';
import type { Db } from './db';
import { foldRanges, type Rows, toKey } from './ranges';
import { type Row, selectAll } from './select';

type Fields = Parameters<typeof selectAll>[1];
type Cells = Record<string, unknown>;

/** A figure goes under the way in which its parts combine. Sums must be whole numbers, which add up in any order. */
interface Grouped<By, Sum, Min, Max> {
  by: By;
  sum?: Sum;
  min?: Min;
  max?: Max;
  /** What follows `from`, if the rows are joined to others. */
  from?(rows: SQL, table: Rows['table']): SQL;
}

type None = Record<never, never>;

/** As SQLite orders values: null first, and text by its UTF-8 bytes. */
function compareCells(a: unknown, b: unknown): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  return typeof a === 'string' && typeof b === 'string' ? compareCodePoints(a, b) : Number(a) - Number(b);
}

export const compareBy =
  <T extends Cells>(keys: (keyof T)[]) =>
  (a: T, b: T): number => {
    for (const key of keys) if (a[key] !== b[key]) return compareCells(a[key], b[key]);
    return 0;
  };

/** Joins the rows that agree in `keys`, and orders them by those, as `group by` does. */
export function mergeRows<T extends Cells>(rows: T[], keys: (keyof T)[], add: (into: T, row: T) => void): T[] {
  const merged = new Map<string, T>();
  for (const row of rows) {
    const key = JSON.stringify(keys.map((name) => row[name]));
    const known = merged.get(key);
    if (known) add(known, row);
    else merged.set(key, row);
  }
  return [...merged.values()].sort(compareBy(keys));
}

const COMBINERS = {
  sum: (a: unknown, b: unknown) => Number(a) + Number(b),
  min: (a: unknown, b: unknown) => (compareCells(a, b) <= 0 ? a : b),
  max: (a: unknown, b: unknown) => (compareCells(a, b) >= 0 ? a : b),
};

/** With several sets of rows, a group counts them together. */
export function selectGroups<
  By extends Fields,
  Sum extends Fields = None,
  Min extends Fields = None,
  Max extends Fields = None,
>(db: Db, grouped: Grouped<By, Sum, Min, Max> & (Rows | { sets: Rows[] })): Row<By & Sum & Min & Max>[] {
  const { by, sum, min, max, from = (rows) => rows } = grouped;
  const [fields, keys] = [{ ...by, ...sum, ...min, ...max }, Object.keys(by)];
  const grouping = sql.raw(keys.length ? `group by ${keys.map((_, index) => index + 1)}` : '');
  const figures = (['sum', 'min', 'max'] as const).flatMap((way) =>
    Object.keys(grouped[way] ?? {}).map((name) => ({ name, combine: COMBINERS[way] })),
  );
  function add(into: Cells, row: Cells): void {
    for (const { name, combine } of figures) {
      const [a, b] = [into[name], row[name]];
      into[name] = a === null || b === null ? (a ?? b) : combine(a, b);
    }
  }
  const expressions = Object.values<Fields[string]>(fields).map((one) => ('expression' in one ? one.expression : one));
  const merge = (parts: Cells[][]) => mergeRows(parts.flat(), keys, add);
  const fold = (rows: Rows) =>
    foldRanges(db, rows, {
      name: toKey(sql`${Object.keys(fields)} ${expressions} ${from(sql``, rows.table)} ${grouping}`),
      sum: (some): Cells[] => selectAll(db, fields, sql`from ${from(some, rows.table)} ${grouping}`),
      merge,
    });
  const groups = 'sets' in grouped ? merge(grouped.sets.map(fold)) : fold(grouped);
  return groups as Row<By & Sum & Min & Max>[];
}

export const sumRows = <Sum extends Fields>(db: Db, rows: Rows, sum: Sum) =>
  selectGroups(db, { ...rows, by: {}, sum })[0] as Row<Sum>;

export const countChosen = (db: Db, rows: Rows): number => sumRows(db, rows, { count: sql<number>`count(*)` }).count;

/** The rows under their table's name, to join others to. */
export const nameRuns = (rows: SQL): SQL => sql`(select * from ${rows}) runs`;
