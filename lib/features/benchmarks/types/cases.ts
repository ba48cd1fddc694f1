// A suite seen case by case.

import type { Verdict } from '../../../model/result';
import type { Diagnosis } from '../../failures/types';
import type { EvidenceView } from '../../runs/evidence/types';
import type { GradeView, ResultSummary } from '../../runs/types';
import type { ArmId } from './leaderboard';

export const CASE_VIEWS = ['all', 'flaky', 'failed-by-all', 'solved-by-one'] as const;
export type CaseView = (typeof CASE_VIEWS)[number];

/** `unlisted` is a failure that the arm's file leaves out. */
export interface TrialVerdict {
  verdict: Verdict | 'unlisted';
  by?: 'person' | 'model';
}

export interface GridRow {
  case: string;
  passed: number;
  graded: number;
  /** A list of trials for each arm. */
  cells: TrialVerdict[][];
}

export interface CaseGrid {
  arms: ArmId[];
  counts: Record<CaseView, number>;
  rows: GridRow[];
  /** Some arm's file leaves out its failures, so cases that every arm failed may be missing. */
  omitsFailures: boolean;
}

/** `author` is the name on a person's verdict. */
export type ListedResult = ResultSummary & { isModelGraded?: boolean; author?: string };

export interface CaseResult
  extends ArmId,
    Pick<ResultSummary, 'id' | 'batch' | 'trial' | 'verdict' | 'latencyMs' | 'costUsd' | 'costIsEstimate' | 'runId'> {
  /** As people read it. */
  batchName: string;
  grades: GradeView[];
  /** Why it failed; null unless it did. */
  diagnosis: Diagnosis | null;
  evidence: EvidenceView | null;
  /** The graded answer, else the last message of its run. */
  output: string | null;
  outputIsCut: boolean;
}

export interface ExpectedList {
  kind: 'calls' | 'tests' | 'conditions';
  total: number;
  /** Empty if there are too many to read. `value` is a call's arguments, or what a condition looks for. */
  items: { name: string; value: string }[];
}

export interface Expected {
  /** The reference answer. */
  answer: string | null;
  lists: ExpectedList[];
  /** How many tests passed before the agent's change, and must still pass. */
  keptTests: number;
}

export interface CaseDetail {
  total: number;
  passed: number;
  graded: number;
  /** The first prompt of one of its runs. */
  prompt: string | null;
  expected: Expected | null;
  metadata: Record<string, string>;
  results: CaseResult[];
}

/** A side is null where it has no attempt at the case. */
export type ComparedCase = Record<'baseline' | 'candidate', CaseDetail | null>;
