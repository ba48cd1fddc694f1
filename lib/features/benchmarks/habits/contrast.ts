// Gives each finding its figures, and each figure the filter that selects its runs.
import { narrow, negate } from '../../../filter/edit';
import { groupBy } from '../../../util/collections';
import { mean } from '../../../util/percentile';
import { isGraded } from '../case-table';
import { pickKnown } from '../totals';
import { makeKeys } from '../twins';
import { joinFilters } from './filters';
import { type Finding, type Folded, findDifferences } from './findings';
import type { Behaviour, Design, HabitLine, HabitRun, OutcomeContrast, RunGroup, SideHabit, Trait } from './types';
import { describeContrast, type LeftOut, listContrastNotes } from './words';

/** A filter, and the runs that it selects. */
export interface RunSet {
  filter: string;
  runs: readonly HabitRun[];
}

export function contrastRuns(
  design: Design,
  [a, b]: [RunSet, RunSet],
  traits: readonly Trait[],
  leftOut: LeftOut,
): OutcomeContrast {
  const { tried, found, leads } = findDifferences(design, a.runs, b.runs, traits);
  const both: RunSet = {
    filter: joinFilters(a.filter, b.filter),
    runs: [...new Map([...a.runs, ...b.runs].map((run) => [run.id, run])).values()],
  };

  function buildLine({ habit: { family: _, runIds, ...habit }, ...test }: Finding): HabitLine {
    const opposite = negate(habit.term);
    function split({ filter, runs }: RunSet) {
      const parts = groupBy(runs, ({ id }) => runIds.has(id));
      return {
        with: scoreRuns({ filter: narrow(filter, habit.term), runs: parts.get(true) ?? [] }),
        without: scoreRuns({ filter: narrow(filter, opposite), runs: parts.get(false) ?? [] }),
      };
    }
    const buildSide = (side: RunSet): SideHabit => {
      const groups = split(side);
      return { count: groups.with.runs, runs: side.runs.length, rate: groups.with.runs / side.runs.length, ...groups };
    };
    return { ...habit, ...test, baseline: buildSide(a), candidate: buildSide(b), ...split(both) };
  }
  const build = ([head, ...alike]: Folded): Behaviour => ({ ...buildLine(head), alike: alike.map(buildLine) });

  const behaviours = found.map(build);
  const cases = new Set(both.runs.map(makeKeys(a.runs, b.runs).ofCase)).size;
  const recorded = a.runs.length + b.runs.length + leftOut.unpaired + leftOut.notTheAgent;
  const basis = { design, cases, recorded, baseline: scoreRuns(a), candidate: scoreRuns(b), tried };
  return {
    behaviours,
    leads: leads.map(build),
    behaviourBasis: {
      sentence: describeContrast(behaviours, basis),
      notes: listContrastNotes(basis, leftOut),
      ...basis,
    },
  };
}

function scoreRuns({ filter, runs }: RunSet): RunGroup {
  let [graded, passed] = [0, 0];
  for (const { verdict } of runs) {
    if (isGraded(verdict)) graded++;
    if (verdict === 'passed') passed++;
  }
  const meanScore = mean(pickKnown(runs, ({ score }) => score));
  return { runs: runs.length, passed, passRate: graded ? passed / graded : null, meanScore, filter };
}
