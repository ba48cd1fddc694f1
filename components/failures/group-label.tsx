'use client';

import { Pencil } from 'lucide-react';
import { useState } from 'react';
import type { FailureGroup } from '@/lib/features/failures/types';
import { getGroupName } from '@/lib/features/failures/words';
import { GROUP_STATES, type GroupState } from '@/lib/model/cause';
import { request, useAction } from '../ui/api';
import { Button } from '../ui/button';
import { Field, FormDialog } from '../ui/dialog';
import { ErrorLine } from '../ui/states';
import { url } from '../ui/urls';
import { useDraft, useReopening } from '../ui/use-draft';

const STATE_WORDS: Record<GroupState, string> = { open: 'Open', known: 'Known', fixed: 'Fixed' };

/** A group's state and name, as a person sets them. */
export function GroupLabel({ group }: { group: FailureGroup }) {
  // A live update may put another group first while the dialog is open.
  const [named, setNamed] = useState<FailureGroup | null>(null);
  useReopening(getKey(group), () => setNamed(group));
  const { run, error } = useAction();
  const save = (state: GroupState) =>
    run(() => request(url(`/api/ui/groups/${group.id}`, { state }), { method: 'POST' }));
  return (
    <div className="flex shrink-0 flex-col items-end gap-1">
      <div className="flex items-center gap-1">
        <Button look="ghost" label="Name this group" onClick={() => setNamed(group)}>
          <Pencil />
        </Button>
        <fieldset aria-label="State" className="segments">
          {GROUP_STATES.map((state) => (
            <button key={state} type="button" aria-pressed={state === group.state} onClick={() => save(state)}>
              {STATE_WORDS[state]}
            </button>
          ))}
        </fieldset>
      </div>
      <ErrorLine>{error}</ErrorLine>
      {named && <NameDialog group={named} onClose={() => setNamed(null)} />}
    </div>
  );
}

const getKey = ({ id }: FailureGroup): string => `group ${id}`;

function NameDialog({ group, onClose }: { group: FailureGroup; onClose(): void }) {
  const { run, isBusy, error } = useAction();
  const draft = useDraft(getKey(group), { name: group.name ? getGroupName(group) : '' });
  const save = () =>
    run(async () => {
      await request(`/api/ui/groups/${group.id}?${new URLSearchParams(draft.values)}`, { method: 'POST' });
      draft.discard();
      onClose();
    });
  return (
    <FormDialog
      title="Name this group"
      description="The name stays with the cause in later batches. Leave it empty to use the cause itself."
      submit="Save"
      isBusy={isBusy}
      error={error}
      draft={draft}
      onClose={onClose}
      onSubmit={save}
    >
      <Field label="Name">
        <input {...draft.bind('name')} placeholder={group.title} maxLength={200} className="field" />
      </Field>
    </FormDialog>
  );
}
