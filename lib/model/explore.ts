// What Explore asks of a store, and what it gets back.
import type { Tokens } from './tokens';

/** Of a run and of a result alike. `quarter` is when it started, in quarter hours since 1970. */
export type AttributeName =
  | 'id'
  | 'model'
  | 'suite'
  | 'case'
  | 'variant'
  | 'batch'
  | 'project'
  | 'trial'
  | 'tag'
  | 'mode'
  | 'tool'
  | 'command'
  | 'status'
  | 'verdict'
  | 'ending'
  | 'cause'
  | 'kind'
  | 'quarter';

export type Attribute =
  | { name: AttributeName }
  | { name: 'store' }
  | { name: 'meta'; key: string }
  | { name: 'scan'; key: string }
  | { name: 'matches'; filter: string };

/** Null where there is none. `matches` is 1 or 0. */
export type AttributeValue = string | number | null;

export interface CaseTrials {
  unit: Sums['unit'];
  trials: number;
  passed: number;
}

/** Sums over runs or over results. A result adds money, tokens and time only if it has no run. */
export interface Sums extends Tokens {
  /** One for each attribute that was asked for. */
  values: AttributeValue[];
  /** The suite and case, for the results of one. */
  unit: string | null;
  /** For the results of many cases: those that were graded. */
  cases?: CaseTrials[];
  runs: number;
  results: number;
  resultsWithoutRun: number;
  graded: number;
  passed: number;
  ungraded: number;
  /** Results from a list of passes whose number of failures is unknown. */
  fromPassLists: number;
  /** Each `with…` counts the attempts for which that figure is known. */
  score: number;
  withScore: number;
  /** In billionths of a dollar. */
  cost: number | null;
  reportedCost: number | null;
  withCost: number;
  /** Unknown or a lower bound; `floorCost` counts only the lower bounds. */
  partialCost: number;
  floorCost: number;
  withTokens: number;
  partialTokens: number;
  floorTokens: number;
  durationMs: number;
  withDuration: number;
  toolCalls: number;
  modelCalls: number;
}

export const MAX_DIMENSIONS = 3;

export const MEASURE_NAMES = [
  'runs',
  'share',
  'pass-rate',
  'score',
  'cost',
  'mean-cost',
  'tokens',
  'time',
  'calls',
] as const;
export type MeasureName = (typeof MEASURE_NAMES)[number];

export const CHARTS = ['table', 'bars', 'heat'] as const;
export type Chart = (typeof CHARTS)[number];

export interface SavedView {
  name: string;
  filter: string;
  by: string[];
  measure: MeasureName;
  chart: Chart;
}
