// A filter's failures, loaded once for all the figures about them.
import { type SQL, sql } from 'drizzle-orm';
import type { CauseKind } from '../../model/cause';
import type { CountedFailure, FailureCause, FailurePlace } from '../../model/failure';
import { getOrAdd } from '../../util/collections';
import { type Db, memoizeRead } from '../db';
import { loadKept } from '../kept-rows';
import { type Rows, toKey } from '../ranges';
import { selectAll } from '../select';
import type { Selection } from '../selection';
import { IS_MOVED } from './failure-rows';

/** As if no failure shared its wording. */
const weigh = ({ cause }: CountedFailure): number => 250 + cause.wording.length + cause.pattern.length;

type Text = string | null;
// biome-ignore format: in the order of the query
type CauseCells = [
  group: string, kind: CauseKind, subject: Text, isGeneral: number, title: string, pattern: string, wording: string,
  isMoved: number, grader: Text, hasEvidence: number | null,
];

function toCause(text: string): FailureCause {
  const [group, kind, subject, isGeneral, title, pattern, wording, isMoved, grader, hasEvidence]: CauseCells =
    JSON.parse(text);
  const flags = { isGeneral: !!isGeneral, isMoved: !!isMoved, hasEvidence: !!hasEvidence };
  return { group, kind, subject, title, pattern, wording, grader, ...flags };
}

function toPlace(key: string): FailurePlace {
  const [suite, model, variant, batch] = JSON.parse(key) as [Text, Text, Text, Text];
  return { suite, model, variant, batch, key };
}

function queryFailures(db: Db, table: Rows['table'], where: SQL): CountedFailure[] {
  const isRun = table === 'runs';
  const [own, graded] = [sql.raw(`${table}.id`), isRun ? sql`runs.result_id` : sql`results.id`];
  const ifUnexplained = (value: SQL) => sql`iif(kind = 'unexplained', ${value}, null)`;
  const grader = isRun ? sql`(select grader from results where id = ${graded})` : sql`grader`;
  const hasEvidence = sql`exists (select 1 from grades cross join grade_evidence on grade_id = grades.id where grades.result_id = ${graded})`;
  const fields = {
    id: sql<number>`${own}`,
    uid: sql<string>`uid`,
    cause: sql<string>`json_array(cause, kind, subject, is_general, failures.title, pattern, wording,
      ${IS_MOVED}, ${ifUnexplained(grader)}, ${ifUnexplained(hasEvidence)})`,
    place: sql<string>`json_array(suite, model, variant, batch)`,
    name: sql<Text>`"case"`,
    cost: sql<number | null>`cost`,
    reportedCost: sql<number | null>`reported_cost`,
    isPartial: sql<number>`cost_is_partial`,
    at: sql<number>`coalesce(started_at, imported_at)`,
  };
  const link = isRun ? sql`failures.run_id` : sql`failures.result_id`;
  const from = sql`from failures cross join ${sql.raw(table)} on ${own} = ${link} where ${link} is not null and ${where}`;
  const [causes, places] = [new Map<string, FailureCause>(), new Map<string, FailurePlace>()];
  return selectAll(db, fields, from).map(({ id, uid, cause, place, name, cost, reportedCost, isPartial, at }) => {
    // biome-ignore format: a line a subject
    return {
      id, uid, isRun, case: name, at,
      cause: getOrAdd(causes, cause, () => toCause(cause)),
      place: getOrAdd(places, place, () => toPlace(place)),
      cost, reportedCost, costIsPartial: isPartial > 0,
    };
  });
}

/** Failed runs, and failed results that have no run. In no order. */
export function loadFailures(db: Db, chosen: Selection): readonly CountedFailure[] {
  const loadOf = (table: Rows['table']) =>
    loadKept(
      db,
      { table, where: chosen[table] },
      { name: 'failures', load: (where) => queryFailures(db, table, where), weigh },
    );
  const key = toKey(sql`failures ${chosen.runs}; ${chosen.results}`);
  return memoizeRead(db, key, () => loadOf('runs').concat(loadOf('results')));
}
