'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useRef, useState, useTransition } from 'react';
import type { QueueItem, ReviewQueue } from '@/lib/features/failures/review/types';
import type { NamedFault } from '@/lib/model/cause';
import { getErrorMessage } from '@/lib/util/errors';
import { put, request } from '../../ui/api';
import { Unanswered } from '../../ui/connection';
import { recall, remember } from '../../ui/stored';
import { url } from '../../ui/urls';
import { useView } from '../../ui/use-view';
import { queueUrl, reviewedUrl } from '../links';

export type Decision = { group?: string } | { name: string; fault: NamedFault };

/** A review made in this tab. `at` names it to the server. */
type Made = QueueItem & { at: number };

const MAX_UNDONE = 200;

/** Kept by the tab, since each failure has a page of its own. */
function loadMade(group: string): Made[] {
  const kept = recall(`reviews ${group}`, 'sessionStorage');
  return Array.isArray(kept) ? kept : [];
}

const saveMade = (group: string, made: Made[]) =>
  remember(`reviews ${group}`, made.slice(-MAX_UNDONE), 'sessionStorage');

const address = ({ id }: QueueItem): string => `/api/ui/failures/${id}/review`;

export function useReview({ group, current, nextOpen }: ReviewQueue) {
  const router = useRouter();
  const { filter, search } = useView();
  const [isOpening, startOpening] = useTransition();
  const [isSaving, setSaving] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const [last, setLast] = useState<Made>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a save changes what the tab keeps
  useEffect(() => setLast(loadMade(group).at(-1)), [group, isSaving]);
  // Two keys can come before a render, and the second must not decide on a failure that was never shown.
  const isLocked = useRef(false);
  const isBusy = isSaving || isOpening;
  useEffect(() => {
    isLocked.current = isBusy;
  });

  const itemUrl = (item: QueueItem, now: URLSearchParams = search) =>
    queueUrl(group, filter, item, { view: now.get('view') });
  // A run's page writes its view to the address without telling the router.
  const open = (item: QueueItem | null) =>
    startOpening(() =>
      item && item.id !== current?.id
        ? router.push(itemUrl(item, new URLSearchParams(location.search)))
        : router.refresh(),
    );

  /** `work` gives the failure to show next. */
  async function save(work: () => Promise<QueueItem | null>) {
    if (isLocked.current) return;
    isLocked.current = true;
    setSaving(true);
    setError(null);
    try {
      open(await work());
    } catch (fault) {
      setError(getErrorMessage(fault));
    }
    setSaving(false);
  }

  const decide = (decision: Decision, onSaved?: () => void) =>
    current &&
    save(async () => {
      const { id, isRun } = current;
      const { at } = await put<{ at: number | null }>(address(current), decision);
      if (at !== null) saveMade(group, [...loadMade(group), { id, isRun, at }]);
      onSaved?.();
      return nextOpen;
    });

  // A decision opens the next failure, so on one with no review, it is the last decision that is undone.
  const shown = current?.diagnosis.review;
  const target = current && shown ? { id: current.id, isRun: current.isRun, at: shown.at } : last;
  const undo = () =>
    target &&
    save(async () => {
      const forget = () =>
        saveMade(
          group,
          loadMade(group).filter(({ id, at }) => id !== target.id || at !== target.at),
        );
      await request(url(address(target), { at: target.at }), { method: 'DELETE' }).catch((fault: unknown) => {
        // One that the server refuses would otherwise bar the way to the earlier ones.
        if (!(fault instanceof Unanswered)) forget();
        throw fault;
      });
      forget();
      return target;
    });

  return {
    links: { group: reviewedUrl(group, filter), item: itemUrl },
    go: (item: QueueItem | null) => item && !isLocked.current && open(item),
    decide,
    undo,
    /** What an undo would take back. */
    undone: target ? (shown ? 'Take back this review' : 'Take back your last review, and return to it') : null,
    isBusy,
    error,
  };
}
