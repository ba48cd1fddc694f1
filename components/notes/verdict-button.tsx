'use client';

import { Gavel } from 'lucide-react';
import { useState } from 'react';
import { OWN_VERDICTS } from '@/lib/model/notes';
import type { Verdict } from '@/lib/model/result';
import { put, useAction } from '../ui/api';
import { Button } from '../ui/button';
import { Field, FormDialog } from '../ui/dialog';
import { StatusLabel } from '../ui/status';
import { useDraft, useReopening } from '../ui/use-draft';
import { SavedMeanwhile } from './saved-meanwhile';

const GRADERS = 'graders';

interface VerdictProps {
  resultId: string;
  verdict: Verdict;
  /** The reason of the verdict that a person has already set; null while the grader's stands. */
  ownReason: string | null;
  /** Who set that verdict. */
  author?: string;
}

const getKey = (resultId: string): string => `verdict ${resultId}`;

export function VerdictButton(props: VerdictProps) {
  // A live update may hand this button another result, which must not get the open form's verdict.
  const [opened, setOpened] = useState<string | null>(null);
  const open = () => setOpened(props.resultId);
  useReopening(getKey(props.resultId), open);
  return (
    <>
      <Button look="ghost" label="Set your own verdict" onClick={open}>
        <Gavel />
      </Button>
      {opened === props.resultId && <VerdictDialog {...props} onClose={() => setOpened(null)} />}
    </>
  );
}

function VerdictDialog({ resultId, verdict, ownReason, author, onClose }: VerdictProps & { onClose(): void }) {
  const { run, isBusy, error } = useAction();
  const seen = ownReason === null ? null : { verdict, reason: ownReason };
  const draft = useDraft(getKey(resultId), {
    choice: seen ? verdict : verdict === 'passed' ? 'failed' : 'passed',
    reason: ownReason ?? '',
    before: JSON.stringify(seen),
  });
  const { choice, reason, before } = draft.values;
  const isChanged = seen !== null && before !== JSON.stringify(seen);
  const save = () =>
    run(async () => {
      await put(
        `/api/ui/results/${resultId}/verdict`,
        choice === GRADERS ? { seen } : { verdict: choice, reason, seen },
      );
      draft.discard();
      onClose();
    });
  return (
    <FormDialog
      title="Set your own verdict"
      description={`It replaces the grader's in every count, and is marked there. The grader's is kept.${author ? ` The one that stands was set by ${author}.` : ''}`}
      submit={isChanged ? 'Replace' : 'Save'}
      isBusy={isBusy}
      error={error}
      draft={draft}
      onSubmit={save}
      onClose={onClose}
    >
      <div role="radiogroup" aria-label="Verdict" className="flex flex-wrap gap-x-5 gap-y-1 pt-0.5">
        {[...OWN_VERDICTS, ...(ownReason === null ? [] : ([GRADERS] as const))].map((option) => (
          <label key={option} className="flex cursor-pointer items-center gap-1.5">
            <input
              type="radio"
              name="verdict"
              checked={choice === option}
              onChange={() => draft.set('choice', option)}
              className="accent-accent"
            />
            {option === GRADERS ? "Back to the grader's" : <StatusLabel status={option} />}
          </label>
        ))}
      </div>
      {choice !== GRADERS && (
        <Field label="Reason">
          <input {...draft.bind('reason')} required className="field" />
        </Field>
      )}
      {isChanged && <SavedMeanwhile author={author}>{`${verdict}: ${ownReason}`}</SavedMeanwhile>}
    </FormDialog>
  );
}
