// Links from a warehouse back to the server that holds a run.
import { rewrite } from '../../filter/edit';
import type { Written } from '../../filter/syntax';
import { EXACTLY } from '../../filter/tokens';
import { type Clause, isGroup, makeGroup } from '../../filter/tree';
import { compileValues } from '../../filter/values';

/** No clauses means always true, and null never. */
function settle(clauses: Clause<Written>[], store: string): Clause<Written>[] | null {
  const constant = (holds: boolean) => (holds ? [] : null);
  const settled = clauses.map((clause) => {
    if (!isGroup(clause))
      return clause.field === 'store'
        ? constant(
            compileValues(clause.values, { isExact: clause.operator === EXACTLY }).test(store) !== clause.negated,
          )
        : [clause];
    const options = clause.options.map((option) => settle(option, store)).filter((option) => option !== null);
    if (options.length === 0) return constant(clause.negated);
    return options.some(({ length }) => length === 0) ? constant(!clause.negated) : makeGroup(options, clause.negated);
  });
  return settled.includes(null) ? null : settled.flatMap((part) => part ?? []);
}

/** A warehouse's filter as one store's own Spoor takes it, which knows nothing of `store:`. */
export const localiseFilter = (filter: string, store: string): string =>
  rewrite(filter, (clauses) => settle(clauses, store) ?? clauses);

export const linkToList = (server: string, list: 'runs' | 'results', filter: string): string =>
  `${server}/${list}${filter && `?${new URLSearchParams({ filter })}`}`;

export const linkToOne = (server: string, isRun: boolean, id: string): string =>
  isRun ? `${server}/runs/${id}` : linkToList(server, 'results', `id:${id}`);
