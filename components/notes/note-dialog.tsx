'use client';

import type { Note } from '@/lib/model/notes';
import { put, useAction } from '../ui/api';
import { Field, FormDialog } from '../ui/dialog';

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
  const save = (form: FormData) =>
    run(async () => {
      const tags = String(form.get('tags')).split(',');
      await put(`/api/ui/runs/${runId}/note`, { step: note.step, text: form.get('text'), tags });
      onClose();
    });
  return (
    <FormDialog
      title={title}
      description="Filters find the note by its words, and the run by its tags. Empty both to remove it."
      submit="Save"
      isBusy={isBusy}
      error={error}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Note">
        <textarea name="text" defaultValue={note.text} className="field h-28 py-1.5" />
      </Field>
      <Field label="Tags, with commas between">
        <input name="tags" defaultValue={note.tags.join(', ')} placeholder="flaky, needs-fixture" className="field" />
      </Field>
    </FormDialog>
  );
}
