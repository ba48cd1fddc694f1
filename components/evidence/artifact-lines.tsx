'use client';

import { useVirtualizer } from '@tanstack/react-virtual';
import { FileDiff } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { PatchLine } from '@/lib/features/runs/evidence/artifacts';
import type { Match } from '@/lib/features/runs/find';
import { stripAnsi } from '@/lib/util/text';
import { detectLanguage, highlight, Line } from '../run/body/code';
import { TONES } from '../run/body/diff';
import { LongText } from '../run/body/long-text';
import { colourText } from '../run/body/terminal';
import { Marked } from '../run/find/excerpts';
import { cx } from '../ui/cx';

export type ShownLine = PatchLine | { kind: 'output'; text: string };

const LINE_HEIGHT = 18;

/** `marks` are the parts of the line that match, counted without its colour codes. */
function LineText({ line, marks }: { line: ShownLine; marks: Match[] | undefined }) {
  function show(text: string) {
    if (marks) return <Marked text={text} matches={marks.filter(({ start }) => start < text.length)} />;
    return line.kind === 'code' ? highlight(text, detectLanguage(line.path))[0] : colourText(text);
  }
  return <LongText text={marks ? stripAnsi(line.text) : line.text}>{show}</LongText>;
}

function Row({ line, number, marks, tone }: { line: ShownLine; number: number; marks?: Match[]; tone?: string }) {
  const text = <LineText line={line} marks={marks} />;
  if (line.kind === 'code')
    return (
      <Line numbers={[line.before, line.after]} sign={line.sign === '-' ? '−' : line.sign} tone={TONES[line.sign]}>
        {text}
      </Line>
    );
  if (line.kind === 'output')
    return (
      <Line numbers={[number]} tone={cx('pl-2 *:first:w-12', tone)}>
        {text}
      </Line>
    );
  return line.kind === 'note' ? (
    <div className="min-h-[18px] py-0.5 pr-3 pl-24 whitespace-pre-wrap text-muted wrap-anywhere">{text}</div>
  ) : (
    <div className={cx('flex gap-2 border-b bg-page px-4 py-2 font-semibold wrap-anywhere', number > 1 && 'border-t')}>
      <FileDiff aria-hidden className="mt-0.5 size-3.5 shrink-0 text-muted" />
      <span>{text}</span>
    </div>
  );
}

interface LinesProps {
  label: string;
  lines: ShownLine[];
  /** The line to bring into view, from 0. */
  current: number | null;
  failure: number | null;
  /** By line: what matches the text being looked for. */
  marks: Map<number, Match[]>;
}

/** Only the lines on screen are drawn, so a log of megabytes opens at once. */
export function ArtifactLines({ label, lines, current, failure, marks }: LinesProps) {
  const scroller = useRef<HTMLElement>(null);
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 20,
  });
  useEffect(() => {
    if (current !== null) rows.scrollToIndex(current, { align: 'center' });
  }, [rows, current]);
  // The arrow keys scroll at once, unless the user has begun to type.
  useEffect(() => void (document.activeElement instanceof HTMLInputElement || scroller.current?.focus()), []);
  return (
    <section
      ref={scroller}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      className="min-h-0 flex-1 overflow-y-auto bg-panel font-mono text-xs leading-[18px] focus-visible:outline-1"
    >
      <div className="relative" style={{ height: rows.getTotalSize() + LINE_HEIGHT }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const line = lines[index];
          return (
            <div
              key={index}
              ref={rows.measureElement}
              data-index={index}
              aria-current={index === current}
              className="absolute inset-x-0 aria-[current=true]:outline aria-[current=true]:-outline-offset-1 aria-[current=true]:outline-edge"
              style={{ top: start }}
            >
              {line && (
                <Row
                  line={line}
                  number={index + 1}
                  marks={marks.get(index)}
                  tone={index === failure ? TONES['-'] : undefined}
                />
              )}
            </div>
          );
        })}
      </div>
    </section>
  );
}
