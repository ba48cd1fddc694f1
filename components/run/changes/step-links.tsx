'use client';

import { createContext, useContext, useState } from 'react';
import { formatCount } from '@/lib/util/numbers';
import { runUrl } from '../../ui/urls';
import type { ViewProps } from '../view-props';

const MAX_LINKS = 8;

export const RunContext = createContext<Pick<ViewProps, 'run' | 'selected' | 'onOpenStep'> | null>(null);

/** Links to steps, by their numbers. */
export function StepLinks({ steps }: { steps: number[] }) {
  const context = useContext(RunContext);
  const [showsAll, setShowsAll] = useState(false);
  if (!context) return null;
  const { run, selected, onOpenStep } = context;
  const shown =
    showsAll || steps.length <= MAX_LINKS + 1
      ? steps
      : steps.filter((number, index) => index < MAX_LINKS || number === selected.number);
  return (
    <span className="inline-flex flex-wrap items-baseline gap-x-1 font-sans text-xs text-muted tabular-nums">
      {steps.length === 1 ? 'step' : 'steps'}
      {shown.map((number) => (
        <a
          key={number}
          href={runUrl(run.id, { view: 'steps', step: number })}
          aria-label={`Step ${number}`}
          aria-current={number === selected.number ? 'step' : undefined}
          title={run.steps[number - (run.steps[0]?.number ?? 1)]?.summary}
          className="link-accent min-w-6 rounded px-0.5 text-center leading-6 aria-[current]:bg-accent-soft"
          onClick={(event) => {
            if (event.metaKey || event.ctrlKey || event.shiftKey) return;
            event.preventDefault();
            onOpenStep(String(number));
          }}
        >
          {number}
        </a>
      ))}
      {shown.length < steps.length && (
        <button type="button" className="link leading-6" onClick={() => setShowsAll(true)}>
          and {formatCount(steps.length - shown.length)} more
        </button>
      )}
    </span>
  );
}
