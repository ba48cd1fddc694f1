'use client';

import { useMemo } from 'react';
import type { CheckView } from '@/lib/features/runs/evidence/types';
import { groupBy, isPresent } from '@/lib/util/collections';
import { useFetched } from '../../ui/api';
import { url } from '../../ui/urls';
import type { ViewProps } from '../view-props';

const MAX_PINNED_CHECKS = 200;

/** `position` is its place among the failed checks. */
export interface PinnedCheck {
  check: CheckView;
  position: number;
}

/** The failed checks of each step, and every step that has a check, a note or a finding to show. */
export function usePins({ run, evidence }: ViewProps) {
  const missed = evidence?.groups.missed;
  // The page opens with the first few. The rest are worth loading only if checks of this kind have steps.
  const hasMore = missed && missed.total > missed.checks.length && missed.checks.some(({ step }) => step);
  const query = { group: 'missed', limit: MAX_PINNED_CHECKS };
  const more = useFetched<CheckView[]>(hasMore ? url(`/api/ui/results/${run.resultId}/checks`, query) : null).data;
  const failed = more ?? missed?.checks;
  const { notes, modelNotes, violations, diagnosis } = run;
  return useMemo(() => {
    const placed = (failed ?? []).map((check, position): PinnedCheck => ({ check, position }));
    const checks = groupBy(placed, ({ check }) => check.step);
    const remarked = [...notes, ...modelNotes, ...violations].map(({ step }) => step);
    return { checks, steps: new Set([...checks.keys(), ...remarked, diagnosis?.step].filter(isPresent)) };
  }, [failed, notes, modelNotes, violations, diagnosis]);
}
