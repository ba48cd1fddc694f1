// An arm's pass rate over its nights, on one set of cases, so that a short night is no rise or fall.
import { isUnlistedCase } from '../../model/summary';
import { groupBy, sumOf } from '../../util/collections';
import { type RanBatch, splitNights } from './nights';
import type { TrendPoint } from './types/leaderboard';

export interface CaseTally {
  case: string;
  passed: number;
  graded: number;
}

/** A night that has fewer of the cases gets no point. Not all of them, or adding one case would erase the history. */
const MIN_COVERAGE = 0.9;

/** The cases are those of the arm's last two nights, so the last step is the change that the overview shows. */
export function traceArm(batches: RanBatch[], listTallies: (batch: RanBatch) => CaseTally[]): TrendPoint[] {
  const nights = [...splitNights(batches, (batch) => listTallies(batch).map((one) => one.case))]
    .map((night) => ({ night, tallies: night.flatMap(listTallies).filter(({ graded }) => graded > 0) }))
    .filter(({ tallies }) => tallies.length > 0);
  const [latest = [], previous = latest] = nights.map(({ tallies }) => tallies);
  const before = groupBy(previous, (one) => one.case);
  const basis = new Set(latest.map((one) => one.case).filter((name) => before.has(name)));
  // A file that lists only its passes stands for the whole suite, with placeholders for the rest.
  const isWhole = nights.some(({ tallies }) => tallies.some((one) => isUnlistedCase(one.case)));
  return nights.map(({ night, tallies }, index) => {
    const [{ suite, model, variant, batch }] = night;
    // With no case in common there is nothing to line up, and the latest night stands alone.
    const own = isWhole || (index === 0 && basis.size === 0) ? tallies : tallies.filter((one) => basis.has(one.case));
    const isCovered = isWhole || (own.length > 0 && own.length >= MIN_COVERAGE * basis.size);
    return {
      ...{ suite, model, variant, batch },
      batches: night.map((one) => one.batch),
      passed: sumOf(own, ({ passed }) => passed),
      graded: sumOf(own, ({ graded }) => graded),
      passRate: isCovered ? sumOf(own, ({ passed, graded }) => passed / graded) / own.length : null,
      otherCases: tallies.length - own.length,
    };
  });
}
