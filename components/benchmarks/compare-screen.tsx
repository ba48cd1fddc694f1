import type { HabitContrast } from '@/lib/features/benchmarks/habits/types';
import type { Comparison } from '@/lib/features/benchmarks/types/comparison';
import { describeTest } from '@/lib/features/benchmarks/words/comparison';
import { describeVerdictFilter } from '@/lib/features/benchmarks/words/nights';
import { describeScoreTest } from '@/lib/features/benchmarks/words/scores';
import { keepOutcome } from '@/lib/filter/select';
import { ErrorLine } from '../ui/states';
import { ChangedCases } from './changed-cases';
import { type ArmBatches, CompareForm, type Sides } from './compare-form';
import { ArmByArm, ComparisonFigures } from './comparison-figures';
import { ComparedHabits } from './habits-panel';
import { ScoreFigures } from './score-comparison';
import { EmptySuite, SuitePage, type SuiteView, Warnings } from './suite-page';

interface CompareScreenProps extends SuiteView {
  ran: ArmBatches;
  sides: Sides;
  /** A comparison, why the filters give none, or null before both are chosen. */
  outcome: (Comparison & HabitContrast) | string | null;
  cases: number | undefined;
  listsAll: boolean;
}

export function CompareScreen({ suite, filter, ran, sides, outcome, cases, listsAll }: CompareScreenProps) {
  if (ran.length === 0) return <EmptySuite suite={suite} filter={filter} />;
  const page = { suite, filter, tab: 'compare' } as const;
  if (outcome === null || typeof outcome === 'string')
    return (
      <SuitePage
        {...page}
        lead="Choose two arms or batches, or type any two filters."
        note="Their results are paired by case. To compare with another suite, name it in a filter: suite:other."
      >
        <CompareForm sides={sides} ran={ran} asksForCases={false} />
        <ErrorLine>{outcome}</ErrorLine>
      </SuitePage>
    );
  const { sentence, test } = outcome;
  const view = { suite, filter, ...sides, cases };
  // The page's own filter is warned of above the form, with a link that mends it.
  const warnings = outcome.warnings.filter((warning) => warning !== describeVerdictFilter(keepOutcome(filter)));
  if (outcome.byScore) {
    const { byScore, baseline, candidate } = outcome;
    return (
      <SuitePage {...page} lead={sentence} note={`${describeScoreTest(byScore)} Intervals are 95%.`}>
        <CompareForm sides={sides} ran={ran} asksForCases={false} />
        <Warnings warnings={warnings} className="-my-1" />
        <ScoreFigures scores={byScore} baseline={baseline} candidate={candidate} view={view} />
        <ComparedHabits contrast={outcome} listsAll={listsAll} />
      </SuitePage>
    );
  }
  const note = test && `${describeTest(outcome)} Intervals are 95%.`;
  return (
    <SuitePage {...page} lead={sentence} note={note}>
      <CompareForm sides={sides} ran={ran} asksForCases={outcome.difference === null} />
      <Warnings warnings={warnings} className="-my-1" />
      {test && <ComparisonFigures comparison={outcome} />}
      {outcome.arms.length > 0 && <ArmByArm arms={outcome.arms} />}
      <ComparedHabits contrast={outcome} listsAll={listsAll} />
      {test && <ChangedCases comparison={outcome} view={view} listsAll={listsAll} />}
    </SuitePage>
  );
}
