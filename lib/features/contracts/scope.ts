import { type Filter, parseFilter, type Term } from '../../filter/parse';
import { isGroup } from '../../filter/tree';
import { compileValues } from '../../filter/values';
import { shortModel } from '../../model/names';

/** What is known of a run, by filter field. A field that is left out can't be decided here. */
export type Known = Record<string, (string | null | undefined)[]>;

function holds(term: Term, known: Known): boolean | null {
  const own = term.kind === 'name' ? known[term.field] : undefined;
  if (term.kind !== 'name' || !own) return null;
  const pattern = compileValues(term.values, { ignoresCase: term.field === 'tool', isExact: term.isExact });
  // A pattern that opens with `*` is about the end of the full name, which the short one may lack.
  const short = compileValues(term.values.filter((value) => !value.startsWith('*')));
  const matches = (value: string) =>
    pattern.test(value) || (term.field === 'model' && !term.isExact && short.test(shortModel(value)));
  return own.some((value) => typeof value === 'string' && matches(value));
}

/** One `decisive` answer settles it. Otherwise one undecided answer leaves it undecided. */
const combine = (answers: (boolean | null)[], decisive: boolean): boolean | null =>
  answers.includes(decisive) ? decisive : answers.includes(null) ? null : !decisive;

function allHold(clauses: Filter, known: Known): boolean | null {
  const answers = clauses.map((clause) => {
    const answer = isGroup(clause)
      ? combine(
          clause.options.map((option) => allHold(option, known)),
          true,
        )
      : holds(clause, known);
    return answer === null ? null : answer !== clause.negated;
  });
  return combine(answers, false);
}

/** Whether a run matches a set's filter; null if the known fields cannot decide it. */
export const inScope = (filter: string | undefined, known: Known): boolean | null =>
  allHold(parseFilter(filter ?? '', 'UTC'), known);
