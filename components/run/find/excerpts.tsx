'use client';

import { createContext, useMemo } from 'react';
import { cutExcerpts, listMatches, type Match, toFindPattern } from '@/lib/features/runs/find';
import { formatCount } from '@/lib/util/numbers';

/** The text in Find, for whatever folds or cuts a step's text and must not hide a match. */
export const SoughtContext = createContext('');

const MAX_MATCHES = 20;

export function Marked({ text, matches }: { text: string; matches: Match[] }) {
  return (
    <>
      {matches.flatMap(({ start, end }, index) => [
        text.slice(matches[index - 1]?.end ?? 0, start),
        start < end && <mark key={start}>{text.slice(start, end)}</mark>,
      ])}
      {text.slice(matches.at(-1)?.end ?? 0)}
    </>
  );
}

interface ExcerptsProps {
  title: string;
  text: string;
  sought: string;
  /** Where the part that is shown elsewhere ends. With it, lines are numbered. */
  from?: number;
}

/** The lines that match in a text that is not shown. */
export function Excerpts({ title, text, sought, from }: ExcerptsProps) {
  const { excerpts, isCut } = useMemo(() => {
    const matches = listMatches(text, toFindPattern(sought), MAX_MATCHES + 1, from);
    return { excerpts: cutExcerpts(text, matches.slice(0, MAX_MATCHES)), isCut: matches.length > MAX_MATCHES };
  }, [text, sought, from]);
  if (excerpts.length === 0) return null;
  return (
    <div data-testid="excerpts" className="flex flex-col gap-1 px-3 py-2 font-mono text-xs leading-[18px]">
      <p className="font-sans text-muted select-none">
        {title}
        {isCut && ` (the first ${MAX_MATCHES} matches)`}:
      </p>
      {excerpts.map(({ line, text: excerpt }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a long line can have several
        <p key={index} className="flex gap-3">
          {from !== undefined && <span className="shrink-0 text-muted select-none">line {formatCount(line)}</span>}
          <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">
            <Marked text={excerpt} matches={listMatches(excerpt, toFindPattern(sought), MAX_MATCHES)} />
          </span>
        </p>
      ))}
    </div>
  );
}
