'use client';

import { Key } from '../ui/page';
import { useHotkeys } from '../ui/use-hotkeys';
import { StepList } from './step-list';
import { StepPane } from './step-pane';
import type { ViewProps } from './view-props';

export function StepsView({ run, isWhole, selected, visit, sought, found, isRaw, setRaw, onSelect }: ViewProps) {
  useHotkeys({ j: () => onSelect(selected.number + 1), k: () => onSelect(selected.number - 1) });
  return (
    <div className="grid min-h-0 flex-1 max-lg:grid-rows-2 lg:grid-cols-[minmax(0,9fr)_minmax(0,11fr)]">
      <div className="flex min-h-0 min-w-0 flex-col max-lg:border-b lg:border-r">
        <StepList key={String(isWhole)} run={run} selected={selected.number} found={found} onSelect={onSelect} />
        <p className="h-8 shrink-0 truncate border-t px-5 text-xs leading-8 text-muted max-lg:hidden">
          <Key>j</Key> <Key>k</Key> step, <Key>e</Key> error, <Key>f</Key> find, <Key>r</Key> raw, <Key>+</Key>{' '}
          <Key>-</Key> zoom, <Key>[</Key> <Key>]</Key> run
        </p>
      </div>
      <StepPane
        run={run}
        step={selected}
        isWhole={isWhole}
        sought={isRaw || found?.has(selected.id) ? sought : ''}
        visit={visit ?? 0}
        isRaw={isRaw}
        setRaw={setRaw}
      />
    </div>
  );
}
