// The attempts at one case.
import { isGraded } from '../../features/benchmarks/case-table';
import { findExpected } from '../../features/benchmarks/expected';
import type { CaseDetail, CaseResult, ComparedCase } from '../../features/benchmarks/types/cases';
import type { Evidence } from '../../model/evidence';
import { toUsd } from '../../model/money';
import { MAIN_THREAD } from '../../model/step';
import { loadAttempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import { loadEvidence } from '../../store/evidence';
import { loadRun } from '../../store/fragments';
import { loadBody } from '../../store/read/bodies';
import { selectCounted } from '../../store/read/counted';
import { findResultFailure, queryCaseResults } from '../../store/read/results';
import type { Selection } from '../../store/selection';
import { buildSelection } from '../../store/selection';
import { buildDiagnosis } from '../failures/labels';
import { getEvidence } from '../runs/evidence';
import { buildGradeViews } from '../runs/grade-views';
import { makeBatchNamer, selectSide } from './nights';
import type { Page } from './results';

const MAX_OUTPUT_LENGTH = 20_000;
const MAX_CHECKS_OF_TRIAL = 6;

type CaseQuery = Page & { name: string };

export const loadCase = (db: Db, query: CaseQuery & { suite: string }): CaseDetail | null =>
  loadTrials(db, query, query.suite, buildSelection(db, query));

/** The sides select what they do in a comparison, and may be of different suites. */
export function loadComparedCase(db: Db, query: CaseQuery & Record<keyof ComparedCase, string>): ComparedCase {
  const load = (filter: string) => loadTrials(db, query, null, selectSide(db, { filter, timeZone: query.timeZone }));
  return { baseline: load(query.baseline), candidate: load(query.candidate) };
}

function loadTrials(db: Db, query: CaseQuery, suite: string | null, selection: Selection): CaseDetail | null {
  const rows = queryCaseResults(db, suite, query.name, selectCounted(db, selection));
  if (rows.length === 0) return null;
  const { offset = 0, limit = rows.length } = query;
  const metadata: CaseDetail['metadata'] = {};
  const nameBatch = makeBatchNamer(db, query);
  const recorded: Evidence[] = [];
  const results = rows.slice(offset, offset + limit).map(({ row, cost, reportedCost, ...result }): CaseResult => {
    const attempt = loadAttempt(db, row);
    Object.assign(metadata, attempt?.metadata);
    if (attempt) recorded.push({ ...loadEvidence(db, attempt), artifacts: [] });
    const output = attempt?.grades.find(({ answer }) => answer)?.answer ?? loadRunText(db, result.runId, 'message');
    const failure = findResultFailure(db, row);
    return {
      ...result,
      batchName: nameBatch(result),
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
    expected: findExpected(recorded),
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
