// What people add to runs and results. No file holds it, so a reindex leaves it alone.
export interface Note {
  /** A step's id; null for the run as a whole. */
  step: string | null;
  text: string;
  tags: string[];
  /** The name that its writer gave a team server. Each name has one note on a step. */
  author?: string;
}

/** For a format that has one field of text. */
export const joinNotes = (notes: Note[]): string =>
  notes.flatMap(({ text, author }) => (text && author ? `${author}: ${text}` : text || [])).join('\n');

export const MAX_NAME_LENGTH = 80;

/** A model's note and labels. They are never merged with a person's note and tags. */
export interface ModelNote {
  /** A step's id; null for the run as a whole. */
  step: string | null;
  /** The program through which the model wrote it. */
  author: string;
  text: string;
  labels: string[];
}

export const OWN_VERDICTS = ['passed', 'failed', 'skipped'] as const;

export interface OwnVerdict {
  verdict: (typeof OWN_VERDICTS)[number];
  reason: string;
  author?: string | null;
}

export interface SavedFilter {
  name: string;
  filter: string;
}
