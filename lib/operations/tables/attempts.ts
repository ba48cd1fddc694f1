// The rows of `runs`, `results` and `checks`.
import { type Draft, draftUsage } from '../../features/tables/rows';
import { CAUSE_KINDS } from '../../model/cause';
import type { Attempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import type { TableResult, TableRun } from '../../store/read/table-rows';
import { loadLinkedEvidence } from '../runs/evidence';

const draftShared = (row: TableRun | TableResult) => ({
  id: row.uid,
  status: row.status,
  verdict: row.verdict,
  grader: row.grader,
  score: row.score,
  suite: row.suite,
  case_id: row.case,
  model: row.model,
  variant: row.variant,
  batch: row.batch,
  trial: row.trial,
  tags: row.tags,
  metadata: row.metadata ?? {},
  cause_id: row.causeId,
  cause_kind: row.causeKind,
  fault: row.causeKind && CAUSE_KINDS[row.causeKind].fault,
  cause: row.causeTitle,
  reason: row.causeSentence,
  review: row.review,
  reviewed_by: row.reviewedBy,
  rule_cause_id: row.ruleCauseId,
  imported_at: row.importedAt,
  started_at: row.startedAt,
  duration_ms: row.durationMs,
  cost_is_partial: row.costIsPartial,
  ...draftUsage(row),
});

export const draftRun = (row: TableRun): Draft<'runs'> => ({
  ...draftShared(row),
  session_id: row.externalId,
  result_id: row.resultUid,
  title: row.title,
  project: row.project,
  permission_mode: row.mode,
  ending: row.ending,
  ended_at: row.endedAt,
  steps: row.steps,
  model_calls: row.modelCalls,
  tool_calls: row.toolCalls,
  tool_errors: row.toolErrors,
  denied_calls: row.deniedCalls,
  features: row.features,
  broken_contracts: row.brokenContracts,
  model_labels: row.modelLabels,
  tokens_are_partial: row.tokensArePartial,
});

/** The columns of `results` that need the attempt. */
export const GRADE_COLUMNS = ['scores', 'grader_reason', 'answer', 'expected', 'verdict_by'];

export function draftResult(row: TableResult, attempt: Attempt | null): Draft<'results'> {
  const grades = attempt?.grades ?? [];
  return {
    ...draftShared(row),
    run_id: row.runUid,
    scores: grades[0]?.scores,
    grader_reason: grades[0]?.reason ?? grades[0]?.error,
    verdict_by: grades[0]?.author,
    answer: grades.find(({ answer }) => answer !== null)?.answer,
    expected: grades.find(({ expected }) => expected !== null)?.expected,
  };
}

export const draftChecks = (db: Db, row: TableResult, attempt: Attempt | null): Draft<'checks'>[] =>
  loadLinkedEvidence(db, attempt, row.runUid).checks.map((check, index) => ({
    result_id: row.uid,
    position: index + 1,
    run_id: row.runUid,
    name: check.name,
    kind: check.kind,
    passed: check.passed,
    counts: check.counts,
    step: check.stepNumber,
    expected: check.expected,
    found: check.found,
    message: check.message,
  }));

/** A result's usage is its run's, so it has a row in `model_calls` only if it has no run. */
export function draftResultUsage(row: TableResult): Draft<'model_calls'>[] {
  if (row.runId !== null || (row.cost === null && row.totalTokens === null)) return [];
  const place = { run_id: null, result_id: row.uid, position: 1, id: null, thread: null };
  const times = { started_at: row.startedAt, duration_ms: row.durationMs };
  return [{ ...place, ...times, ...draftUsage(row), kind: 'result', requests: 0, model: row.model }];
}
