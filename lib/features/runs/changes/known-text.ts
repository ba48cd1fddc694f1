// A file as far as a run shows it, before and after a series of edits. Each method that can fail changes nothing then.
import { type Excerpt, joinLines, type Replacement, splitLines } from '../../../model/file-event';
import { alignLines, isSameButForTabs, type Line } from './hunks';
import { sortSteps } from './types';

/** Every line up to the last known one takes memory, so later ones are not followed. */
const MAX_LINES = 100_000;

export class KnownText {
  readonly original: Line[] = [];
  current: Line[] = [];
  /** The file has no lines beyond `current`. */
  hasEnd = false;

  /** All its lines, if every one is known. */
  getWhole(): string[] | null {
    const texts = this.current.flatMap(({ text }) => text ?? []);
    return this.hasEnd && texts.length === this.current.length ? texts : null;
  }

  /** False if it contradicts what is known. */
  learn({ firstLine, lines, reachesEnd }: Excerpt, mayLackTabs = false): boolean {
    const end = firstLine - 1 + lines.length;
    if (firstLine < 1 || end > MAX_LINES) return true;
    const fits = lines.every((text, index) =>
      isSameButForTabs(this.current[firstLine - 1 + index]?.text ?? text, text),
    );
    if (!fits || (reachesEnd && this.current.length > end) || !this.reach(end)) return false;
    for (const [index, text] of lines.entries()) {
      const line = this.current[firstLine - 1 + index];
      if (line && (line.text === null || (line.mayLackTabs && !mayLackTabs)))
        Object.assign(line, { text, mayLackTabs });
    }
    this.hasEnd ||= reachesEnd === true;
    return true;
  }

  /** Replaces `count` lines. False if the file is known to be shorter. */
  edit(firstLine: number, count: number, texts: string[], steps: number[], mayLackTabs = false): boolean {
    if (firstLine < 1 || !this.reach(firstLine - 1 + count)) return false;
    const lines = texts.map((text) => ({ text, steps, mayLackTabs }));
    this.put(firstLine - 1, count, lines, steps);
    return true;
  }

  /** Replaces a text that the known lines hold once, or each time if they are the whole file. */
  replace(replacement: Replacement, steps: number[]): 'done' | 'absent' | 'ambiguous' {
    const { before, after, isEverywhere } = replacement;
    // No text from a file can match across an unknown line, since a lone surrogate is never stored.
    const text = joinLines(this.current.map((line) => line.text ?? '\ud800'));
    const places = findAll(text, replacement);
    if (places.length === 0) return 'absent';
    if (isEverywhere ? !this.getWhole() : places.length > 1) return 'ambiguous';
    const [first = 0, last = 0] = [places[0], places.at(-1)];
    const start = first === 0 ? 0 : text.lastIndexOf('\n', first - 1) + 1;
    let end = text.indexOf('\n', last + before.length - 1) + 1;
    const rewrite = () =>
      places
        .map((at, index) => text.slice(index ? (places[index - 1] ?? 0) + before.length : start, at) + after)
        .join('') + text.slice(last + before.length, end);
    // An edit that takes a line end away joins the next line to its own.
    if (/[^\n]$/.test(rewrite()) && !(this.hasEnd && end === text.length)) {
      if (end === text.length || text[end] === '\ud800') return 'ambiguous';
      end = text.indexOf('\n', end) + 1;
    }
    const countLines = (part: string) => part.split('\n').length - 1;
    this.edit(countLines(text.slice(0, start)) + 1, countLines(text.slice(start, end)), splitLines(rewrite()), steps);
    return 'done';
  }

  /** Lines past the known ones have not been edited, so they join both lists. */
  private reach(count: number): boolean {
    if (count > this.current.length && (this.hasEnd || count > MAX_LINES)) return false;
    while (this.current.length < count) {
      const line = { text: null, steps: [] };
      this.current.push(line);
      this.original.push(line);
    }
    return true;
  }

  /** Lines that stay the same keep their authors, and a rewritten line inherits those of the lines that it replaces. */
  private put(start: number, count: number, lines: Line[], steps: number[]): void {
    const kept: Line[] = [];
    let authors: number[] = [];
    let replaces: Line | undefined;
    for (const { sign, line } of alignLines(this.current.slice(start, start + count), lines)) {
      if (sign === '-') {
        const original = line.steps.length ? line.replaces : line;
        if (line.steps.length) authors = sortSteps([...authors, ...line.steps]);
        if (original) original.steps = sortSteps([...original.steps, ...steps]);
        replaces ??= original;
      } else if (sign === '+') kept.push({ ...line, steps: sortSteps([...authors, ...steps]), replaces });
      else {
        [authors, replaces] = [[], undefined];
        kept.push(line);
      }
    }
    this.current = this.current.slice(0, start).concat(kept, this.current.slice(start + count));
  }
}

/** The offsets at which a text holds `before`, without overlaps. */
export function findAll(text: string, { before, isWholeLines }: Replacement): number[] {
  const places: number[] = [];
  for (let at = before ? text.indexOf(before) : -1; at >= 0; ) {
    const fits = !isWholeLines || at === 0 || text[at - 1] === '\n';
    if (fits) places.push(at);
    at = text.indexOf(before, at + (fits ? before.length : 1));
  }
  return places;
}
