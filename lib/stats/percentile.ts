import { sumOf } from '../model/collections';

/** A value and how many times it occurs. */
export type Tally = readonly [value: number, count: number];

/** The percentile by linear interpolation, as NumPy's default. `share` is from 0 to 1; `sorted` ascends. */
export function percentileOfTallies(sorted: readonly Tally[], share: number): number | null {
  const rank = (sumOf(sorted, ([, count]) => count) - 1) * share;
  const [low, high] = [valueAt(sorted, Math.floor(rank)), valueAt(sorted, Math.ceil(rank))];
  return low === null || high === null ? null : low + (high - low) * (rank - Math.floor(rank));
}

function valueAt(sorted: readonly Tally[], rank: number): number | null {
  let passed = 0;
  for (const [value, count] of sorted) {
    passed += count;
    if (rank < passed) return value;
  }
  return null;
}

export function percentile(values: readonly number[], share: number): number | null {
  const tallies = values.toSorted((a, b) => a - b).map((value): Tally => [value, 1]);
  return percentileOfTallies(tallies, share);
}

export const mean = (values: readonly number[]): number | null =>
  values.length ? sumOf(values, (value) => value) / values.length : null;
