'use client';

import { useMemo, useState } from 'react';
import type { ChangedHunk, DiffLine } from '@/lib/features/runs/changes/types';
import { describePlace } from '@/lib/features/runs/changes/words';
import { plural } from '@/lib/util/numbers';
import { highlight, Line } from '../body/code';
import { TONES } from '../body/diff';
import { StepLinks } from './step-links';

const FIRST_LINES = 40;
const MORE_LINES = 2000;
const MAX_LINE_LENGTH = 2000;

interface Row extends DiffLine {
  key: number;
  numbers: (number | null)[];
  /** Removed lines that no step shows share a row. */
  count: number;
}

function toRows({ kind, lines, oldStart, newStart }: ChangedHunk): Row[] {
  const rows: Row[] = [];
  let [before, after] = [oldStart, newStart];
  for (const [key, line] of lines.entries()) {
    const old = line.sign === '+' || before === null ? null : before++;
    const now = line.sign === '-' || after === null ? null : after++;
    const last = rows.at(-1);
    const numbers = kind === 'text' ? [now] : oldStart === null ? [] : [old, now];
    if (line.text === null && last?.text === null && last.sign === line.sign) last.count++;
    else rows.push({ ...line, key, numbers, count: 1 });
  }
  return rows;
}

/** A carriage return inside a line would be taken for a line end. */
const toShown = (text: string): string =>
  (text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : text).replaceAll('\r', '␍');

export function Hunk({ hunk, language }: { hunk: ChangedHunk; language: string }) {
  const rows = useMemo(() => toRows(hunk), [hunk]);
  const [limit, setLimit] = useState(rows.length > FIRST_LINES * 1.5 ? FIRST_LINES : Infinity);
  const code = useMemo(
    () =>
      highlight(
        rows
          .slice(0, limit)
          .map(({ text }) => toShown(text ?? ''))
          .join('\n'),
        language,
      ),
    [rows, limit, language],
  );
  return (
    <div data-testid="hunk">
      <p className="flex flex-wrap items-baseline justify-between gap-x-4 bg-panel px-3 py-0.5 text-xs leading-5 text-muted">
        {describePlace(hunk)} <StepLinks steps={hunk.steps} />
      </p>
      {/* Claude Code's own diffs give a tab as two spaces. */}
      <div className="py-1 font-mono text-xs leading-[18px] [tab-size:2]">
        {rows.slice(0, limit).map(({ key, numbers, sign, text, count }, index) => (
          <Line key={key} numbers={numbers} sign={sign === '-' ? '−' : sign} tone={TONES[sign]}>
            {text === null ? <i className="font-sans">{plural(count, 'line')} that no step shows</i> : code[index]}
          </Line>
        ))}
      </div>
      {rows.length > limit && (
        <button type="button" className="link-accent px-3 pb-2 text-xs" onClick={() => setLimit(limit + MORE_LINES)}>
          Show {plural(Math.min(rows.length - limit, MORE_LINES), 'more line')}
        </button>
      )}
    </div>
  );
}
