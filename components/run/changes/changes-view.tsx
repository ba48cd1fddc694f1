'use client';

import { FileDiff as PatchIcon } from 'lucide-react';
import { useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { RunChanges } from '@/lib/features/runs/changes/types';
import { describeChanges, hasDoubts } from '@/lib/features/runs/changes/words';
import { listSome } from '@/lib/util/text';
import { useFetched } from '../../ui/api';
import { Button } from '../../ui/button';
import { PanelNote } from '../../ui/page';
import { url } from '../../ui/urls';
import { rememberInUrl } from '../../ui/use-view';
import type { ViewProps } from '../view-props';
import { FileDiff } from './file-diff';
import { Doubts, NotCounted } from './left-out';
import { RunContext } from './step-links';

/** Files start open until they hold this many hunks, so that a large run stays quick. */
const MAX_OPEN_HUNKS = 60;

export function ChangesView({ run, selected, visit, onOpenStep }: ViewProps) {
  const state = [run.toolCalls, run.strip, run.ending].join('.');
  const { data, error } = useFetched<RunChanges>(url(`/api/ui/runs/${run.id}/changes`, { state }));
  // A run that is still growing keeps its diff on screen until the next one arrives.
  const [changes, setChanges] = useState(data);
  if (data && data !== changes) setChanges(data);
  const context = useMemo(() => ({ run, selected, onOpenStep }), [run, selected, onOpenStep]);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const setOpen = useCallback(
    (path: string, isOpen: boolean) => setToggled((was) => new Map(was).set(path, isOpen)),
    [],
  );
  const scroller = useRef<HTMLElement>(null);
  const showSelected = useEffectEvent(() => {
    const file = changes?.files.find(({ steps }) => steps.includes(selected.number));
    if (!file) return;
    setOpen(file.path, true);
    requestAnimationFrame(() =>
      scroller.current?.querySelector('[data-testid=hunk] [aria-current]')?.scrollIntoView({ block: 'center' }),
    );
  });
  // The timeline and Find send the reader to a step, which here is to its first hunk.
  useEffect(() => {
    if (visit !== null) showSelected();
  }, [visit]);
  if (!changes) return <PanelNote>{error ?? 'Working out the changes…'}</PanelNote>;
  const { files, patch } = changes;
  let hunks = 0;
  const areOpen = files.map(({ path, parts }, index) => {
    hunks += parts.length;
    return toggled.get(path) ?? (index === 0 || hunks <= MAX_OPEN_HUNKS);
  });
  return (
    <RunContext value={context}>
      <section
        ref={scroller}
        aria-label="Changes"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="relative flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-5 py-3"
      >
        <header className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
          <div className="min-w-0 flex-1 basis-72">
            <h2 className="font-semibold">{describeChanges(changes)}</h2>
            {patch && (
              <p className="text-xs text-muted wrap-anywhere">
                The patch is what the attempt handed in
                {patch.otherFiles.length > 0 && `, including changes to ${listSome(patch.otherFiles)}`}.
              </p>
            )}
          </div>
          {files.length > 1 && areOpen.includes(true) && (
            <Button look="ghost" onClick={() => setToggled(new Map(files.map(({ path }) => [path, false])))}>
              Fold all
            </Button>
          )}
          {patch && (
            <Button
              onClick={() => ('step' in patch ? onOpenStep(patch.step) : rememberInUrl({ artifact: patch.name }))}
            >
              <PatchIcon aria-hidden /> Open the patch
            </Button>
          )}
        </header>
        {hasDoubts(changes) && <Doubts changes={changes} />}
        {files.map((file, index) => (
          <FileDiff key={file.path} file={file} isOpen={areOpen[index] ?? false} setOpen={setOpen} />
        ))}
        <NotCounted changes={changes} />
      </section>
    </RunContext>
  );
}
