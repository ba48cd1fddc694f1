import type { CostPart, CostPattern } from '../../../model/cost';
import type { ModelCall } from '../../../model/run';
import type { Step } from '../../../model/step';
import type { TokenKind } from '../../../model/tokens';
import type { ToolTime } from '../latencies';

/** A model call with what this run paid for it: nothing, if an earlier run counts it. */
export interface PricedCall {
  call: ModelCall;
  usd: number;
  /** Dollars a token. With the call's tokens they give `usd`. */
  rates: Record<TokenKind, number>;
}

export interface NumberedStep {
  step: Step;
  /** From 1. */
  number: number;
}

/** Something that the model wrote or was sent, and all that was paid for it. */
export interface Piece {
  part: CostPart;
  source: NumberedStep | null;
  isResult: boolean;
  /** What it added to the context. */
  tokens: number;
  usd: number;
  /** The model call that first carried it, and the first that no longer did, by their places in the thread. */
  enteredAt: number;
  leftAt: number;
}

/** One case of a pattern, or one share of a line. */
export interface Occurrence {
  usd: number;
  step: number | null;
  count: number;
  tokens: number;
}

export type Finding = Occurrence & { pattern: CostPattern };

/** A run that has a share of a line. */
export interface CostPlace {
  runId: string;
  title: string;
  costUsd: number;
  count: number;
  /** Step numbers, the costliest first. */
  steps: number[];
}

export interface CostLine<Name extends string = string> {
  name: Name;
  costUsd: number;
  /** Of the total. */
  share: number;
  /** False only for whole model calls or runs whose cost was reported. */
  isEstimate: boolean;
  /** Steps, or the cases of a pattern. */
  count: number;
  /** Added to the context. */
  tokens: number;
  runs: number;
  /** The runs that paid most. */
  places: CostPlace[];
}

export interface Saving extends CostLine<CostPattern> {
  finding: string;
  advice: string;
}

export interface ToolLine extends ToolTime {
  name: string;
  calls: number;
  /** Without denials. */
  errors: number;
  /** Null where no cost could be traced to the tool. */
  cost: CostLine | null;
}

/** The costliest lines of a view, and the sum of the others. */
export interface CostList {
  lines: CostLine[];
  others: { count: number; costUsd: number };
}

export interface CostReport {
  /** These four are as in `stats`. */
  costUsd: number | null;
  estimatedCostUsd: number | null;
  partialCost: number;
  unpricedModels: string[];
  savings: Saving[];
  /** They add up to `costUsd`. */
  parts: CostLine<CostPart>[];
  patterns: CostLine<CostPattern>[];
  /** By total time. Their costs add up to the part `tools`. */
  tools: ToolLine[];
  commands: CostList;
  files: CostList;
}

/** The runs behind a line. */
export interface CostRuns {
  /** The results that have no run and add to the line too. `costUsd` leaves them out. */
  withoutRun: { results: number; costUsd: number };
  total: number;
  costUsd: number;
  isEstimate: boolean;
  runs: CostPlace[];
}
