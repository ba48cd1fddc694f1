// What the author of a report can choose from.

/** In the report's order. */
export const SECTION_NAMES = {
  failures: 'Causes of failure',
  suspects: 'Suspect cases and passes',
  errors: 'Recurring errors',
  changes: 'What changed',
  models: 'Which model is better',
  habits: 'How habits differ',
  permissions: 'Permissions',
  contracts: 'Contracts',
  cost: 'Cost',
};
export type SectionId = keyof typeof SECTION_NAMES;
export const SECTION_IDS = Object.keys(SECTION_NAMES) as SectionId[];

export const MAX_SUMMARY_LENGTH = 50_000;
export const MAX_CHOSEN = 200;

export interface ReportNote {
  /** A digest of its run, step and author. */
  id: string;
  run: string;
  /** Its run's. */
  title: string;
  step: string | null;
  text: string;
  tags: string[];
  author: string;
}

export interface ReportOutline {
  /** Those that the filter's runs and results can have something for. */
  sections: SectionId[];
  /** The largest first. `isPicked` are those that get an example if the author chooses none. */
  groups: { id: string; name: string; count: number; isPicked: boolean }[];
  notes: ReportNote[];
  /** How many there are in all, since each list ends at `MAX_CHOSEN`. */
  totals: { groups: number; notes: number };
}
