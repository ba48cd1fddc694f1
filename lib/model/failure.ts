// A failure as the figures of its group count it. Failures that are alike share one `cause` and one `place`.
import type { CauseKind } from './cause';

export interface FailureCause {
  /** The id of its group. */
  group: string;
  kind: CauseKind;
  subject: string | null;
  isGeneral: boolean;
  title: string;
  pattern: string;
  wording: string;
  /** A person moved it to this group, so its subject and wording are not its own. */
  isMoved: boolean;
  /** Known only where the kind is `unexplained`. */
  grader: string | null;
  hasEvidence: boolean;
}

export interface FailurePlace {
  suite: string | null;
  model: string | null;
  variant: string | null;
  batch: string | null;
  /** All four as one text. */
  key: string;
}

export interface CountedFailure {
  /** The row of its run, or else of its result. */
  id: number;
  uid: string;
  isRun: boolean;
  cause: FailureCause;
  place: FailurePlace;
  case: string | null;
  /** In billionths of a dollar. */
  cost: number | null;
  reportedCost: number | null;
  costIsPartial: boolean;
  /** When it started, or else when it was imported. */
  at: number;
}
