'use client';

import { UserCheck } from 'lucide-react';
import { use } from 'react';
import { describeReview } from '@/lib/features/failures/review/words';
import type { Diagnosis } from '@/lib/features/failures/types';
import { ButtonLink } from '../../ui/button';
import { SessionContext } from '../../ui/session';
import { useView } from '../../ui/use-view';
import { queueUrl } from '../links';

/** A person's word on a cause, under the rule's own sentence. */
export function ReviewNote({ of }: { of?: Pick<Diagnosis, 'group' | 'review'> | null }) {
  const session = use(SessionContext);
  if (!of?.review) return null;
  return (
    <span data-testid="review" className="flex gap-1.5 py-0.5 text-xs leading-5 font-normal">
      <UserCheck aria-hidden className="mt-1 size-3 shrink-0" />
      <span className="min-w-0 wrap-anywhere">{describeReview(of, session ? session.name || undefined : '')}</span>
    </span>
  );
}

/** Opens the review of a run's group at that run, unless a review is open. */
export function ReviewLink({ runId, group }: { runId: string; group: string }) {
  const { search, filter } = useView();
  return (
    !search.get('review') && <ButtonLink href={queueUrl(group, filter, { id: runId, isRun: true })}>Review</ButtonLink>
  );
}
