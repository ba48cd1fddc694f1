// B against A in words, for pages and the terminal alike.

import { formatCount, plural, UNKNOWN } from '../../../util/numbers';
import { listSome } from '../../../util/text';
import { armName } from '../../words';
import type { Change, Comparison, Judgement, PairedTest, RegressionRule, Side } from '../types/comparison';
import type { Interval } from '../types/leaderboard';

type Figures = Omit<Comparison, 'sentence' | 'warnings'>;

/** Whole points, with a decimal where they would round to nothing. */
function toPoints(share: number, digits = 0): string {
  const size = Math.abs(share * 100);
  if (size > 0 && size < 0.05) return '<0.1';
  return size.toFixed(size > 0 && size < 0.95 ? 1 : digits);
}

export const formatGap = (share: number): string =>
  `${toPoints(share)} ${toPoints(share) === '1' ? 'point' : 'points'}`;

const formatSign = (value: number): string => (value > 0 ? '+' : value < 0 ? '−' : '');

export const formatPoints = (share: number | null): string =>
  share === null ? UNKNOWN : formatSign(share) + toPoints(share, 1);

export const formatPointsInterval = (interval: Interval | null): string =>
  interval?.map(formatPoints).join(' to ') ?? UNKNOWN;

/** One case gives no interval. */
export const describePoints = ({ difference, interval }: Pick<Comparison, 'difference' | 'interval'>): string =>
  `${formatPoints(difference)} points${interval ? ` (${formatPointsInterval(interval)})` : ''}`;

/** A p just under 0.05 never reads as 0.050. */
export function formatP(p: number | null): string {
  if (p === null) return UNKNOWN;
  return p < 0.001 ? '<0.001' : (p < 0.05 ? Math.min(p, 0.049) : p).toFixed(3);
}

const TEST_NAMES: Record<NonNullable<PairedTest['test']>, string> = {
  mcnemar: 'exact McNemar test',
  'paired-t': 'paired t test on case means',
  sign: 'sign test on case means',
};

export function describeTest({ test, cases, p }: PairedTest): string | null {
  return (
    test && `On ${plural(cases, 'paired case')}, p ${formatP(p).replace(/^(?!<)/, '= ')} by the ${TEST_NAMES[test]}.`
  );
}

/** Pooling can hide that one arm fell while another rose, so arms whose own verdict differs are mentioned. */
export function describeComparison(figures: Figures): string {
  const apart = (['worse', 'better'] as const).flatMap((verdict) => {
    const [first, ...others] = figures.arms.filter((arm) => arm.verdict === verdict && verdict !== figures.verdict);
    if (!first) return [];
    return others.length
      ? `Taken one by one, ${others.length + 1} arms are ${verdict}.`
      : `By itself, ${armName(first)} is ${verdict}.`;
  });
  return [describeVerdict(figures), ...apart, ...describeShortSide(figures)].join(' ');
}

/** Below this share of the paired cases, what a side lacks is left to the warnings. */
const MIN_SHORTFALL_SHARE = 0.1;

/** A night that stopped half-way is part of the answer, not a footnote. */
function describeShortSide({ baseline: a, candidate: b, cases }: Figures): string[] {
  const describe = (short: string, full: string, { unpairedArms, unpairedCases, arms }: Side) => {
    const isByArm = hasSameArms(a, b) && arms.length > 1;
    const isMany = unpairedCases >= MIN_SHORTFALL_SHARE * cases * (isByArm ? arms.length : 1);
    const lacking = [
      unpairedArms.length > 0 && plural(unpairedArms.length, 'arm'),
      isMany && plural(unpairedCases, isByArm ? 'verdict' : 'case'),
    ].filter(Boolean);
    return cases > 0 && lacking.length ? [`${short} lacks ${lacking.join(' and ')} that ${full} has.`] : [];
  };
  return [...describe('B', 'A', a), ...describe('A', 'B', b)];
}

const hasSameArms = (a: Side, b: Side): boolean => a.arms.map(armName).join('\n') === b.arms.map(armName).join('\n');

function describeVerdict({ cases, difference, interval, verdict, casesNeeded, fixed, regressed }: Figures): string {
  if (cases === 0) return 'A and B have no graded case in common, so they cannot be compared.';
  if (difference === null || interval === null) {
    const alone = `B did better on ${plural(fixed.length, 'case')}, and A on ${formatCount(regressed.length)}`;
    return `${verdict === 'undecided' ? 'Too close to tell' : `B is ${verdict}`}: ${alone}.`;
  }
  const [near = 0, far = 0] = interval.map(Math.abs).sort((a, b) => a - b);
  if (verdict !== 'undecided')
    return `B is ${verdict} by ${formatGap(difference)} (${toPoints(near)} to ${toPoints(far)}).`;
  const opening = `Too close to tell on ${plural(cases, 'case')}`;
  if (casesNeeded !== null) return `${opening}; about ${formatCount(casesNeeded)} would settle it.`;
  return `${opening}: they are level, and a true gap is unlikely to exceed ${formatGap(far)}.`;
}

export const explainVerdict = (verdict: Judgement): string =>
  verdict === 'undecided' ? 'Chance alone could give a gap of this size.' : 'The gap is beyond noise.';

/** The rule goes by a gap's size and the test by chance, so where they seem to disagree it says why. */
function reconcile(outcome: RegressionRule['outcome'], verdict: Judgement): string {
  if (outcome === 'unchanged') return verdict === 'undecided' ? '' : ' The gap is real, but too small for the rule.';
  if (outcome === 'regressed' && verdict === 'better') return ' The test is of the pass rate alone.';
  if (verdict !== 'undecided') return '';
  return ` The rule ignores chance, so this does not show that B is ${outcome === 'improved' ? 'better' : 'worse'}.`;
}

export function describeRule({ rule, verdict }: Pick<Comparison, 'rule' | 'verdict'>): string {
  const { outcome, maxDrop, passRateChange, f1Change } = rule;
  if (outcome === 'unknown') return 'The pass rates are unknown.';
  const changes = `pass rate ${formatPoints(passRateChange)}${f1Change === null ? '' : `, F1 ${formatPoints(f1Change)}`}`;
  const limit = formatGap(maxDrop);
  const finding = {
    regressed: `A fall of more than ${limit}`,
    improved: `A rise of more than ${limit}`,
    unchanged: `Within ${limit}`,
  };
  return `${finding[outcome]}: ${changes}.${reconcile(outcome, verdict)}`;
}

/** Such as `+120 ms (+50 ms to +190 ms), 12% more`. */
export function describeChange(
  { baseline, candidate, difference, interval }: Change,
  format: (value: number) => string,
): string {
  const amount = (value: number) => formatSign(value) + format(Math.abs(value));
  const change = amount(difference) + (interval ? ` (${interval.map(amount).join(' to ')})` : '');
  if (baseline <= 0 || difference === 0) return change;
  const ratio = candidate / baseline;
  return `${change}, ${ratio >= 2 ? `${Number(ratio.toPrecision(2))} times as much` : `${toPoints(ratio - 1)}% ${ratio > 1 ? 'more' : 'less'}`}`;
}

export function describeSide({ arms, batchNames: batches }: Side): string {
  const who = arms.length === 1 && arms[0] ? armName(arms[0]) : plural(arms.length, 'arm');
  return `${who}, ${batches.length === 1 ? `batch ${batches[0]}` : plural(batches.length, 'batch', 'batches')}`;
}

export const UNLISTED_FAILED =
  "Where a file leaves out its failures, any case that it doesn't list counts as failed. That holds only if all ran the same suite.";

/** `overlap` is how many results are on both sides. */
export function listComparisonWarnings(
  { baseline: a, candidate: b, cases, difference }: Figures,
  overlap: number,
): string[] {
  const each = (count: (side: Side) => number) => `${formatCount(count(a))} in A, ${formatCount(count(b))} in B`;
  const ifAny = (count: (side: Side) => number, text: string) => count(a) + count(b) > 0 && `${text}: ${each(count)}.`;
  const [scorersA, scorersB] = [a.graders.join(' + '), b.graders.join(' + ')];
  const isPooled = a.arms.length > 1 || b.arms.length > 1;
  const isLikeForLike = hasSameArms(a, b);
  const hasSuites =
    new Set([a, b].flatMap((side) => [...side.arms, ...side.unpairedArms].map(({ suite }) => suite))).size > 1;
  const alone = ({ unpairedArms }: Side, letter: string) =>
    unpairedArms.length > 0 &&
    `Left out, as only ${letter} has ${unpairedArms.length === 1 ? 'it' : 'them'}: ${listSome(unpairedArms.map((arm) => armName(arm) + (hasSuites ? ` on ${arm.suite}` : '')))}.`;
  return [
    cases > 0 &&
      difference === null &&
      'Both sides list only their passes. Give the number of cases (--cases N) to size the gap.',
    (a.omitsFailures || b.omitsFailures) &&
      (cases > 0
        ? UNLISTED_FAILED
        : 'Files that leave out their failures can be paired only if they ran suites of one size.'),
    overlap > 0 && `Both filters match the same ${plural(overlap, 'result')}, which hides any gap.`,
    scorersA !== '' &&
      scorersB !== '' &&
      scorersA !== scorersB &&
      `A was graded by ${scorersA} and B by ${scorersB}, so a gap may be the scorers'.`,
    isPooled &&
      !isLikeForLike &&
      `The sides pool different arms (${each((side) => side.arms.length)}), whose results count as trials of a case.`,
    alone(a, 'A'),
    alone(b, 'B'),
    ifAny(
      (side) => side.unpairedCases,
      `Cases with a verdict on one side only are left out${isPooled && isLikeForLike ? ', counted once for each arm' : ''}`,
    ),
    ifAny((side) => side.errored, 'Errored results count as failures'),
    ifAny((side) => side.verdictsByPerson, 'Verdicts that a person set'),
    ifAny((side) => side.verdictsByModel, 'Verdicts that a model gave'),
  ].filter((warning) => warning !== false);
}
