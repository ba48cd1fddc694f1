import { type CauseKind, FAULTS, type Fault } from '../../model/cause';
import { distinct, extent, sumOf } from '../../util/collections';
import { formatCount, formatPercent, plural } from '../../util/numbers';
import { oneLine } from '../../util/text';
import { armName } from '../words';
import { joinWords } from './sentence';
import type { ArmRate, FailureCount, FailureGroup, FailureKind, FailureSummary, Suspects } from './types';

export const KIND_WORDS: Record<CauseKind, string> = {
  api: 'Model API',
  environment: 'Environment',
  stopped: 'Stopped from outside',
  harness: 'Harness',
  limit: 'Limit',
  loop: 'Loop',
  denial: 'Denial',
  error: 'Tool error',
  contract: 'Contract',
  grader: 'Grader',
  'wrong-argument': 'Wrong argument',
  'unwanted-action': 'Unwanted action',
  'missing-action': 'Missing action',
  'not-told': 'Not told',
  'wrong-state': 'Wrong state',
  'wrong-answer': 'Wrong answer',
  'missing-file': 'Missing file',
  'wrong-value': 'Wrong value',
  crash: 'Crash',
  'failed-test': 'Failed test',
  'partial-fix': 'Partial fix',
  regression: 'Regression',
  unfinished: 'Unfinished',
  verifier: 'Broken grader',
  unexplained: 'Unexplained',
  'named-agent': 'Named in review',
  'named-environment': 'Named in review',
  'named-grader': 'Named in review',
};

type Named = Pick<FailureGroup, 'name' | 'title' | 'inherited'>;

/** The groups of one that split share its name, so each adds its own title. */
export function getGroupName({ name, title, inherited }: Named): string {
  if (name === null) return title;
  return inherited ? `${name} · ${title}` : name;
}

/** Under its kind, a general group says that it holds the rest. */
export const nameAmongSiblings = (group: FailureGroup, siblings: FailureGroup[]): string =>
  group.isGeneral && group.name === null && siblings.some(({ isGeneral }) => !isGeneral)
    ? `Others: ${group.title}`
    : getGroupName(group);

export const GENERAL_NOTE = 'Subjects too rare for a group of their own';

export const nameOfArm = ({ model, variant }: Pick<ArmRate, 'model' | 'variant'>): string =>
  armName({ model: model ?? 'unknown model', variant });

const FAULT_WORDS: Record<Fault, { title: string; share: string }> = {
  agent: { title: 'The agent’s own mistakes', share: 'by the agent’s own mistake' },
  environment: { title: 'Faults of the environment', share: 'by a fault of the environment' },
  grader: { title: 'Faults of the grader', share: 'by a fault of the grader' },
  unknown: { title: 'Unexplained', share: 'for no known reason' },
};

/** A kind with its groups. */
export interface Branch {
  kind: FailureKind;
  groups: FailureGroup[];
}

export interface Side extends FailureCount {
  fault: Fault;
  title: string;
  branches: Branch[];
}

/** The failures by fault, then kind, then group. */
export function splitByFault({ kinds, groups }: Pick<FailureSummary, 'kinds' | 'groups'>): Side[] {
  const byId = new Map(groups.map((group) => [group.id, group]));
  return FAULTS.map((fault) => {
    const own = kinds.filter((kind) => kind.fault === fault);
    return {
      fault,
      title: FAULT_WORDS[fault].title,
      count: sumOf(own, ({ count }) => count),
      runCount: sumOf(own, ({ runCount }) => runCount),
      branches: own.map((kind) => ({ kind, groups: kind.groups.flatMap((id) => byId.get(id) ?? []) })),
    };
  }).filter(({ count }) => count > 0);
}

/** A kind with one group needs no second level, and that group's title says more than the kind's. */
export const findOnlyGroup = ({ groups }: Branch): FailureGroup | undefined =>
  groups.length === 1 ? groups[0] : undefined;

export const nameOfBranch = (branch: Branch): string => {
  const only = findOnlyGroup(branch);
  return only ? getGroupName(only) : branch.kind.title;
};

const MAX_NAMED_SUBJECTS = 2;

/** What a closed kind holds: "7 groups: refund amount ×12, cancel ×5, …". */
export function describeSubjects(groups: FailureGroup[]): string {
  const named = groups.filter(({ isGeneral }) => !isGeneral).slice(0, MAX_NAMED_SUBJECTS);
  const names = named.map(
    (group) =>
      `${(group.name ? getGroupName(group) : (group.subject ?? group.title)).replaceAll('`', '')} ×${formatCount(group.count)}`,
  );
  return `${plural(groups.length, 'group')}${names.length ? `: ${names.join(', ')}${groups.length > names.length ? ', …' : ''}` : ''}`;
}

/** "12%", or "0%–40%" where the arms differ. */
export const describeRange = (arms: ArmRate[]): string =>
  distinct(extent(arms.map(({ rate }) => rate)).map((rate) => formatPercent(rate))).join('–');

export const isRising = ({ change, isBack }: FailureGroup): boolean =>
  isBack || change?.trend === 'new' || change?.trend === 'growing';

/** "2 causes are new and 1 is growing.", or nothing. */
export function describeTrends(groups: FailureGroup[]): string {
  const parts = ['new', 'growing']
    .map((trend) => ({
      trend,
      count: groups.filter(({ change, fault }) => fault !== 'unknown' && change?.trend === trend).length,
    }))
    .filter(({ count }) => count > 0)
    .map(
      ({ trend, count }, index) =>
        `${index ? formatCount(count) : plural(count, 'cause')} ${count === 1 ? 'is' : 'are'} ${trend}`,
    );
  return parts.length ? `${parts.join(' and ')}.` : '';
}

function describeCount({ count, runCount }: FailureCount): string {
  const results = count - runCount;
  return [runCount && plural(runCount, 'run'), results && plural(results, runCount ? 'other result' : 'result')]
    .filter(Boolean)
    .join(' and ');
}

/** "60 runs failed: 51 by the agent’s own mistake and 9 for no known reason." */
export function describeFailures(summary: FailureSummary): string {
  const { failures, failedRuns, groups } = summary;
  if (failures === 0) return 'Nothing failed.';
  const failed = `${describeCount({ count: failures, runCount: failedRuns })} failed`;
  const sides = splitByFault(summary);
  const shares = sides.map(({ fault, count }) => `${formatCount(count)} ${FAULT_WORDS[fault].share}`);
  const sentence =
    sides.length === 1 && sides[0]
      ? `${failed}, ${['', '', 'both '][failures] ?? 'all '}${FAULT_WORDS[sides[0].fault].share}.`
      : `${failed}: ${joinWords(shares)}.`;
  return `${sentence} ${describeTrends(groups)}`.trim();
}

const MAX_NAME_LENGTH = 140;

/** Nothing where there is no choice of causes, or no single largest. */
export function describeLargest(summary: FailureSummary): string {
  const [largest, next] = splitByFault(summary)
    .flatMap(({ fault, branches }) => (fault === 'unknown' ? [] : branches))
    .sort((a, b) => b.kind.count - a.kind.count);
  if (!largest || !next || largest.kind.count === next.kind.count) return '';
  const name = oneLine(nameOfBranch(largest).replaceAll('`', ''), MAX_NAME_LENGTH);
  return `The most common known cause, with ${formatCount(largest.kind.count)}, is “${name}”.`;
}

/** "2 cases and 1 pass are suspect.", or nothing. */
export function describeSuspects({ suspectCases, suspectPasses }: Suspects): string {
  const [cases, passes] = [suspectCases.length, suspectPasses.length];
  const parts = [cases && plural(cases, 'case'), passes && plural(passes, 'pass', 'passes')];
  return cases + passes ? `${parts.filter(Boolean).join(' and ')} ${cases + passes === 1 ? 'is' : 'are'} suspect.` : '';
}
