'use client';

import type { Note } from '@/lib/model/notes';
import { put, useAction } from '../ui/api';
import { Field, FormDialog } from '../ui/dialog';
import { useDraft } from '../ui/use-draft';
import { SavedMeanwhile } from './saved-meanwhile';

export const getNoteKey = (runId: string, step: string | null): string => `note ${runId} ${step ?? ''}`;

/** `note` is the viewer's own, as it is stored now. */
export function NoteDialog({
  runId,
  title,
  note,
  onClose,
}: {
  runId: string;
  title: string;
  note: Note;
  onClose(): void;
}) {
  const { run, isBusy, error } = useAction();
  const seen = { text: note.text, tags: note.tags };
  const draft = useDraft(getNoteKey(runId, note.step), {
    text: note.text,
    tags: note.tags.join(', '),
    before: JSON.stringify(seen),
  });
  const { text, tags, before } = draft.values;
  const saved = [note.text, ...note.tags.map((tag) => `#${tag}`)].join(' ').trim();
  const isChanged = saved !== '' && before !== JSON.stringify(seen);
  const save = () =>
    run(async () => {
      await put(`/api/ui/runs/${runId}/note`, { step: note.step, text, tags: tags.split(','), seen });
      draft.discard();
      onClose();
    });
  return (
    <FormDialog
      title={title}
      description={`${note.author ? `It carries your name, ${note.author}. ` : ''}Filters find the note by its words, and the run by its tags. Empty both to remove it.`}
      submit={isChanged ? 'Replace' : 'Save'}
      isBusy={isBusy}
      error={error}
      draft={draft}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Note">
        <textarea {...draft.bind('text')} className="field h-28 py-1.5" />
      </Field>
      <Field label="Tags, with commas between">
        <input {...draft.bind('tags')} placeholder="flaky, needs-fixture" className="field" />
      </Field>
      {isChanged && <SavedMeanwhile author={note.author}>{saved}</SavedMeanwhile>}
    </FormDialog>
  );
}
