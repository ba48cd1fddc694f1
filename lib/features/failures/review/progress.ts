// How far the review of a group or a kind has come.
import { keepTerms } from '../../../filter/select';
import type { AppliedReview } from '../../../model/review';
import { getOrAdd } from '../../../util/collections';
import type { FailureCount } from '../types';
import type { ReviewProgress } from './types';

const GROUP_FIELDS = ['fault', 'kind', 'cause', 'group', 'sign'];

/** A failure that was moved out of a group no longer meets the terms that chose that group. */
export const withoutGroups = (filter: string): string => keepTerms(filter, (field) => !GROUP_FIELDS.includes(field));

/** Without any term that a review can change the answer to, so that a queue stays as it is while it is worked through. */
export const toQueueFilter = (filter: string): string =>
  keepTerms(filter, (field) => ![...GROUP_FIELDS, 'review', 'moved_from'].includes(field));

interface Reviewed {
  runId: number | null;
  cause: string;
  kind: string;
  review: AppliedReview | null;
}

const none = (): FailureCount => ({ count: 0, runCount: 0 });

/** By a group's id, and by kind. `anyGroup` is what the filter selects without its terms on groups. */
export function countProgress(chosen: Reviewed[], anyGroup: Reviewed[]): Map<string, ReviewProgress> {
  const progress = new Map<string, ReviewProgress>();
  const add = (id: string, part: keyof ReviewProgress, { runId }: Reviewed) => {
    const own = getOrAdd(progress, id, () => ({ confirmed: none(), movedIn: none(), movedOut: none() }))[part];
    own.count++;
    if (runId !== null) own.runCount++;
  };
  for (const one of chosen)
    for (const id of [one.cause, one.kind]) add(id, one.review?.outcome === 'moved' ? 'movedIn' : 'confirmed', one);
  for (const one of anyGroup) for (const id of one.review?.from ?? []) add(id, 'movedOut', one);
  return progress;
}

/** Those that were moved out count as done, as they do on the review bar. */
export function sumProgress({ count, review }: { count: number; review: ReviewProgress | null }) {
  if (!review) return { reviewed: 0, total: count };
  const { confirmed, movedIn, movedOut } = review;
  return { reviewed: confirmed.count + movedIn.count + movedOut.count, total: count + movedOut.count };
}
