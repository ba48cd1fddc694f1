// What the calls of a run and the checks of a result are worked out from, read without unpacking anything.
import { sql } from 'drizzle-orm';
import type { Db } from '../db';
import { failures, results, runs } from '../schema';
import { jsonList, selectAll } from '../select';

/** A source that is read again gets a new id, and one that is rebuilt in another file keeps its hash. */
const PARTS = sql`(
  select json_group_array(json_array(sources.id, hash, size, parts.id, length(outline), running_runs) order by parts.id)
  from parts cross join sources on sources.id = source_id where run_uid = runs.uid and state = 'ready')`;

/** Calls that another run now holds, and usage that a result reports, show in these. */
const USAGE = sql`json_array(runs.steps, runs.model_calls, runs.tool_calls, runs.tool_errors, runs.cost, runs.reported_cost, (
  select json_group_array(json_array(model, quarter, input, output, cache_read, cache_write, cost) order by quarter, model, known)
  from run_usage where run_id = runs.id))`;

const GRADES = sql`(
  select json_group_array(json_array(grades.id, hash, is_deleted, own.verdict, own.reason, own.author) order by grades.id)
  from grades cross join sources on sources.id = grades.source_id
  left join own_verdicts own on own.source_uid = coalesce(grades.origin ->> 'id', sources.uid)
    and own.row = coalesce(grades.origin ->> 'place', grades.row)
  where grades.result_id = results.id and state = 'ready')`;

/** About how small a check gets, by which their number is guessed without unpacking them. */
const PACKED_CHECK_BYTES = 8;

export const queryRunProvenance = (db: Db, ids: string[]) =>
  selectAll(
    db,
    { id: runs.uid, provenance: sql<string>`${PARTS} || ${USAGE}`, rows: sql<number>`tool_calls + model_calls` },
    sql`from runs where uid in ${jsonList(ids)}`,
  );

/** Its checks are linked to its run's steps, and its own usage is a row of `model_calls` if it has no run. */
export const queryResultProvenance = (db: Db, ids: string[]) =>
  selectAll(
    db,
    {
      id: results.uid,
      provenance: sql<string>`${GRADES} || ${PARTS} || json_array(
        results.grade_id, results.verdict, results.model, results.cost, results.started_at, runs.uid)`,
      rows: sql<number>`(select total(length(checks)) / ${PACKED_CHECK_BYTES} from grades
        cross join grade_evidence on grade_id = grades.id where result_id = results.id)`,
    },
    sql`from results left join runs on runs.id = results.run_id where results.uid in ${jsonList(ids)}`,
  );

export const listCauses = (db: Db) =>
  selectAll(db, { id: failures.cause, kind: failures.kind }, sql`from failures group by cause order by cause`);
