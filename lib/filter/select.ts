// Parts of a filter's text, by field.
import { narrow, rewrite } from './edit';
import { tryClauses, type Written } from './syntax';
import { type Clause, keepLeaves, listLeaves } from './tree';

type FieldTest = (field: string) => boolean;

/**
 * What a filter demands of the fields that pass a test, which selects at least what the whole filter does. Words to
 * search for have no field.
 */
export const keepTerms = (filter: string, keep: FieldTest): string =>
  rewrite(filter, (clauses) => keepLeaves(clauses, ({ field }) => keep(field ?? '')));

const listFields = (clause: Clause<Written>): string[] => listLeaves([clause]).map(({ field }) => field ?? '');

/** The terms, and the whole groups, that mention such a field. */
export const findMentions = (filter: string, isWanted: FieldTest): string =>
  tryClauses(filter) ? rewrite(filter, (clauses) => clauses.filter((clause) => listFields(clause).some(isWanted))) : '';

/** Whether a filter asks for some value of a field, at any depth. */
export const asksFor = (filter: string, field: string): boolean =>
  listLeaves(tryClauses(filter) ?? []).some((leaf) => leaf.field === field && !leaf.negated);

/** Puts the batches that were counted in the place of the filter's own. A group that ties batches to other terms stays. */
export function pinBatches(filter: string, batches: string): string {
  const isRelative = /^batch:(?:latest|previous)$/.test(keepTerms(filter, (field) => field === 'batch'));
  const rest = isRelative
    ? keepTerms(filter, (field) => field !== 'batch')
    : findMentions(filter, (field) => field !== 'batch');
  return narrow(rest, batches);
}

const OUTCOME_FIELDS = [
  'status',
  'verdict',
  'score',
  'ending',
  'fault',
  'kind',
  'cause',
  'group',
  'sign',
  'review',
  'moved_from',
  'missed',
  'broke',
  'contract',
];

/** The terms and groups that select on how an attempt came out. */
export const keepOutcome = (filter: string): string => findMentions(filter, (field) => OUTCOME_FIELDS.includes(field));

/** The same attempts however they came out, so that `status:failed` does not make every rate 100%. */
export const withoutOutcome = (filter: string): string => keepTerms(filter, (field) => !OUTCOME_FIELDS.includes(field));
