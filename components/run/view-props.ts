import type { RunDetail, StepView } from '@/lib/features/runs/types';

/** What the run page gives each of its views. A view fills the page below the timeline, and scrolls by itself. */
export interface ViewProps {
  run: RunDetail;
  /** False while only some of the steps are loaded. */
  isWhole: boolean;
  selected: StepView;
  /** The text in Find. */
  sought: string;
  /** The steps that hold it; null when nothing is looked for. */
  found: Set<string> | null;
  isRaw: boolean;
  setRaw(isRaw: boolean): void;
  onSelect(stepNumber: number): void;
  /** Leaves for a view that shows the step, given by its id or its number. */
  onOpenStep(step: string): void;
}
