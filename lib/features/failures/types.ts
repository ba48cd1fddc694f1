// Why runs failed: for one run, and for many.
import type { CauseKind, Fault, GroupState } from '../../model/cause';
import type { AppliedReview } from '../../model/review';
import type { EvidenceView } from '../runs/evidence/types';
import type { RunSummary, StepDetail, StepView } from '../runs/types';
import type { Spend } from '../usage/totals';
import type { ReviewProgress, ReviewView } from './review/types';

/** These are looked for in every run. The others come from a failed grade, which no passing run has. */
export const SEEN_IN_PASSES: CauseKind[] = ['limit', 'loop', 'denial', 'error', 'api', 'environment', 'stopped'];

export type Trend = 'new' | 'growing' | 'steady' | 'gone';

/** Why a run failed, and the step that shows it. */
export interface Diagnosis {
  sentence: string;
  step: string | null;
  /** The group of runs that failed the same way. */
  group: { id: string; title: string } | null;
  /** Set if a person confirmed that group, or chose it. The sentence and the step are always the rule's. */
  review?: ReviewView;
}

/** A group's failures in the latest batch and in the one before, over the suites that it occurs in. */
export interface GroupChange {
  trend: Trend;
  latest: number;
  previous: number;
}

export interface NameCount {
  name: string | null;
  count: number;
}

/** A number of failures: failed runs, and failed results that have no run. */
export interface FailureCount {
  count: number;
  runCount: number;
}

/** One arm's failures of a group or a kind. */
export interface ArmRate extends FailureCount {
  model: string | null;
  variant: string | null;
  /** The arm's graded attempts in the suites where the group occurs. */
  graded: number;
  /** Null if some of the failures are in a suite with no verdicts. */
  rate: number | null;
}

/** What is counted at both levels. */
export interface FailureFigures extends FailureCount {
  kind: CauseKind;
  fault: Fault;
  title: string;
  /** Of all failures in the filter. */
  share: number;
  cases: number;
  wasted: Pick<Spend, 'costUsd' | 'estimatedCostUsd'> & { partialCost: number };
  arms: ArmRate[];
  /** Null until one of its failures is reviewed. */
  review: ReviewProgress | null;
}

export interface FailureKind extends FailureFigures {
  /** The ids of its groups: the largest first, and the general ones last. */
  groups: string[];
}

export interface GroupLabel {
  /** The name that the user gave it. */
  name: string | null;
  state: GroupState;
  /** Set if the name and state were given to an earlier group, which `count` of these failures were in. */
  inherited: { from: string; count: number } | null;
}

export interface FailureGroup extends FailureFigures, GroupLabel {
  /** A digest of the cause, so it is the same in every database. */
  id: string;
  /** The tool, argument, test or file that all its failures are about. */
  subject: string | null;
  /** It gathers subjects that are too rare for a group of their own. */
  isGeneral: boolean;
  /** It was marked as fixed, and has happened since. */
  isBack: boolean;
  isInfrastructure: boolean;
  models: NameCount[];
  /** Passing runs that show the same sign. Null where none could: a failed check, a broken contract. */
  inPassingRuns: number | null;
  /** Null with no earlier batch to compare with. */
  change: GroupChange | null;
}

export type GroupOrKind = FailureGroup | FailureKind;

/** The unexplained failures of one grader. */
export interface Unexplained extends FailureCount {
  grader: string | null;
  /** Their checks or the grader's files are stored, and name no cause. */
  hasEvidence: boolean;
}

/** A case that may be at fault itself, and the number of attempts that show it. */
export interface SuspectCase extends FailureCount {
  suite: string;
  case: string;
  kind: 'same-check' | 'broken-grader';
  sentence: string;
  /** The checks that every attempt missed. */
  checks: string[];
  arms: number;
}

/** A passing run that may not have earned its pass. */
export interface SuspectPass extends Pick<RunSummary, 'externalId' | 'title' | 'suite' | 'case' | 'model' | 'variant'> {
  run: string;
  kind: string;
  sentence: string;
  step: string | null;
}

export interface Suspects {
  suspectCases: SuspectCase[];
  suspectPasses: SuspectPass[];
}

/** A tool error or denial that recurs in runs with no verdict. */
export interface RecurringError {
  id: string;
  title: string;
  isDenial: boolean;
  runs: number;
  calls: number;
  /** Runs in which the call never succeeded afterwards. */
  unresolved: number;
  example: { run: string; step: string | null };
}

export interface FailureSummary {
  failures: number;
  failedRuns: number;
  reviewed: { confirmed: number; moved: number };
  passingRuns: number;
  /** The part of the filter that passing runs are counted under: its labels and dates. */
  passingFilter: string;
  /** The largest first. */
  kinds: FailureKind[];
  groups: FailureGroup[];
  unexplained: Unexplained[];
  /** Groups of the previous batch that the filter leaves out, and that the latest does not have. */
  gone: Pick<FailureGroup, 'id' | 'title' | 'name' | 'inherited' | 'change'>[];
}

export interface FailureReport extends FailureSummary, Suspects {
  groups: (FailureGroup & {
    runs: { id: string; externalId: string | null; reason: string; step: string | null; review?: AppliedReview }[];
    /** Failed results that have no run. */
    results: { id: string; suite: string; case: string; model: string; reason: string; review?: AppliedReview }[];
  })[];
  recurring: RecurringError[];
}

export interface FailureExample extends Pick<RunSummary, 'title' | 'model' | 'suite' | 'batch'> {
  /** Null for a result that has no run. */
  run: string | null;
  cwd: string | null;
  sentence: string | null;
  /** Set if a person has reviewed it. */
  reviewed?: Pick<Diagnosis, 'group' | 'review'>;
  step: StepView | null;
  detail: StepDetail | null;
  hasTwin: boolean;
  /** What a result with no run answered. */
  output: string | null;
  /** Null for a run with no result. */
  evidence: EvidenceView | null;
}

export interface GroupDetail {
  cases: NameCount[];
  subjects: NameCount[];
  wordings: NameCount[];
  /** From 0, newest first. */
  position: number;
  example: FailureExample;
}
