'use client';

import { type ReactNode, useMemo, useRef } from 'react';
import type { StepDetail } from '@/lib/features/runs/types';
import { searchableText } from '@/lib/filter/search';
import { isPresent } from '@/lib/util/collections';
import { Excerpts, SoughtContext } from './excerpts';
import { useHighlight } from './use-highlight';

interface SearchedProps {
  /** Empty if the step does not hold it. */
  sought: string;
  /** The first match is scrolled to when this changes, unless it is null. */
  visit: number | null;
  /** What the children show. A match in a part that they leave out is quoted below them. */
  detail?: StepDetail;
  children: ReactNode;
}

/** A step's text with the matches of Find marked, and none of them hidden. */
export function Searched({ sought, visit, detail, children }: SearchedProps) {
  const content = useRef<HTMLDivElement>(null);
  const isMissing = useHighlight(content, sought, visit);
  return (
    <>
      <div ref={content} className="flex min-w-0 flex-col gap-3 empty:hidden">
        <SoughtContext value={sought}>{children}</SoughtContext>
      </div>
      {isMissing && detail && <LeftOut detail={detail} sought={sought} visit={visit} />}
    </>
  );
}

function LeftOut({ detail, sought, visit }: Omit<SearchedProps, 'children'> & { detail: StepDetail }) {
  const text = useMemo(() => [detail.input, detail.output].filter(isPresent).map(searchableText).join('\n'), [detail]);
  const box = useRef<HTMLDivElement>(null);
  useHighlight(box, sought, visit);
  return (
    <div ref={box} className="rounded-md border border-dashed empty:hidden">
      <Excerpts title="Found in the step's record" text={text} sought={sought} />
    </div>
  );
}
