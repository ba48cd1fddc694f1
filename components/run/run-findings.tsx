// What the header says about a run before any step is read: why it failed, what it broke, and its signals.

import { Flag, ShieldX } from 'lucide-react';
import type { RunDetail } from '@/lib/features/runs/types';
import { FEATURE_WORDS } from '@/lib/features/words';
import { formatCount, plural } from '@/lib/util/numbers';
import { ReviewLink, ReviewNote } from '../failures/review/review-note';
import { badgeClass } from '../ui/badge';
import { Button, ButtonLink } from '../ui/button';
import { Sentence } from '../ui/sentence';
import { url } from '../ui/urls';

const VIOLATIONS_SHOWN = 3;

interface FindingsProps {
  run: RunDetail;
  /** By its id or its number. */
  onChoose(step: string): void;
}

const findStepNumber = (run: RunDetail, step: string | null) => run.steps.find(({ id }) => id === step)?.number;

export function Why({ run, onChoose }: FindingsProps) {
  const { diagnosis, violations } = run;
  if (!diagnosis) return null;
  const focus = findStepNumber(run, diagnosis.step);
  const saysAll = violations.length === 1 && violations.every(({ message }) => diagnosis.sentence.includes(message));
  return (
    <div className="mt-1.5 rounded-md bg-bad-soft py-1.5 pr-1.5 pl-3">
      <div className="flex flex-wrap items-center gap-x-1.5">
        <p
          data-testid="diagnosis"
          title={diagnosis.sentence}
          className="my-1 mr-1.5 line-clamp-4 min-w-0 flex-1 basis-80 font-medium wrap-anywhere"
        >
          <Sentence text={diagnosis.sentence} />
        </p>
        <div className="flex flex-wrap gap-1.5">
          {focus && <Button onClick={() => onChoose(String(focus))}>Go to step {formatCount(focus)}</Button>}
          {run.hasPassingTwin && (
            <ButtonLink href={url('/runs/compare', { a: run.id })}>Compare with a pass</ButtonLink>
          )}
          {diagnosis.group && (
            <ButtonLink href={url('/failures', { group: diagnosis.group.id })}>Runs like this</ButtonLink>
          )}
          {diagnosis.group && <ReviewLink runId={run.id} group={diagnosis.group.id} />}
        </div>
      </div>
      <ReviewNote of={diagnosis} />
      {violations.length > 0 && !saysAll && (
        <ul aria-label="Broken contracts" className="pb-0.5 text-xs leading-5">
          {violations.slice(0, VIOLATIONS_SHOWN).map(({ contract, step, message, isAttempt }) => {
            const number = findStepNumber(run, step);
            return (
              <li key={contract + step + message} className="flex items-center gap-1.5">
                <ShieldX aria-hidden className="size-3 shrink-0 text-bad" />
                <span className="shrink-0 font-medium">
                  {contract}
                  {isAttempt && ', attempted'}
                </span>
                <span title={message} className="truncate text-muted">
                  <Sentence text={message} />
                </span>
                {number && (
                  <button type="button" className="link-accent shrink-0" onClick={() => onChoose(String(number))}>
                    step {formatCount(number)}
                  </button>
                )}
              </li>
            );
          })}
          {violations.length > VIOLATIONS_SHOWN && (
            <li className="text-muted">
              and {plural(violations.length - VIOLATIONS_SHOWN, 'other')}, marked in the timeline
            </li>
          )}
        </ul>
      )}
    </div>
  );
}

export function Signals({ run, onChoose }: FindingsProps) {
  const firsts = run.signals.filter(
    ({ signal }, index) => run.signals.findIndex((one) => one.signal === signal) === index,
  );
  return firsts.map(({ signal, step }) => (
    <button
      key={signal}
      type="button"
      title="A signal: it fails nothing. Go to its first step."
      onClick={() => onChoose(step)}
      className={`${badgeClass()} hover:bg-hover hover:text-ink`}
    >
      <Flag aria-hidden />
      {FEATURE_WORDS[signal] ?? signal}
    </button>
  ));
}
