import { type SQL, sql } from 'drizzle-orm';

/** `cause:` is the failures of a group; `sign:` is those and every other run that shows the group's sign. */
export function causeCondition(table: 'runs' | 'results', field: 'cause' | 'sign', ids: string[]): SQL {
  const isNamed = (column: SQL) =>
    ids.some((id) => id.includes('*'))
      ? sql`(${column} <> '' and exists (select 1 from json_each(${JSON.stringify(ids)}) where ${column} glob value))`
      : sql`${column} in ${ids}`;
  const caused = sql`from failures where ${isNamed(sql`cause`)}`;
  const shown = field === 'sign' ? sql`union select run_id from run_signs where ${isNamed(sql`sign`)}` : sql``;
  const runIds = sql`(select run_id ${caused} and +run_id is not null ${shown})`;
  if (table === 'runs') return sql`runs.id in ${runIds}`;
  return sql`(results.run_id in ${runIds} or results.id in (select result_id ${caused} and +result_id is not null))`;
}
