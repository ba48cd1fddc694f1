'use client';

import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { InitialRun, StepView } from '@/lib/features/runs/types';
import { useFetched } from '../../ui/api';
import { url } from '../../ui/urls';
import type { Selection } from '../use-selection';

export const TYPING_PAUSE_MS = 150;

interface FindOptions {
  opening: InitialRun;
  steps: StepView[];
  isWhole: boolean;
  /** The text that the URL came with. */
  given: string;
  selection: Selection;
}

/** Find in the run. It goes to the first hit once for each text that is typed, and for a URL that names no step. */
export function useFind({ opening, steps, isWhole, given, selection }: FindOptions) {
  const [typed, setTyped] = useState(given);
  const { id, stepCount, strip, ending } = opening;
  // A run that has grown is searched again, and its earlier hits stay marked meanwhile.
  const query = { text: typed, state: [stepCount, strip, ending].join('.') };
  const { data } = useFetched<string[]>(typed ? url(`/api/ui/runs/${id}/find`, query) : null, TYPING_PAUSE_MS);
  const [latest, setLatest] = useState<{ text: string; ids: string[] }>();
  if (data && data !== latest?.ids) setLatest({ text: typed, ids: data });
  const answer = latest?.text === typed ? latest : undefined;
  const found = useMemo(() => (answer ? new Set(answer.ids) : null), [answer]);
  const hits = useMemo(() => (found ? steps.filter(({ id }) => found.has(id)) : []), [steps, found]);

  // The selection's count when the text was given. A step chosen since then is kept.
  const askedAt = useRef(selection.chosen === null ? selection.count : null);
  const showFirstHit = useEffectEvent(() => {
    const isAsked = askedAt.current === selection.count;
    askedAt.current = null;
    if (!isAsked) return;
    if (selection.selected && hits.includes(selection.selected)) selection.select(selection.selected.number);
    else selection.jump(hits, 1);
  });
  useEffect(() => {
    if (found && isWhole) showFirstHit();
  }, [found, isWhole]);

  function type(text: string) {
    askedAt.current = selection.count;
    setTyped(text);
  }
  return { typed, type, found, hits };
}
