// The diff between two lists of lines, any of which may be unknown.
import { diffArrays } from 'diff';
import { type ChangedHunk, type DiffLine, sortSteps } from './types';

/** A line that no edit touched is the same object before and after. */
export interface Line {
  text: string | null;
  /** The steps that wrote it, or for an original line, that removed it. */
  steps: number[];
  /** An original line that it stands in place of. Removing it counts as removing that one too. */
  replaces?: Line;
  /** It comes from a tool's own diff, where Claude Code turns leading tabs into spaces. */
  mayLackTabs?: boolean;
}

const CONTEXT = 3;
/** The diff's time grows with the square of this. Past it, the lines between the common ends all count as changed. */
const MAX_EDIT_LENGTH = 1500;

export const isSameButForTabs = (a: string, b: string): boolean =>
  a === b || (a.includes('\t') !== b.includes('\t') && a.replace(/\s+/g, '') === b.replace(/\s+/g, ''));

function isSameLine(a: Line | undefined, b: Line | undefined): boolean {
  if (!a || !b || a.text === null || b.text === null) return a === b;
  return a.mayLackTabs || b.mayLackTabs ? isSameButForTabs(a.text, b.text) : a.text === b.text;
}

export interface Row {
  sign: DiffLine['sign'];
  /** For an unchanged row, the line of `before`. */
  line: Line;
}

export function alignLines(before: Line[], after: Line[]): Row[] {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && isSameLine(before[head], after[head])) head++;
  while (head + tail < most && isSameLine(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [from, to] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const toRows = (sign: Row['sign'], lines: Line[]) => lines.map((line) => ({ sign, line }));
  const changes =
    from.length && to.length ? diffArrays(from, to, { comparator: isSameLine, maxEditLength: MAX_EDIT_LENGTH }) : null;
  let at = 0;
  const middle = changes?.flatMap(({ added, removed, value, count }) => {
    if (added) return toRows('+', value);
    at += count;
    return toRows(removed ? '-' : ' ', from.slice(at - count, at));
  }) ?? [...toRows('-', from), ...toRows('+', to)];
  return [...toRows(' ', before.slice(0, head)), ...middle, ...toRows(' ', before.slice(before.length - tail))];
}

/** Context stops at a line that is unknown. */
export function buildHunks(before: Line[], after: Line[]): ChangedHunk[] {
  const rows = alignLines(before, after);
  const isShown = rows.map(({ sign }) => sign !== ' ');
  for (const [index, { sign }] of rows.entries()) {
    if (sign === ' ') continue;
    for (const way of [-1, 1])
      for (let at = index + way; Math.abs(at - index) <= CONTEXT; at += way) {
        if (rows[at]?.sign !== ' ' || rows[at]?.line.text === null) break;
        isShown[at] = true;
      }
  }
  const hunks: ChangedHunk[] = [];
  let [oldStart, newStart] = [1, 1];
  for (const [index, { sign, line }] of rows.entries()) {
    if (isShown[index] && !isShown[index - 1]) hunks.push({ kind: 'diff', oldStart, newStart, lines: [], steps: [] });
    if (isShown[index]) hunks.at(-1)?.lines.push({ sign, text: line.text });
    if (sign !== ' ') hunks.at(-1)?.steps.push(...line.steps);
    if (sign !== '+') oldStart++;
    if (sign !== '-') newStart++;
  }
  // Among equal lines the diff may pick one that no step touched.
  const listAllSteps = () => [...before, ...after].flatMap(({ steps }) => steps);
  return hunks.map((hunk) => ({ ...hunk, steps: sortSteps(hunk.steps.length ? hunk.steps : listAllSteps()) }));
}

export const toLines = (texts: string[], steps: number[]): Line[] => texts.map((text) => ({ text, steps }));
