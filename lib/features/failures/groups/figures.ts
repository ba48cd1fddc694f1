// Counts failures by group, by kind, by arm and by case.
import type { CountedFailure, FailureCause } from '../../../model/failure';
import { toUsd } from '../../../model/money';
import { compareCodePoints, distinct, getOrAdd, groupBy, isPresent, takeFirst } from '../../../util/collections';
import type { NameCount } from '../types';

type Failures = readonly CountedFailure[];
type Texts = Pick<FailureCause, 'wording' | 'subject' | 'pattern' | 'title'>;

const compareNames = (a: string | null, b: string | null): number =>
  a === null || b === null ? Number(b === null) - Number(a === null) : compareCodePoints(a, b);

const findLowest = <T extends string>(texts: T[]): T => texts.reduce((a, b) => (compareCodePoints(b, a) < 0 ? b : a));
const listCauses = (own: Failures): FailureCause[] => distinct(own.map(({ cause }) => cause));
const listTexts = (causes: Texts[], name: keyof Texts): string[] =>
  distinct(causes.map((one) => one[name])).filter(isPresent);

const countOwn = (own: Failures) => ({ count: own.length, runCount: own.filter(({ isRun }) => isRun).length });

/** The largest first. */
const splitBy = (failures: Failures, getName: (one: CountedFailure) => string) =>
  [...groupBy(failures, getName)].sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareCodePoints(a, b));

function sumFigures(own: Failures, causes = listCauses(own)) {
  const casesBySuite = new Map<string, Set<string>>();
  let [cases, priced, cost, reported, partialCost] = [0, 0, 0, 0, 0];
  for (const one of own) {
    const { suite } = one.place;
    if (suite !== null && one.case !== null) getOrAdd(casesBySuite, suite, () => new Set()).add(one.case);
    if (one.cost === null || one.costIsPartial) partialCost++;
    if (one.cost === null) continue;
    priced++;
    cost += one.cost;
    reported += one.reportedCost ?? 0;
  }
  for (const names of casesBySuite.values()) cases += names.size;
  return {
    ...countOwn(own),
    kind: findLowest(causes.map(({ kind }) => kind)),
    cases,
    costUsd: priced ? toUsd(cost) : null,
    estimatedCostUsd: priced ? toUsd(cost - reported) : null,
    partialCost,
  };
}

/** The most exact form of a group's cause that all its failures share, unless it is mostly `…`. */
function chooseTitle(causes: Texts[]): string {
  const [wordings, patterns] = [listTexts(causes, 'wording'), listTexts(causes, 'pattern')];
  if (wordings.length <= 1) return wordings[0] ?? '';
  const [pattern = ''] = patterns;
  const isExact = patterns.length === 1 && listTexts(causes, 'subject').length <= 1 && !/….*…/s.test(pattern);
  return isExact ? pattern : findLowest(listTexts(causes, 'title'));
}

export const countByGroup = (failures: Failures) =>
  splitBy(failures, ({ cause }) => cause.group).map(([id, own]) => {
    const causes = listCauses(own);
    const subjects = listTexts(causes, 'subject');
    // A general group with one subject in the filter reads as any other group.
    const isMixed = (subjects.length ? subjects : listTexts(causes, 'pattern')).length > 1;
    return {
      ...sumFigures(own, causes),
      id,
      title: chooseTitle(causes),
      lastSeen: own.reduce((last, { at }) => Math.max(last, at), -Infinity),
      subject: subjects.length === 1 && causes.every(({ subject }) => subject !== null) ? (subjects[0] ?? null) : null,
      isGeneral: isMixed && causes.some(({ isGeneral }) => isGeneral),
    };
  });

export const countByKind = (failures: Failures) =>
  splitBy(failures, ({ cause }) => cause.kind).map(([, own]) => sumFigures(own));

/** Each group's failures in each batch of each arm. */
export const splitByPlace = (failures: Failures) =>
  [...groupBy(failures, ({ cause }) => cause.group)]
    .sort(([a], [b]) => compareCodePoints(a, b))
    .flatMap(([cause, ofGroup]) =>
      [...groupBy(ofGroup, ({ place }) => place.key)]
        .sort(([a], [b]) => compareCodePoints(a, b))
        .flatMap(([, own]) => (own[0] ? { cause, ...own[0].place, own } : [])),
    );

export function countByArm(failures: Failures) {
  const arms = groupBy(splitByPlace(failures), (one) => JSON.stringify([one.cause, one.suite, one.model, one.variant]));
  return [...arms.values()].flatMap((batches) => {
    const kind = findLowest(batches.flatMap(({ own }) => listCauses(own).map((one) => one.kind)));
    return batches.map(({ cause, suite, model, variant, own }) => ({
      cause,
      kind,
      suite,
      model,
      variant,
      ...countOwn(own),
    }));
  });
}

export function countUnexplained(failures: Failures) {
  const unexplained = failures.filter(({ cause }) => cause.kind === 'unexplained');
  return [...groupBy(unexplained, ({ cause }) => cause.grader)]
    .flatMap(([grader, ofGrader]) =>
      [...groupBy(ofGrader, ({ cause }) => cause.hasEvidence)].map(([hasEvidence, own]) => ({
        ...countOwn(own),
        grader,
        hasEvidence,
      })),
    )
    .sort((a, b) => b.count - a.count || compareNames(a.grader, b.grader) || +a.hasEvidence - +b.hasEvidence);
}

/** A group's commonest cases, subjects and wordings. */
export function breakDown(members: Failures, limit: number) {
  function countBy(getKey: (one: CountedFailure) => string | null, rename = (key: string, _own: Failures) => key) {
    const counts: NameCount[] = [];
    for (const [key, own] of groupBy(members, getKey))
      if (key !== null) counts.push({ name: rename(key, own), count: own.length });
    return takeFirst(counts, limit, (a, b) => b.count - a.count || compareNames(a.name, b.name));
  }
  const nameWording = (pattern: string, [first, ...rest]: Failures) =>
    first && rest.every(({ cause }) => cause.wording === first.cause.wording) ? first.cause.wording : pattern;
  return {
    cases: countBy((one) => one.case),
    subjects: countBy(({ cause }) => (cause.isMoved ? null : cause.subject)),
    wordings: countBy(({ cause }) => (cause.isMoved ? null : cause.pattern), nameWording),
  };
}

/** Runs come before results that have none, and the newest first. One moved in is last: its sentence is of another cause. */
const compareMembers = (a: CountedFailure, b: CountedFailure): number =>
  +a.cause.isMoved - +b.cause.isMoved || +b.isRun - +a.isRun || b.at - a.at || (a.uid < b.uid ? -1 : 1);

/** `position` counts from 0. */
export const findMember = (members: Failures, position: number): CountedFailure | undefined =>
  takeFirst(members, position + 1, compareMembers).at(-1);
