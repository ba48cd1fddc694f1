// One case in the two sides of a comparison.
import { formatCount, plural } from '../../util/numbers';
import { armKey } from './arms';
import type { CaseDetail, CaseResult, ComparedCase } from './types/cases';

type Trials = Record<keyof ComparedCase, CaseResult[]>;

/** Where an arm is on both sides, each arm is set against itself, as the comparison does. Else there is one row. */
export function pairArms({ baseline, candidate }: ComparedCase): Trials[] {
  const [a, b] = [baseline?.results ?? [], candidate?.results ?? []];
  const [ofA, ofB] = [new Set(a.map(armKey)), new Set(b.map(armKey))];
  if (ofA.size < 2 || ![...ofA].some((key) => ofB.has(key))) return [{ baseline: a, candidate: b }];
  return [...new Set([...ofA, ...ofB])].map((key) => ({
    baseline: a.filter((one) => armKey(one) === key),
    candidate: b.filter((one) => armKey(one) === key),
  }));
}

/** The run of the other side to set a trial against: one that ended otherwise if there is one, of the same trial if it can. */
export function findCounterpart(result: CaseResult, others: CaseResult[]): string | null {
  const rank = ({ verdict, trial }: CaseResult) =>
    2 * Number(verdict !== result.verdict) + Number(trial === result.trial);
  const runs = others.filter(({ runId }) => runId !== null && runId !== result.runId);
  return runs.sort((a, b) => rank(b) - rank(a))[0]?.runId ?? null;
}

function describeSide(side: CaseDetail | null): string {
  if (!side) return 'has no attempt';
  if (side.graded === 0) return 'has no verdict';
  if (side.graded === 1) return side.passed ? 'passed' : 'failed';
  return `passed ${formatCount(side.passed)} of ${plural(side.graded, 'attempt')}`;
}

export const describeComparedCase = (name: string, { baseline, candidate }: ComparedCase): string =>
  `On case ${name}, A ${describeSide(baseline)} and B ${describeSide(candidate)}.`;
