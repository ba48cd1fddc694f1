'use client';

import { Bot, Braces, ChevronRight } from 'lucide-react';
import { memo, useRef } from 'react';
import type { Row } from '@/lib/features/runs/conversation/rows';
import type { RunDetail, StepDetail, StepView } from '@/lib/features/runs/types';
import { MAIN_THREAD } from '@/lib/model/step';
import { formatCount } from '@/lib/util/numbers';
import { Button } from '../../ui/button';
import { cx } from '../../ui/cx';
import { StepBody } from '../body/step-body';
import { Searched } from '../find/searched';
import { useHighlight } from '../find/use-highlight';
import { StepLine } from '../step-list';
import { copyBodies, MissingResult, StepActions } from '../step-parts';
import { StepPins } from './step-pins';
import { SubagentsButton } from './subagents-button';
import type { Folds } from './use-folds';
import type { PinnedCheck } from './use-pins';

/** Deeper subagents are not indented further, which would leave no room for their text. */
const RAILS = [1, 2, 3, 4];

/** Parsing Markdown is the dear part of a row, and rows are drawn again at every scroll. */
const Body = memo(StepBody);

interface RowProps {
  run: RunDetail;
  row: Row;
  folds: Folds;
  /** Undefined until it is loaded. */
  detail: StepDetail | undefined;
  checks: PinnedCheck[];
  isPinned: boolean;
  isSelected: boolean;
  /** Empty unless the step holds it. */
  sought: string;
  found: Set<string> | null;
  visit: number | null;
  onFocus(): void;
  onSelect(): void;
  onOpenRaw(): void;
}

function nameSpeaker({ kind, thread }: StepView): string {
  if (thread === MAIN_THREAD) return kind === 'prompt' ? 'User' : 'Agent';
  return kind === 'prompt' ? 'Task' : 'Subagent';
}

export function StepRow(props: RowProps) {
  const { run, row, folds, detail, checks, isPinned, isSelected, sought, onFocus, onSelect, onOpenRaw } = props;
  const { step, isMessage, depth, startsThread, startsTurn } = row;
  const isPrompt = step.kind === 'prompt';
  // Pins go above a call's result, which would push them off the screen, but below the diff that they are about.
  const isEdit = step.toolKind === 'edit';
  const opened = !isMessage && folds.isOpen(step) && <OpenedStep {...props} />;
  const top = startsTurn || startsThread ? 'pt-2' : isMessage ? 'pt-1' : 'pt-0';
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: j and k select it
    <article
      aria-label={`Step ${formatCount(step.number)}`}
      aria-current={isSelected}
      aria-busy={folds.isOpen(step) && !detail}
      tabIndex={-1}
      onFocus={onFocus}
      onClick={onSelect}
      className={cx(
        'group/row relative grid grid-cols-[minmax(0,1fr)] px-3 outline-none @2xl:grid-cols-[8rem_minmax(0,1fr)_8rem] @2xl:rounded-md @2xl:px-0',
        isSelected && 'bg-accent-soft/55',
        sought && 'before:absolute before:inset-y-1 before:left-0 before:w-[3px] before:rounded-full before:bg-accent',
      )}
    >
      <p className={cx('flex gap-2.5 text-xs leading-7 select-none', top, !startsTurn && '@max-2xl:hidden')}>
        <span className={cx('tabular-nums @2xl:w-12 @2xl:text-right', isSelected ? 'text-accent' : 'text-muted')}>
          {formatCount(step.number)}
        </span>
        {startsTurn && <span className={cx('font-semibold', isPrompt && 'text-accent')}>{nameSpeaker(step)}</span>}
      </p>
      <div className="flex min-w-0">
        {RAILS.slice(0, depth).map((rail) => (
          <span key={rail} className="mr-3 ml-1.5 shrink-0 border-l-2" />
        ))}
        <div className={cx('flex min-w-0 flex-1 flex-col gap-1', top, startsTurn && '@max-2xl:pt-0')}>
          {startsThread && (
            <h2 className="flex h-7 items-center gap-1.5 font-semibold">
              <Bot aria-hidden className="size-3.5 shrink-0 text-muted" />
              <span className="truncate">{run.threads.find(({ id }) => id === step.thread)?.name}</span>
            </h2>
          )}
          {isMessage ? <Message {...props} /> : <FoldedLine {...props} />}
          {isEdit && opened}
          {isPinned && <StepPins run={run} step={step} checks={checks} />}
          {!isEdit && opened}
          {folds.nesting.children.has(step.id) && <SubagentsButton call={step} folds={folds} found={props.found} />}
        </div>
      </div>
      <div
        className={cx(
          'absolute right-2 z-10 hidden group-hover/row:flex @max-2xl:-top-5 @max-2xl:rounded-md @max-2xl:border @max-2xl:bg-page @max-2xl:group-focus-within/row:flex',
          isSelected && '@2xl:flex',
          startsTurn || startsThread ? 'top-2' : isMessage ? 'top-1' : 'top-0',
        )}
      >
        <StepActions
          run={run}
          step={step}
          getText={detail && (() => copyBodies(detail))}
          query={{ view: 'conversation' }}
        />
        <Button look="ghost" label="Show its raw records" onClick={onOpenRaw}>
          <Braces />
        </Button>
      </div>
    </article>
  );
}

function Message({ run, row: { step }, detail, sought, visit }: RowProps) {
  return (
    <div
      className={cx(
        'flex flex-col gap-2',
        step.kind === 'prompt' ? '-mt-1 mb-1 rounded-lg bg-hover px-3 py-[7px]' : 'pt-[3px] pb-1.5',
      )}
    >
      {detail ? (
        <Searched sought={sought} visit={visit} detail={detail}>
          <Body step={step} detail={detail} cwd={run.cwd} />
        </Searched>
      ) : (
        <p className="text-base text-muted wrap-anywhere">{step.summary}</p>
      )}
      {step.repeated && <p className="text-xs text-muted">Copied from an earlier run, which counts it.</p>}
    </div>
  );
}

function FoldedLine({ row: { step }, folds, sought }: RowProps) {
  const isOpen = folds.isOpen(step);
  const line = useRef<HTMLButtonElement>(null);
  useHighlight(line, isOpen ? '' : sought, null);
  return (
    <>
      <button
        ref={line}
        type="button"
        aria-expanded={isOpen}
        onClick={() => folds.toggle(step)}
        className="group/fold -mx-1.5 flex h-7 items-center gap-2 overflow-hidden rounded-md px-1.5 text-left hover:bg-hover"
      >
        <ChevronRight aria-hidden className="-mr-0.5 size-3 shrink-0 text-muted group-aria-expanded/fold:rotate-90" />
        <StepLine step={step} />
      </button>
      {!isOpen && step.errorLine && (
        <p className="-mt-1.5 truncate pb-1 pl-10 font-mono text-xs text-bad">{step.errorLine}</p>
      )}
    </>
  );
}

function OpenedStep({ run, row: { step }, detail, sought, visit }: RowProps) {
  return (
    <div className={cx('flex flex-col gap-2 pb-2 @2xl:pl-4.5', step.kind === 'thought' && 'text-muted')}>
      {detail ? (
        <Searched sought={sought} visit={visit} detail={detail}>
          <Body step={step} detail={detail} cwd={run.cwd} />
        </Searched>
      ) : (
        <p className="text-muted">Loading…</p>
      )}
      {detail && <MissingResult run={run} step={step} />}
    </div>
  );
}
