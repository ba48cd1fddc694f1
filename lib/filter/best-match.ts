// Where a text best matches a search of several terms.
import { sumOf } from '../util/collections';
import { cutSnippet, type Phrase, type Snippet, toPhrasePattern } from './search';

/** Terms that lie within this many characters are shown as one match. */
const MAX_MATCH_LENGTH = 100;
const MAX_OCCURRENCES = 2000;

export interface Match {
  snippet: Omit<Snippet, 'step'>;
  /** The terms stand together as they were typed, so no match is better. */
  isExact: boolean;
  hasEveryTerm: boolean;
  /** Compared in order, and more is better. */
  rank: number[];
}

interface Occurrence {
  term: Phrase;
  start: number;
  end: number;
}

function outranks(a: number[], b: number[]): boolean {
  const at = a.findIndex((value, index) => value !== b[index]);
  return (a[at] ?? 0) > (b[at] ?? 0);
}

/** Of equals, the earlier one stays. */
export const isBetter = (match: Match, best: Match | null): boolean => !best || outranks(match.rank, best.rank);

/** Ranks a text by how many of the terms it holds, then by how many stand close together, how long, and how close. */
export function createMatcher(terms: Phrase[]): (text: string) => Match | null {
  const exact = toPhrasePattern(...terms);
  const patterns = terms.length > 1 ? terms.map((term) => ({ term, pattern: toPhrasePattern(term) })) : [];
  return (text) => {
    const occurrences: Occurrence[] = [];
    let held = 0;
    for (const { term, pattern } of patterns) {
      let count = 0;
      for (const { index, 0: match } of text.matchAll(pattern)) {
        occurrences.push({ term, start: index, end: index + match.length });
        if (++count === MAX_OCCURRENCES) break;
      }
      if (count > 0) held++;
    }
    const hasEveryTerm = held === patterns.length;
    const [whole] = hasEveryTerm ? text.matchAll(exact) : [];
    if (whole) {
      const snippet = cutSnippet(text, whole.index, whole.index + whole[0].length);
      return { snippet, isExact: true, hasEveryTerm, rank: [Infinity] };
    }
    const best = findDensest(occurrences.sort((a, b) => a.start - b.start));
    return (
      best && {
        snippet: cutSnippet(text, best.start, best.end),
        isExact: false,
        hasEveryTerm,
        rank: [held, ...best.rank],
      }
    );
  };
}

function findDensest(occurrences: Occurrence[]): { start: number; end: number; rank: number[] } | null {
  let best = null;
  for (const [first, { start, end: ownEnd }] of occurrences.entries()) {
    const terms = new Set<Phrase>();
    let [end, covered] = [ownEnd, 0];
    for (let at = first; at < occurrences.length; at++) {
      const next = occurrences[at];
      if (!next || (at > first && next.end - start > MAX_MATCH_LENGTH)) break;
      if (terms.has(next.term)) continue;
      terms.add(next.term);
      [end, covered] = [Math.max(end, next.end), covered + next.end - next.start];
    }
    // A long word says more than a short one, such as "the".
    const rank = [terms.size, sumOf(terms, ({ words }) => words.join('').length), covered - (end - start)];
    if (!best || outranks(rank, best.rank)) best = { start, end, rank };
  }
  return best;
}
