'use client';

import type { FormEvent } from 'react';
import { useAction } from './api';
import { Button } from './button';
import { ErrorLine } from './states';
import { useDraft } from './use-draft';

interface NameFormProps {
  draftKey: string;
  label: string;
  placeholder: string;
  /** The names that saving would replace. */
  taken: string[];
  save(name: string): Promise<unknown>;
}

/** Saves something under a name. */
export function NameForm({ draftKey, label, placeholder, taken, save }: NameFormProps) {
  const { run, isBusy, error } = useAction();
  const draft = useDraft(draftKey, { name: '' });
  const { name } = draft.values;
  function submit(event: FormEvent) {
    event.preventDefault();
    run(() => save(name).then(draft.discard));
  }
  return (
    <form onSubmit={submit} className="flex flex-col gap-1 p-1">
      <div className="flex items-center gap-1.5">
        <input
          {...draft.bind('name')}
          required
          maxLength={80}
          aria-label={label}
          placeholder={placeholder}
          className="field"
        />
        <Button type="submit" look="primary" disabled={isBusy}>
          {taken.includes(name.trim()) ? 'Replace' : 'Save'}
        </Button>
      </div>
      <ErrorLine>{error}</ErrorLine>
    </form>
  );
}
