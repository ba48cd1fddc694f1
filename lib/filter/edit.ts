// Changes to a filter's text that leave the rest of it as it was typed.
import { quote, type Token, tokenize } from './tokens';

/** `model:x`; for an unknown value, the term that selects runs without one. */
export const term = (field: string, value: string | null): string =>
  value === null ? `-${field}:*` : `${field}:${quote(value)}`;

function without(filter: string, drop: (token: Token) => boolean): string {
  return tokenize(filter)
    .filter((token) => !drop(token))
    .map(({ start, end }) => filter.slice(start, end))
    .join(' ');
}

/** Adds terms to a filter, except those that it already has. */
export function narrow(filter: string, ...terms: string[]): string {
  const present = tokenize(filter).map(({ start, end }) => filter.slice(start, end));
  const added = terms.flatMap((text) => tokenize(text).map(({ start, end }) => text.slice(start, end)));
  return [...new Set([...present, ...added])].join(' ');
}

const withoutField = (filter: string, field: string): string =>
  without(filter, (token) => token.field === field && !token.negated);

export function chosenValues(filter: string, field: string): string[] {
  return tokenize(filter).flatMap((token) => (token.field === field && !token.negated ? token.values : []));
}

/** Ticks or unticks one value of a facet. */
export function toggle(filter: string, field: string, value: string): string {
  const chosen = chosenValues(filter, field);
  const values = chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value];
  return narrow(withoutField(filter, field), values.length ? `${field}:${values.map(quote).join(',')}` : '');
}
