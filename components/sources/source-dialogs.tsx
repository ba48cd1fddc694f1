'use client';

import { describeCounts } from '@/lib/features/sources/words';
import { capitalise } from '@/lib/features/words';
import { LABEL_NAMES, type LabelName } from '@/lib/model/labels';
import type { FileReport, SourceSummary } from '@/lib/model/source';
import { MappingFields, readMapping } from '../import/mapping-fields';
import { request, useAction } from '../ui/api';
import { Field, FormDialog } from '../ui/dialog';
import { url } from '../ui/urls';
import { type Draft, useDraft } from '../ui/use-draft';

interface SourceDialogProps {
  source: SourceSummary;
  onClose(): void;
}

export const getLabelsKey = ({ id }: SourceSummary): string => `labels ${id}`;

function TextField({ name, draft, hint }: { name: string; draft: Draft; hint: string }) {
  return (
    <Field label={capitalise(name)}>
      <input {...draft.bind(name)} placeholder={hint} className="field" />
    </Field>
  );
}

export function EditSource({ source, onClose }: SourceDialogProps) {
  const { run, isBusy, error } = useAction();
  const { options, resolved, mapping } = source;
  const draft = useDraft<string>(getLabelsKey(source), {
    ...Object.fromEntries(LABEL_NAMES.map((name) => [name, options.labels[name] ?? ''])),
    tags: options.labels.tags?.join(', ') ?? '',
  });
  const current: Partial<Record<LabelName, string[]>> = {
    suite: resolved.suites,
    model: resolved.models,
    batch: resolved.batches,
  };

  async function save(form: FormData) {
    const text = (name: string) => String(form.get(name) ?? '');
    const query = new URLSearchParams([
      ...LABEL_NAMES.map((name) => [name, text(name)]),
      ['cases', String(options.cases ?? '')],
      ...text('tags')
        .split(',')
        .map((tag) => ['tag', tag]),
      ...(mapping ? readMapping(form) : [['threshold', String(options.threshold ?? '')]]),
    ]);
    const report = await request<FileReport>(`/api/ui/sources/${source.id}?${query}`, { method: 'PUT' });
    if (report.error) throw new Error(report.error);
    draft.discard();
    onClose();
  }

  return (
    <FormDialog
      title={`Correct ${source.name}`}
      description="A label given here replaces the file's own on everything in it. Leave one empty to keep what the file says."
      submit="Save"
      isBusy={isBusy}
      error={error}
      draft={draft}
      onClose={onClose}
      onSubmit={(form) => run(() => save(form))}
    >
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
        {LABEL_NAMES.map((name) => (
          <TextField
            key={name}
            name={name}
            draft={draft}
            hint={(!options.labels[name] && current[name]?.join(', ')) || 'From the file'}
          />
        ))}
        <TextField name="tags" draft={draft} hint="Separated by commas" />
      </div>
      {mapping && (
        <fieldset>
          <legend className="mb-2 w-full border-b pb-1 font-semibold">Columns</legend>
          <MappingFields mapping={mapping} chosen={options} />
        </fieldset>
      )}
    </FormDialog>
  );
}

export function DeleteSource({ source, onClose }: SourceDialogProps) {
  const { run, isBusy, error } = useAction();
  return (
    <FormDialog
      title={`Delete ${source.name}?`}
      description={`Spoor's copy goes, with what it says about ${describeCounts(source)}. A run that another source also holds stays. Your own file is not touched.`}
      submit="Delete"
      isDangerous
      isBusy={isBusy}
      error={error}
      onClose={onClose}
      onSubmit={() =>
        run(() => request(url('/api/v1/delete', { source: source.id, yes: 1 }), { method: 'POST' }).then(onClose))
      }
    />
  );
}
