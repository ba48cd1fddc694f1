'use client';

import { useMemo, useState } from 'react';
import type { RunDetail, StepView } from '@/lib/features/runs/types';

export type Selection = ReturnType<typeof useSelection>;

/** The selected step. Only the reader moves it: a run that grows or gets a diagnosis does not. */
export function useSelection({ steps, focusStep }: RunDetail, given: string | null) {
  const [choice, setChoice] = useState({ step: given, count: 0, isVisit: true });
  const byId = useMemo(() => new Map(steps.map((step) => [step.id, step])), [steps]);
  const stepAt = (number: number) => steps[number - (steps[0]?.number ?? 1)];
  const findStart = () => byId.get(focusStep ?? '') ?? steps.find(({ kind }) => kind !== 'event') ?? steps[0];
  const [start] = useState(() => findStart()?.id);
  const chosen = choice.step;
  const selected =
    byId.get(chosen ?? '') ??
    stepAt(Number(chosen)) ??
    steps.find(({ formerIds }) => formerIds?.includes(chosen ?? '')) ??
    byId.get(start ?? '') ??
    findStart();
  const move = (step: string | undefined, isVisit: boolean) =>
    step && setChoice(({ count }) => ({ step, count: count + 1, isVisit }));
  return {
    selected,
    /** As the URL has it: null until a step is chosen. */
    chosen,
    /** How many times the selection has been set. */
    count: choice.count,
    visit: choice.isVisit ? choice.count : null,
    /** By its id or its number. */
    choose: (step: string) => void move(step, true),
    select: (number: number) => void move(stepAt(number)?.id, true),
    pass: (number: number) => void move(stepAt(number)?.id, false),
    /** To the next of some steps in a direction, wrapping round. */
    jump(among: StepView[], way: 1 | -1) {
      const from = selected?.number ?? 0;
      const target =
        way > 0
          ? (among.find(({ number }) => number > from) ?? among[0])
          : (among.findLast(({ number }) => number < from) ?? among.at(-1));
      move(target?.id, true);
    },
  };
}
