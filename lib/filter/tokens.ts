import { ALL_FIELDS, isFieldOf } from './fields';

/** One term, parenthesis or joining word as typed, with its place in the filter. */
export interface Token {
  kind: 'term' | '(' | ')' | 'OR' | 'AND';
  /** As it was typed, with any `-`. */
  text: string;
  start: number;
  end: number;
  negated: boolean;
  /** Null for a word or a phrase to search for. */
  field: string | null;
  operator: string;
  values: string[];
}

/** Compares a name letter for letter: no wildcard, no other letter case, no short or relative name. */
export const EXACTLY = '==';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*(?:"|\\?$)`;
const EACH_QUOTED = new RegExp(QUOTED, 'gs');
const TERM = new RegExp(`(?:${QUOTED}|[^\\s"])+`, 'gs');
const PIECE = new RegExp(`${QUOTED}|[^"]`, 'gs');
const VALUE = new RegExp(`(?:${QUOTED}|[^,"])+`, 'gs');
const FIELD = /^([a-z][a-z_]*)(?::?(>=|<=|>|<)|(==)|[:=](?![/:\\]{2}|[:\\]))/i;
const SYNTAX = /^(?:-?\(|\)|(?:OR|AND)(?=$|[()]))/;

function unquote(text: string): string {
  return text.replace(EACH_QUOTED, (quoted) =>
    quoted.slice(1).replace(/\\(["\\])|"$/g, (_, escaped: string | undefined) => escaped ?? ''),
  );
}

function readToken(text: string, start: number, kind: Token['kind'] = 'term'): Token {
  const negated = /^-[^-]/.test(text);
  const term = negated ? text.slice(1) : text;
  const named = FIELD.exec(term);
  const end = start + text.length;
  if (!named) return { kind, text, start, end, negated, field: null, operator: ':', values: [unquote(term)] };
  const values = (term.slice(named[0].length).match(VALUE) ?? []).map(unquote);
  const [field, operator] = [(named[1] ?? '').toLowerCase(), named[2] ?? named[3] ?? ':'];
  return { kind, text, start, end, negated, field, operator, values };
}

/** A term ends at a `)` that it did not open itself, so `(case:f(x) OR b)` keeps the case's name whole. */
function findTermEnd(text: string): number {
  if (!text.includes(')')) return text.length;
  let depth = 0;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (piece === '(') depth++;
    else if (piece === ')' && depth-- === 0) return index;
  }
  return text.length;
}

function splitSyntax({ text, start }: Token): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const rest = text.slice(at);
    const [mark] = SYNTAX.exec(rest) ?? [];
    const piece = mark ?? rest.slice(0, findTermEnd(rest));
    tokens.push(readToken(piece, start + at, mark?.replace('-', '') as Token['kind'] | undefined));
    at += piece.length;
  }
  return tokens;
}

const splitAtSpaces = (filter: string): Token[] =>
  [...filter.matchAll(TERM)].map(({ 0: text, index }) => readToken(text, index));

/** Takes every parenthesis and joining word for syntax. It accepts anything, so a half-typed filter can be completed. */
export const tokenizeAsGrouped = (filter: string): Token[] => splitAtSpaces(filter).flatMap(splitSyntax);

/** Parentheses in a pasted message, such as `Traceback (most recent call last):`, are no groups. */
export function usesGroups(filter: string): boolean {
  const tokens = tokenizeAsGrouped(filter);
  const isField = (token?: Token) => Boolean(token?.field && token.values.length && isFieldOf(ALL_FIELDS, token.field));
  const opened: number[] = [];
  let lastField = -1;
  return tokens.some((token, at) => {
    if (isField(token)) lastField = at;
    if (token.kind === '(') opened.push(at);
    if (token.kind === '(') return token.negated || isField(tokens[at + 1]);
    if (token.kind === ')') return (opened.pop() ?? Infinity) < lastField;
    if (token.kind === 'AND') return isField(tokens[at - 1]) && isField(tokens[at + 1]);
    return token.kind === 'OR';
  });
}

export const tokenize = (filter: string): Token[] =>
  usesGroups(filter) ? tokenizeAsGrouped(filter) : splitAtSpaces(filter);

const addQuotes = (value: string): string => `"${value.replace(/["\\]/g, '\\$&')}"`;

export const quote = (value: string): string =>
  /^[^\s",\\/:<>=()][^\s",\\()]*$/.test(value) ? value : addQuotes(value);

/** A term's text, with quotes around whatever could be taken for syntax or could swallow the next term. */
export function spellSafely(
  { text, negated, field, operator, values }: Omit<Token, 'start' | 'end'>,
  isGrouped: boolean,
) {
  const [first, next] = tokenizeAsGrouped(`${text})`);
  const isClean = first?.kind === 'term' && first.text === text && next?.kind === ')' && !/^(?:or|NOT)$/.test(text);
  if (isGrouped ? isClean : splitAtSpaces(`${text} x`).length === 2) return text;
  const spelled = field === null ? addQuotes(values[0] ?? '') : field + operator + values.map(quote).join(',');
  return negated ? `-${spelled}` : spelled;
}
