// The parts of a file that a tool's result shows. Harnesses cut and decorate results, so doubtful text is left out.
import { type Excerpt, splitLines } from '../../model/file-event';
import type { Body } from '../../model/step';
import type { Fields } from '../text/fields';

/** What harnesses put in place of the text that they cut. */
const CUT =
  /<(?:response clipped|warning|persisted-output|elided_chars)>|(?:\[|\.\.\.|…).{0,40}\b(?:truncated|omitted|eliding)\b/i;
/** Claude Code's Read stops at this many lines, and cuts a line at this many characters, without saying so. */
const READ_LIMIT = 2000;
const RANGE_KEYS = ['offset', 'limit', 'view_range', 'line', 'start_line', 'end_line', 'startLine', 'endLine'];

export const TAB_NUMBER = /^ *(\d+)[\t→]/;

/** The numbered lines of a text, up to the first cut. `prefix` matches a line's number. */
export function readNumbered(text: string, prefix: RegExp): Excerpt[] {
  const excerpts: Excerpt[] = [];
  for (const line of splitLines(text)) {
    if (CUT.test(line)) break;
    const [opening, digits] = prefix.exec(line) ?? [];
    if (!opening) continue;
    const last = excerpts.at(-1);
    if (last && last.firstLine + last.lines.length === Number(digits)) last.lines.push(line.slice(opening.length));
    else excerpts.push({ firstLine: Number(digits), lines: [line.slice(opening.length)] });
  }
  return excerpts;
}

/** A command's output, if the harness passed it on untouched: not trimmed, cut, or shown as a terminal's screen. */
export const readBareOutput = (text: string, command: string): string[] | null =>
  text.endsWith('\n') && !CUT.test(text) && !text.includes(command.trim()) ? splitLines(text) : null;

/** The file that SWE-agent's window shows. */
export const readWindowPath = (text: string): string | undefined =>
  /^\[File: (.*) \(\d+ lines total\)\]\r?$/m.exec(text)?.[1];

/** The lines that an editor's result lists: in the form of `cat -n`, or as SWE-agent's window. */
export function readEditorListing(text: string): Excerpt[] {
  const isWindow = readWindowPath(text) !== undefined;
  if (!isWindow && !/`cat -n`/.test(text.slice(0, 1000))) return [];
  // A file's last line end is listed as one more, empty line.
  return readNumbered(text, isWindow ? /^(\d+):/ : TAB_NUMBER).map(({ firstLine, lines }) => ({
    firstLine,
    lines: lines.at(-1) === '' ? lines.slice(0, -1) : lines,
  }));
}

export function readFileResult(input: Fields, { text = '', firstLine, note = '' }: Body): Excerpt[] {
  if (firstLine === undefined) return readEditorListing(text);
  const lines = splitLines(text);
  const cut = lines.findIndex((line) => line.length >= READ_LIMIT || CUT.test(line));
  const isWhole =
    firstLine === 1 &&
    cut < 0 &&
    lines.length < READ_LIMIT - 1 &&
    RANGE_KEYS.every((key) => input[key] === undefined || input[key] === null) &&
    (note === '' || (note.startsWith('<system-reminder>') && !/truncat|partial/i.test(note.slice(0, 500))));
  return [{ firstLine, lines: cut < 0 ? lines : lines.slice(0, cut), reachesEnd: isWhole }];
}
