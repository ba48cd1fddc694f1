import { isGraded } from '../../features/benchmarks/case-table';
import type { CaseDetail, CaseResult, ListedResult } from '../../features/benchmarks/types/cases';
import { toUsd } from '../../model/money';
import { PERSON_GRADER } from '../../model/result';
import { MAIN_THREAD } from '../../model/step';
import { loadAttempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import { loadRun } from '../../store/fragments';
import { loadBody } from '../../store/read/bodies';
import { selectCounted } from '../../store/read/counted';
import { countResults, findResultFailure, queryCaseResults, queryResults } from '../../store/read/results';
import { buildSelection, type Scope } from '../../store/selection';
import { oneLine } from '../../util/text';
import { buildDiagnosis } from '../failures/labels';
import { getEvidence } from '../runs/evidence';
import { buildGradeViews } from '../runs/grade-views';

const MAX_OUTPUT_LENGTH = 20_000;
const MAX_CHECKS_OF_TRIAL = 6;

type Page = Scope & { limit?: number; offset?: number };

function loadOwnReason(db: Db, row: number): Pick<ListedResult, 'reason' | 'author'> {
  const { reason, author } = loadAttempt(db, row)?.grades[0] ?? {};
  return { reason: reason ?? '', ...(author && { author }) };
}

export function loadResultPage(db: Db, { limit = 50, offset = 0, ...query }: Page & { latestOnly?: boolean }) {
  const chosen = buildSelection(db, query);
  const where = query.latestOnly ? selectCounted(db, chosen) : chosen.results;
  const results = queryResults(db, where, limit, offset).map(
    ({ cost, reportedCost, reason, output, row, isModelGraded, ...result }): ListedResult => ({
      ...result,
      ...(isModelGraded && result.grader !== PERSON_GRADER ? { isModelGraded: true } : {}),
      ...(result.grader === PERSON_GRADER ? loadOwnReason(db, row) : { reason: reason && oneLine(reason, 500) }),
      output: output && oneLine(output, 500),
      costUsd: toUsd(cost),
      costIsEstimate: cost !== reportedCost,
    }),
  );
  return { total: countResults(db, where), results };
}

export function loadCase(db: Db, query: Page & { suite: string; name: string }): CaseDetail | null {
  const rows = queryCaseResults(db, query.suite, query.name, selectCounted(db, buildSelection(db, query)));
  if (rows.length === 0) return null;
  const { offset = 0, limit = rows.length } = query;
  const metadata: CaseDetail['metadata'] = {};
  const results = rows.slice(offset, offset + limit).map(({ row, cost, reportedCost, ...result }): CaseResult => {
    const attempt = loadAttempt(db, row);
    Object.assign(metadata, attempt?.metadata);
    const output = attempt?.grades.find(({ answer }) => answer)?.answer ?? loadRunText(db, result.runId, 'message');
    const failure = findResultFailure(db, row);
    return {
      ...result,
      costUsd: toUsd(cost),
      costIsEstimate: cost !== reportedCost,
      grades: buildGradeViews(db, attempt),
      diagnosis: failure ? diagnoseTrial(db, failure) : null,
      evidence: getEvidence(db, result.id, MAX_CHECKS_OF_TRIAL),
      output: clipOutput(output),
      outputIsCut: (output?.length ?? 0) > MAX_OUTPUT_LENGTH,
    };
  });
  return {
    total: rows.length,
    passed: rows.filter(({ verdict }) => verdict === 'passed').length,
    graded: rows.filter(({ verdict }) => isGraded(verdict)).length,
    prompt: clipOutput(loadRunText(db, rows.find(({ runId }) => runId)?.runId ?? null, 'prompt')),
    metadata,
    results,
  };
}

/** A group's full name takes a scan of the group, so it is looked up only where a review quotes it. */
function diagnoseTrial(db: Db, failure: NonNullable<ReturnType<typeof findResultFailure>>): CaseResult['diagnosis'] {
  const { sentence, step, cause: id, title, review } = failure;
  return review ? buildDiagnosis(db, failure) : { sentence, step, group: { id, title } };
}

const clipOutput = (text: string | null): string | null => text?.slice(0, MAX_OUTPUT_LENGTH).toWellFormed() ?? null;

/** The first prompt or the last message of a run's main thread. */
function loadRunText(db: Db, runId: string | null, kind: 'prompt' | 'message'): string | null {
  const run = runId === null ? null : loadRun(db, runId);
  const step = run?.steps
    .filter((one) => one.kind === kind && one.thread === MAIN_THREAD)
    .at(kind === 'prompt' ? 0 : -1);
  const part = step && run?.parts[step.part];
  return (step?.content && part && loadBody(db, part, step.content.body)?.text) ?? null;
}
