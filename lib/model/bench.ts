export type Interval = [low: number, high: number];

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
