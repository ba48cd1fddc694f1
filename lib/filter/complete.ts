import { ALL_FIELDS, isFieldOf, NAME_FIELDS, NUMBER_FIELDS } from './fields';
import { EXACTLY, quote, type Token, tokenizeAsGrouped } from './tokens';

export interface Completion {
  label: string;
  help?: string;
  /** The whole filter once it is accepted, and where the caret then stands. */
  filter: string;
  caret: number;
}

const tokenAt = (filter: string, caret: number) =>
  tokenizeAsGrouped(filter).find(({ kind, start, end }) => !'()'.includes(kind) && start < caret && caret <= end);

/** The values of a term that are finished, and the one being typed. */
function splitTypedValues(filter: string, { values, end }: Token): { chosen: string[]; typed: string } {
  return filter[end - 1] === ','
    ? { chosen: values, typed: '' }
    : { chosen: values.slice(0, -1), typed: (values.at(-1) ?? '').toLowerCase() };
}

/** The value being typed, if its field's values come from the store. */
export function valueAt(filter: string, caret: number): { field: string; typed: string } | null {
  const token = tokenAt(filter, caret);
  if (!token?.field || !isFieldOf(NAME_FIELDS, token.field) || ALL_FIELDS[token.field]?.values) return null;
  return { field: token.field, typed: splitTypedValues(filter, token).typed };
}

/** Completions at the caret: a field, or one of its values. `stored` are the store's values for that field. */
export function complete(filter: string, caret: number, stored: string[]): Completion[] {
  const token = tokenAt(filter, caret);
  const before = filter.slice(0, token?.start ?? caret) + (token?.negated ? '-' : '');
  const after = filter.slice(token?.end ?? caret);
  const offer = (label: string, whole: string, help?: string): Completion => {
    const text = after.startsWith(')') && whole !== 'OR ' ? whole.trimEnd() : whole;
    const rest = text.endsWith(' ') ? after.trimStart() : after;
    return { label, help, filter: before + text + rest, caret: before.length + text.length };
  };
  if (!token?.field) {
    const typed = token ? filter.slice(before.length, token.end).toLowerCase() : '';
    const fields = Object.entries(ALL_FIELDS)
      .filter(([name]) => name.startsWith(typed))
      .map(([name, { help }]) => {
        const text = isFieldOf(NUMBER_FIELDS, name) && name !== 'trial' ? `${name}>` : `${name}:`;
        return offer(text, text, help);
      });
    const followsTerm = /\s$/.test(before) && ['term', ')'].includes(tokenizeAsGrouped(before).at(-1)?.kind ?? '');
    if (!followsTerm || !'or'.startsWith(typed)) return fields;
    return [...fields, offer('OR', 'OR ', 'either side may hold: (tool:Read OR tool:Grep) -(has:error cost>1)')];
  }
  const { field } = token;
  if (!isFieldOf(NAME_FIELDS, field)) return [];
  const { chosen, typed } = splitTypedValues(filter, token);
  const values = ALL_FIELDS[field]?.values ?? (field === 'batch' ? ['latest', 'previous', ...stored] : stored);
  return values
    .filter((value) => value.toLowerCase().includes(typed) && !chosen.includes(value))
    .sort((a, b) => Number(b.toLowerCase().startsWith(typed)) - Number(a.toLowerCase().startsWith(typed)))
    .map((value) =>
      offer(value, `${field}${token.operator === EXACTLY ? EXACTLY : ':'}${[...chosen, value].map(quote).join(',')} `),
    );
}
