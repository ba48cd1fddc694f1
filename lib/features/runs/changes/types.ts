// What a run changed in files. Steps are given by their numbers.

export interface DiffLine {
  sign: ' ' | '+' | '-';
  /** Null for a removed line that no step shows. */
  text: string | null;
}

export interface ChangedHunk {
  /** `text` is a file's whole text, where what it replaced is not known. `everywhere` replaces each occurrence. */
  kind: 'diff' | 'text' | 'everywhere';
  /** Null where the run does not show the number. */
  oldStart: number | null;
  newStart: number | null;
  lines: DiffLine[];
  steps: number[];
}

/** A point that edits can't be merged across. The hunks on each side of it are net among themselves. */
export interface Gap {
  /**
   * `unrecorded`: the step may have changed the file, and does not say how. `mismatch`: the step finds other text than
   * the earlier ones left. `unplaced`: the step can't be placed among the earlier edits.
   */
  kind: 'unrecorded' | 'mismatch' | 'unplaced';
  steps: number[];
}

export interface FileSteps {
  path: string;
  steps: number[];
}

export interface ChangedFile extends FileSteps {
  /** `written` is a whole file that may or may not have been there. */
  status: 'created' | 'edited' | 'written' | 'deleted';
  /** In the order of the file between gaps, and of the run across them. */
  parts: (ChangedHunk | Gap)[];
  /** Steps whose results the run does not record. They are counted as done. */
  unconfirmed: number[];
}

export const COMMAND_KINDS = ['git', 'formatter', 'program'] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];

/** The name of an artifact, or the id of a step. */
export type PatchPlace = { name: string } | { step: string };

export interface RunChanges {
  files: ChangedFile[];
  /** Files whose edits cancel out, that git restored, or that the run wrote and then deleted. */
  undone: FileSteps[];
  /** Files that a step may have changed, with nothing to show of how. */
  unrecorded: FileSteps[];
  /** Steps that can change any file. */
  commands: Record<CommandKind, number[]>;
  /** Edits that failed or were refused. */
  failed: number[];
  /** The patch that was handed in, with those of its files that have no diff here. */
  patch: (PatchPlace & { otherFiles: string[] }) | null;
}

export const isHunk = (part: ChangedHunk | Gap): part is ChangedHunk => 'lines' in part;

export const sortSteps = (steps: number[]): number[] => [...new Set(steps)].sort((a, b) => a - b);
