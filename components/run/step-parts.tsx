'use client';

// What both views show around a step's text.
import { Link2, ShieldX } from 'lucide-react';
import type { RunDetail, StepDetail, StepView } from '@/lib/features/runs/types';
import type { Body } from '@/lib/model/step';
import { formatCount } from '@/lib/util/numbers';
import { stripAnsi } from '@/lib/util/text';
import { ModelNotes } from '../notes/model-notes';
import { NoteButton } from '../notes/note-button';
import { Notes } from '../notes/notes';
import { CopyButton } from '../ui/copy-button';
import { Sentence } from '../ui/sentence';
import { type Query, runUrl } from '../ui/urls';

interface StepProps {
  run: RunDetail;
  step: StepView;
}

const toPlainText = (body: Body | null): string =>
  stripAnsi(body?.command ?? body?.text ?? (body?.json === undefined ? '' : JSON.stringify(body.json, null, 2)));

export const copyBodies = ({ input, output }: StepDetail): string =>
  [input, output].map(toPlainText).filter(Boolean).join('\n');

/** `getText` is left out while the text is not loaded. `query` goes into the link. */
export function StepActions({ run, step, getText, query }: StepProps & { getText?(): string; query: Query }) {
  return (
    <>
      <NoteButton runId={run.id} step={step.id} notes={run.notes} title={`Note on step ${formatCount(step.number)}`} />
      {getText && <CopyButton label="Copy the text" text={getText} />}
      <CopyButton
        label="Copy a link to this step"
        icon={Link2}
        text={() => location.origin + runUrl(run.id, { ...query, step: step.id })}
      />
    </>
  );
}

/** The contracts that a step broke, and the notes on it. */
export function StepRemarks({ run, step }: StepProps) {
  return (
    <>
      {run.violations.map(
        ({ step: at, contract, message, isAttempt }) =>
          at === step.id && (
            <p key={contract + message} className="flex gap-2 rounded-md bg-bad-soft px-3 py-1.5 wrap-anywhere">
              <ShieldX aria-hidden className="mt-[3px] size-3.5 shrink-0 text-bad" />
              <span>
                <span className="font-medium">
                  {isAttempt ? 'Attempted, against' : 'Broke'} {contract}.
                </span>{' '}
                <Sentence text={message} />
              </span>
            </p>
          ),
      )}
      <Notes runId={run.id} step={step.id} notes={run.notes} />
      <ModelNotes runId={run.id} step={step.id} notes={run.modelNotes} />
    </>
  );
}

export function MissingResult({ run, step }: StepProps) {
  if (step.outcome !== 'unanswered') return null;
  return (
    <p className="text-muted">
      {run.ending === 'running' ? 'Waiting for its result…' : 'The file holds no result for this call.'}
    </p>
  );
}
