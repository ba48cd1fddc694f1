// Reviewing a group of failures, one at a time.
import type { CauseKind } from '../../../model/cause';
import type { AppliedReview } from '../../../model/review';
import type { Diagnosis, FailureCount } from '../types';

export interface ReviewView extends Omit<AppliedReview, 'from'> {
  /** The group that the rule chose, if the failure is in another. */
  rule: { id: string; title: string } | null;
}

/** A group's reviewed failures. Those that were moved out are not among its `count`. */
export type ReviewProgress = Record<'confirmed' | 'movedIn' | 'movedOut', FailureCount>;

export interface QueueItem {
  /** A run's id, or that of a result with no run. */
  id: string;
  isRun: boolean;
}

export interface ReviewQueue {
  /** A group's id, or a kind. */
  group: string;
  name: string;
  total: number;
  reviewed: number;
  /** Null if the one that was asked for does not fail, as after its verdict is overruled. */
  current: (QueueItem & { diagnosis: Diagnosis }) | null;
  /** From 1. Null if the current failure is not in the queue. */
  position: number | null;
  previous: QueueItem | null;
  next: QueueItem | null;
  /** The next that nobody has reviewed, going round. */
  nextOpen: QueueItem | null;
}

/** A group that a failure can be moved to. */
export interface MoveTarget {
  id: string;
  name: string;
  kind: CauseKind;
  count: number;
  /** The rule chose it, so a move there confirms the cause. */
  isRule: boolean;
}
