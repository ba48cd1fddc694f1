'use client';

import { Gavel } from 'lucide-react';
import { useState } from 'react';
import { OWN_VERDICTS } from '@/lib/model/notes';
import type { Verdict } from '@/lib/model/result';
import { put, useAction } from '../ui/api';
import { Button } from '../ui/button';
import { Field, FormDialog } from '../ui/dialog';
import { StatusLabel } from '../ui/status';

const GRADERS = 'graders';

interface VerdictProps {
  resultId: string;
  verdict: Verdict;
  /** The reason of the verdict that a person has already set; null while the grader's stands. */
  ownReason: string | null;
}

export function VerdictButton(props: VerdictProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look="ghost" label="Set your own verdict" onClick={() => setOpen(true)}>
        <Gavel />
      </Button>
      {isOpen && <VerdictDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function VerdictDialog({ resultId, verdict, ownReason, onClose }: VerdictProps & { onClose(): void }) {
  const { run, isBusy, error } = useAction();
  const [choice, setChoice] = useState<string>(
    ownReason !== null ? verdict : verdict === 'passed' ? 'failed' : 'passed',
  );
  const save = (form: FormData) =>
    run(async () => {
      await put(
        `/api/ui/results/${resultId}/verdict`,
        choice === GRADERS ? null : { verdict: choice, reason: form.get('reason') },
      );
      onClose();
    });
  return (
    <FormDialog
      title="Set your own verdict"
      description="It replaces the grader's in every count, and is marked there. The grader's is kept."
      submit="Save"
      isBusy={isBusy}
      error={error}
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
              onChange={() => setChoice(option)}
              className="accent-accent"
            />
            {option === GRADERS ? "Back to the grader's" : <StatusLabel status={option} />}
          </label>
        ))}
      </div>
      {choice !== GRADERS && (
        <Field label="Reason">
          <input name="reason" required defaultValue={ownReason ?? ''} className="field" />
        </Field>
      )}
    </FormDialog>
  );
}
