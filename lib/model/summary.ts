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
  /** The file leaves out cases that failed and nobody said how many there are, so no pass rate follows from its rows. */
  listsOnlyPassed?: boolean;
}

/** With `--cases N`, each case that a file leaves out becomes a failed result with a name of this form. */
export const unlistedCase = (number: number): string => `(unlisted ${number})`;

/** Such a name stands for some case, not for a known one, so it pairs with nothing in another arm. */
export const isUnlistedCase = (name: string): boolean => /^\(unlisted \d+\)$/.test(name);
