// Night against night in words, for the overview and the report alike.

import { keepOutcome, keepTerms } from '../../../filter/select';
import { quote } from '../../../filter/tokens';
import { sumOf } from '../../../util/collections';
import { formatCount, formatPercent, plural } from '../../../util/numbers';
import { createShortener } from '../../../util/shorten';
import { armName } from '../../words';
import type { ArmChange, NightChanges } from '../night-changes';
import type { ArmId, Coverage } from '../types/leaderboard';
import { formatGap } from './comparison';

/** Such as `2 regressed, 1 fixed`; empty if no case moved. */
const describeMoves = ({ fixed, regressed }: Pick<ArmChange, 'fixed' | 'regressed'>): string =>
  [regressed && `${formatCount(regressed)} regressed`, fixed && `${formatCount(fixed)} fixed`]
    .filter(Boolean)
    .join(', ');

/** Such as `2 regressed: c1, c2.` and `1 fixed: c7.` */
export const listMovedCases = (change: ArmChange): string[] =>
  (['regressed', 'fixed'] as const).flatMap((move) => {
    const [count, names] = [
      change[move],
      change.examples[move].map(createShortener(Object.values(change.examples).flat(), 60)),
    ];
    return count ? `${formatCount(count)} ${move}: ${names.join(', ')}${count > names.length ? ', …' : '.'}` : [];
  });

/** The arm that a summary speaks of: the largest fall, else the largest rise, else the level one with most regressions. */
export function pickHeadline({ arms }: NightChanges): ArmChange | undefined {
  const measured = arms.filter(({ difference }) => difference !== null);
  const [worst, best] = [measured[0], measured.at(-1)];
  return (worst?.difference ?? 0) >= 0 && (best?.difference ?? 0) > 0 ? best : worst;
}

function describeArmChange(change: ArmChange): string {
  const { suite, previous, latest, cases, missingCases, addedCases } = change;
  const difference = change.difference ?? 0;
  const [from, to] = [formatPercent(previous.passRate), formatPercent(latest.passRate)];
  const verb = difference < 0 ? 'fell' : 'rose';
  const size = from === to ? `by ${formatGap(difference)}` : `from ${from} to ${to}`;
  const basis = missingCases + addedCases ? ` on the ${plural(cases, 'case')} that both batches ran` : '';
  const moves = describeMoves(change);
  const movement = difference ? `${verb} ${size}` : `is level at ${to}`;
  return `On ${suite}, ${armName(change)} ${movement}${basis}${moves && ` (${moves})`}.`;
}

/** One arm in full and the others by number, so that no arm's rise hides another's fall. Empty if nothing compares. */
export function describeNightChanges(changes: NightChanges): string {
  const headline = pickHeadline(changes);
  if (!headline) return '';
  const others = changes.arms.filter((one) => one !== headline);
  const count = (sign: number) => others.filter(({ difference }) => Math.sign(difference ?? 0) === sign).length;
  const [fell, rose] = [count(-1), count(1)];
  const rest = [
    fell && `${plural(fell, 'other arm')} fell`,
    rose && `${fell ? formatCount(rose) : plural(rose, 'other arm')} rose`,
  ].filter(Boolean);
  return `${describeArmChange(headline)}${rest.length ? ` ${rest.join(' and ')}.` : ''}`;
}

/** A night that stopped early is news even where every case that it ran passed. */
export function describeShortfall({ arms, missingArms }: NightChanges): string {
  const cases = sumOf(arms, ({ missingCases }) => missingCases);
  const lacking = [cases && plural(cases, 'verdict'), missingArms.length && plural(missingArms.length, 'arm')];
  return lacking.some(Boolean) ? `The latest batch lacks ${lacking.filter(Boolean).join(' and ')}.` : '';
}

/** What the figures leave out, a sentence an arm. */
export function listGaps({ arms, missingArms, newArms }: NightChanges): string[] {
  const about = (arm: ArmId, text: string) => `On ${arm.suite}, ${armName(arm)} ${text}.`;
  const describeCases = ({ cases, missingCases, addedCases }: ArmChange) =>
    [
      missingCases &&
        `has no verdict on ${formatCount(missingCases)} of the ${plural(cases + missingCases, 'case')} of its previous batch`,
      addedCases && `ran ${plural(addedCases, 'case')} with no verdict in its previous batch`,
    ].filter(Boolean);
  return [
    ...missingArms.map((arm) => about(arm, `has not run since ${arm.last}`)),
    ...arms.flatMap((arm) => (describeCases(arm).length ? about(arm, describeCases(arm).join(', and ')) : [])),
    ...newArms.map((arm) => about(arm, 'has no earlier batch to compare with')),
  ];
}

export const describePartialNight = (results: number): string =>
  `The latest round of tests is in several batches. batch:latest is one of them, so the totals leave out ${plural(results, 'result')}.`;

export const adviseOnPartialNight = ({ results, batches }: NonNullable<NightChanges['leftOut']>): string =>
  `${describePartialNight(results)} To count them, filter by batch:${batches.map(quote).join(',')}`;

/** What figures under `batch:latest` leave out, where there are no links to offer. */
export const listLatestCaveats = (changes: NightChanges): string[] => [
  ...(changes.leftOut ? [adviseOnPartialNight(changes.leftOut)] : []),
  ...listGaps(changes),
];

export const describeEarlierResults = (results: number): string =>
  `${plural(results, 'result')} of earlier batches ${results === 1 ? 'is' : 'are'} left out.`;

export const describeMixedDays = (suite: string): string =>
  `On ${suite}, one batch runs the same cases again many hours later. The repeats count as trials, so a change looks like flakiness.`;

/** A leaderboard ranks an arm that missed the latest night by its older results, or drops it under `batch:latest`. */
export function listMissingArms(filter: string, coverage: Coverage[]): string[] {
  const effect = keepTerms(filter, (field) => field === 'batch')
    ? 'so batch:latest leaves it out'
    : "so its figures are older than the other arms'";
  return coverage
    .flatMap(({ missingArms }) => missingArms)
    .map((arm) => `On ${arm.suite}, ${armName(arm)} has not run since ${arm.last}, ${effect}.`);
}

/** `terms` are those of a filter that select on the verdict. */
export const describeVerdictFilter = (terms: string): string =>
  `The filter selects on how attempts came out (${terms}), which can distort pass rates.`;

/** What a leaderboard leaves out or distorts, where there are no links to offer. */
export function listCaveats(filter: string, coverage: Coverage[]): string[] {
  const onVerdict = keepOutcome(filter);
  const earlier = sumOf(coverage, ({ earlierResults }) => earlierResults);
  return [
    ...(onVerdict ? [describeVerdictFilter(onVerdict)] : []),
    ...listMissingArms(filter, coverage),
    ...(earlier ? [`${describeEarlierResults(earlier)} To count every batch, add batch:* to the filter.`] : []),
    ...coverage.flatMap(({ suite, lastDayStart: start }) =>
      start ? `${describeMixedDays(suite)} To tell them apart, compare before:${start} with after:${start}.` : [],
    ),
  ];
}
