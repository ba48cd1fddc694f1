'use client';

import { StickyNote, X } from 'lucide-react';
import { use, useState } from 'react';
import { term } from '@/lib/filter/edit';
import type { Note } from '@/lib/model/notes';
import { put, useAction } from '../ui/api';
import { Button } from '../ui/button';
import { FormDialog } from '../ui/dialog';
import { Link } from '../ui/link';
import { SessionContext } from '../ui/session';
import { runsUrl } from '../ui/urls';

/** Everyone's notes on a step. A null step is the run as a whole. */
export function Notes({ runId, step, notes }: { runId: string; step: string | null; notes: Note[] }) {
  const name = use(SessionContext)?.name ?? '';
  const [removing, setRemoving] = useState<Note | null>(null);
  return (
    <>
      {notes
        .filter((note) => note.step === step)
        .map((note) => (
          <div key={note.author ?? ''} data-testid="note" className="flex gap-2 rounded-md border bg-panel px-3 py-1.5">
            <StickyNote aria-label="Note" className="mt-[3px] size-3.5 shrink-0 text-muted" />
            <p title={note.text} className="line-clamp-4 min-w-0 flex-1 whitespace-pre-wrap wrap-anywhere">
              {note.author && <span className="font-medium">{note.author}: </span>}
              {note.text && `${note.text}  `}
              {note.tags.map((tag) => (
                <Link key={tag} href={runsUrl('', term('tag', tag))} className="link-accent mr-2">
                  #{tag}
                </Link>
              ))}
            </p>
            {(note.author ?? '') !== name && (
              <Button
                look="ghost"
                label={`Remove ${nameNote(note)}`}
                className="-my-1 -mr-2"
                onClick={() => setRemoving(note)}
              >
                <X />
              </Button>
            )}
          </div>
        ))}
      {removing && <RemoveNote runId={runId} note={removing} onClose={() => setRemoving(null)} />}
    </>
  );
}

const nameNote = ({ author }: Note): string => (author ? `the note by ${author}` : 'the note with no name');

/** The note dialog edits only the viewer's own, and a note may quote a secret, so anyone can remove any. */
function RemoveNote({ runId, note, onClose }: { runId: string; note: Note; onClose(): void }) {
  const { run, isBusy, error } = useAction();
  const { step, author = '', text, tags } = note;
  const emptied = { step, author, text: '', tags: [], seen: { text, tags } };
  return (
    <FormDialog
      title={`Remove ${nameNote(note)}?`}
      description="It goes for everyone, with its tags."
      submit="Remove"
      isDangerous
      isBusy={isBusy}
      error={error}
      onSubmit={() => run(() => put(`/api/ui/runs/${runId}/note`, emptied).then(onClose))}
      onClose={onClose}
    />
  );
}
