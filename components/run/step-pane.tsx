'use client';

import { Braces } from 'lucide-react';
import type { RawRecord, RunDetail, StepDetail, StepView } from '@/lib/features/runs/types';
import { describeTokens, REFUSER_WORDS } from '@/lib/features/words';
import { getElapsedMs, MAIN_THREAD } from '@/lib/model/step';
import { totalTokens } from '@/lib/model/tokens';
import { formatCount, formatDuration } from '@/lib/util/numbers';
import { useFetched } from '../ui/api';
import { Button } from '../ui/button';
import { ErrorLine } from '../ui/states';
import { OutcomeLabel } from '../ui/status';
import { useHotkeys } from '../ui/use-hotkeys';
import { ModelName } from '../ui/viewer';
import { Frame } from './body/long-text';
import { StepBody } from './body/step-body';
import { AnsiText } from './body/terminal';
import { Searched } from './find/searched';
import { Grades } from './grades';
import { getStepLabel } from './step-labels';
import { copyBodies, MissingResult, StepActions, StepRemarks } from './step-parts';

/** Debounced, so that holding j down does not fetch every step. */
const FETCH_DELAY_MS = 25;

interface StepPaneProps {
  run: RunDetail;
  step: StepView;
  /** False while only some of the steps are loaded. */
  isWhole: boolean;
  sought: string;
  visit: number;
  isRaw: boolean;
  setRaw(isRaw: boolean): void;
}

export function StepPane({ run, step, isWhole, sought, visit, isRaw, setRaw }: StepPaneProps) {
  const address = `/api/ui/runs/${run.id}/steps/${step.id}`;
  // A live call that gets its result is loaded again.
  const state = step.outcome === 'unanswered' ? '?waiting' : '';
  const detail = useFetched<StepDetail>(isRaw ? null : address + state, FETCH_DELAY_MS);
  const raw = useFetched<RawRecord[]>(isRaw ? `${address}/raw${state}` : null, FETCH_DELAY_MS);
  useHotkeys({ r: () => setRaw(!isRaw) });

  const took = step.kind === 'tool' ? getElapsedMs(step) : null;
  const call =
    step.kind === 'prompt' || step.kind === 'event'
      ? undefined
      : run.calls.find(
          ({ thread, steps }) => thread === step.thread && steps && steps[0] <= step.number && step.number <= steps[1],
        );
  const isAnswer =
    isWhole && step === run.steps.findLast(({ kind, thread }) => kind === 'message' && thread === MAIN_THREAD);
  const getText = () => raw.data?.map(({ text }) => text).join('\n') ?? (detail.data ? copyBodies(detail.data) : '');
  return (
    <section aria-label="Step detail" className="flex min-h-0 min-w-0 flex-col">
      <header className="flex h-10 shrink-0 items-center gap-3 border-b pr-3.5 pl-4">
        <h2 className="truncate font-semibold">{getStepLabel(step)}</h2>
        <p className="flex min-w-0 flex-1 items-center gap-3 overflow-hidden text-xs whitespace-nowrap text-muted tabular-nums">
          <span>step {formatCount(step.number)}</span>
          {step.outcome && (
            <OutcomeLabel outcome={step.outcome}>
              {step.refusedBy && `denied by ${REFUSER_WORDS[step.refusedBy]}`}
            </OutcomeLabel>
          )}
          {took !== null && <span>{formatDuration(took)}</span>}
          {step.allowed && <span>allowed{step.allowedBy && ` by ${REFUSER_WORDS[step.allowedBy]}`}</span>}
          {step.thread !== MAIN_THREAD && (
            <span className="truncate">in {run.threads.find(({ id }) => id === step.thread)?.name}</span>
          )}
        </p>
        <div className="flex">
          <StepActions run={run} step={step} getText={getText} query={{ view: 'steps' }} />
          <Button look="ghost" aria-pressed={isRaw} onClick={() => setRaw(!isRaw)}>
            <Braces aria-hidden /> Raw
          </Button>
        </div>
      </header>
      <div
        key={step.id}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        aria-busy={!detail.data && !raw.data}
        className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-4 *:shrink-0"
      >
        <StepRemarks run={run} step={step} />
        {isAnswer && !isRaw && run.grades.length > 0 && (
          <section aria-label="Grades" className="rounded-md border bg-panel px-3 py-2">
            <Grades grades={run.grades} costUsd={run.costUsd} said="" />
          </section>
        )}
        {step.repeated && <p className="text-muted">Copied from an earlier run, which counts it.</p>}
        <ErrorLine>{detail.error ?? raw.error}</ErrorLine>
        {detail.data && (
          <Searched sought={sought} visit={visit} detail={detail.data}>
            <StepBody step={step} detail={detail.data} cwd={run.cwd} />
          </Searched>
        )}
        {detail.data && <MissingResult run={run} step={step} />}
        {raw.data && (
          <Searched sought={sought} visit={visit}>
            {raw.data.map(({ source, line, text }, index) => (
              <Frame key={index ? 'result' : 'call'} title={`${source}, line ${formatCount(line)}`}>
                <AnsiText text={text} />
              </Frame>
            ))}
          </Searched>
        )}
      </div>
      {call && (
        <footer className="flex h-8 shrink-0 items-center gap-3 border-t px-4 text-xs whitespace-nowrap text-muted tabular-nums">
          <span>Model call</span>
          {call.model && (
            <span className="shrink-0">
              <ModelName model={call.model} />
            </span>
          )}
          {getElapsedMs(call) !== null && <span>{formatDuration(getElapsedMs(call))}</span>}
          <span className="truncate">
            {totalTokens(call.tokens) === null
              ? 'tokens not recorded'
              : describeTokens(call.tokens, call.outputIsFloor)}
          </span>
        </footer>
      )}
    </section>
  );
}
