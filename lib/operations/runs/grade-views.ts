import { withoutSuperseded } from '../../features/evals/regrading';
import type { GradeView } from '../../features/runs/types';
import type { Attempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import { loadEvidence } from '../../store/evidence';

/** Each grader's latest grade of an attempt, the deciding one first. */
export function buildGradeViews(db: Db, attempt: Attempt | null): GradeView[] {
  if (!attempt) return [];
  const checked = attempt.grades.find((grade) => loadEvidence(db, { ...attempt, grades: [grade] }).checks.length > 0);
  return withoutSuperseded(attempt.grades).map((grade) => {
    const { id, grader, verdict, score, scores, reason, error, costUsd, details, author } = grade;
    const hasChecks = id === checked?.id;
    return { grader, verdict, score, scores, reason, error, costUsd, details, hasChecks, ...(author && { author }) };
  });
}
