'use client';

import { ChevronRight, TriangleAlert } from 'lucide-react';
import { memo, useState } from 'react';
import { type ChangedFile, isHunk } from '@/lib/features/runs/changes/types';
import { countLines, GAP_WORDS, hasGap, STATUS_WORDS } from '@/lib/features/runs/changes/words';
import { formatCount } from '@/lib/util/numbers';
import { Badge } from '../../ui/badge';
import { PathText } from '../../ui/path-text';
import { detectLanguage } from '../body/code';
import { Hunk } from './hunk';
import { StepLinks } from './step-links';

function Warning({ text, steps }: { text: string; steps: number[] }) {
  return (
    <p className="flex flex-wrap items-baseline justify-between gap-x-4 bg-warn-soft px-3 py-0.5 text-xs leading-5">
      <span>
        <TriangleAlert aria-hidden className="mr-1.5 inline size-3 text-warn" />
        {text}
      </span>
      <StepLinks steps={steps} />
    </p>
  );
}

const MAX_PARTS = 100;

interface FileDiffProps {
  file: ChangedFile;
  isOpen: boolean;
  setOpen(path: string, isOpen: boolean): void;
}

export const FileDiff = memo(({ file, isOpen, setOpen }: FileDiffProps) => {
  const [limit, setLimit] = useState(MAX_PARTS);
  const { path, status, parts, unconfirmed } = file;
  const [added, removed] = [countLines(file, '+'), countLines(file, '-')];
  return (
    <section aria-label={path} className="shrink-0 overflow-clip rounded-lg border">
      <h3 className="sticky -top-3 z-10 bg-page">
        <button
          type="button"
          aria-expanded={isOpen}
          title={path}
          onClick={() => setOpen(path, !isOpen)}
          className="group flex h-9 w-full items-center gap-2 px-3 text-left -outline-offset-2 aria-expanded:border-b"
        >
          <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted group-aria-expanded:rotate-90" />
          <PathText path={path} nameClass="font-semibold" />
          {hasGap(file) && <Badge tone="warn">Partial</Badge>}
          {status !== 'edited' && <Badge>{STATUS_WORDS[status]}</Badge>}
          {added > 0 && <span className="text-xs text-good tabular-nums">+{formatCount(added)}</span>}
          {removed > 0 && <span className="text-xs text-bad tabular-nums">−{formatCount(removed)}</span>}
        </button>
      </h3>
      {isOpen && (
        <div className="divide-y">
          {unconfirmed.length > 0 && (
            <Warning text="Counted as done, though the run has no result for it." steps={unconfirmed} />
          )}
          {parts.length === 0 && (
            <p className="flex flex-wrap items-baseline justify-between gap-x-4 px-3 py-1 text-xs text-muted">
              {status === 'created' ? 'It is empty.' : 'The run does not show its text.'}{' '}
              <StepLinks steps={file.steps} />
            </p>
          )}
          {parts.slice(0, limit).map((part, index) => {
            const key = `${index} ${part.kind}`;
            if (isHunk(part)) return <Hunk key={key} hunk={part} language={detectLanguage(path)} />;
            return <Warning key={key} text={GAP_WORDS[part.kind]} steps={part.steps} />;
          })}
          {parts.length > limit && (
            <button type="button" className="link-accent px-3 py-2 text-xs" onClick={() => setLimit(limit * 3)}>
              Show more of its {formatCount(parts.length)} parts
            </button>
          )}
        </div>
      )}
    </section>
  );
});
