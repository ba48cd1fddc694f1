// Prompts against rules, on the runs that the rules came from and on runs held out from them.
import { getOrAdd, isPresent, sumOf } from '../../../util/collections';
import { reportProgress } from '../../../util/progress';
import { stopsRun } from '../call-counter';
import { NO_RULES } from '../policy';
import type { RecordedRun } from '../recorded-calls';
import type { Rule } from '../rule';
import { RuleSet } from '../rule-set';
import type { Need } from '../verdict';
import type { RunTest } from './run-counts';
import type { Demand } from './survey';
import type { CurvePoint } from './types';

const MAX_FOLDS = 5;
const MIN_RUNS_TO_ESTIMATE = 3;

/** Rules in their order. One that the user took out is null, so that the others keep their places. */
type Order = (string | null)[];

/**
 * `demands` are what is left under the rules that are not in the ranking. `runs` are in order of time, and are held out
 * in unbroken stretches, because neighbouring sessions share their task and would flatter each other.
 */
export function drawCurve(
  demands: Demand[],
  runs: RecordedRun[],
  order: Order,
  rankWithin: (among: RunTest) => Order,
): CurvePoint[] {
  const stopped = demands.filter(({ judged }) => stopsRun(judged));
  const folds = runs.length < MIN_RUNS_TO_ESTIMATE ? 0 : Math.min(MAX_FOLDS, runs.length);
  const heldOut = Array.from({ length: folds }, (_, fold) => {
    reportProgress({ task: 'Step 4 of 5, testing on held-out parts', done: fold, total: folds });
    const held = new Set(runs.filter((_, index) => Math.floor((index * folds) / runs.length) === fold));
    return countStopped(
      stopped,
      rankWithin((run) => !held.has(run)),
      (run) => held.has(run),
    );
  });
  return countStopped(stopped, order, () => true).map((seen, rules) => ({
    rules,
    seen,
    unseen: folds ? sumOf(heldOut, (counts) => counts[rules] ?? counts.at(-1) ?? 0) : null,
  }));
}

/** The calls that are still stopped with no rule of the order, with one, with two… */
function countStopped(stopped: Demand[], order: Order, among: RunTest): number[] {
  const findPlace = createPlaceFinder(order);
  const ended = new Map<number, number>();
  let left = 0;
  for (const { judged, made } of stopped) {
    const calls = made.within(among).calls;
    if (calls === 0) continue;
    left += calls;
    const last = Math.max(...judged.verdict.needs.map(findPlace));
    ended.set(last, (ended.get(last) ?? 0) + calls);
  }
  const counts = [left];
  for (const index of order.keys()) {
    left -= ended.get(index) ?? 0;
    counts.push(left);
  }
  return counts;
}

/** Gives the place of the first rule that meets a need. A set of rules names its most specific, which may come later. */
function createPlaceFinder(order: Order): (need: Need) => number {
  const sets = new Map<number, RuleSet>();
  const getFirst = (count: number) =>
    getOrAdd(sets, count, () => new RuleSet({ ...NO_RULES, allow: order.slice(0, count).filter(isPresent) }));
  return (need) => {
    for (let place = Infinity; ; ) {
      const rule = findMeetingRule(getFirst(place), need);
      if (!rule) return place;
      place = order.indexOf(rule.text);
    }
  };
}

function findMeetingRule(rules: RuleSet, need: Need): Rule | undefined {
  switch (need.kind) {
    case 'tool':
      return rules.forTool('allow', need.tool);
    case 'host':
      return rules.forHost('allow', need.host);
    case 'path':
      return rules.forPath('allow', need.access, need.path, need.place);
    case 'exact':
      return rules.forCommand('allow', [need.text], 'exact');
    case 'command':
      return rules.forCommand('allow', [need.text]);
  }
}
