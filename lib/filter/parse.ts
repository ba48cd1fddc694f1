import { UserError } from '../util/errors';
import { findClosest } from '../util/text';
import { parseAmount, parseTime } from './amounts';
import { parseSpent, parseTook, type Spent, type Took } from './calls';
import {
  ALL_FIELDS,
  isFieldOf,
  NAME_FIELDS,
  type NameField,
  NUMBER_FIELDS,
  type NumberField,
  TIME_FIELDS,
  type TimeField,
} from './fields';
import { parsePhrase } from './search';
import { readClauses, type Written } from './syntax';
import { EXACTLY } from './tokens';
import { type Clause, isGroup, listLeaves, mapLeaves } from './tree';

export type Comparison = '=' | '<' | '<=' | '>' | '>=';

export type Term = { negated: boolean } & (
  | { kind: 'name'; field: NameField; values: string[]; isExact: boolean }
  | { kind: 'number'; field: NumberField; comparison: Comparison; values: number[] }
  | { kind: 'time'; field: TimeField; time: number }
  | ({ kind: 'took'; isExact: boolean } & Took)
  | { kind: 'spent'; isExact: boolean; spends: Spent[] }
  | { kind: 'paired' | 'shared'; filter: Filter }
  | { kind: 'text'; text: string }
);

/** Terms and groups that must all hold. */
export type Filter = Clause<Term>[];

const MAX_FILTER_VALUES = 200;

/** Dates without a zone are read in `timeZone`. */
export function parseFilter(text: string, timeZone: string, now = Date.now()): Filter {
  const clauses = dropPunctuation(mapLeaves(readClauses(text), asTextIfProse));
  if (listLeaves(clauses).flatMap(({ values }) => values).length > MAX_FILTER_VALUES)
    throw new UserError(`A filter can hold at most ${MAX_FILTER_VALUES} values.`);
  return mapLeaves(clauses, (written) => parseTerm(written, timeZone, now));
}

/** Punctuation is not indexed. In a pasted message it is passed over; by itself it would match nothing, or everything. */
function dropPunctuation(clauses: Clause<Written>[]): Clause<Written>[] {
  const texts = clauses.flatMap((clause) => (isGroup(clause) || clause.field !== null ? [] : [clause]));
  const marks = new Set<Clause<Written>>(texts.filter(({ values }) => parsePhrase(values[0] ?? '').words.length === 0));
  if (marks.size > 0 && marks.size === texts.length)
    throw new UserError('Search finds words and numbers, not punctuation alone.');
  return clauses
    .filter((clause) => !marks.has(clause))
    .map((clause) => (isGroup(clause) ? { ...clause, options: clause.options.map(dropPunctuation) } : clause));
}

/** `TypeError: x is null` is a pasted message, not a field with no value. */
function asTextIfProse(token: Written): Written {
  const isProse =
    token.field !== null &&
    token.values.length === 0 &&
    (!isFieldOf(ALL_FIELDS, token.field) || token.field === 'error' || /[A-Z]/.test(token.text));
  return isProse ? { ...token, field: null, values: [token.text] } : token;
}

function parseTerm({ field, operator, values, negated, text: typed }: Written, timeZone: string, now: number): Term {
  const [first = ''] = values;
  if (field === null) return { kind: 'text', negated, text: first };
  if (!isFieldOf(ALL_FIELDS, field)) {
    const advice = `Did you mean "${findClosest(field, Object.keys(ALL_FIELDS))}"? To search for the text, put it in quotes.`;
    throw new UserError(`Unknown filter field "${field}". ${advice}`);
  }
  if (values.length === 0) throw new UserError(`"${typed}" needs a value. To search for the text, put it in quotes.`);
  const isExact = operator === EXACTLY;
  if (isFieldOf(NUMBER_FIELDS, field)) {
    const comparison = operator === ':' || isExact ? '=' : (operator as Comparison);
    return { kind: 'number', negated, field, comparison, values: values.map((value) => parseAmount(field, value)) };
  }
  if (operator !== ':' && !isExact) throw new UserError(`"${field}" is not a number; write ${field}:${first}.`);
  if (isFieldOf(TIME_FIELDS, field)) return { kind: 'time', negated, field, time: parseTime(first, timeZone, now) };
  if (field === 'paired' || field === 'shared')
    return { kind: field, negated, filter: parseFilter(first, timeZone, now) };
  if (field === 'spent')
    return { kind: 'spent', negated, isExact, spends: values.map((value) => parseSpent(value, timeZone, now)) };
  if (!isFieldOf(NAME_FIELDS, field)) return { kind: 'took', negated, isExact, ...parseTook(first, isExact) };
  const allowed = ALL_FIELDS[field]?.values;
  return {
    kind: 'name',
    negated,
    field,
    isExact,
    values: allowed ? values.flatMap((value) => choose(field, value, allowed)) : values,
  };
}

function choose(field: string, value: string, allowed: readonly string[]): string[] {
  const pattern = new RegExp(`^${value.replace(/[^a-z\d*]/gi, '[_-]').replace(/\*+/g, '.*')}$`, 'i');
  const matches = allowed.filter((option) => pattern.test(option));
  if (matches.length) return matches;
  throw new UserError(
    `Unknown value "${value}" for ${field}. Did you mean "${findClosest(value, allowed)}"? It takes: ${allowed.join(', ')}.`,
  );
}
