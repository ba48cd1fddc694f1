// Changes to a filter's text that leave its other terms as they were typed. A malformed filter stays malformed.
import { isFieldOf, NAME_FIELDS } from './fields';
import { tryClauses, type Written, writeClauses } from './syntax';
import { EXACTLY, quote, tokenize } from './tokens';
import { type Clause, isGroup, makeGroup } from './tree';

export const RELATIVE_BATCHES = ['latest', 'previous'];

const spell = (field: string, operator: string, values: string[]): string =>
  field + operator + values.map(quote).join(',');

/** Whether `field:value` would be read as more than this one name. */
const isSpecial = (field: string, value: string): boolean =>
  isFieldOf(NAME_FIELDS, field) && (value.includes('*') || (field === 'batch' && RELATIVE_BATCHES.includes(value)));

/** For tools, which `tool:` would match in any letter case. */
export const exactTerm = (field: string, ...names: string[]): string => spell(field, EXACTLY, names);

/** Any of some names from the store. */
export const anyTerm = (field: string, names: string[]): string =>
  spell(field, names.some((name) => isSpecial(field, name)) ? EXACTLY : ':', names);

/** `model:x`; for an unknown value, the term that selects runs without one. */
export const term = (field: string, name: string | null): string =>
  name === null ? `-${field}:*` : anyTerm(field, [name]);

/** The names that begin with `start`. */
export const prefixTerm = (field: string, start: string): string => spell(field, ':', [`${start}*`]);

/** A value of the case's metadata, or the lack of one. */
export const metaTerm = (key: string, value: string | number | boolean | null): string =>
  value === null ? `-${prefixTerm('meta', `${key}=`)}` : term('meta', `${key}=${value}`);

export function rewrite(filter: string, change: (clauses: Clause<Written>[]) => Clause<Written>[]): string {
  const clauses = tryClauses(filter);
  return clauses ? writeClauses(change(clauses)) : filter;
}

/** Adds terms to a filter, except those that it already has. `a OR b` becomes `(a OR b) c`. */
export function narrow(filter: string, ...terms: string[]): string {
  const texts = [filter, ...terms];
  const parts = texts.map(tryClauses);
  return texts[parts.indexOf(null)] ?? writeClauses(parts.flatMap((clauses) => clauses ?? []));
}

/** The filter that selects all that this one does not. */
export const negate = (filter: string): string =>
  rewrite(filter, (clauses) => {
    const [only] = clauses;
    if (!only || clauses.length > 1) return makeGroup([clauses], true);
    if (isGroup(only)) return makeGroup(only.options, !only.negated);
    if (only.field === null) return makeGroup([clauses], true);
    return [{ ...only, negated: !only.negated, text: only.negated ? only.text.slice(1) : `-${only.text}` }];
  });

/** Swaps one term for another, at any depth. */
export const replaceTerm = (filter: string, old: string, replacement: string): string =>
  tokenize(filter).reduceRight(
    (result, { text, start, end }) =>
      text === old ? result.slice(0, start) + replacement + result.slice(end) : result,
    filter,
  );

/** A term inside a group is no tick, since the group can hold without it. */
const isTick = (clause: Clause<Written>, field: string): clause is Written =>
  !isGroup(clause) && clause.field === field && !clause.negated;

export const chosenValues = (filter: string, field: string): string[] =>
  (tryClauses(filter) ?? []).flatMap((clause) => (isTick(clause, field) ? clause.values : []));

/** Ticks or unticks one value of a facet. */
export function toggle(filter: string, field: string, value: string): string {
  const chosen = chosenValues(filter, field);
  const values = chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value];
  const rest = rewrite(filter, (clauses) => clauses.filter((clause) => !isTick(clause, field)));
  // A pattern that was typed, such as `batch:latest`, stays one.
  const hasPattern = (tryClauses(filter) ?? []).some(
    (clause) =>
      isTick(clause, field) && clause.operator !== EXACTLY && clause.values.some((one) => isSpecial(field, one)),
  );
  return narrow(rest, values.length === 0 ? '' : hasPattern ? spell(field, ':', values) : anyTerm(field, values));
}
