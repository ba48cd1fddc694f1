'use client';

import { StickyNote } from 'lucide-react';
import { use, useState } from 'react';
import type { Note } from '@/lib/model/notes';
import { Button } from '../ui/button';
import { SessionContext } from '../ui/session';
import { useReopening } from '../ui/use-draft';
import { getNoteKey, NoteDialog } from './note-dialog';

/** `title` says what the note is on. */
export function NoteButton({
  runId,
  step,
  notes,
  title,
}: {
  runId: string;
  step: string | null;
  notes: Note[];
  title: string;
}) {
  const author = use(SessionContext)?.name || undefined;
  // The selection may move while the dialog is open.
  const [opened, setOpened] = useState<{ step: string | null; title: string } | null>(null);
  const open = () => setOpened({ step, title });
  useReopening(getNoteKey(runId, step), open);
  const own = opened && notes.find((note) => note.step === opened.step && note.author === author);
  return (
    <>
      <Button look="ghost" label={title} onClick={open}>
        <StickyNote />
      </Button>
      {opened && (
        <NoteDialog
          runId={runId}
          title={opened.title}
          note={own ?? { step: opened.step, text: '', tags: [], author }}
          onClose={() => setOpened(null)}
        />
      )}
    </>
  );
}
