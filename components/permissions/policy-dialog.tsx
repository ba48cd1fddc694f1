'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import type { PolicyLayer, StoredPolicy } from '@/lib/model/policy';
import { request, useAction } from '../ui/api';
import { FormDialog } from '../ui/dialog';
import { url } from '../ui/urls';
import type { Draft } from '../ui/use-draft';
import { useView } from '../ui/use-view';

export const POLICIES_ADDRESS = '/api/ui/permissions/policies';

interface PolicyDialogProps {
  title: string;
  description: string;
  draft: Draft<'name'>;
  layersOf(form: FormData): PolicyLayer[];
  onClose(): void;
  children?: ReactNode;
}

/** Stores layers under a name, and goes on to their coverage. */
export function PolicyDialog({ title, description, draft, layersOf, onClose, children }: PolicyDialogProps) {
  const [router, { filter }] = [useRouter(), useView()];
  const { run, isBusy, error } = useAction();
  const { name } = draft.values;
  const save = (form: FormData) =>
    run(async () => {
      const body = JSON.stringify({ name, layers: layersOf(form), replace: form.has('replace') });
      const saved = await request<StoredPolicy>(POLICIES_ADDRESS, { method: 'POST', body });
      draft.discard();
      onClose();
      router.push(url('/permissions/coverage', { filter, policy: saved.name }));
    });
  return (
    <FormDialog
      title={title}
      description={description}
      submit="Save"
      isBusy={isBusy}
      error={error}
      draft={draft}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="flex flex-wrap items-end gap-x-4">
        <label className="flex grow basis-48 flex-col gap-1 font-medium">
          Name
          <input required {...draft.bind('name')} className="field font-normal" />
        </label>
        <label className="flex h-8 items-center gap-2">
          <input type="checkbox" name="replace" className="accent-accent" />
          Replace it if it exists
        </label>
      </div>
      {children}
    </FormDialog>
  );
}
