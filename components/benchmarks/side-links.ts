import type { Side } from '@/lib/features/benchmarks/types/comparison';
import { narrow, negate } from '@/lib/filter/edit';
import { pinBatches } from '@/lib/filter/select';
import { resultsUrl } from '../ui/urls';
import { armFilter, batchesTerm, sharedTerm } from './links';

/** Past this many, a filter has no room to name each arm. */
const MAX_NAMED_ARMS = 12;

const selectSide = ({ filter, batches, unpairedArms }: Side): string =>
  narrow(
    pinBatches(filter, batchesTerm(batches)),
    ...unpairedArms.slice(0, MAX_NAMED_ARMS).map((arm) => negate(armFilter(arm))),
  );

/** The results of one side of a comparison, on the cases that the other ran too. */
export function sideUrl(own: Side, other: Side): string {
  if (own.unpairedCases === 0) return resultsUrl(selectSide(own));
  const [arms, others] = [own.arms.map(armFilter), other.arms.map(armFilter)];
  // Where both sides have the same arms, each is paired with itself.
  const isByArm = arms.length > 1 && arms.length <= MAX_NAMED_ARMS && arms.every((arm) => others.includes(arm));
  const shared = isByArm
    ? arms.map((arm) => narrow(arm, sharedTerm(narrow(selectSide(other), arm)))).join(' OR ')
    : sharedTerm(selectSide(other));
  return resultsUrl(selectSide(own), shared);
}
