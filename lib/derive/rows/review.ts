// What a failure's reviews make of the rule's diagnosis.
import type { AppliedReview, Placement, Review } from '../../model/review';
import { distinct } from '../../util/collections';
import { digest } from '../../util/digest';

export type Group = Pick<Placement, 'cause' | 'kind' | 'title'>;
type Diagnosed = Group & { sentence: string };

export const digestDiagnosis = ({ sentence }: Diagnosed): string => digest([sentence]);

/**
 * `history` is in order of time, and the last counts. `follow` gives a group as it is known today.
 * Null if the failure counts as unreviewed.
 */
export function resolveReviews(
  rule: Diagnosed,
  history: Review[],
  follow: (group: Group) => Group,
): { group: Group; review: AppliedReview } | null {
  const place = (review: Review): Group | null => {
    if (!review.confirms) return follow(review);
    // The same diagnosis may get another id, as when its subject becomes common enough for a group of its own.
    if (review.cause === rule.cause || review.confirms === digestDiagnosis(rule)) return rule;
    // To agree that nothing explained a failure says nothing against a cause that is found later.
    return review.kind === 'unexplained' ? null : review;
  };
  const latest = history.at(-1);
  const group = latest && place(latest);
  if (!latest || !group) return null;
  const isMoved = group.cause !== rule.cause;
  const earlier = [rule, ...history.flatMap((review) => place(review) ?? [])];
  const from = distinct(earlier.flatMap(({ cause, kind }) => [cause, kind]));
  return {
    group,
    review: {
      outcome: isMoved ? 'moved' : 'confirmed',
      wasConfirmed: isMoved && latest.confirms !== undefined,
      author: latest.author ?? null,
      at: latest.at,
      from: from.filter((id) => id !== group.cause && id !== group.kind),
    },
  };
}
