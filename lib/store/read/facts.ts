// The facts of runs and results, for a warehouse. Each mark must agree with its filter field in selection.ts.
import { type SQL, sql } from 'drizzle-orm';
import { MUTANT_TAG } from '../../model/labels';
import { PERSON_GRADER } from '../../model/result';
import { type Facts, SINGLE_ATTRIBUTES } from '../../model/warehouse';
import { REVIEW_STATE } from '../cause-terms';
import type { Db } from '../db';
import { MODEL_LABELS } from '../model-notes';
import { jsonList, selectAll } from '../select';
import type { Table } from './attributes';
import { queryUnitSums } from './explore-sums';

const listReviewMarks = (own: SQL): SQL => sql`
  select 'review', ${REVIEW_STATE} from failures where ${own}
  union select 'moved_from', value from failures, json_each(review, '$.from') where ${own}`;

const RUN_MARKS = sql`
  select field, value from run_marks indexed by run_marks_run where run_id = runs.id
    and (field in ('broke', 'command', 'did', 'user_tool', 'tag') or (field = 'has' and value not in ('error', 'denial')))
  union select 'has', 'run' where runs.id is not null
  union select 'has', 'error' where runs.tool_errors > 0
  union select 'has', 'denial' where runs.denied_calls > 0
  union select 'has', 'result' where runs.result_id is not null
  union select 'id', runs.uid
  union select 'id', runs.external_id
  union select 'tool_name', tool from run_tools where run_id = runs.id
  union select 'tool', lower(tool) from run_tools where run_id = runs.id
  union select 'ran', lower(tool) from run_tools where run_id = runs.id and ran > 0
  union select 'denied', lower(tool) from run_tools where run_id = runs.id and denied > 0
  union select 'unanswered', lower(tool) from run_tools where run_id = runs.id and unanswered > 0
  union select 'error', lower(tool) from run_tools where run_id = runs.id and errored > 0
  union select 'refused', refused_by from refused_calls where run_id = runs.id
  union select 'uses', model from run_usage where run_id = runs.id
  union select 'contract', key || '=' || value from contract_checks, json_each(standings) where run_id = runs.id
  union select 'missed', value from failures, json_each(missed_checks) where failures.run_id = runs.id
  union ${listReviewMarks(sql`failures.run_id = runs.id`)}
  union select 'model_label', value from ${MODEL_LABELS} where run_uid = runs.uid`;

const RESULT_MARKS = sql`${RUN_MARKS}
  union select 'has', 'result'
  union select 'has', 'unpriced' where results.cost is null and results.total_tokens is not null
  union select 'has', 'unknown-cost' where results.cost is null or results.cost_is_partial
  union select 'has', 'override' where results.grader = ${PERSON_GRADER}
  union select 'id', results.uid
  union select 'uses', results.model where results.run_id is null
  union select 'tag', value from json_each(results.tags)
  union ${listReviewMarks(sql`failures.result_id = results.id`)}
  union select 'mutant', '' where instr(results.tags, ${JSON.stringify(MUTANT_TAG)})
  union select 'missed', value from failures, json_each(missed_checks) where failures.result_id = results.id`;

const SOURCES: Record<Table, { from: SQL; marks: SQL; metadata: SQL }> = {
  runs: {
    from: sql`runs`,
    marks: sql`${RUN_MARKS} union select 'has', 'unknown-cost' where runs.cost is null or runs.cost_is_partial`,
    metadata: sql`select distinct metadata from results where run_id = runs.id order by 1`,
  },
  results: {
    from: sql`results left join runs on runs.id = results.run_id`,
    marks: RESULT_MARKS,
    metadata: sql`select results.metadata`,
  },
};

function queryFiltered(db: Db, table: Table, where: SQL) {
  const { from, marks, metadata } = SOURCES[table];
  const amount = (name: string, of = table) => sql<number | null>`${sql.raw(`${of}.${name}`)}`;
  const fields = {
    id: sql<string>`${sql.raw(table)}.uid`,
    marks: sql<string>`(select json_group_object(field, json(items)) from (
      select field, json_group_array(value) as items from (${marks}) where value is not null group by field))`,
    metadata: sql<string>`(select json_group_array(json(metadata)) from (${metadata}) where metadata is not null)`,
    ...{ cost: amount('cost'), duration: amount('duration_ms'), tokens: amount('total_tokens') },
    ...{ calls: amount('tool_calls', 'runs'), steps: amount('steps', 'runs'), errors: amount('tool_errors', 'runs') },
    score: amount('score'),
    ...{ before: amount('started_at'), after: amount(table === 'runs' ? 'ended_at' : 'started_at') },
  };
  return selectAll(db, fields, sql`from ${from} where ${where}`);
}

/** The sums are Explore's own, with each run or result as a group, so a warehouse has only to add them up. */
export function queryFacts(db: Db, table: Table, ids: string[]): Facts[] {
  const where = sql`${sql.raw(table)}.uid in ${jsonList(ids)}`;
  const chosen = { terms: [], isEverything: false, runs: sql`0`, results: sql`0`, [table]: where };
  const groupings = (['id', ...SINGLE_ATTRIBUTES] as const).map((name) => ({ name }));
  const sums = new Map(queryUnitSums(db, chosen, groupings).map((one) => [one.values[0], one]));
  return queryFiltered(db, table, where).flatMap(({ id, marks, metadata, ...amounts }) => {
    const own = sums.get(id);
    if (!own) return [];
    const { values, unit, ...adds } = own;
    const attributes = Object.fromEntries(SINGLE_ATTRIBUTES.map((name, index) => [name, values[index + 1]]));
    return {
      ...{ id, isRun: table === 'runs', amounts, unit, adds },
      attributes: attributes as Facts['attributes'],
      marks: JSON.parse(marks) as Facts['marks'],
      metadata: JSON.parse(metadata) as Facts['metadata'],
    };
  });
}
