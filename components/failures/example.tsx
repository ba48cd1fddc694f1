'use client';

import type { PropsWithChildren } from 'react';
import type { FailureExample } from '@/lib/features/failures/types';
import { formatCount } from '@/lib/util/numbers';
import { EvidencePanel } from '../evidence/evidence-panel';
import { Frame } from '../run/body/long-text';
import { StepBody } from '../run/body/step-body';
import { AnsiText } from '../run/body/terminal';
import { getStepLabel } from '../run/step-labels';
import { BatchName } from '../ui/batch-name';
import { ButtonLink } from '../ui/button';
import { Link } from '../ui/link';
import { Sentence } from '../ui/sentence';
import { OutcomeLabel } from '../ui/status';
import { runUrl, url } from '../ui/urls';
import { ModelName } from '../ui/viewer';
import { ReviewNote } from './review/review-note';

/** One failure at the step that shows it. `filter` is the list that its run page steps through. */
export function Example({ example, filter, children }: PropsWithChildren<{ example: FailureExample; filter: string }>) {
  const { run, title, model, batch } = example;
  return (
    <div className="flex flex-col gap-2.5 px-4 pt-2 pb-4">
      <div className="flex min-h-7 flex-wrap items-center gap-x-3">
        <h3 title={title} className="min-w-0 truncate font-semibold">
          {run ? <Link href={runUrl(run, { filter })}>{title}</Link> : title}
        </h3>
        <span className="max-w-40 shrink-0">
          <ModelName model={model} />
        </span>
        <span className="min-w-0 flex-1 basis-16 truncate text-muted">
          {batch && <BatchName suite={example.suite} batch={batch} />}
        </span>
        <div className="ml-auto flex shrink-0 items-center gap-1 text-xs text-muted">{children}</div>
      </div>
      <ExampleBody example={example} filter={filter} />
    </div>
  );
}

export function ExampleBody({ example, filter }: { example: FailureExample; filter: string }) {
  const { run, cwd, sentence, reviewed, step, detail, hasTwin, output, evidence } = example;
  return (
    <>
      {sentence && (
        <div className="rounded-md bg-bad-soft px-3 py-2">
          <p data-testid="diagnosis" className="font-medium wrap-anywhere">
            <Sentence text={sentence} />
          </p>
          <ReviewNote of={reviewed} />
        </div>
      )}
      {evidence && <EvidencePanel key={evidence.resultId} evidence={evidence} hasPassed={false} />}
      {run && (
        <div className="flex flex-wrap items-center gap-1.5">
          {step && (
            <p className="mr-auto flex items-center gap-3 text-xs text-muted">
              <span className="text-sm font-medium text-ink">{getStepLabel(step)}</span>
              step {formatCount(step.number)}
              {step.outcome && <OutcomeLabel outcome={step.outcome} />}
            </p>
          )}
          <div className="flex flex-wrap gap-1.5">
            <ButtonLink href={runUrl(run, { step: step?.id, filter })}>
              {step ? `Open at step ${formatCount(step.number)}` : 'Open the run'}
            </ButtonLink>
            {hasTwin && <ButtonLink href={url('/runs/compare', { a: run })}>Compare with a pass</ButtonLink>}
          </div>
        </div>
      )}
      {step && detail && <StepBody key={`${run} ${step.id}`} step={step} detail={detail} cwd={cwd} />}
      {output && (
        <Frame title="Its answer">
          <AnsiText text={output} />
        </Frame>
      )}
      {!run && <p className="text-muted">This result came with no run, so there are no steps to show.</p>}
    </>
  );
}
