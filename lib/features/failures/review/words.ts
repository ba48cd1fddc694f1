import { formatCount } from '../../../util/numbers';
import type { Diagnosis, FailureSummary, GroupOrKind } from '../types';
import { sumProgress } from './progress';

/** `reader` is the name of whoever looks at a page, or empty on a server that has no names. Others leave it out. */
export function describeReview({ group, review }: Pick<Diagnosis, 'group' | 'review'>, reader?: string): string {
  if (!review) return '';
  const { author, rule, wasConfirmed } = review;
  const by = (author ?? '') === reader ? 'you' : (author ?? 'a person');
  if (!rule) return `Cause confirmed by ${by}.`;
  const [own, other] = [group, rule].map((one) => `“${one?.title.replaceAll('`', '')}”`);
  return wasConfirmed
    ? `Confirmed as ${own} by ${by}; the rule now says ${other}.`
    : `Moved to ${own} by ${by}; the rule said ${other}.`;
}

export const formatProgress = ({ reviewed, total }: { reviewed: number; total: number }): string =>
  `${formatCount(reviewed)} of ${formatCount(total)} reviewed`;

/** "11 of 31 reviewed (2 moved out)", or nothing. */
export function describeProgress(of: GroupOrKind): string {
  if (!of.review) return '';
  const { movedIn, movedOut } = of.review;
  const moves = [
    movedIn.count && `${formatCount(movedIn.count)} moved${'id' in of ? ' in' : ''}`,
    movedOut.count && `${formatCount(movedOut.count)} moved out`,
  ].filter(Boolean);
  return formatProgress(sumProgress(of)) + (moves.length ? ` (${moves.join(', ')})` : '');
}

/** "12 of 60 reviewed by a person: 9 confirmed and 3 moved from the group that the rule chose.", or nothing. */
export function describeReviewed({ reviewed: { confirmed, moved }, failures }: FailureSummary): string {
  if (confirmed + moved === 0) return '';
  const parts = [
    confirmed && `${formatCount(confirmed)} confirmed`,
    moved && `${formatCount(moved)} moved from the group that the rule chose`,
  ];
  return `${formatProgress({ reviewed: confirmed + moved, total: failures })} by a person: ${parts.filter(Boolean).join(' and ')}.`;
}
