// What a part reports.
import { isDeepStrictEqual } from 'node:util';

/** A measurement with no target. */
export const figure = (name, value, unit, detail = '') => ({ name, value, unit, detail });

export const limited = (name, value, unit, limit, detail = '') => ({
  ...figure(name, value, unit, detail),
  limit,
  isMet: value <= limit,
});

export const ratio = (name, value, base, limit, detail = '') => limited(name, value / base, 'x', limit, detail);

export function agreement(name, actual, expected) {
  const isMet = isDeepStrictEqual(actual, expected);
  const detail = isMet ? '' : `${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`;
  return { name, value: isMet ? 'equal' : 'DIFFER', unit: '', detail, isMet, isWrong: !isMet };
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const rounded = (value) => (value >= 100 ? Math.round(value).toString() : value.toPrecision(3));

export function describeRow({ name, value, unit, limit, isMet, detail }) {
  const shown = `${typeof value === 'number' ? rounded(value) : value} ${unit}`;
  const target = limit === undefined ? '' : `at most ${limit}`;
  const verdict = isMet === undefined ? '' : isMet ? 'met' : 'MISSED';
  return `  ${name.padEnd(56)}${shown.padEnd(12)}${target.padEnd(13)}${verdict.padEnd(8)}${detail}`.trimEnd();
}
