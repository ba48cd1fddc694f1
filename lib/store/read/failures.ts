import { eq, sql } from 'drizzle-orm';
import { groupBy, sumOf } from '../../model/collections';
import {
  type CauseKind,
  type Diagnosis,
  type FailureGroup,
  type FailureReport,
  type FailureSummary,
  isInfrastructure,
  type RecurringError,
  type Tally,
} from '../../model/failures';
import type { Db } from '../db';
import { failures, groupLabels, type RunRow } from '../schema';
import { type Scope, type Selection, selection } from '../selection';
import { groupChanges } from './failure-changes';
import { failuresIn, LABEL_FIELDS, SHARED_TITLE, TIME_FIELDS, termsOf } from './failure-rows';

const MOST_RECURRING = 30;
/** No passing run can show these. */
const ONLY_IN_FAILURES: CauseKind[] = ['contract', 'grader', 'unexplained', 'harness'];

const titleOfGroup = (db: Db, cause: string): string =>
  db.get<{ title: string }>(sql`select ${SHARED_TITLE} as title from failures where cause = ${cause}`).title;

export function diagnosisOfRun(db: Db, row: RunRow): Diagnosis | null {
  const failure = db.select().from(failures).where(eq(failures.runId, row.id)).get();
  if (!failure) return null;
  const { cause: id, sentence, step } = failure;
  const name = db.select().from(groupLabels).where(eq(groupLabels.cause, id)).get()?.name;
  return { sentence, step, group: { id, title: name ?? titleOfGroup(db, id) } };
}

type GroupRow = Pick<FailureGroup, 'id' | 'title' | 'kind' | 'count' | 'runCount' | 'cases'> &
  FailureGroup['wasted'] & { lastSeen: number };

/** The largest group first. */
export function failureGroups(db: Db, scope: Scope = {}): FailureSummary {
  const members = failuresIn(selection(db, scope));
  const rows = db.all<GroupRow>(sql`
    select cause as id, ${SHARED_TITLE} as title, min(kind) as kind, count(*) as count, count(run_id) as runCount,
      count(distinct suite || char(0) || "case") as cases, max(at) as lastSeen, sum(cost) / 1e9 as costUsd,
      sum(cost - coalesce(reported_cost, 0)) / 1e9 as estimatedCostUsd, sum(cost is null or cost_is_partial) as partialCost
    from ${members} group by cause order by 4 desc, 1`);
  const models = groupBy(
    db.all<Tally & { cause: string }>(
      sql`select cause, model as name, count(*) as count from ${members} group by cause, model order by 3 desc, 2`,
    ),
    ({ cause }) => cause,
  );
  const labels = new Map(
    db
      .select()
      .from(groupLabels)
      .all()
      .map((label) => [label.cause, label]),
  );
  const changes = groupChanges(db, scope);
  const passingFilter = termsOf(scope.filter ?? '', (field) => [...LABEL_FIELDS, ...TIME_FIELDS].includes(field));
  const passing = passingRunsOf(db, selection(db, { ...scope, filter: passingFilter }), rows);
  const total = sumOf(rows, ({ count }) => count);

  const groups = rows.map(({ costUsd, estimatedCostUsd, partialCost, lastSeen, ...row }): FailureGroup => {
    const { name = null, state = 'open', stateSince = 0 } = labels.get(row.id) ?? {};
    const canBeInPasses = passing.total > 0 && row.runCount > 0 && !ONLY_IN_FAILURES.includes(row.kind);
    return {
      ...row,
      name,
      state,
      isBack: state === 'fixed' && lastSeen > stateSince,
      isInfrastructure: isInfrastructure(row.kind),
      share: row.count / total,
      models: (models.get(row.id) ?? []).map(({ name, count }) => ({ name, count })),
      wasted: { costUsd, estimatedCostUsd, partialCost },
      inPassingRuns: canBeInPasses ? (passing.bySign.get(row.id) ?? 0) : null,
      change: changes.get(row.id) ?? null,
    };
  });
  const gone = [...changes]
    .filter(([id, change]) => change?.trend === 'gone' && change.previous > 0 && !models.has(id))
    .map(([id, change]) => ({ id, title: titleOfGroup(db, id), name: labels.get(id)?.name ?? null, change }));
  const failedRuns = sumOf(rows, ({ runCount }) => runCount);
  return { failures: total, failedRuns, passingRuns: passing.total, passingFilter, groups, gone };
}

function passingRunsOf(db: Db, chosen: Selection, groups: GroupRow[]): { total: number; bySign: Map<string, number> } {
  const passed = sql`runs where status = 'passed' and ${chosen.runs}`;
  const rows = db.all<{ sign: string; count: number }>(sql`
    select sign, count(*) as count from run_signs
    where sign in (select value from json_each(${JSON.stringify(groups.map(({ id }) => id))})) and status = 'passed'
      ${chosen.isEverything ? sql`` : sql`and +run_id in (select id from ${passed})`}
    group by sign`);
  return {
    total: db.get<{ count: number }>(sql`select count(*) as count from ${passed}`).count,
    bySign: new Map(rows.map(({ sign, count }) => [sign, count])),
  };
}

/** The tool errors and denials that runs with no verdict meet more than once, by how many runs meet them. */
export function recurringErrors(db: Db, scope: Scope = {}): RecurringError[] {
  const chosen = selection(db, scope);
  const within = chosen.isEverything ? sql`` : sql`and run_id in (select id from runs where ${chosen.runs})`;
  const rows = db.all<Omit<RecurringError, 'example' | 'isDenial'> & { kind: CauseKind }>(sql`
    select sign as id, iif(min(wording) = max(wording), min(wording), min(title)) as title, min(kind) as kind,
      count(*) as runs, sum(calls) as calls, sum(is_unresolved) as unresolved
    from run_signs where kind is not null ${within}
    group by +sign having sum(calls) > 1 order by 4 desc, 5 desc, 1 limit ${MOST_RECURRING}`);
  return rows.map(({ kind, ...row }) => ({
    ...row,
    isDenial: kind === 'denial',
    example: db.get(sql`
      select uid as run, step from run_signs cross join runs on runs.id = run_id
      where sign = ${row.id} and kind is not null and ${chosen.runs} order by sort_at desc, uid limit 1`),
  }));
}

/** The groups with all their failures, for the command line and the API. */
export function failureReport(db: Db, scope: Scope = {}): FailureReport {
  const summary = failureGroups(db, scope);
  type Member = FailureReport['groups'][number]['runs'][number] &
    FailureReport['groups'][number]['results'][number] & { cause: string; runId: number | null };
  const members = groupBy(
    db.all<Member>(sql`
      select cause, run_id as runId, uid as id, external_id as externalId, sentence as reason, step, suite, "case", model
      from ${failuresIn(selection(db, scope))} order by at desc, uid`),
    ({ cause }) => cause,
  );
  const groups = summary.groups.map((group) => {
    const own = members.get(group.id) ?? [];
    return {
      ...group,
      runs: own
        .filter(({ runId }) => runId !== null)
        .map(({ id, externalId, reason, step }) => ({ id, externalId, reason, step })),
      results: own
        .filter(({ runId }) => runId === null)
        .map((one) => ({ id: one.id, suite: one.suite, case: one.case, model: one.model, reason: one.reason })),
    };
  });
  return { ...summary, groups, recurring: recurringErrors(db, scope) };
}
