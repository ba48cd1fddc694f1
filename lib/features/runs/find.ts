// What Find matches, in stored text and on the page alike.
import { parsePhrase } from '../../filter/search';
import { getOrAdd } from '../../util/collections';
import { escapeRegExp } from '../../util/text';

/** Any white space, with the Markdown marks beside it that a page does not show. */
const GAP = '[*_`]{0,3}\\s+[*_`]{0,3}';
const CHARS_AROUND = 160;

/** Matches a text in any letter case, however the lines break between its words. */
export function toFindPattern(text: string): RegExp {
  const words = text.split(/(?<=\S)\s+(?=\S)/).map(escapeRegExp);
  return new RegExp(words.join(GAP), 'gi');
}

/** Matches a text's words whatever stands between them, since a page redraws the punctuation of Markdown and JSON. */
export function toWordsPattern(text: string): RegExp | null {
  const { words } = parsePhrase(text);
  return words.length ? new RegExp(words.join('[^\\p{L}\\p{N}]{0,80}'), 'giu') : null;
}

export interface Match {
  start: number;
  end: number;
}

/** The first matches that end after `from`. */
export function listMatches(text: string, pattern: RegExp, limit: number, from = 0): Match[] {
  const matches: Match[] = [];
  for (const { index: start, 0: match } of text.matchAll(pattern)) {
    if (start + match.length > from && matches.push({ start, end: start + match.length }) >= limit) break;
  }
  return matches;
}

export interface Excerpt {
  /** Of the match, from 1. */
  line: number;
  text: string;
}

function countLineBreaks(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The lines of each match, cut short if they are long. A match that an earlier excerpt shows gets none. */
export function cutExcerpts(text: string, matches: Match[]): Excerpt[] {
  const excerpts: Excerpt[] = [];
  let [line, counted, shownTo] = [1, 0, 0];
  for (const { start, end } of matches) {
    if (end <= shownTo) continue;
    line += countLineBreaks(text, counted, start);
    counted = start;
    const before =
      text
        .slice(Math.max(start - CHARS_AROUND, 0), start)
        .split('\n')
        .at(-1) ?? '';
    const [after = ''] = text.slice(end, end + CHARS_AROUND).split('\n');
    shownTo = end + after.length;
    const [opening, closing] = [before, after].map((side) => (side.length === CHARS_AROUND ? '…' : ''));
    excerpts.push({ line, text: `${opening}${text.slice(start - before.length, shownTo)}${closing}`.toWellFormed() });
  }
  return excerpts;
}

/** The lines on which a match starts, and the parts of each line that matches cover. */
export function findInLines(lines: string[], text: string): { hits: number[]; marks: Map<number, Match[]> } {
  const [hits, marks] = [new Set<number>(), new Map<number, Match[]>()];
  const getLength = (line: number) => lines[line]?.length ?? 0;
  let [line, lineStart] = [0, 0];
  for (const { start, end } of text ? listMatches(lines.join('\n'), toFindPattern(text), Infinity) : []) {
    while (lineStart + getLength(line) < start) lineStart += getLength(line++) + 1;
    hits.add(line);
    for (let [next, from] = [line, lineStart]; from < end; from += getLength(next++) + 1)
      getOrAdd(marks, next, () => []).push({
        start: Math.max(start - from, 0),
        end: Math.min(end - from, getLength(next)),
      });
  }
  return { hits: [...hits], marks };
}
