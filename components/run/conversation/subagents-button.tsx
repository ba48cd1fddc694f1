import { ChevronRight } from 'lucide-react';
import { useMemo } from 'react';
import { listNested } from '@/lib/features/runs/conversation/rows';
import type { StepView } from '@/lib/features/runs/types';
import { isErrorStep } from '@/lib/model/step';
import { distinct } from '@/lib/util/collections';
import { formatCount, plural } from '@/lib/util/numbers';
import type { Folds } from './use-folds';

/** Unfolds the subagents that a call started, and says what they hold. */
export function SubagentsButton({ call, folds, found }: { call: StepView; folds: Folds; found: Set<string> | null }) {
  const { subagents, steps, errors, hits } = useMemo(() => {
    const nested = listNested(folds.nesting, call.id);
    return {
      subagents: distinct(nested.map(({ thread }) => thread)).length,
      steps: nested.length,
      errors: nested.filter(isErrorStep).length,
      hits: nested.filter(({ id }) => found?.has(id)).length,
    };
  }, [folds.nesting, call.id, found]);
  const isShown = folds.showsSubagents(call);
  return (
    <button
      type="button"
      aria-expanded={isShown}
      onClick={() => folds.setSubagents(call, !isShown)}
      className="group/fold mb-1 ml-4.5 flex min-h-6 flex-wrap items-center gap-x-1.5 self-start rounded-xl border pr-2.5 pl-1.5 text-xs hover:bg-hover"
    >
      <ChevronRight aria-hidden className="size-3 shrink-0 text-muted group-aria-expanded/fold:rotate-90" />
      {plural(subagents, 'subagent')}, {plural(steps, 'step')}
      {errors > 0 && <span className="text-bad">{plural(errors, 'error')}</span>}
      {hits > 0 && <span className="text-accent">{formatCount(hits)} found</span>}
    </button>
  );
}
