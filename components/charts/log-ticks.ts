/** Round values that enclose a range of positive numbers, for a logarithmic axis: at most `most` of them. */
export function logTicks(low: number, high: number, most = 6): number[] {
  const first = Math.floor(Math.log10(low)) - 1;
  const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first + 2 }, (_, index) => first + index);
  const within = (steps: number[]) => {
    const all = powers.flatMap((power) => steps.map((step) => Number(`${step}e${power}`)));
    return all.slice(
      all.findLastIndex((tick) => tick < low),
      all.findIndex((tick) => tick > high) + 1,
    );
  };
  return [within([1, 2, 5]), within([1, 3])].find((ticks) => ticks.length <= most) ?? within([1]);
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const ROUND_DURATIONS = [
  ...[1, 3, 10, 30, 100, 300],
  ...[1, 3, 10, 30].map((seconds) => seconds * SECOND),
  ...[1, 3, 10, 30, 60, 180, 600, 1440, 14_400, 1e9].map((minutes) => minutes * MINUTE),
];

/** The same for milliseconds, round in the unit that a person would use. */
export function durationTicks(low: number, high: number): number[] {
  const [from, to] = [Math.max(low, 1.5), Math.max(high, 1.5)];
  if (to < 50 * SECOND) return logTicks(from, to);
  const ticks = ROUND_DURATIONS.slice(
    ROUND_DURATIONS.findLastIndex((tick) => tick < from),
    ROUND_DURATIONS.findIndex((tick) => tick > to) + 1 || undefined,
  );
  const last = ticks.length - 1;
  return last < 7 ? ticks : ticks.filter((_, index) => index === last || (index % 2 === 0 && index < last - 1));
}
