import type { EvidenceView } from '@/lib/features/runs/evidence/types';
import type { RunDetail, StepView } from '@/lib/features/runs/types';

/** What the run page gives each of its views. A view fills the page below the timeline, and scrolls by itself. */
export interface ViewProps {
  run: RunDetail;
  /** False while only some of the steps are loaded. */
  isWhole: boolean;
  evidence: EvidenceView | undefined;
  selected: StepView;
  /** Changes each time that the reader is sent to the selected step. Null when they came to it by reading on. */
  visit: number | null;
  /** The text in Find, once `found` answers it. */
  sought: string;
  /** The steps that hold it; null when nothing is looked for. */
  found: Set<string> | null;
  isRaw: boolean;
  setRaw(isRaw: boolean): void;
  /** Sends the reader to a step. */
  onSelect(stepNumber: number): void;
  /** Selects a step that the reader has come to, so nothing scrolls or opens. */
  onPass(stepNumber: number): void;
  /** Tells the timeline the numbers of the steps on screen. */
  onScreen(stepNumbers: number[] | null): void;
  /** Leaves for a view that shows the step, given by its id or its number. */
  onOpenStep(step: string): void;
  /** Leaves for the step's records as the file has them. */
  onOpenRaw(step: string): void;
}
