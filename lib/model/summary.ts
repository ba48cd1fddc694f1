import type { Labels } from './labels';

/** What a results file says about itself, kept to be shown beside what its rows add up to. */
export interface StatedSummary {
  /** Which of the file's results it covers; none means all. */
  labels: Labels;
  /** The file's own word for the figure, such as `accuracy`. */
  name: string;
  /** From 0 to 1. */
  rate: number | null;
  passed: number | null;
  total: number | null;
  /** The file lists only the cases that passed, so no pass rate follows from its rows alone. */
  listsOnlyPassed?: boolean;
}
