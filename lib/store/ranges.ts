// Sums over many runs or results, kept by range of ids, so that after a change only the touched ranges are read again.
import { deserialize, serialize } from 'node:v8';
import type { SQL } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { groupBy, sumOf } from '../util/collections';
import { digest } from '../util/digest';
import { reportAsPart, reportProgress } from '../util/progress';
import { type Db, memoizeRead, oncePerDb } from './db';
import { listKeptIds } from './kept-rows';
import { readsAnotherTable } from './linked-rows';
import {
  isCovered,
  listStamps,
  nameRows,
  RANGE_IDS,
  type Range,
  type Rows,
  selectIds,
  selectRanges,
  splitIds,
  toKey,
} from './range-stamps';

export { type Rows, toKey };

/** Sums of ranges are merged eight at a time, and so are those, so a change is followed by few merges. */
const BRANCHES = 8;
const MIN_ROWS_TO_KEEP = 2 * RANGE_IDS;
/** A smaller part of a table is quicker to find by an index than to pick out of every range. */
const MIN_SHARE_TO_KEEP = 1 / 32;
const MAX_KEPT_BYTES = 48 * 1024 * 1024;

interface Fold<T> {
  /** Differs for every `sum`. */
  name: string;
  /** What is being done, for whoever waits. */
  task?: string;
  /** `rows` can follow `from`. It may read only their table, and those whose triggers stamp its ranges. */
  sum(rows: SQL): T;
  /** Must give what `sum` would give for the parts' rows together. It may alter the parts. */
  merge(parts: T[]): T;
}

/** Serialised, so that their size is known and no caller can alter them. */
const getKept = oncePerDb(
  () =>
    new LRUCache<string, { stamp: string; bytes: Buffer }>({
      maxSize: MAX_KEPT_BYTES,
      sizeCalculation: ({ bytes }) => bytes.length + 200,
    }),
);

/** The ranges that hold the rows; or, where they are few, all of them as one selection. */
function splitRows(db: Db, rows: Rows): Range[] | SQL {
  const ranges = listStamps(db, rows.table);
  const few = Math.ceil(Math.max(MIN_ROWS_TO_KEEP, ranges.length * RANGE_IDS * MIN_SHARE_TO_KEEP));
  // Any other filter is run once for its ids, and not again for each sum.
  const isPlain = isCovered(rows.where) && !readsAnotherTable(rows.where);
  const ids = listKeptIds(db, rows, isPlain ? few : Infinity);
  if (ids.length < few) return selectIds(rows.table, ids);
  return isPlain ? ranges : splitIds(ranges, ids, rows);
}

const countRows = (ranges: Range[]): number => sumOf(ranges, ({ ids }) => ids?.length ?? RANGE_IDS);

export function foldRanges<T>(db: Db, rows: Rows, { name, task, sum, merge }: Fold<T>): T {
  const all = memoizeRead(db, `ranges ${rows.table} ${toKey(rows.where)}`, () => splitRows(db, rows));
  if (!Array.isArray(all)) return sum(all);
  const [kept, question, newest] = [getKept(db), digest([name, nameRows(rows)], 32), all.at(-1)];
  const progress = { task: task ?? `Adding up ${rows.table}`, done: 0, total: countRows(all) };

  /** `ranges` lie within one stretch of `span` ranges. */
  function fold(ranges: Range[], span: number): T {
    const place = `${question} ${span} ${Math.floor((ranges[0]?.number ?? 0) / span)}`;
    // The newest are summed in other parts, which can show in a fraction's last digit.
    const stamp = digest([Number(ranges.at(-1) === newest), ...ranges.flatMap((one) => [one.number, one.stamp])]);
    const [known, before] = [kept.get(place), progress.done];
    const value: T = known?.stamp === stamp ? deserialize(known.bytes) : compute(ranges, span);
    if (known?.stamp !== stamp) kept.set(place, { stamp, bytes: serialize(value) });
    progress.done = before + countRows(ranges);
    reportProgress(progress);
    return value;
  }

  function compute(ranges: Range[], span: number): T {
    // Single ranges would be most of the bytes, so they are summed apart only among the newest, where most changes fall.
    if (span === 1 || (span === BRANCHES && ranges.at(-1) !== newest))
      return reportAsPart(progress, countRows(ranges), () => sum(selectRanges(rows, ranges)));
    const inner = span / BRANCHES;
    const parts = groupBy(ranges, ({ number }) => Math.floor(number / inner));
    return merge([...parts.values()].map((own) => fold(own, inner)));
  }

  let span = BRANCHES;
  while (span <= (newest?.number ?? 0)) span *= BRANCHES;
  return fold(all, span);
}
