'use client';

import { useEffect, useRef, useState } from 'react';
import type { Span } from '@/lib/features/runs/timeline/axis';
import type { InitialRun, Neighbours } from '@/lib/features/runs/types';
import { formatCount } from '@/lib/util/numbers';
import { EvidencePanel } from '../evidence/evidence-panel';
import { rememberOpened } from '../runs/use-cursor';
import { cx } from '../ui/cx';
import { PanelNote } from '../ui/page';
import { rememberInUrl, useView } from '../ui/use-view';
import { TYPING_PAUSE_MS, useFind } from './find/use-find';
import { RunHeader } from './run-header';
import { RunToolbar } from './run-toolbar';
import { Timeline, WHOLE_RUN } from './timeline/timeline';
import { useEvidence } from './use-evidence';
import { useSelection } from './use-selection';
import { useWholeRun } from './use-whole-run';
import { RUN_VIEWS } from './views';

/** Browsers limit how often the URL may change. */
const URL_DELAY_MS = 120;

function parseZoom(text: string | null): Span {
  const [left = NaN, right = NaN] = text?.split('-').map(Number) ?? [];
  return left >= 0 && left < right && right <= 1 ? [left, right] : WHOLE_RUN;
}

export function RunScreen({ opening, neighbours }: { opening: InitialRun; neighbours: Neighbours }) {
  const { run, isWhole, error } = useWholeRun(opening);
  const { search, path } = useView();
  const [view, setView] = useState(() => search.get('view'));
  const [span, setSpan] = useState(() => parseZoom(search.get('zoom')));
  const [isRaw, setRaw] = useState(() => search.has('raw'));
  // Decided once, so that a live run does not change its view under the reader.
  const [usualView] = useState(() => (opening.isMostlyTalk && !isRaw ? 'conversation' : 'steps'));
  const [onScreen, setOnScreen] = useState<number[] | null>(null);
  const selection = useSelection(run, search.get('step'));
  const { selected, chosen, choose } = selection;
  const find = useFind({ opening, steps: run.steps, isWhole, given: search.get('find') ?? '', selection });
  const sought = find.typed;
  const { evidence, holders, error: evidenceError } = useEvidence(opening, sought, TYPING_PAUSE_MS);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a live run's refresh puts back the URL that the router knows
  useEffect(() => {
    const zoom = span[1] - span[0] < 1 ? span.map((edge) => edge.toFixed(7).replace(/\.?0+$/, '')).join('-') : null;
    const timer = setTimeout(
      () =>
        location.pathname === path &&
        rememberInUrl({ view, step: chosen, zoom, find: sought, raw: isRaw ? 1 : null }, { quiet: true }),
      URL_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [chosen, view, span, sought, isRaw, path, run]);

  useEffect(() => rememberOpened(run.id), [run.id]);

  // In a narrow window the view starts below the fold, where "Go to step" would seem to do nothing.
  const viewBox = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (selection.visit && document.activeElement?.tagName !== 'INPUT')
      viewBox.current?.scrollIntoView({ block: 'nearest' });
  }, [selection.visit]);

  const shown = RUN_VIEWS.find(({ id }) => id === view) ?? RUN_VIEWS.find(({ id }) => id === usualView);
  function openStep(step: string) {
    choose(step);
    setView(usualView);
  }
  function openRaw(step: string) {
    choose(step);
    setView('steps');
    setRaw(true);
  }
  // A conversation is a narrow column and needs the height, so a wide window has the failed checks beside it.
  const isBeside = shown?.id === 'conversation' && Boolean(selected && evidence?.groups.missed.total);
  return (
    <div className="flex h-full flex-col">
      <RunHeader run={run} neighbours={neighbours} kept={{ find: sought, view }} onChoose={choose} />
      <div
        className={cx(
          'grid min-h-0 flex-1 grid-cols-[minmax(0,1fr)] grid-rows-[max-content_max-content_minmax(15rem,1fr)] max-lg:grid-rows-[max-content_max-content_minmax(max(32rem,80dvh),1fr)]',
          isBeside && 'xl:grid-cols-[minmax(0,1fr)_23rem]',
        )}
      >
        <div
          className={cx(
            isBeside &&
              'xl:col-start-2 xl:row-start-3 xl:overflow-y-auto xl:border-l xl:[--checks-height:none] xl:*:border-b-0',
          )}
        >
          {evidence && (
            <EvidencePanel
              evidence={evidence}
              hasPassed={run.status === 'passed'}
              inRun={{ onChoose: choose, sought, holders }}
            />
          )}
          {!evidence && run.grades.some(({ hasChecks }) => hasChecks) && (
            <p className="border-b px-5 py-2 text-muted">{evidenceError ?? 'Loading the checks…'}</p>
          )}
        </div>
        {selected && shown ? (
          <>
            <div className="col-span-full row-start-2">
              {isWhole ? (
                <Timeline
                  run={run}
                  selected={selected}
                  onScreen={onScreen}
                  isCompact={shown.id !== 'steps'}
                  view={span}
                  onView={setSpan}
                  onSelect={selection.select}
                />
              ) : (
                <p role="status" className="grid h-[132px] place-items-center border-b text-muted">
                  {error ?? `Loading the timeline of ${formatCount(opening.stepCount)} steps…`}
                </p>
              )}
            </div>
            <div ref={viewBox} className="col-start-1 row-start-3 flex min-h-0 flex-col">
              <RunToolbar
                steps={run.steps}
                view={shown.id}
                selection={selection}
                find={find}
                holder={holders[0]}
                onView={setView}
              />
              <shown.View
                run={run}
                isWhole={isWhole}
                evidence={evidence}
                selected={selected}
                visit={selection.visit}
                sought={find.found ? sought : ''}
                found={find.found}
                isRaw={isRaw}
                setRaw={setRaw}
                onSelect={selection.select}
                onPass={selection.pass}
                onScreen={setOnScreen}
                onOpenStep={openStep}
                onOpenRaw={openRaw}
              />
            </div>
          </>
        ) : (
          <PanelNote>This run has no steps: its file stops before the agent did anything.</PanelNote>
        )}
      </div>
    </div>
  );
}
