// Rows that a question needs one by one, kept by range of ids, so that after a change only the touched ranges are loaded.
import { type SQL, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { groupBy, joinLists, sumOf } from '../util/collections';
import { digest } from '../util/digest';
import { type Db, oncePerDb } from './db';
import {
  isCovered,
  listIds,
  listStamps,
  nameRows,
  type Range,
  type Rows,
  selectRanges,
  splitByRange,
  splitIds,
  toRangeNumber,
} from './range-stamps';
import { countRows } from './select';

const MAX_KEPT_BYTES = 96 * 1024 * 1024;
/** A smaller table is read as quickly as its ranges are checked. */
const MIN_RANGES_TO_KEEP = 3;
/** With more of the ranges changed, one query that can use an index is quicker than one for each. */
const MAX_SHARE_TO_PATCH = 1 / 2;

interface Loader<T> {
  /** Differs for every `load`. */
  name: string;
  /** `where` is a condition on the table. It may read only that, and the tables whose triggers stamp its ranges. */
  load(where: SQL): T[];
  /** Roughly, the bytes that an item takes in memory. */
  weigh(item: T): number;
}

interface Part<T> {
  stamp: string;
  items: T[];
  bytes: number;
}

const getKept = oncePerDb(() => new LRUCache<string, Map<number, Part<unknown>>>({ maxSize: MAX_KEPT_BYTES }));
const isSmall = (db: Db, { table }: Rows): boolean => listStamps(db, table).length < MIN_RANGES_TO_KEEP;
const toKey = (name: string, rows: Rows): string => digest([name, nameRows(rows)], 32);

/**
 * In the order of the ranges. An item comes from the rows of one range, and has the `id` of one of them. The items are
 * shared with later calls, so they must not be altered.
 */
export function loadKept<T extends { id: number }>(
  db: Db,
  rows: Rows,
  { name, load, weigh }: Loader<T>,
): Readonly<T>[] {
  if (isSmall(db, rows)) return load(rows.where);
  const all = listStamps(db, rows.table);
  const byIds = !isCovered(rows.where);
  const ranges = byIds ? splitIds(all, listIds(db, rows), rows) : all;
  const key = toKey(name, rows);
  const known = getKept(db).get(key) as Map<number, Part<T>> | undefined;
  const stale = ranges.filter(({ number, stamp }) => known?.get(number)?.stamp !== stamp);
  const loadSome = (some: Range[]) =>
    load(sql`${sql.raw(rows.table)}.id in (select id from ${selectRanges(rows, some)})`);
  function loadStale(): T[] {
    if (stale.length <= all.length * MAX_SHARE_TO_PATCH) return stale.flatMap((one) => loadSome([one]));
    return byIds ? loadSome(stale) : load(rows.where);
  }
  const fresh = groupBy(loadStale(), ({ id }) => toRangeNumber(id));
  const parts = new Map(
    ranges.map(({ number, stamp }) => {
      const part = known?.get(number);
      if (part?.stamp === stamp) return [number, part];
      const items = fresh.get(number) ?? [];
      return [number, { stamp, items, bytes: 200 + sumOf(items, weigh) }];
    }),
  );
  getKept(db).set(key, parts, { size: 200 + sumOf(parts.values(), ({ bytes }) => bytes) });
  return joinLists([...parts.values()].map(({ items }) => items));
}

/** Ascending. It may stop at `enough` of them. */
export function listKeptIds(db: Db, rows: Rows, enough = Infinity): number[] {
  if (isSmall(db, rows) || !isCovered(rows.where)) return listIds(db, rows, enough);
  const first = getKept(db).has(toKey('ids', rows)) ? null : listIds(db, rows, enough);
  if (first && first.length >= enough) return first;
  const parts = loadKept(db, rows, {
    name: 'ids',
    load: (where) => splitByRange(first ?? listIds(db, { ...rows, where })),
    weigh: ({ ids }) => 8 * ids.length,
  });
  return joinLists(parts.map(({ ids }) => ids));
}

export const countKept = (db: Db, rows: Rows): number =>
  isSmall(db, rows) || !isCovered(rows.where)
    ? countRows(db, sql`from ${sql.raw(rows.table)} where ${rows.where}`)
    : listKeptIds(db, rows).length;
