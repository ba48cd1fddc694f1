// What Explore adds up, for each combination of values.
import { type SQL, sql } from 'drizzle-orm';
import type { AttributeValue, Sums } from '../../model/explore';
import type { Addends } from '../../model/warehouse';
import type { Db } from '../db';
import { mergeRows } from '../groups';
import { foldRanges, toKey } from '../ranges';
import { selectAll } from '../select';
import type { Selection } from '../selection';
import { type Grouping, isStamped, joinValues, type Table } from './attributes';
import { IS_GRADED, isAmong, omitsFailures, queryArmBatches } from './counted';

const ZERO = sql<number>`0`;
const COUNT = sql<number>`count(*)`;
const total = (expression: SQL) => sql<number>`total(${expression})`;
/** Their groups are nearly as many as the rows, so merging ranges would take longer than grouping afresh. */
const MANY_VALUES = ['case', 'quarter'];
const UNIT = sql<string>`json_array(suite, "case")`;

/** Of the rows that `counts` holds for. */
function sumSpending(counts: SQL) {
  const sum = (name: string) => sql<number | null>`sum(${sql.raw(name)}) filter (where ${counts})`;
  const known = (name: string) => sql<number>`count(${sql.raw(name)}) filter (where ${counts})`;
  return {
    ...{ input: sum('input'), output: sum('output'), cacheRead: sum('cache_read'), cacheWrite: sum('cache_write') },
    ...{ cost: sum('cost'), reportedCost: sum('reported_cost') },
    ...{ withCost: known('cost'), withTokens: known('total_tokens'), withDuration: known('duration_ms') },
    durationMs: sql<number>`total(duration_ms) filter (where ${counts})`,
    floorCost: total(sql`${counts} and cost is not null and cost_is_partial`),
    ungraded: total(sql`${counts} and not coalesce(${IS_GRADED}, 0)`),
  };
}

const RUN_SUMS = {
  ...{ runs: COUNT, results: ZERO, resultsWithoutRun: ZERO },
  ...{ graded: ZERO, passed: ZERO, fromPassLists: ZERO, score: ZERO, withScore: ZERO },
  ...sumSpending(sql`1`),
  ...{ partialCost: total(sql`cost_is_partial`), partialTokens: total(sql`tokens_are_partial`) },
  floorTokens: total(sql`total_tokens is not null and tokens_are_partial`),
  ...{ toolCalls: total(sql`tool_calls`), modelCalls: total(sql`model_calls`) },
};
const ADDENDS = Object.keys(RUN_SUMS) as (keyof Addends)[];

function buildResultSums(db: Db): typeof RUN_SUMS {
  const isAlone = sql`results.run_id is null`;
  const isScored = sql`verdict <> 'skipped'`;
  const hasKnownSize = isAmong(queryArmBatches(db, sql`"case" glob '(unlisted [0-9]*)'`));
  return {
    ...{ runs: ZERO, results: COUNT },
    ...{ resultsWithoutRun: total(isAlone), graded: total(IS_GRADED), passed: total(sql`verdict = 'passed'`) },
    fromPassLists: total(sql`${omitsFailures(db)} and not ${hasKnownSize}`),
    score: sql<number>`total(score) filter (where ${isScored})`,
    withScore: sql<number>`count(score) filter (where ${isScored})`,
    ...sumSpending(isAlone),
    partialCost: total(sql`${isAlone} and ${isScored} and (cost is null or cost_is_partial)`),
    partialTokens: total(sql`${isAlone} and ${isScored} and total_tokens is null`),
    ...{ floorTokens: ZERO, toolCalls: ZERO, modelCalls: ZERO },
  };
}

const selectWhole = (table: Table, chosen: Selection): SQL => sql`${sql.raw(table)} where ${chosen[table]}`;
const readValues = (text: string) => JSON.parse(text) as AttributeValue[];

/** As a warehouse holds them: the results of each case apart. */
export function queryUnitSums(db: Db, chosen: Selection, groupings: Grouping[]): Sums[] {
  const sumOf = (table: Table, unit: SQL<string | null>, sums: typeof RUN_SUMS) => {
    const { values, from } = joinValues(table, groupings);
    const rows = selectAll(db, { values, unit, ...sums }, sql`${from(selectWhole(table, chosen))} group by 1, 2`);
    return rows.map((row) => ({ ...row, values: readValues(row.values) }));
  };
  return [...sumOf('runs', sql<null>`null`, RUN_SUMS), ...sumOf('results', UNIT, buildResultSums(db))];
}

/** How often each case was graded, and how often it did not pass. */
type Part = Addends & { values: string; trials: Map<string, number>; misses: Map<string, number> };

function countUnits(list: string | null): Map<string, number> {
  const counts = new Map<string, number>();
  for (const unit of list?.split('\n') ?? []) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  return counts;
}

function addPart(into: Part, part: Part): void {
  for (const name of ADDENDS) {
    const value = part[name];
    if (value !== null) into[name] = (into[name] ?? 0) + value;
  }
  for (const name of ['trials', 'misses'] as const) {
    const counts = into[name];
    for (const [unit, count] of part[name]) counts.set(unit, (counts.get(unit) ?? 0) + count);
  }
}

function sumTable(db: Db, table: Table, chosen: Selection, groupings: Grouping[]): Sums[] {
  const { values, from } = joinValues(table, groupings);
  const listUnits = (where: SQL) =>
    sql<string | null>`${table === 'runs' ? sql`null` : sql`group_concat(${UNIT}, char(10)) filter (where ${where})`}`;
  const fields = {
    values,
    ...(table === 'runs' ? RUN_SUMS : buildResultSums(db)),
    trials: listUnits(IS_GRADED),
    misses: listUnits(sql`verdict in ('failed', 'errored')`),
  };
  const sum = (rows: SQL): Part[] =>
    selectAll(db, fields, sql`${from(rows)} group by 1`).map((row) =>
      Object.assign(row as Omit<typeof row, 'trials' | 'misses'>, {
        trials: countUnits(row.trials),
        misses: countUnits(row.misses),
      }),
    );
  const name = toKey(sql`explore ${Object.values(fields)} ${from(sql``)}`);
  const merge = (parts: Part[][]) => mergeRows(parts.flat(), ['values'], addPart);
  const parts = groupings.every((one) => isStamped(table, one) && !MANY_VALUES.includes(one.name))
    ? foldRanges(db, { table, where: chosen[table] }, { name, sum, merge })
    : sum(selectWhole(table, chosen));
  return parts.map(({ values, trials, misses, ...sums }) => ({
    ...sums,
    values: readValues(values),
    unit: null,
    // In a fixed order, since that of a sum of fractions shows in its last digit.
    cases: [...trials.keys()].sort().map((unit) => {
      const count = trials.get(unit) ?? 0;
      return { unit, trials: count, passed: count - (misses.get(unit) ?? 0) };
    }),
  }));
}

export const querySums = (db: Db, chosen: Selection, groupings: Grouping[]): Sums[] => [
  ...sumTable(db, 'runs', chosen, groupings),
  ...sumTable(db, 'results', chosen, groupings),
];
