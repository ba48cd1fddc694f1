// What people add to runs and results. No file holds it, so a reindex leaves it alone.
export interface Note {
  /** A step's id; null for the run as a whole. */
  step: string | null;
  text: string;
  tags: string[];
}

export const OWN_VERDICTS = ['passed', 'failed', 'skipped'] as const;

export interface OwnVerdict {
  verdict: (typeof OWN_VERDICTS)[number];
  reason: string;
}

export interface SavedFilter {
  name: string;
  filter: string;
}
