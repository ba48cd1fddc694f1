import { ALL_FIELDS, isFieldOf, NAME_FIELDS, NUMBER_FIELDS } from './fields';
import { quote, tokenize } from './tokens';

export interface Completion {
  label: string;
  help?: string;
  /** The whole filter once it is accepted, and where the caret then stands. */
  filter: string;
  caret: number;
}

/** The field whose value is being typed, if its values come from the store. */
export function fieldAt(filter: string, caret: number): string | null {
  const field = tokenize(filter).find(({ start, end }) => start < caret && caret <= end)?.field;
  return field && isFieldOf(NAME_FIELDS, field) && !ALL_FIELDS[field]?.values ? field : null;
}

/** What could stand at the caret: a field, or one of its values. `stored` are the store's values for that field. */
export function complete(filter: string, caret: number, stored: string[]): Completion[] {
  const token = tokenize(filter).find(({ start, end }) => start < caret && caret <= end);
  const before = filter.slice(0, token?.start ?? caret) + (token?.negated ? '-' : '');
  const after = filter.slice(token?.end ?? caret);
  const offer = (label: string, text: string, help?: string): Completion => ({
    label,
    help,
    filter: before + text + (text.endsWith(' ') ? after.trimStart() : after),
    caret: before.length + text.length,
  });
  if (!token?.field) {
    const typed = token ? filter.slice(before.length, token.end).toLowerCase() : '';
    return Object.entries(ALL_FIELDS)
      .filter(([name]) => name.startsWith(typed))
      .map(([name, { help }]) => {
        const text = isFieldOf(NUMBER_FIELDS, name) && name !== 'trial' ? `${name}>` : `${name}:`;
        return offer(text, text, help);
      });
  }
  const { field } = token;
  if (!isFieldOf(NAME_FIELDS, field)) return [];
  const isFresh = filter[token.end - 1] === ',' || token.values.length === 0;
  const chosen = isFresh ? token.values : token.values.slice(0, -1);
  const typed = isFresh ? '' : (token.values.at(-1) ?? '').toLowerCase();
  const values = ALL_FIELDS[field]?.values ?? (field === 'batch' ? ['latest', 'previous', ...stored] : stored);
  return values
    .filter((value) => value.toLowerCase().includes(typed) && !chosen.includes(value))
    .sort((a, b) => Number(b.toLowerCase().startsWith(typed)) - Number(a.toLowerCase().startsWith(typed)))
    .map((value) => offer(value, `${field}:${[...chosen, value].map(quote).join(',')} `));
}
