'use client';

import { useMemo, useState } from 'react';
import { isMessage, listAncestors, listRows, nestSteps } from '@/lib/features/runs/conversation/rows';
import type { StepView } from '@/lib/features/runs/types';
import type { ViewProps } from '../view-props';

type Choices = ReadonlyMap<string, boolean>;

const withChoice = (choices: Choices, ids: string[], value: boolean): Choices =>
  new Map([...choices, ...ids.map((id) => [id, value] as const)]);

/**
 * Which calls are open and which subagents show, and so which rows there are. A step that the reader is sent to opens.
 * Subagents start folded, unless the selected step or a `pinned` one is theirs.
 */
export function useFolds({ run: { steps, threads }, selected, visit }: ViewProps, pinned: ReadonlySet<string>) {
  const nesting = useMemo(() => nestSteps({ steps, threads }), [steps, threads]);
  const [opened, setOpened] = useState<Choices>(new Map());
  const [isAllOpen, setAllOpen] = useState(false);
  const [shown, setShown] = useState<Choices>(new Map());

  const arrival = visit === null ? null : `${visit} ${selected.id}`;
  const [lastArrival, setLastArrival] = useState<string | null>(null);
  if (arrival !== null && arrival !== lastArrival) {
    setLastArrival(arrival);
    setOpened(withChoice(opened, [selected.id], true));
  }
  const above = listAncestors(nesting.parents, selected).map(({ id }) => id);
  if (above.some((id) => !shown.get(id))) setShown(withChoice(shown, above, true));

  const unfolded = useMemo(() => {
    const holders = steps.filter(({ id }) => pinned.has(id)).flatMap((step) => listAncestors(nesting.parents, step));
    const choices = new Map([...holders.map(({ id }) => [id, true] as const), ...shown]);
    return new Set([...choices.keys()].filter((id) => choices.get(id)));
  }, [steps, pinned, nesting, shown]);
  const rows = useMemo(() => listRows(nesting, unfolded), [nesting, unfolded]);
  const isOpen = (step: StepView) => isMessage(nesting, step) || (opened.get(step.id) ?? isAllOpen);
  return {
    nesting,
    rows,
    isOpen,
    isAllOpen,
    toggle: (step: StepView) => setOpened(withChoice(opened, [step.id], !isOpen(step))),
    toggleAll() {
      setAllOpen(!isAllOpen);
      setOpened(new Map());
    },
    showsSubagents: (call: StepView) => unfolded.has(call.id),
    setSubagents: (call: StepView, isShown: boolean) => setShown(withChoice(shown, [call.id], isShown)),
  };
}

export type Folds = ReturnType<typeof useFolds>;
