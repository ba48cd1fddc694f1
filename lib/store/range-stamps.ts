// Splits a selection of runs or results into ranges of ids, each with a stamp that tells whether it has changed.
import { type SQL, sql } from 'drizzle-orm';
import { digest } from '../util/digest';
import { type Db, memoizeRead } from './db';
import { readsUnstamped, testEachRow } from './linked-rows';
import { render } from './render';
import { jsonList, selectAll, selectValues } from './select';

/** The triggers of `range_stamps` hold this number too. */
export const RANGE_IDS = 1024;
const MAX_FILTER_LENGTH = 4000;
const NAMING_LENGTH = 200;

export interface Rows {
  table: 'runs' | 'results';
  where: SQL;
}

export interface Range {
  number: number;
  /** Differs whenever its chosen rows do. */
  stamp: string;
  /** The chosen rows, where the selection had to be run to learn them. */
  ids?: number[];
}

export const toRangeNumber = (id: number): number => Math.floor(id / RANGE_IDS);

/** Cuts a list wherever it passes to another range. Each piece has the first of its ids as its own. */
export function splitByRange(all: number[]): { id: number; ids: number[] }[] {
  const pieces: { id: number; ids: number[] }[] = [];
  for (const id of all) {
    const last = pieces.at(-1);
    if (last && toRangeNumber(last.id) === toRangeNumber(id)) last.ids.push(id);
    else pieces.push({ id, ids: [id] });
  }
  return pieces;
}

/** For `group by`, so that no group spans two ranges. */
export const RANGE_NUMBER = sql.raw(`id / ${RANGE_IDS}`);

export function toKey(query: SQL): string {
  const params: unknown[] = [];
  return JSON.stringify([render(query, params), params]);
}

/** Whether its answer for a row can change only with the row's stamp. A search's list of ids is too long to count as such. */
export const isCovered = (query: SQL): boolean => !readsUnstamped(query) && toKey(query).length <= MAX_FILTER_LENGTH;

/**
 * Tells selections apart. Where ranges are known by their ids, the start of a long value is enough, so a search keeps
 * its name as its list of ids grows.
 */
export function nameRows({ table, where }: Rows): string {
  const params: unknown[] = [];
  const text = render(where, params);
  const shorten = (value: unknown) => (typeof value === 'string' ? value.slice(0, NAMING_LENGTH) : value);
  return JSON.stringify([table, text, isCovered(where) ? params : params.map(shorten)]);
}

export function listIds(db: Db, { table, where }: Rows, limit = Infinity): number[] {
  const rest = sql`from (select id from ${sql.raw(table)} where ${where} limit ${limit === Infinity ? -1 : limit})`;
  const [ids = '[]'] = selectValues(db, sql<string>`json_group_array(id)`, rest);
  const all = JSON.parse(ids) as number[];
  // Sorting a typed array is several times quicker.
  new Float64Array(all).sort().forEach((id, index) => {
    all[index] = id;
  });
  return all;
}

/** A new row has a higher id than any other, so a range's highest id shows it, and inserts need no trigger. */
function queryStamps(db: Db, table: Rows['table']): Range[] {
  const [name, size] = [sql.raw(table), sql.raw(String(RANGE_IDS))];
  const drawn = sql`(select stamp from range_stamps where "of" = ${table} and range_stamps."range" = n)`;
  const fields = { number: sql<number>`n`, stamp: sql<string>`top || ' ' || coalesce(${drawn}, '')` };
  const rest = sql`from (
      with recursive counted(n) as (
        select 0 union all select n + 1 from counted where n < (select max(id) from ${name}) / ${size})
      select n, (select max(id) from ${name} where id >= n * ${size} and id < (n + 1) * ${size}) as top from counted)
    where top is not null order by n`;
  return selectAll(db, fields, rest);
}

export const listStamps = (db: Db, table: Rows['table']): Range[] =>
  memoizeRead(db, `stamps ${table}`, () => queryStamps(db, table));

/** The ranges that hold some of `ids`, which ascend. Where stamps don't cover the selection, each is known by its ids too. */
export function splitIds(ranges: Range[], ids: number[], { where }: Rows): Range[] {
  const needsIds = !isCovered(where);
  let next = 0;
  return ranges.flatMap(({ number, stamp }) => {
    const start = next;
    while ((ids[next] ?? Infinity) < (number + 1) * RANGE_IDS) next++;
    const own = ids.slice(start, next);
    return own.length ? [{ number, stamp: needsIds ? digest([stamp, own.join()]) : stamp, ids: own }] : [];
  });
}

/** With an index on another column, SQLite would walk all of it for each range. */
const selectUnindexed = (table: string, condition: SQL) => sql`${sql.raw(table)} not indexed where ${condition}`;

/** Can follow `from`. */
export const selectIds = (table: Rows['table'], ids: number[]): SQL =>
  selectUnindexed(table, sql`${sql.raw(table)}.id in ${jsonList(ids)}`);

/** The chosen rows from the first of some ranges to the last. Can follow `from`. */
export function selectRanges({ table, where }: Rows, ranges: Range[]): SQL {
  const ids = ranges.flatMap((one) => one.ids ?? []);
  if (ids.length) return selectIds(table, ids);
  const [first, last] = [(ranges[0]?.number ?? 0) * RANGE_IDS, ((ranges.at(-1)?.number ?? 0) + 1) * RANGE_IDS - 1];
  return selectUnindexed(table, sql`${sql.raw(table)}.id between ${first} and ${last} and (${testEachRow(where)})`);
}
