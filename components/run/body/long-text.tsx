'use client';

import { type ReactNode, use, useMemo, useState } from 'react';
import { plural } from '@/lib/util/numbers';
import { stripAnsi } from '@/lib/util/text';
import { Button } from '../../ui/button';
import { Excerpts, SoughtContext } from '../find/excerpts';

const CHUNK_LENGTH = 40_000;

/** Shows a long text a portion at a time, so that megabytes of output can't freeze the page. */
export function LongText({ text, children }: { text: string; children(shown: string): ReactNode }) {
  const [limit, setLimit] = useState(CHUNK_LENGTH);
  if (text.length <= limit) return children(text);
  const lineEnd = text.lastIndexOf('\n', limit);
  const shown = text.slice(0, lineEnd > limit / 2 ? lineEnd : limit).toWellFormed();
  return (
    <>
      {children(shown)}
      <p className="flex items-center gap-3 p-3 font-sans text-xs text-muted select-none">
        <Button onClick={() => setLimit(limit * 3)}>Show more</Button>
        {plural(text.length - shown.length, 'more character')}. Copy takes all of it.
      </p>
      <LaterMatches text={text} shown={shown} />
    </>
  );
}

function LaterMatches({ text, shown }: { text: string; shown: string }) {
  const sought = use(SoughtContext);
  const plain = useMemo(() => sought && stripAnsi(text), [sought, text]);
  return plain && <Excerpts title="Found further on" text={plain} sought={sought} from={stripAnsi(shown).length} />;
}

export function Frame({ title, children }: { title?: ReactNode; children: ReactNode }) {
  return (
    <div className="min-w-0 overflow-hidden rounded-md border bg-panel font-mono text-xs leading-[18px]">
      {title && <p className="border-b px-3 py-1.5 text-muted wrap-anywhere">{title}</p>}
      {children}
    </div>
  );
}
