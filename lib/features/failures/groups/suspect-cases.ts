// Cases that may be at fault themselves.

import type { CauseKind } from '../../../model/cause';
import { compareNatural, distinct, groupBy } from '../../../util/collections';
import { formatCount, plural } from '../../../util/numbers';
import { oneLine } from '../../../util/text';
import type { SuspectCase } from '../types';

export interface CaseFailure {
  suite: string;
  case: string;
  arm: string;
  runId: number | null;
  kind: CauseKind;
  sentence: string;
  /** The names of all the checks that it missed, and of those behind its cause. */
  missed: string[];
  behind: string[];
  /** The group that a person moved it to. Its sentence then tells of another cause. */
  movedTo: string | null;
}

const MIN_ARMS = 2;
const MAX_NAME_LENGTH = 100;

const byCase = (failures: CaseFailure[]) => groupBy(failures, (one) => JSON.stringify([one.suite, one.case]));

const gatherFacts = (first: CaseFailure, own: CaseFailure[]) => ({
  suite: first.suite,
  case: first.case,
  count: own.length,
  runCount: own.filter(({ runId }) => runId !== null).length,
  arms: distinct(own.map(({ arm }) => arm)).length,
});

function brokenGraderCase(own: CaseFailure[]): SuspectCase[] {
  const [first] = own;
  if (!first) return [];
  const sentence = first.movedTo === null ? first.sentence : `Moved in review to “${first.movedTo}”.`;
  return [{ ...gatherFacts(first, own), kind: 'broken-grader', sentence, checks: [] }];
}

function sameCheckCase(own: CaseFailure[]): SuspectCase[] {
  const [first] = own;
  if (!first) return [];
  const facts = gatherFacts(first, own);
  const blame = (name: string) => own.filter(({ behind }) => behind.includes(name)).length;
  const checks = first.missed
    .filter((name) => own.every(({ missed }) => missed.includes(name)))
    .sort((a, b) => blame(b) - blame(a) || compareNatural(a, b));
  if (facts.arms < MIN_ARMS || checks[0] === undefined) return [];
  const arms = facts.arms === 2 ? 'Both arms' : `All ${formatCount(facts.arms)} arms`;
  const others = checks.length > 1 ? ` and ${plural(checks.length - 1, 'other check')}` : '';
  const trials = facts.count > facts.arms ? `, in all ${formatCount(facts.count)} attempts` : ', in one attempt each';
  const sentence = `${arms} failed \`${oneLine(checks[0], MAX_NAME_LENGTH)}\`${others}${trials}.`;
  return [{ ...facts, kind: 'same-check', sentence, checks }];
}

/** `neverPassed` has every failure of the cases that no attempt passed. A broken grader comes first, as the surer sign. */
export function suspectCasesAmong(graderFaults: CaseFailure[], neverPassed: CaseFailure[]): SuspectCase[] {
  const broken = byCase(graderFaults);
  const others = [...byCase(neverPassed)].flatMap(([key, own]) => (broken.has(key) ? [] : sameCheckCase(own)));
  return [[...broken.values()].flatMap(brokenGraderCase), others].flatMap((cases) =>
    cases.sort((a, b) => b.count - a.count || compareNatural(a.suite, b.suite) || compareNatural(a.case, b.case)),
  );
}
