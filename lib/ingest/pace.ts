// The timing of following.

/** Between two looks at a file that is being written. */
export const LOOK_MS = 200;

/** A file that has not changed for this long is no longer being written. A build or a test run can take minutes. */
export const QUIET_MS = 5 * 60_000;

/** How long to leave some work alone after doing it, so that it takes only `share` of a core. */
export const restAfter = (began: number, share = 1 / 3): number => (Date.now() - began) * (1 / share - 1);
