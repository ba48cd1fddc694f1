/** One term as typed, with its place in the filter. */
export interface Token {
  start: number;
  end: number;
  negated: boolean;
  /** Null for a word or a phrase to search for. */
  field: string | null;
  operator: string;
  values: string[];
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*(?:"|\\?$)`;
const TERM = new RegExp(`(?:${QUOTED}|[^\\s"])+`, 'gs');
const VALUE = new RegExp(`(?:${QUOTED}|[^,"])+`, 'gs');
const FIELD = /^([a-z][a-z_]*)(?::?(>=|<=|>|<)|[:=](?![/:\\]{2}|[:\\]))/i;

function unquote(text: string): string {
  return text.replace(new RegExp(QUOTED, 'gs'), (quoted) =>
    quoted.slice(1).replace(/\\(["\\])|"$/g, (_, escaped: string | undefined) => escaped ?? ''),
  );
}

/** Splits a filter into terms. It accepts anything, so that a half-typed filter can be completed. */
export function tokenize(filter: string): Token[] {
  return [...filter.matchAll(TERM)].map(({ 0: text, index: start }) => {
    const negated = /^-[^-]/.test(text);
    const term = negated ? text.slice(1) : text;
    const named = FIELD.exec(term);
    const place = { start, end: start + text.length, negated };
    if (!named) return { ...place, field: null, operator: ':', values: [unquote(term)] };
    const values = (term.slice(named[0].length).match(VALUE) ?? []).map(unquote);
    return { ...place, field: (named[1] ?? '').toLowerCase(), operator: named[2] ?? ':', values };
  });
}

export function quote(value: string): string {
  return /^[^\s",\\/:<>=][^\s",\\]*$/.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
}
