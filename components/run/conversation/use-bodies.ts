'use client';

import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { StepBodies, StepDetail, StepView } from '@/lib/features/runs/types';
import { getErrorMessage } from '@/lib/util/errors';
import { request } from '../../ui/api';
import { RETRY_MS, Unanswered } from '../../ui/connection';
import { url } from '../../ui/urls';

const MAX_BATCH_STEPS = 100;
const MAX_KEPT_STEPS = 1000;

type Loaded = StepDetail & { wasWaiting: boolean };

/**
 * Loads the text of steps, a batch at a time, whenever one that is `needed` is lacking. Some that are `nearby` come
 * along. One request is under way at most, so a fast scroll asks only for where it has got to.
 */
export function useBodies(runId: string, needed: StepView[], nearby: StepView[]) {
  const [loaded, setLoaded] = useState<ReadonlyMap<string, Loaded>>(new Map());
  const [error, setError] = useState<string | null>(null);
  // A live call that gets its result is loaded again.
  const isLacking = ({ id, outcome }: StepView) => loaded.get(id)?.wasWaiting !== (outcome === 'unanswered');
  const isBusy = useRef(false);
  const retryTimer = useRef(0);
  useEffect(() => () => clearTimeout(retryTimer.current), []);
  const load = useEffectEvent(async () => {
    isBusy.current = true;
    const batch = [...new Set([...needed, ...nearby])].filter(isLacking).slice(0, MAX_BATCH_STEPS);
    const waiting = new Set(batch.filter(({ outcome }) => outcome === 'unanswered').map(({ id }) => id));
    try {
      const steps = batch.map(({ id }) => id).join(',');
      const bodies = await request<StepBodies>(url(`/api/ui/runs/${runId}/bodies`, { steps }));
      const added = bodies.map(({ step, ...detail }) => [step, { ...detail, wasWaiting: waiting.has(step) }] as const);
      setLoaded((now) => new Map([...now, ...added].slice(-MAX_KEPT_STEPS)));
    } catch (fault) {
      setError(getErrorMessage(fault));
      if (fault instanceof Unanswered) retryTimer.current = window.setTimeout(() => setError(null), RETRY_MS);
    }
    isBusy.current = false;
  });
  const isDue = error === null && needed.some(isLacking);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each answer is the time to ask for what is still lacking
  useEffect(() => {
    if (isDue && !isBusy.current) load();
  }, [isDue, loaded]);
  return { get: (step: string): StepDetail | undefined => loaded.get(step), error, retry: () => setError(null) };
}
