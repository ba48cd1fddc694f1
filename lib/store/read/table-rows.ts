// What the tables for other tools take from the store's own rows, for runs and results by their public ids.
import { getTableColumns, sql } from 'drizzle-orm';
import type { CauseKind } from '../../model/cause';
import type { Db } from '../db';
import { MODEL_LABELS } from '../model-notes';
import { results, runMarks, runs } from '../schema';
import { jsonList, like, selectAll, selectValues } from '../select';
import type { Selection } from '../selection';

const CAUSE = {
  causeId: sql<string | null>`failures.cause`,
  causeKind: sql<CauseKind | null>`failures.kind`,
  causeTitle: sql<string | null>`failures.title`,
  causeSentence: sql<string | null>`failures.sentence`,
  review: sql<string | null>`failures.review ->> 'outcome'`,
  reviewedBy: sql<string | null>`failures.review ->> 'author'`,
  ruleCauseId: sql<string | null>`coalesce(failures.rule ->> 'cause', failures.cause)`,
};

export const listTableIds = (db: Db, chosen: Selection) => ({
  runs: selectValues(db, runs.uid, sql`from runs where ${chosen.runs} order by id`),
  results: selectValues(db, results.uid, sql`from results where ${chosen.results} order by id`),
});

const listMarks = (field: string) =>
  like(
    runs.tags,
    sql`(select json_group_array(${runMarks.value} order by ${runMarks.value}) from run_marks indexed by run_marks_run
      where run_marks.run_id = runs.id and field = ${field})`,
  );

export const queryTableRuns = (db: Db, ids: string[]) =>
  selectAll(
    db,
    {
      ...getTableColumns(runs),
      ...CAUSE,
      resultUid: sql<string | null>`results.uid`,
      grader: sql<string | null>`results.grader`,
      metadata: results.metadata,
      features: listMarks('has'),
      brokenContracts: listMarks('broke'),
      modelLabels: like(
        runs.tags,
        sql`(select json_group_array(distinct value order by value) from ${MODEL_LABELS} where run_uid = runs.uid)`,
      ),
    },
    sql`from runs left join results on results.id = runs.result_id left join failures on failures.run_id = runs.id
    where runs.uid in ${jsonList(ids)} order by runs.id`,
  );

export type TableRun = ReturnType<typeof queryTableRuns>[number];

/** A failed result's cause is its run's, if it has a run. */
export const queryTableResults = (db: Db, ids: string[]) =>
  selectAll(
    db,
    { ...getTableColumns(results), ...CAUSE, runUid: sql<string | null>`runs.uid` },
    sql`from results left join runs on runs.id = results.run_id
    left join failures on results.status = 'failed' and (failures.run_id = results.run_id or failures.result_id = results.id)
    where results.uid in ${jsonList(ids)} order by results.id`,
  );

export type TableResult = ReturnType<typeof queryTableResults>[number];

export const listRunsWithSecrets = (db: Db, ids: string[]): string[] =>
  selectValues(
    db,
    runs.uid,
    sql`from runs where uid in ${jsonList(ids)}
    and exists (select 1 from run_marks where field = 'has' and value = 'secret' and run_id = runs.id)`,
  );
