// The attributes that Explore groups by, as SQL. Each must agree with the filter field that selects by it.
import { type SQL, sql } from 'drizzle-orm';
import type { Attribute, AttributeName } from '../../model/explore';
import { QUARTER_MS } from '../../util/calendar';
import { readsAnotherTable } from '../linked-rows';
import { isCovered } from '../range-stamps';
import { refuseStore, type Selection } from '../selection';

export type Table = 'runs' | 'results';

/** An attribute whose filter has been turned into SQL. */
export type Grouping = Exclude<Attribute, { name: 'matches' }> | { name: 'matches'; chosen: Selection };

/** With `isList`, the expression is a JSON array, since an attempt can have several values. */
interface Expression {
  value: SQL;
  isList?: boolean;
}

const runId = (table: Table): SQL => (table === 'runs' ? sql`runs.id` : sql`results.run_id`);

const column = (name: string) => (table: Table) => ({ value: sql.raw(`${table}."${name}"`) });

const runColumn = (name: string) => (table: Table) =>
  table === 'runs'
    ? column(name)(table)
    : { value: sql`(select ${sql.identifier(name)} from runs where runs.id = results.run_id)` };

const failureColumn = (name: string) => (table: Table) => {
  const ofResult = table === 'results' ? sql`or failures.result_id = results.id` : sql``;
  return {
    value: sql`(select ${sql.identifier(name)} from failures where failures.run_id = ${runId(table)} ${ofResult})`,
  };
};

/** `rows` has one column, `item`. An attempt with no item gets a single null. */
const list = (rows: SQL): Expression => ({
  value: sql`(select iif(count(*), json_group_array(distinct item), '[null]') from (${rows}))`,
  isList: true,
});

const marks = (table: Table, field: string): SQL =>
  sql`select value as item from run_marks indexed by run_marks_run where run_id = ${runId(table)} and field = ${field}`;

const EXPRESSIONS: Record<AttributeName, (table: Table) => Expression> = {
  id: column('uid'),
  model: column('model'),
  suite: column('suite'),
  case: column('case'),
  variant: column('variant'),
  batch: column('batch'),
  trial: column('trial'),
  status: column('status'),
  verdict: column('verdict'),
  project: (table) => column(table === 'runs' ? 'project' : 'suite')(table),
  mode: runColumn('mode'),
  ending: runColumn('ending'),
  cause: failureColumn('cause'),
  kind: failureColumn('kind'),
  quarter: (table) => ({ value: sql.raw(`${table}.started_at / ${QUARTER_MS}`) }),
  tag: (table) =>
    list(
      table === 'runs'
        ? marks(table, 'tag')
        : sql`${marks(table, 'tag')} union select value from json_each(results.tags)`,
    ),
  command: (table) => list(marks(table, 'command')),
  // In lower case, because `tool:` matches in any.
  tool: (table) => list(sql`select lower(tool) as item from run_tools where run_id = ${runId(table)}`),
};

export function buildExpression(table: Table, grouping: Grouping): Expression {
  if (grouping.name === 'matches') return { value: sql`coalesce(${grouping.chosen[table]}, 0)` };
  if (grouping.name === 'store') return refuseStore();
  if (grouping.name === 'scan') {
    const uid = table === 'runs' ? sql`runs.uid` : runColumn('uid')(table).value;
    return { value: sql`(select label from scan_labels where run_uid = ${uid} and scan = ${grouping.key})` };
  }
  if (grouping.name !== 'meta') return EXPRESSIONS[grouping.name](table);
  const entries = sql`json_each(results.metadata) where key = ${grouping.key}`;
  return table === 'results'
    ? { value: sql`(select value from ${entries})` }
    : list(sql`select value as item from results, ${entries} and results.run_id = runs.id`);
}

/** Whether a change of the value always changes the stamp of the row's range. A run's failure stamps only the run. */
export function isStamped(table: Table, grouping: Grouping): boolean {
  const isOfFailure = grouping.name === 'cause' || grouping.name === 'kind';
  if (grouping.name in EXPRESSIONS) return table === 'runs' || !isOfFailure;
  const { value } = buildExpression(table, grouping);
  return isCovered(value) && !readsAnotherTable(value);
}

/** `from` gives a row for each of some attempts and each combination of its `values`. */
export function joinValues(table: Table, groupings: Grouping[]) {
  const parts = groupings.map((grouping, index) => {
    const { value, isList } = buildExpression(table, grouping);
    const name = sql.raw(`list${index}`);
    return isList ? { value: sql`${name}.value`, join: sql` cross join json_each(${value}) ${name}` } : { value };
  });
  const values = sql.join(
    parts.map(({ value }) => value),
    sql`, `,
  );
  const joins = sql.join(parts.flatMap(({ join }) => join ?? []));
  return {
    values: sql<string>`json_array(${values})`,
    from: (rows: SQL) => sql`from (select * from ${rows}) ${sql.raw(table)} ${joins}`,
  };
}
