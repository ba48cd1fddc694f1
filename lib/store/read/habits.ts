// Reads what graded runs did, as the values of the filter fields that select them.
import { type SQL, sql } from 'drizzle-orm';
import type { Verdict } from '../../model/result';
import { groupBy, joinLists } from '../../util/collections';
import type { Db } from '../db';
import { compareBy } from '../groups';
import { countKept, loadKept } from '../kept-rows';
import { listIds, splitByRange } from '../range-stamps';
import { runs } from '../schema';
import { jsonList, selectAll } from '../select';
import { SHARED_TITLE } from './failure-rows';

export const countGradedRuns = (db: Db, where: SQL): number => countKept(db, { table: 'runs', where });

/** `where` must select only runs that have a result, which gives them their labels. */
export function queryGradedRuns(db: Db, where: SQL) {
  const { id, uid, variant, score, steps, toolCalls: calls, toolErrors: errors } = runs;
  const labels = { suite: sql<string>`suite`, case: sql<string>`"case"`, model: sql<string>`model` };
  const fields = { id, uid, ...labels, variant, verdict: sql<Verdict>`verdict`, score, steps, calls, errors };
  const load = (some: SQL) => selectAll(db, fields, sql`from runs where ${some}`);
  return loadKept(db, { table: 'runs', where }, { name: 'graded runs', load, weigh: () => 350 }).sort((a, b) =>
    a.uid < b.uid ? -1 : 1,
  );
}

const MARKED = ['did', 'user_tool', 'command', 'has', 'broke'];
const MEMBERS = sql<string>`json_group_array(run_id)`;

/** In the order in which the traits are given. */
const TRAITS: [field: SQL, value: SQL, from: SQL][] = [
  [sql`field`, sql`value`, sql`run_marks indexed by run_marks_run where field in ${MARKED}`],
  [sql`'tool'`, sql`tool`, sql`run_tools where 1`],
  [sql`'error'`, sql`tool`, sql`run_tools where errored > 0`],
  [sql`'ending'`, sql`ending`, sql`(select id as run_id, ending from runs) where 1`],
  [sql`'kind'`, sql`kind`, sql`failures where 1`],
  [sql`'missed'`, sql`value`, sql`failures, json_each(missed_checks) where 1`],
];

function loadOwnTraits(db: Db, runIds: number[]) {
  function load(where: SQL) {
    const isChosen = sql`run_id in ${jsonList(listIds(db, { table: 'runs', where }))}`;
    return TRAITS.flatMap(([field, value, from], order) =>
      selectAll(
        db,
        { field: sql<string>`${field}`, value: sql<string>`${value}`, members: MEMBERS },
        sql`from ${from} and ${isChosen} group by 1, 2`,
      ).flatMap((row) =>
        splitByRange(JSON.parse(row.members) as number[]).map(({ id, ids }) => ({
          id,
          ids,
          order,
          field: row.field,
          value: row.value,
        })),
      ),
    );
  }
  const rows = { table: 'runs', where: sql`runs.id in ${jsonList(runIds.toSorted((a, b) => a - b))}` } as const;
  const parts = loadKept(db, rows, { name: 'traits', load, weigh: ({ ids }) => 200 + 8 * ids.length });
  return [...groupBy(parts, ({ order, field, value }) => `${order} ${field} ${value}`).values()]
    .flatMap((own) => (own[0] ? { ...own[0], runIds: joinLists(own.map(({ ids }) => ids)) } : []))
    .sort(compareBy(['order', 'field', 'value']))
    .map(({ field, value, runIds }) => ({ field, value, runIds }));
}

export function queryTraits(db: Db, runIds: number[]) {
  const isChosen = sql`run_id in ${jsonList(runIds)}`;
  const name = sql`(select name from group_labels where group_labels.cause = failures.cause)`;
  const groups = selectAll(
    db,
    {
      field: sql<string>`'group'`,
      value: sql<string>`cause`,
      title: sql<string>`coalesce(${name}, ${SHARED_TITLE.expression})`,
      kind: sql<string>`min(kind)`,
      members: MEMBERS,
    },
    sql`from failures where ${isChosen} group by cause order by cause`,
  );
  return [
    ...loadOwnTraits(db, runIds),
    ...groups.map(({ members, ...trait }) => ({ ...trait, runIds: JSON.parse(members) as number[] })),
  ];
}
