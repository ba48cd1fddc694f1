// A run's figures, written the same way in the list and on its own page.

import type { RunSummary } from '@/lib/features/runs/types';
import { describeTokens } from '@/lib/features/words';
import type { Outcome } from '@/lib/model/step';
import { totalTokens } from '@/lib/model/tokens';
import { formatCost, formatTokens, plural } from '@/lib/util/numbers';
import { OUTCOMES } from '../ui/status';

type Run = Omit<RunSummary, 'steps'>;

export function RunTokens({ run }: { run: Run }) {
  const total = totalTokens(run.tokens);
  const isFloor = run.tokensArePartial && total !== null;
  return (
    <span title={describeTokens(run.tokens) + (isFloor ? '. A lower bound: the file lacks some final counts.' : '')}>
      {formatTokens(total) + (isFloor ? '+' : '')}
    </span>
  );
}

export function RunCost({ run }: { run: Run }) {
  const origin = run.costUsd === null ? 'Unknown' : run.costIsEstimate ? 'Estimated from list prices' : 'As reported';
  return (
    <span title={origin + (run.costIsPartial && run.costUsd !== null ? '; a lower bound' : '')}>
      {formatCost(run.costUsd, { isEstimate: run.costIsEstimate, isPartial: run.costIsPartial })}
    </span>
  );
}

const STRIP_WIDTH = 76;
const LETTERS: Record<string, Outcome> = { o: 'ok', e: 'error', d: 'denied', u: 'unanswered' };

/** Tool calls in order. Those that went wrong are taller too, so colour is not the only sign. */
export function Strip({ run }: { run: Run }) {
  const pitch = Math.min(6, STRIP_WIDTH / run.strip.length);
  const label = `${plural(run.toolCalls, 'tool call')}, ${plural(run.toolErrors, 'error')} including ${plural(run.deniedCalls, 'denial')}`;
  return (
    <svg role="img" width={STRIP_WIDTH} height={14} className="shrink-0">
      <title>{label}</title>
      {[...run.strip].map((letter, position) => {
        const outcome = LETTERS[letter] ?? 'ok';
        const height = outcome === 'ok' ? 8 : 14;
        const x = position * pitch;
        const fill = outcome === 'ok' ? 'var(--color-quiet-fill)' : OUTCOMES[outcome].fill;
        return (
          <rect
            key={x}
            x={x}
            y={(14 - height) / 2}
            width={pitch * 0.72}
            height={height}
            rx={pitch > 3 ? 1 : 0}
            fill={fill}
          />
        );
      })}
    </svg>
  );
}
