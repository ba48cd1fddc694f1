'use client';

import { StickyNote } from 'lucide-react';
import { useState } from 'react';
import { term } from '@/lib/filter/edit';
import type { Note } from '@/lib/model/notes';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { runsUrl } from '../ui/urls';
import { NoteDialog } from './note-dialog';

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
  const [isOpen, setOpen] = useState(false);
  const note = notes.find((one) => one.step === step) ?? { step, text: '', tags: [] };
  return (
    <>
      <Button look="ghost" label={title} onClick={() => setOpen(true)}>
        <StickyNote />
      </Button>
      {isOpen && <NoteDialog runId={runId} title={title} note={note} onClose={() => setOpen(false)} />}
    </>
  );
}

export function NoteText({ note }: { note: Note | undefined }) {
  if (!note) return null;
  return (
    <div data-testid="note" className="flex gap-2 rounded-md border bg-panel px-3 py-1.5">
      <StickyNote aria-label="Note" className="mt-[3px] size-3.5 shrink-0 text-muted" />
      <p title={note.text} className="line-clamp-4 min-w-0 whitespace-pre-wrap wrap-anywhere">
        {note.text && `${note.text}  `}
        {note.tags.map((tag) => (
          <Link key={tag} href={runsUrl('', term('tag', tag))} className="link-accent mr-2">
            #{tag}
          </Link>
        ))}
      </p>
    </div>
  );
}
