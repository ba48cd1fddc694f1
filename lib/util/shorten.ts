// Shortens names that are listed together, so that they still differ.
import { distinct, groupBy, sumOf } from './collections';
import { oneLine } from './text';

const USUAL_LENGTH = 60;
/** Even the narrowest column shows this many characters. */
const VISIBLE_LENGTH = 8;
/** A word with what follows it. Underscores and hyphens stay inside, as in `data_mode_off`. */
const WORD = /[\p{L}\p{N}_-]{1,32}[^\p{L}\p{N}_-]{0,4}|[^\p{L}\p{N}_-]{1,4}/gu;

interface Name {
  text: string;
  words: string[];
  /** The words at which it parts from a name that was the same until then. */
  forks: number[];
}

function findForks(names: Name[]): void {
  for (let groups = [names], place = 0; groups.length > 0; place++) {
    groups = groups.flatMap((group) => {
      const branches = [...groupBy(group, ({ words }) => words[place]).values()];
      if (branches.length > 1) for (const name of group) name.forks.push(Math.min(place, name.words.length - 1));
      return branches.filter((branch) => branch.length > 1);
    });
  }
}

function elide({ text, words, forks }: Name, limit: number): string {
  if (text.length <= limit) return text;
  const kept = new Set(forks);
  let room = limit - sumOf(kept, (place) => words[place]?.length ?? 0);
  const last = forks.at(-1) ?? 0;
  // What room is left goes to the start, and to the words around the last difference.
  for (const place of [0, ...words.flatMap((_, step) => [last + step, last - step])]) {
    if (kept.has(place) || words[place] === undefined) continue;
    room -= words[place].length;
    if (room < 0) break;
    kept.add(place);
  }
  return words.map((word, place) => (kept.has(place) ? word : place === 0 || kept.has(place - 1) ? '…' : '')).join('');
}

/** The short forms of the names that a cut at the end could make alike. Each keeps the words that set it apart, even past `limit`. */
export function shortenApart(texts: string[], limit = USUAL_LENGTH): Map<string, string> {
  const names = distinct(texts).map((text): Name => ({ text, words: text.match(WORD) ?? [], forks: [] }));
  findForks(names);
  const alike = names.filter(
    ({ words, forks }) => words.slice(0, (forks.at(-1) ?? -1) + 1).join('').length > VISIBLE_LENGTH,
  );
  return new Map(
    [...groupBy(alike, (name) => elide(name, limit))].flatMap(([short, own]) =>
      own.map(({ text }) => [text, own.length > 1 ? text : short]),
    ),
  );
}

const MAX_COMPARED_LENGTH = 1000;

/** For plain text: gives any of `texts` as one short line. */
export function createShortener(texts: string[], limit: number): (text: string) => string {
  const toLine = (text: string) => oneLine(text, MAX_COMPARED_LENGTH);
  const short = shortenApart(texts.map(toLine), limit);
  return (text) => short.get(toLine(text)) ?? oneLine(text, limit);
}
