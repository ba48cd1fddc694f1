import { PERSON_GRADER } from '../../model/result';
import { compareNatural, groupBy, takeFirst } from '../../util/collections';
import { groupByArm } from './arms';
import { buildCaseTable, type CaseColumn } from './case-table';
import { computeTotals } from './totals';
import { CASE_VIEWS, type CaseGrid, type CaseView, type GridRow, type TrialVerdict } from './types/cases';
import type { Attempt } from './types/leaderboard';

interface CaseFacts {
  index: number;
  name: string;
  passed: number;
  graded: number;
  /** The variance of the arms' pass rates. */
  disagreement: number;
  shownIn: Record<CaseView, boolean>;
}

/** The cases of one suite, those that split the arms most first. Arms come best first. */
export function buildCaseGrid(attempts: readonly Attempt[], view: CaseView, offset: number, limit: number): CaseGrid {
  const table = buildCaseTable(attempts);
  const arms = groupByArm(attempts)
    .map(({ id, own }) => ({ id, own, column: table.columnOf(own), rate: computeTotals(own).passRate ?? -1 }))
    .sort((a, b) => b.rate - a.rate);
  const columns = arms.map(({ column }) => column);
  const cases = table.keys.map((name, index) => summariseCase(name, index, columns));
  const casesIn = (wanted: CaseView) => cases.filter(({ shownIn }) => shownIn[wanted]);
  const shown = takeFirst(casesIn(view), offset + limit, byInterest).slice(offset);
  const names = new Set(shown.map(({ name }) => name));
  const byCase = arms.map(({ own }) =>
    groupBy(
      own.filter((one) => names.has(one.case)),
      (one) => one.case,
    ),
  );
  const buildRow = ({ name, index, passed, graded }: CaseFacts): GridRow => ({
    case: name,
    passed,
    graded,
    cells: columns.map(({ trials }, arm) => buildMarks(byCase[arm]?.get(name) ?? [], trials[index] ?? 0)),
  });
  return {
    arms: arms.map(({ id }) => id),
    counts: Object.fromEntries(CASE_VIEWS.map((one) => [one, casesIn(one).length])) as CaseGrid['counts'],
    rows: shown.map(buildRow),
    omitsFailures: columns.some(({ unlistedTrials }) => unlistedTrials > 0),
  };
}

function summariseCase(name: string, index: number, columns: CaseColumn[]): CaseFacts {
  let [passed, graded, arms, solvers, rates, squares] = [0, 0, 0, 0, 0, 0];
  let isFlaky = false;
  for (const column of columns) {
    const trials = column.trials[index] ?? 0;
    const passes = column.passed[index] ?? 0;
    if (trials === 0) continue;
    arms++;
    passed += passes;
    graded += trials;
    rates += passes / trials;
    squares += (passes / trials) ** 2;
    if (passes > 0) solvers++;
    isFlaky ||= passes > 0 && passes < trials;
  }
  const variance = arms ? squares / arms - (rates / arms) ** 2 : 0;
  return {
    index,
    name,
    passed,
    graded,
    disagreement: Math.round(variance * 1e9),
    shownIn: {
      all: true,
      flaky: isFlaky,
      'failed-by-all': arms > 0 && solvers === 0,
      'solved-by-one': arms > 1 && solvers === 1,
    },
  };
}

/** Where arms agree: flaky cases, then failures, then passes, then cases with no verdict. */
function byInterest(a: CaseFacts, b: CaseFacts): number {
  const rate = ({ passed, graded }: CaseFacts) => (graded ? passed / graded : 2);
  const flakiness = (one: CaseFacts) => Math.max(Math.round(rate(one) * (1 - rate(one)) * 1e9), 0);
  return (
    b.disagreement - a.disagreement ||
    flakiness(b) - flakiness(a) ||
    rate(a) - rate(b) ||
    compareNatural(a.name, b.name)
  );
}

function buildMarks(own: Attempt[], trials: number): TrialVerdict[] {
  const marks = own
    .sort((a, b) => compareNatural(a.batch, b.batch) || a.trial - b.trial)
    .map(({ verdict, grader, isModelGraded }): TrialVerdict => {
      const by = grader === PERSON_GRADER ? 'person' : isModelGraded && 'model';
      return by ? { verdict, by } : { verdict };
    });
  return marks.concat(Array<TrialVerdict>(Math.max(trials - marks.length, 0)).fill({ verdict: 'unlisted' }));
}
