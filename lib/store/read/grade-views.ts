import { withoutSuperseded } from '../../evals/regrading';
import type { GradeView } from '../../model/reports';
import type { Attempt } from '../attempts';

/** Each grader's latest word on an attempt, the deciding one first. */
export const gradeViews = (attempt: Attempt | null): GradeView[] =>
  withoutSuperseded(attempt?.grades ?? []).map(
    ({ grader, verdict, score, scores, reason, error, costUsd, details }) => ({
      grader,
      verdict,
      score,
      scores,
      reason,
      error,
      costUsd,
      details,
    }),
  );
