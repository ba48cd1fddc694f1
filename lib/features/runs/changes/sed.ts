// The edits of a GNU `sed -i` script of one plain command. Anything else, or a line that is not known, gives null.
import { splitLines } from '../../../model/file-event';
import type { KnownText } from './known-text';

export interface Splice {
  firstLine: number;
  count: number;
  lines: string[];
}

const ADDRESS = String.raw`(\d+|\$|/(?:[^\\/\n]|\\.)+/)`;
const COMMAND = new RegExp(String.raw`^\s*(?:${ADDRESS}(?:,${ADDRESS})?)? *([sdaicr])([\s\S]*)$`);
/** A pattern comes from a file, so its repeats and the lines that it meets are limited to keep matching quick. */
const MAX_REPEATS = 2;
const MAX_MATCHED_LENGTH = 300;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

/** A basic regular expression without alternatives, counts or repeated groups. */
function toRegExp(pattern: string, flags = ''): RegExp | null {
  const tokens = pattern.match(/\\[\s\S]|\[\^?\]?[^\]]*\]|[\s\S]/g) ?? [];
  if (!tokens.length || tokens.filter((token) => token === '*').length > MAX_REPEATS) return null;
  const parts = tokens.map((token, index) => {
    if (token === '*') return index === 0 || /^(?:\\[()]|[*^])$/.test(tokens[index - 1] ?? '') ? null : token;
    if (token === '^') return index === 0 ? token : tokens[index - 1] === '\\(' ? null : '\\^';
    if (token === '$') return index === tokens.length - 1 ? token : tokens[index + 1] === '\\)' ? null : '\\$';
    if (token[0] === '[') return /^\[\^?[^[\]\\]+\]$/.test(token) ? token : null;
    if (token[0] !== '\\') return token.replace(/[(){}+?|\]]/, '\\$&');
    if (token === '\\(' || token === '\\)') return token.slice(1);
    return /^\\[sSwWbt.*[\]\\/^$"#-]$/.test(token) ? token : null;
  });
  try {
    return parts.includes(null) ? null : new RegExp(parts.join(''), flags);
  } catch {
    return null;
  }
}

/** The lines that the addresses select, as ranges from 1. */
function selectRanges(known: KnownText, from?: string, to?: string): [number, number][] | null {
  const length = known.hasEnd ? known.current.length : Infinity;
  const toNumber = (address = '') => (address === '$' ? length : Number(address || NaN));
  const [first, last] = [toNumber(from), toNumber(to ?? from)];
  // sed ignores lines past the end without a word, so a line must be known to be there.
  if (!known.hasEnd && Math.max(first, last) > known.current.length) return null;
  if (Number.isFinite(first + last)) return first > length ? [] : [[first, Math.min(Math.max(first, last), length)]];
  const whole = known.getWhole();
  if (!whole || whole.some((line) => line.length > MAX_MATCHED_LENGTH)) return null;
  if (from === undefined) return whole.length ? [[1, whole.length]] : [];
  const [opens, closes] = [from, to].map((address) =>
    address?.[0] === '/' ? toRegExp(address.slice(1, -1)) : undefined,
  );
  if (!opens || closes === null) return null;
  const ranges: [number, number][] = [];
  for (let at = 0; at < whole.length; at++) {
    if (!opens.test(whole[at] ?? '')) continue;
    const start = at;
    if (to !== undefined) at = closes ? whole.findIndex((line, index) => index > start && closes.test(line)) : last - 1;
    // A range that never closes is deleted, but not changed.
    if (at < start || at >= whole.length) return null;
    ranges.push([start + 1, at + 1]);
  }
  return ranges;
}

/** The text of `a`, `i` or `c`. A line end that no backslash precedes would start another command. */
function readText(argument: string): string[] | null {
  const written = argument.replace(/^[ \t]*(?:\\\n?)?/, '').replace(/(?<!\\)\n$/, '');
  const tokens = written.match(/\\[\s\S]?|[\s\S]/g) ?? [];
  if (!written || /^[ \t]*\\[^ \n]/.test(argument) || tokens.some((token) => /^(?:\n|\\[acdforvx]?)$/.test(token)))
    return null;
  return splitLines(
    `${tokens.map((token) => (token[0] === '\\' ? (ESCAPES[token.slice(1)] ?? token.slice(1)) : token)).join('')}\n`,
  );
}

function readSubstitution(argument: string): ((line: string) => string) | null {
  const [, , pattern = '', written = '', flags] =
    /^([/|#@])((?:(?!\1)[^\\\n]|\\.)+)\1((?:(?!\1)[^\\\n]|\\[\s\S])*)\1(g?)\s*$/.exec(argument) ?? [];
  const search = toRegExp(pattern, flags);
  const tokens = written.match(/\\[\s\S]|[\s\S]/g) ?? [];
  // JavaScript and sed count empty matches differently.
  if (!search || (flags && search.test('')) || tokens.some((token) => /^\\(?![nt])[a-zA-Z]/.test(token))) return null;
  const expand = (groups: unknown[]) => (token: string) => {
    if (token === '&' || /^\\\d/.test(token)) return String(groups[Number(token[1] ?? 0)] ?? '');
    return token[0] === '\\' ? (ESCAPES[token.slice(1)] ?? token.slice(1)) : token;
  };
  return (line) => line.replace(search, (...groups) => tokens.map(expand(groups)).join(''));
}

/** Last first, so that each one's line numbers still hold. `readFile` gives the lines that `r` inserts. */
export function planSed(
  script: string,
  known: KnownText,
  readFile: (path: string) => string[] | null,
): Splice[] | null {
  const [, from, to, command, argument = ''] = COMMAND.exec(script) ?? [];
  const ranges = command && from !== '0' ? selectRanges(known, from, to)?.toReversed() : null;
  if (!ranges) return null;
  const replaceRanges = (lines: string[]) => ranges.map(([a, b]) => ({ firstLine: a, count: b - a + 1, lines }));
  if (command === 'd') return argument.trim() ? null : replaceRanges([]);
  if (command === 's') {
    const substitute = readSubstitution(argument);
    const splices = replaceRanges([]).map(({ firstLine, count }) => {
      const lines = known.current.slice(firstLine - 1, firstLine - 1 + count).flatMap(({ text }) => text ?? []);
      if (!substitute || lines.length < count || lines.some((line) => line.length > MAX_MATCHED_LENGTH)) return null;
      return { firstLine, count, lines: lines.flatMap((line) => substitute(line).split('\n')) };
    });
    return splices.every((splice) => splice !== null) ? splices : null;
  }
  const lines = command === 'r' ? readFile(argument.trim()) : readText(argument);
  if (!lines || (command !== 'c' && (to !== undefined || from === undefined))) return null;
  if (command === 'c') return from === undefined ? null : replaceRanges(lines);
  return ranges.map(([at]) => ({ firstLine: command === 'i' ? at : at + 1, count: 0, lines }));
}
