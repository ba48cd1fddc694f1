// A person's word on which group a failure belongs to. No file holds it, so a reindex leaves it alone.
import type { CauseKind } from './cause';

export interface Review {
  /** The group that the person put it in. Its kind and title are kept, since a later store may not have the group. */
  cause: string;
  kind: CauseKind;
  title: string;
  /** Set if that was the rule's own group: a digest of the diagnosis that was confirmed. */
  confirms?: string;
  /** The name that the person gave a team server. */
  author?: string;
  at: number;
}

/** The values of the filter field `review`. `none` is a failure that nobody has reviewed. */
export const REVIEW_STATES = ['confirmed', 'moved', 'none'] as const;

/** How a failure's latest review stands against today's diagnosis. */
export interface AppliedReview {
  outcome: 'confirmed' | 'moved';
  /** With `moved`: the person confirmed this group, and the rule has changed since. */
  wasConfirmed: boolean;
  author: string | null;
  at: number;
  /** The ids of the groups, and the kinds, that it was moved out of. */
  from: string[];
}

/** What places a failure in a group, and words that group. */
export interface Placement {
  cause: string;
  kind: CauseKind;
  title: string;
  pattern: string;
  wording: string;
  subject: string | null;
  isGeneral: boolean;
}
