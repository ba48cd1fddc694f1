import type { Labels } from './labels';
import type { Ending, Status } from './run';
import type { Tokens } from './tokens';

export const VERDICTS = ['passed', 'failed', 'errored', 'skipped', 'unscored'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The grader of rows whose verdict says only that the run finished. Any other grade of the attempt wins over it. */
export const FINISHED_GRADER = 'finished';

/** One grader's word on one attempt, as a file gives it. */
export interface Grade {
  /** The row's line in its source. */
  line: number;
  labels: Labels & { case: string };
  grader: string;
  verdict: Verdict;
  score: number | null;
  scores: Record<string, number>;
  reason: string | null;
  output: string | null;
  error: string | null;
  latencyMs: number | null;
  costUsd: number | null;
  tokens: Tokens;
  startedAt: number | null;
  sessionId: string | null;
  trajectory: string | null;
}

const TOLERANCE = 1e-9;

/** With a score and no verdict, full marks pass unless a threshold is set; outside 0 to 1 it is unscored. */
export function verdictOfScore(score: number, threshold = 1): Verdict {
  if (!(score >= 0 && score <= 1 + TOLERANCE)) return 'unscored';
  return score >= threshold - TOLERANCE ? 'passed' : 'failed';
}

/** The one definition of a failed run. `ending` is null for a result that has no run. */
export function statusOf(verdict: Verdict | null, ending: Ending | null): Status {
  if (verdict === 'failed' || verdict === 'errored') return 'failed';
  if (verdict === 'passed' || verdict === 'skipped') return verdict;
  if (ending === null) return 'unknown';
  return ending === 'completed' || ending === 'unknown' || ending === 'running' ? ending : 'failed';
}
