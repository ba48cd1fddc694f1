'use client';

import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { COMMAND_KINDS, type FileSteps, type RunChanges } from '@/lib/features/runs/changes/types';
import { COMMAND_WORDS, listDoubtedFiles } from '@/lib/features/runs/changes/words';
import { plural } from '@/lib/util/numbers';
import { StepLinks } from './step-links';

const MAX_FILES = 4;

function Row({ steps, children }: { steps: number[]; children: ReactNode }) {
  return (
    <li className="flex flex-wrap items-baseline gap-x-3 text-xs leading-5">
      <span className="min-w-0 wrap-anywhere">{children}</span> <StepLinks steps={steps} />
    </li>
  );
}

function FileRows({ files }: { files: FileSteps[] }) {
  const [showsAll, setShowsAll] = useState(files.length <= MAX_FILES + 1);
  return (
    <>
      {files.slice(0, showsAll ? undefined : MAX_FILES).map(({ path, steps }) => (
        <Row key={path} steps={steps}>
          <code>{path}</code>
        </Row>
      ))}
      {!showsAll && (
        <li>
          <button type="button" className="link-accent text-xs leading-6" onClick={() => setShowsAll(true)}>
            Show {plural(files.length - MAX_FILES, 'more file')}
          </button>
        </li>
      )}
    </>
  );
}

export function Doubts({ changes }: { changes: RunChanges }) {
  const { commands } = changes;
  return (
    <section aria-label="May have changed more" className="rounded-lg bg-warn-soft px-3 py-2">
      <h3 className="flex items-center gap-1.5 font-medium">
        <TriangleAlert aria-hidden className="size-3.5 shrink-0 text-warn" />
        These steps may have changed more than is shown.
      </h3>
      <ul className="pl-5">
        <FileRows files={listDoubtedFiles(changes)} />
        {COMMAND_KINDS.filter((kind) => commands[kind].length > 0).map((kind) => (
          <Row key={kind} steps={commands[kind]}>
            {COMMAND_WORDS[kind]} can change any file
          </Row>
        ))}
      </ul>
    </section>
  );
}

export function NotCounted({ changes: { undone, failed } }: { changes: RunChanges }) {
  return (
    <>
      {undone.length > 0 && (
        <section aria-label="No net change">
          <h3 className="text-xs leading-6 font-medium">Changed back, or written and then deleted</h3>
          <ul>
            <FileRows files={undone} />
          </ul>
        </section>
      )}
      {failed.length > 0 && (
        <ul aria-label="Failed edits">
          <Row steps={failed}>
            <span className="font-medium">Not counted: {plural(failed.length, 'failed or refused edit')}</span>
          </Row>
        </ul>
      )}
    </>
  );
}
