// B against A. Every difference is the candidate (B) minus the baseline (A).
import type { Interval } from './bench';

export type Judgement = 'better' | 'worse' | 'undecided';

export interface PairedTest {
  /** The cases that both sides have a verdict on. */
  cases: number;
  difference: number | null;
  interval: Interval | null;
  p: number | null;
  test: 'mcnemar' | 'paired-t' | 'sign' | null;
  verdict: Judgement;
  /** Where undecided: about how many cases in all would settle a gap of this size. */
  casesNeeded: number | null;
}

/** The rule of thumb, which takes no account of noise. */
export interface RegressionRule {
  outcome: 'regressed' | 'improved' | 'unchanged' | 'unknown';
  maxDrop: number;
  passRateChange: number | null;
  f1Change: number | null;
}
