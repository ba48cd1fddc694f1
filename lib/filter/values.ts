import { escapeRegExp } from '../util/text';

/** Matches what a term's values do in SQL: a whole name, with `*` for any text. */
export function compileValues(values: string[], { ignoresCase = false, isExact = false } = {}): RegExp {
  const source = values.map((value) => (isExact ? [value] : value.split(/\*+/)).map(escapeRegExp).join('.*')).join('|');
  return new RegExp(`^(?:${source})$`, ignoresCase && !isExact ? 'is' : 's');
}

/** What to compare a tool's name with, once SQLite has put it in lower case, which it does for ASCII letters alone. */
export const foldToolNames = (values: string[]): string[] => [
  ...new Set(values.flatMap((value) => [value.toLowerCase(), value.replace(/[A-Z]+/g, (run) => run.toLowerCase())])),
];
