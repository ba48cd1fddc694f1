import { type SQL, sql } from 'drizzle-orm';
import { KINDS } from '../model/cause';
import { recordedFailures } from './group-members';
import { hasRow } from './linked-rows';

type CauseField = 'cause' | 'group' | 'sign' | 'kind' | 'fault' | 'review' | 'moved_from';

const selectMovedFrom = (isWanted: SQL): SQL =>
  sql`select failures.id from failures, json_each(review, '$.from') where review is not null and ${isWanted}`;

/** The ids of the failures that people moved out of these groups or kinds. */
export const selectMovedOut = (groups: string[]): SQL => selectMovedFrom(sql`value in ${groups}`);

export const REVIEW_STATE = sql`coalesce(failures.review ->> 'outcome', 'none')`;

/**
 * `group:` is the failures of a group today. `cause:` adds those that were recorded in it and that the rules have since
 * regrouped, so that an old id still finds its runs. `sign:` is the group's failures and every other run with its signature.
 */
export function causeCondition(table: 'runs' | 'results', field: CauseField, values: string[]): SQL {
  const isNamed = (column: SQL) =>
    values.some((value) => value.includes('*'))
      ? sql`(${column} <> '' and exists (select 1 from json_each(${JSON.stringify(values)}) where ${column} glob value))`
      : sql`${column} in ${values}`;
  const inGroup = isNamed(sql`cause`);
  const conditions: Record<CauseField, SQL> = {
    group: inGroup,
    sign: inGroup,
    cause: sql`id in (select id from failures where ${inGroup} union select id from ${recordedFailures(inGroup)})`,
    kind: isNamed(sql`kind`),
    review: isNamed(REVIEW_STATE),
    moved_from: sql`id in (${selectMovedFrom(isNamed(sql`value`))})`,
    fault: sql`kind in ${KINDS.filter(({ fault }) => values.includes(fault)).map(({ kind }) => kind)}`,
  };
  if (table === 'runs' && field !== 'sign')
    return hasRow('failures', sql`${conditions[field]} and +run_id is not null`);
  const caused = sql`from failures where ${conditions[field]}`;
  const shown = field === 'sign' ? sql`union select run_id from run_signs where ${isNamed(sql`sign`)}` : sql``;
  const runIds = sql`(select run_id ${caused} and +run_id is not null ${shown})`;
  if (table === 'runs') return sql`runs.id in ${runIds}`;
  return sql`(results.run_id in ${runIds} or results.id in (select result_id ${caused} and +result_id is not null))`;
}
