// Filters that select the runs of a contrast.
import { anyTerm, narrow, term } from '../../../filter/edit';
import { tryClauses, writeClauses } from '../../../filter/syntax';
import { MUTANT_TAG } from '../../../model/labels';
import { distinct } from '../../../util/collections';
import { groupByArm, listBatches } from '../arms';
import type { ArmId, Attempt } from '../types/leaderboard';

/** A filter holds 200 values, and two sides may share one. */
const MAX_VALUES = 40;

const anyOf = (field: string, values: string[]): string => (values.length > MAX_VALUES ? '' : anyTerm(field, values));

export const selectArm = ({ suite, model, variant }: ArmId): string =>
  narrow(term('suite', suite), term('model', model), term('variant', variant));

/** Terms that narrow a filter to the arms and batches of some attempts, the plainest first. */
export function listPinningTerms(attempts: readonly Attempt[]): string[] {
  const arms = groupByArm(attempts).map(({ id, own }) => ({ id, batches: listBatches(own) }));
  const isShort = arms.length * 3 + arms.flatMap(({ batches }) => batches).length <= MAX_VALUES;
  return [
    anyOf('batch', listBatches(attempts)),
    anyOf('model', distinct(attempts.map(({ model }) => model))),
    attempts.some(({ isMutant }) => isMutant) ? '' : `-${term('tag', MUTANT_TAG)}`,
    isShort ? arms.map(({ id, batches }) => narrow(selectArm(id), anyOf('batch', batches))).join(' OR ') : '',
  ].filter(Boolean);
}

/** What either filter selects, with the terms that they share written once. */
export function joinFilters(a: string, b: string): string {
  const [ofA = [], ofB = []] = [a, b].map((filter) => (tryClauses(filter) ?? []).map((one) => writeClauses([one])));
  const shared = ofA.filter((one) => ofB.includes(one));
  const rests = [ofA, ofB].map((own) => narrow('', ...own.filter((one) => !shared.includes(one))));
  return narrow('', ...shared, rests.includes('') ? '' : rests.join(' OR '));
}
