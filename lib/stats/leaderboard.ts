import type { Arm, Attempt, Limits, Rank, Standing } from '../model/bench';
import type { Judgement } from '../model/comparison';
import { armFigures, groupByArm } from './arms';
import { type CaseColumn, caseTable, pairColumns } from './case-table';
import { missedLimits } from './choice';
import { judge } from './paired';
import { holm } from './significance';

/** Past this many arms only the pairs with the best are tested; the others still count in the adjustment. */
const MOST_FOR_ALL_PAIRS = 30;
const STANDINGS: Record<Judgement, Standing> = { better: 'ahead', worse: 'behind', undecided: 'tied' };
const UNRANKED: Rank = { standing: null, againstBest: null };

export interface Leaderboard {
  arms: Arm[];
  cases: number;
  sharedCases: number;
  ranSameCases: boolean;
}

/** The arms of one suite, best first. */
export function leaderboard(attempts: readonly Attempt[], limits: Limits): Leaderboard {
  const table = caseTable(attempts);
  const rows = groupByArm(attempts)
    .map(({ id, own }) => {
      const column = table.columnOf(own);
      return { column, figures: armFigures(id, own, column) };
    })
    .sort(
      ({ figures: a }, { figures: b }) =>
        (b.passRate ?? -1) - (a.passRate ?? -1) || Number(a.isMutant) - Number(b.isMutant),
    );
  const rated = rows.filter(({ figures }) => figures.passRate !== null).map(({ column }) => column);
  const ranks = rank(rated);
  const cases = rows.reduce((most, { figures }) => Math.max(most, figures.cases), table.keys.length);
  const gradedBy = table.keys.map((_, index) => rated.filter(({ trials }) => trials[index]).length);
  const unnamed = rated.reduce((least, { size }) => Math.min(least, size ?? 0), cases) - table.keys.length;
  return {
    arms: rows.map(({ figures }, index) => ({
      ...figures,
      ...(ranks[index] ?? UNRANKED),
      missedLimits: missedLimits(figures, limits),
    })),
    cases,
    sharedCases:
      rated.length === 0 || ranks.some(({ standing }) => standing === 'apart')
        ? 0
        : gradedBy.filter((arms) => arms === rated.length).length + Math.max(unnamed, 0),
    ranSameCases:
      new Set(rated.map(({ size }) => size ?? cases)).size <= 1 &&
      gradedBy.every((arms) => arms === 0 || arms === rated.length),
  };
}

/** The best arm is picked after seeing the data, so the family of tests is every pair, not only those with it. */
function rank([best, ...others]: CaseColumn[]): Rank[] {
  if (!best || others.length === 0) return [];
  const withBest = others.map((other) => pairColumns(best, other).test);
  const amongOthers =
    others.length < MOST_FOR_ALL_PAIRS
      ? others.flatMap((a, index) => others.slice(index + 1).map((b) => pairColumns(a, b).test))
      : [];
  const adjusted = holm(
    [...withBest, ...amongOthers].map(({ p }) => p ?? 1),
    (others.length * (others.length + 1)) / 2,
  );
  const ranks = withBest.map(({ cases, difference, p }, index): Rank => {
    if (difference === null || p === null) return { standing: 'apart', againstBest: null };
    const adjustedP = adjusted[index] ?? 1;
    return { standing: STANDINGS[judge(difference, adjustedP)], againstBest: { cases, difference, p, adjustedP } };
  });
  return [{ standing: 'best', againstBest: null }, ...ranks];
}
