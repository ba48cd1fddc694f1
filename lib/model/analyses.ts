// The answers behind the overview, usage, permissions and benchmark screens.
import type { ResultSummary, RunSummary, Spend, Stats } from './reports';
import type { Ending } from './run';
import type { Refuser, ToolKind } from './step';
import type { Tokens } from './tokens';

export const SPLITS = ['model', 'project', 'suite'] as const;
export type Split = (typeof SPLITS)[number];

export const INTERVALS = ['quarter-hour', 'hour', 'day', 'week', 'month'] as const;
export type Interval = (typeof INTERVALS)[number];

export interface UsageBucket {
  from: number;
  to: number;
  tokens: Tokens;
  costUsd: number | null;
  groups: UsageGroup[];
}

export interface UsageGroup extends Spend {
  name: string | null;
}

export interface Usage {
  split: Split;
  interval: Interval;
  /** A finer one would give too many buckets to draw. */
  finestInterval: Interval;
  timeZone: string;
  buckets: UsageBucket[];
  groups: UsageGroup[];
  /** Spend that has no time, and so is in the totals but in no bucket. */
  undated: Spend | null;
}

export interface Distribution {
  count: number;
  p50: number;
  p95: number;
  bins: { from: number; to: number; count: number }[];
}

export interface SplitDistribution extends Distribution {
  groups: { name: string | null; count: number; p50: number; p95: number }[];
}

export interface Latencies {
  runs: SplitDistribution | null;
  modelCalls: SplitDistribution | null;
  tools: (SplitDistribution & { tool: string })[];
}

export interface PermissionCell {
  /** Calls that ran without an error. */
  ran: number;
  errored: number;
  denied: number;
  unanswered: number;
  /** Runs known to have had the tool on offer. */
  offeredRuns: number;
  state: 'used' | 'unused' | 'not-offered' | 'unknown';
}

export interface PermissionMatrix {
  columns: { model: string | null; runs: number; runsListingTools: number }[];
  /** `cells` follows `columns`. A tool that was never called has no known kind. */
  rows: { tool: string; kind: ToolKind | null; cells: PermissionCell[] }[];
  refusals: { by: Refuser; calls: number }[];
}

export interface Arm {
  suite: string;
  model: string;
  modelIsGuess: boolean;
  variant: string | null;
  /** Null where the filter named several batches. */
  batch: string | null;
  batches: string[];
  results: number;
  cases: number;
  passed: number;
  failed: number;
  errored: number;
  skipped: number;
  unscored: number;
  /** True if its verdicts say only that each run finished. */
  finishedOnly: boolean;
  passRate: number | null;
  interval: [number, number] | null;
  meanScore: number | null;
  reportedCostUsd: number | null;
  totalCostUsd: number | null;
  meanCostUsd: number | null;
  costIsEstimate: boolean;
  /** Results whose cost is unknown or only a lower bound. */
  unpricedResults: number;
  meanLatencyMs: number | null;
  p50LatencyMs: number | null;
  p95LatencyMs: number | null;
  passAtK: Record<string, number>;
  passHatK: Record<string, number>;
  resultsWithRun: number;
}

export interface Limits {
  maxLatencyMs: number;
  maxCostUsd: number;
  minPassRate: number;
}

export interface Bench {
  arms: Arm[];
  recommended: { suite: string; model: string; variant: string | null }[];
  limits: Limits;
}

export interface BatchChange {
  suite: string;
  latest: BatchTally;
  previous: BatchTally;
}

export interface BatchTally {
  batch: string;
  passed: number;
  graded: number;
}

export interface FailureCause {
  /** An abnormal ending, or the verdict where the run itself ended normally. */
  cause: Ending | 'graded_failed' | 'graded_errored';
  runs: number;
  spend: Pick<Stats, 'costUsd' | 'estimatedCostUsd' | 'partialCost'>;
}

export interface Overview {
  stats: Stats;
  causes: FailureCause[];
  changes: BatchChange[];
  recentFailures: RunSummary[];
  failedResults: ResultSummary[];
  denials: { tool: string; calls: number; runs: number }[];
}
