// Runs and results, gathered from the store in the forms that exports write.
import type { StoredBody } from '../../derive/packing/bodies';
import type {
  CopiedFragment,
  CopiedGrade,
  FullStep,
  ResultLine,
  RunLine,
  WholeRun,
} from '../../features/sharing/types';
import { overlayLabels } from '../../model/labels';
import { toUsd } from '../../model/money';
import type { Origin } from '../../model/origin';
import type { Content, Step } from '../../model/step';
import { pickTokens } from '../../model/tokens';
import { loadAttempt, loadResultGrades, type StoredGrade } from '../../store/attempts';
import type { Db } from '../../store/db';
import { loadGradeEvidence } from '../../store/evidence';
import { findRepeatedCalls, loadFragments, loadRun } from '../../store/fragments';
import { loadModelNotes } from '../../store/model-notes';
import { loadFragmentBodies } from '../../store/read/bodies';
import { findGrader, findRunUid, resultByUid, runByUid, sourceById } from '../../store/read/export';
import { loadRunNotes } from '../../store/read/notes';
import { toRunSummary } from '../../store/read/runs';
import { loadRowReviews, loadRunReviews } from '../../store/reviews';
import { loadKeptScanLabels } from '../../store/scan-labels';
import type { RunRow, SourceRow } from '../../store/schema';
import { isPresent } from '../../util/collections';
import { toIso } from '../../util/time';

const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length ? items : undefined);

function buildOrigin(source: SourceRow, place: number, earlier: Origin | null | undefined): Origin {
  const { uid: id, hash, name, path, importedAt, options } = source;
  const origin = earlier ?? { id, hash, place, name, path, importedAt, flagged: {} };
  return { ...origin, flagged: overlayLabels(origin.flagged, options.labels) };
}

function withBodies(step: Step, bodies: StoredBody[]): FullStep {
  const getBody = (content: Content | null) => (content && bodies[content.body]?.[1]) ?? null;
  return { step, input: getBody(step.content), output: step.kind === 'tool' ? getBody(step.result) : null };
}

export function copyRun(db: Db, runId: string): CopiedFragment[] {
  const notes = loadRunNotes(db, runId);
  return loadFragments(db, runId).flatMap((stored, index) => {
    const { source, ordinal, ...part } = stored;
    const row = sourceById(db).get({ key: source.id });
    if (!row) return [];
    const bodies = [...loadFragmentBodies(db, stored)];
    const origin = {
      ...buildOrigin(row, ordinal, part.origin),
      runId,
      aliases: source.aliases,
      fallbacks: source.fallbacks,
      notes: index === 0 && notes.length ? notes : undefined,
      modelNotes: index === 0 ? unlessEmpty(loadModelNotes(db, runId)) : undefined,
      scanLabels: index === 0 ? unlessEmpty(loadKeptScanLabels(db, runId)) : undefined,
      reviews: index === 0 ? unlessEmpty(loadRunReviews(db, runId)) : undefined,
    };
    return { ...part, origin, steps: part.steps.map((step) => withBodies(step, bodies)) };
  });
}

export function copyResults(db: Db, ids: string[]): CopiedGrade[][] {
  return ids.flatMap((id) => {
    const result = resultByUid(db).get({ key: id });
    if (!result) return [];
    const runId = findRunUid(db, result.runId);
    const grades = loadResultGrades(db, result.id).filter(({ isDeleted }) => !isDeleted);
    return [grades.flatMap((grade) => copyGrade(db, grade, result.trial, runId) ?? [])];
  });
}

function copyGrade(db: Db, grade: StoredGrade, trial: number, runId: string | null): CopiedGrade | null {
  const source = sourceById(db).get({ key: grade.sourceId });
  if (!source) return null;
  const { suite, model, batch, grader, verdict, score, scores, reason, error, latencyMs, costUsd } = grade;
  const { startedAt, sessionId, trajectory } = grade;
  const { checks, artifacts, expected } = loadGradeEvidence(db, grade);
  return {
    ...{ grader, verdict, score, scores, reason, error, latencyMs, costUsd, startedAt, sessionId, trajectory },
    // The trial is made explicit, since a filter may leave out the earlier rows that its number depends on.
    labels: { ...grade.stated, trial },
    output: grade.answer,
    tokens: pickTokens(grade),
    metadata: grade.metadata ?? undefined,
    details: grade.details ?? undefined,
    expected: expected ?? undefined,
    checks: unlessEmpty(checks),
    artifacts: unlessEmpty(artifacts),
    origin: {
      ...buildOrigin(source, grade.row, grade.origin),
      runId,
      filedAs: { suite, model, batch },
      listsOnlyPassed:
        grade.origin?.listsOnlyPassed || source.summaries.some((one) => one.listsOnlyPassed) || undefined,
      reviews: unlessEmpty(loadRowReviews(db, grade.sourceUid, grade.row)),
      ownVerdict: grade.own ? { ...grade.own, author: grade.own.author ?? undefined } : undefined,
    },
  };
}

function toRunLine(db: Db, row: RunRow): RunLine {
  const own = row.hasOwnVerdict && row.resultId !== null ? loadAttempt(db, row.resultId)?.grades[0] : null;
  return {
    ...toRunSummary(row),
    grader: findGrader(db, row.resultId),
    verdictBy: own?.author ?? null,
    notes: loadRunNotes(db, row.uid),
  };
}

export const loadRunLines = (db: Db, ids: string[]): RunLine[] =>
  ids
    .map((id) => runByUid(db).get({ key: id }))
    .filter(isPresent)
    .map((row) => toRunLine(db, row));

export const loadResultLines = (db: Db, ids: string[]): ResultLine[] =>
  ids
    .map((id) => resultByUid(db).get({ key: id }))
    .filter(isPresent)
    .map((row) => {
      const grade = loadAttempt(db, row.id)?.grades[0];
      const { suite, model, variant, batch, trial, status, verdict, grader, score, tags, costIsPartial } = row;
      return {
        ...{ suite, model, variant, batch, trial, status, verdict, grader, score, tags, costIsPartial },
        id: row.uid,
        case: row.case,
        reason: grade?.reason ?? grade?.error ?? null,
        verdictBy: grade?.author ?? null,
        startedAt: toIso(row.startedAt),
        latencyMs: row.durationMs,
        tokens: pickTokens(row),
        costUsd: toUsd(row.cost),
        costIsEstimate: row.cost !== row.reportedCost,
      };
    });

export function loadWholeRun(db: Db, id: string): WholeRun | null {
  const [row, run] = [runByUid(db).get({ key: id }), loadRun(db, id)];
  if (!row || !run) return null;
  const { agent, cwd, offeredTools, threads, calls, parts } = run;
  const bodies = parts.map((part) => [...loadFragmentBodies(db, part)]);
  return {
    ...{ agent, cwd, offeredTools, threads, calls },
    line: toRunLine(db, row),
    agentVersion: parts.map(({ agentVersion }) => agentVersion).find(isPresent) ?? null,
    sessionId: parts.some(({ idIsUnique }) => idIsUnique) ? run.externalId : null,
    steps: run.steps.map((step) => withBodies(step, bodies[step.part] ?? [])),
    repeatedCalls: [...findRepeatedCalls(db, row.id)],
  };
}
