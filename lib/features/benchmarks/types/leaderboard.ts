import type { Verdict } from '../../../model/result';
import type { Tokens } from '../../../model/tokens';
import type { ScoreBoard } from './scores';

export type Interval = [low: number, high: number];

export interface ArmId {
  suite: string;
  model: string;
  variant: string | null;
}

export type ArmBatch = ArmId & { batch: string };

/** A result, with the fields that the statistics use. */
export interface Attempt extends ArmId {
  case: string;
  modelIsGuess: boolean;
  batch: string;
  trial: number;
  verdict: Verdict;
  grader: string;
  isModelGraded: boolean;
  /** Its variant is a prompt that was weakened on purpose. */
  isMutant: boolean;
  /** Its file leaves out cases that failed. */
  omitsFailures: boolean;
  score: number | null;
  scores: Record<string, number> | null;
  /** The names among `scores` that a model gave. */
  modelGradedScores: string[] | null;
  metadata: Record<string, string> | null;
  latencyMs: number | null;
  costUsd: number | null;
  reportedCostUsd: number | null;
  costIsPartial: boolean;
  tokens: Tokens;
  runId: string | null;
  /** Of a run's several results, one gives it its verdict and labels. */
  decidesRun: boolean;
}

/** Totals over a set of results. */
export interface Totals {
  results: number;
  passed: number;
  failed: number;
  errored: number;
  skipped: number;
  unscored: number;
  /** Its file leaves out cases that failed. */
  omitsFailures: boolean;
  /** Failures are left out and their number is unknown, so there is no pass rate. */
  listsOnlyPassed: boolean;
  passRate: number | null;
  /** With errored results left out. */
  passRateOfScored: number | null;
  reportedCostUsd: number | null;
  totalCostUsd: number | null;
  meanCostUsd: number | null;
  costIsEstimate: boolean;
  /** Results whose cost is unknown or only a lower bound. */
  unpricedResults: number;
  totalLatencyMs: number | null;
  resultsWithRun: number;
  /** The runs that take their verdict from one of these results. */
  runs: number;
  /** The scorers that gave its verdicts, not counting manual overrides. */
  graders: string[];
  verdictsByPerson: number;
  verdictsByModel: number;
}

export interface Quality {
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

/**
 * Against the arm with the highest pass rate, on the cases that they share. `ahead` can happen where arms ran
 * different cases; `apart` means that they share none.
 */
export type ArmStanding = 'best' | 'tied' | 'behind' | 'ahead' | 'apart';

export interface ArmFigures extends ArmId, Totals, Quality {
  modelIsGuess: boolean;
  isMutant: boolean;
  /** Null where the filter named several batches. */
  batch: string | null;
  batches: string[];
  cases: number;
  /** True if its verdicts say only that each run finished. */
  finishedOnly: boolean;
  interval: Interval | null;
  meanScore: number | null;
  /** The mean of each named score, over the results that have it. */
  scores: Record<string, number>;
  modelGradedScores: string[];
  costPerPassUsd: number | null;
  meanTokens: Tokens;
  meanLatencyMs: number | null;
  p5LatencyMs: number | null;
  p25LatencyMs: number | null;
  p50LatencyMs: number | null;
  p75LatencyMs: number | null;
  p95LatencyMs: number | null;
  passAtK: Record<string, number>;
  passHatK: Record<string, number>;
}

export interface Gap {
  cases: number;
  difference: number;
  p: number;
  /** Holm-adjusted over every pair of the suite's arms. */
  adjustedP: number;
}

export interface Rank {
  /** Null with no pass rate, or no other arm that has one. */
  standing: ArmStanding | null;
  againstBest: Gap | null;
  /** Where it is behind only by losing, on more cases, to an arm that ties with the best. */
  lostTo: (ArmId & Gap) | null;
}

export interface Arm extends ArmFigures, Rank {
  missedLimits: (keyof Limits)[];
}

/** Null is off. */
export interface Limits {
  maxLatencyMs: number | null;
  maxCostUsd: number | null;
  minPassRate: number | null;
}

/** A file's own summary, next to the totals computed from its rows. */
export interface Discrepancy {
  suite: string;
  file: string;
  sourceId: string;
  arms: ArmId[];
  name: string;
  stated: { rate: number | null; passed: number | null; total: number | null };
  counted: { rate: number | null; passed: number; total: number; meanScore: number | null };
}

/** One arm's results among the cases that share a value of their metadata. */
export interface Slice extends ArmId, Totals {
  /** Null for cases that have none. */
  value: string | null;
  interval: Interval | null;
}

export interface SuiteReport {
  suite: string;
  /** Which arm is best, and whether that is beyond noise. */
  sentence: string;
  recommendation: string;
  /** What a reader must know before trusting the figures. */
  warnings: string[];
  cases: number;
  /** The cases that every arm has a verdict on. */
  sharedCases: number;
  discrepancies: Discrepancy[];
  metadataKeys: string[];
  slicedBy: string | null;
  slices: Slice[];
  /** Set where the results have scores and no verdicts. The sentence and the arms' order then follow it. */
  scoreBoard?: ScoreBoard;
}

export interface Bench {
  arms: Arm[];
  suites: SuiteReport[];
  recommended: ArmId[];
  limits: Limits;
}

/** What a suite's figures leave out or run together. */
export interface Coverage {
  suite: string;
  /** Results that match the filter, of arms that have a later batch. */
  earlierResults: number;
  /** Where one import holds several days' runs of the same cases: when the last day began. */
  lastDayStart: string | null;
  /** Arms that ran the night before and not since, each with the name of its last batch. */
  missingArms: (ArmId & { last: string })[];
}

/** One night of an arm, on the cases that its last two nights both ran. */
export interface TrendPoint extends ArmBatch {
  passed: number;
  graded: number;
  /** Null where the night has too few of those cases. */
  passRate: number | null;
  /** Its other cases with a verdict, which are left out. */
  otherCases: number;
  /** Those that make up its night. */
  batches: string[];
}

/** Oldest batch first. */
export type Trend = { batch: string; name: string; arms: TrendPoint[] }[];
