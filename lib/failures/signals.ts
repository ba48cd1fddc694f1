import type { MergedRun } from '../assemble/merge';

/** What Spoor notices unasked. A signal fails nothing. */
export const SIGNALS = ['loop', 'denial', 'retry', 'compaction', 'outside-write', 'secret'] as const;
export type Signal = (typeof SIGNALS)[number];

/** Each signal of a run, with the first step that shows it. */
export function signalsOf({ steps }: MergedRun): { signal: Signal; step: string }[] {
  return steps.flatMap((step) =>
    step.kind === 'event' && (step.event === 'retry' || step.event === 'compaction')
      ? [{ signal: step.event, step: step.id }]
      : [],
  );
}
