// What a tool call shows of a file, or does to it. Lines count from 1.
import type { Hunk } from './step';

/** Consecutive lines as the file had them. */
export interface Excerpt {
  firstLine: number;
  lines: string[];
  /** Its last line is the file's last. */
  reachesEnd?: boolean;
}

export interface Replacement {
  before: string;
  after: string;
  isEverywhere?: boolean;
  /** `before` opens at the start of a line, as in a patch. */
  isWholeLines?: boolean;
}

export type FileEvent = { path: string } & (
  | ({ kind: 'shown' } & Excerpt)
  | ({ kind: 'replace' } & Replacement)
  /** A diff that the tool itself reported. */
  | { kind: 'hunks'; hunks: Hunk[] }
  | { kind: 'splice'; firstLine: number; count: number; lines: string[] }
  | { kind: 'write'; text: string; isNew?: boolean }
  | { kind: 'append'; text: string }
  | { kind: 'copy'; from: string }
  | { kind: 'delete' }
  /** It may have changed, and the call does not say how. */
  | { kind: 'unknown' }
);

/** Without their line ends. */
export const splitLines = (text: string): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));

export const joinLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

/** The summary of the event that holds a run's patch, where its file has the patch beside the steps. */
export const SUBMITTED_PATCH = 'The submitted patch';
