import { CircleX } from 'lucide-react';
import type { RunDetail, StepView } from '@/lib/features/runs/types';
import { CheckRow } from '../../evidence/check-row';
import { Sentence } from '../../ui/sentence';
import { StepRemarks } from '../step-parts';
import type { PinnedCheck } from './use-pins';

/** One edit can break hundreds of tests, which would bury the conversation. */
const MAX_CHECKS = 5;

/** What was found wrong at a step, and what was noted there. */
export function StepPins({ run, step, checks }: { run: RunDetail; step: StepView; checks: PinnedCheck[] }) {
  const { diagnosis, violations, resultId } = run;
  // A diagnosis is made from the checks and contracts, so it would repeat them.
  const isExplained = checks.length > 0 || violations.some((one) => one.step === step.id);
  return (
    <div className="mb-1 flex flex-col gap-1.5">
      {resultId && checks.length > 0 && (
        <ul
          aria-label="Checks that failed here"
          className="@container rounded-md bg-bad-soft px-3 py-0.5 *:first:border-t-0"
        >
          {checks.slice(0, MAX_CHECKS).map(({ check, position }) => (
            <CheckRow
              key={position}
              check={{ ...check, stepNumber: undefined }}
              position={position}
              owner={{ resultId, runId: run.id }}
            />
          ))}
          {checks.length > MAX_CHECKS && (
            <li className="border-t py-1 pl-5 text-xs leading-5 text-muted">
              More failed here. The list of checks has them all.
            </li>
          )}
        </ul>
      )}
      {diagnosis?.step === step.id && !isExplained && (
        <p className="flex gap-2 rounded-md bg-bad-soft px-3 py-1.5 wrap-anywhere">
          <CircleX aria-label="Diagnosis" className="mt-[3px] size-3.5 shrink-0 text-bad" />
          <span className="min-w-0">
            <Sentence text={diagnosis.sentence} />
          </span>
        </p>
      )}
      <StepRemarks run={run} step={step} />
    </div>
  );
}
