/** Why a run failed, and the step that shows it. */
export interface Diagnosis {
  sentence: string;
  step: string | null;
  /** The group of runs that failed the same way. */
  group: { id: string; title: string } | null;
}
