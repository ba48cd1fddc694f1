import { armKey } from '@/lib/features/benchmarks/arms';
import type { ArmChange } from '@/lib/features/benchmarks/night-changes';
import { WHEN_FIELDS } from '@/lib/features/benchmarks/nights';
import type { Trend, TrendPoint } from '@/lib/features/benchmarks/types/leaderboard';
import { narrow, term } from '@/lib/filter/edit';
import { keepTerms, pinBatches, withoutOutcome } from '@/lib/filter/select';
import { armFilter, batchesTerm, sharedTerm, tabUrl } from './links';

/** These links name their own batches, and lead to pass rates, which a term such as `status:failed` would distort. */
const carry = (filter: string): string => keepTerms(withoutOutcome(filter), (field) => !WHEN_FIELDS.includes(field));

const selectNight = (change: ArmChange, side: 'previous' | 'latest'): string =>
  narrow(armFilter(change), batchesTerm(change[side].batches));

/** A night's pass rate is over the cases that both nights ran. */
export function nightUrl(change: ArmChange, side: 'previous' | 'latest', filter: string): string {
  const [other, ownCases] =
    side === 'latest' ? (['previous', change.addedCases] as const) : (['latest', change.missingCases] as const);
  const show =
    ownCases > 0 && change.cases > 0
      ? sharedTerm(narrow(carry(filter), term('suite', change.suite), selectNight(change, other)))
      : null;
  return tabUrl(change.suite, 'results', { filter: narrow(carry(filter), selectNight(change, side)), show });
}

/** A point of a trend is over the cases of its arm's last two nights. */
export function trendPointUrl(point: TrendPoint, trend: Trend, filter: string): string {
  const select = (one: TrendPoint) => narrow(pinBatches(filter, batchesTerm(one.batches)), armFilter(one));
  const lastTwo = trend.flatMap(({ arms }) => arms.filter((one) => armKey(one) === armKey(point))).slice(-2);
  const shared = lastTwo
    .filter((one) => one !== point)
    .map((one) => sharedTerm(narrow(select(one), term('suite', one.suite))));
  return tabUrl(point.suite, 'results', {
    filter: select(point),
    show: point.otherCases > 0 ? narrow('', ...shared) : null,
  });
}

export const armChangeUrl = (change: ArmChange, filter: string): string =>
  tabUrl(change.suite, 'compare', {
    filter: carry(filter),
    baseline: selectNight(change, 'previous'),
    candidate: selectNight(change, 'latest'),
  });

/** Every arm of the suite, unless the filter is about some earlier night, which `batch:latest` would not show. */
export function suiteChangeUrl(change: ArmChange, filter: string): string {
  const when = keepTerms(filter, (field) => WHEN_FIELDS.includes(field));
  if (when && when !== 'batch:latest') return armChangeUrl(change, filter);
  return tabUrl(change.suite, 'compare', {
    filter: carry(filter),
    baseline: 'batch:previous',
    candidate: 'batch:latest',
  });
}
