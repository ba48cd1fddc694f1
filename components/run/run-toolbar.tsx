'use client';

import { CircleX } from 'lucide-react';
import { useMemo, useRef } from 'react';
import type { StepView } from '@/lib/features/runs/types';
import { isErrorStep } from '@/lib/model/step';
import { Button } from '../ui/button';
import { useHotkeys } from '../ui/use-hotkeys';
import { rememberInUrl } from '../ui/use-view';
import type { useFind } from './find/use-find';
import { FindField } from './find-field';
import type { Selection } from './use-selection';
import { RUN_VIEWS } from './views';

interface ToolbarProps {
  steps: StepView[];
  view: string;
  selection: Selection;
  find: ReturnType<typeof useFind>;
  /** The first artifact that holds the text in Find. */
  holder: string | undefined;
  onView(view: string): void;
}

/** What every view has above it: the switch of views, Find, and the next error. */
export function RunToolbar({ steps, view, selection: { selected, jump }, find, holder, onView }: ToolbarProps) {
  const { typed, found, hits } = find;
  const errors = useMemo(() => steps.filter(isErrorStep), [steps]);
  const seek = (way: 1 | -1) => (hits.length === 0 && holder ? rememberInUrl({ artifact: holder }) : jump(hits, way));
  const finder = useRef<HTMLInputElement>(null);
  useHotkeys({
    e: () => jump(errors, 1),
    E: () => jump(errors, -1),
    n: () => seek(1),
    N: () => seek(-1),
    f: () => finder.current?.select(),
  });
  return (
    <div className="flex shrink-0 flex-wrap items-center border-b">
      <nav aria-label="View" className="segments my-1.5 ml-5">
        {RUN_VIEWS.map(({ id, name }) => (
          <button key={id} type="button" aria-pressed={id === view} onClick={() => onView(id)}>
            {name}
          </button>
        ))}
      </nav>
      <div className="-mb-px min-w-0 flex-1 basis-72">
        <FindField
          ref={finder}
          label="Find in the run"
          sought={typed}
          matches={found && { position: selected ? hits.indexOf(selected) + 1 : 0, total: hits.length }}
          elsewhere={
            holder && (
              <button type="button" className="link-accent" onClick={() => seek(1)}>
                In {holder.split('/').at(-1)}
              </button>
            )
          }
          onSeek={find.type}
          onMove={seek}
        >
          <Button look="ghost" title="Next error" disabled={!errors.length} onClick={() => jump(errors, 1)}>
            <CircleX aria-hidden /> <span className="max-sm:sr-only">Next error</span>
          </Button>
        </FindField>
      </div>
    </div>
  );
}
