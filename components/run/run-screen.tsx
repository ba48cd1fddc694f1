'use client';

import { CircleX } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { Span } from '@/lib/features/runs/timeline/axis';
import type { InitialRun, Neighbours, StepView } from '@/lib/features/runs/types';
import { isErrorStep } from '@/lib/model/step';
import { formatCount } from '@/lib/util/numbers';
import { EvidencePanel } from '../evidence/evidence-panel';
import { rememberOpened } from '../runs/use-cursor';
import { useFetched } from '../ui/api';
import { Button } from '../ui/button';
import { PanelNote } from '../ui/page';
import { url } from '../ui/urls';
import { useHotkeys } from '../ui/use-hotkeys';
import { rememberInUrl, useView } from '../ui/use-view';
import { FindField } from './find-field';
import { RunHeader } from './run-header';
import { Timeline, WHOLE_RUN } from './timeline/timeline';
import { useEvidence } from './use-evidence';
import { useWholeRun } from './use-whole-run';
import { RUN_VIEWS } from './views';

const TYPING_PAUSE_MS = 150;
/** Browsers limit how often the URL may change. */
const URL_DELAY_MS = 120;

function parseZoom(text: string | null): Span {
  const [left = NaN, right = NaN] = text?.split('-').map(Number) ?? [];
  return left >= 0 && left < right && right <= 1 ? [left, right] : WHOLE_RUN;
}

export function RunScreen({ opening, neighbours }: { opening: InitialRun; neighbours: Neighbours }) {
  const { run, isWhole, error } = useWholeRun(opening);
  const { steps } = run;
  const stepAt = (number: number) => steps[number - (steps[0]?.number ?? 1)];
  const { search, path } = useView();
  const [chosen, setChosen] = useState(() => search.get('step'));
  const [view, setView] = useState(() => search.get('view'));
  const [span, setSpan] = useState(() => parseZoom(search.get('zoom')));
  const [sought, setSought] = useState(() => search.get('find') ?? '');
  const [isRaw, setRaw] = useState(() => search.has('raw'));
  const byId = useMemo(() => new Map(steps.map((step) => [step.id, step])), [steps]);
  const selected =
    byId.get(chosen ?? '') ??
    stepAt(Number(chosen)) ??
    steps.find(({ formerIds }) => formerIds?.includes(chosen ?? '')) ??
    byId.get(run.focusStep ?? '') ??
    steps.find(({ kind }) => kind !== 'event') ??
    steps[0];
  const number = selected?.number ?? 0;
  const select = (to: number) => stepAt(to) && setChosen(stepAt(to)?.id ?? null);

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

  const matches = useFetched<string[]>(
    sought ? url(`/api/ui/runs/${run.id}/find`, { text: sought }) : null,
    TYPING_PAUSE_MS,
  ).data;
  const found = useMemo(() => (matches ? new Set(matches) : null), [matches]);
  const errors = useMemo(() => steps.filter(isErrorStep), [steps]);
  const hits = useMemo(() => steps.filter(({ id }) => found?.has(id)), [steps, found]);
  /** To the next of some steps in a direction, wrapping round. */
  function jump(among: StepView[], way: 1 | -1) {
    const target =
      way > 0
        ? (among.find((step) => step.number > number) ?? among[0])
        : (among.findLast((step) => step.number < number) ?? among.at(-1));
    if (target) select(target.number);
  }
  const { evidence, holders, error: evidenceError } = useEvidence(opening, sought, TYPING_PAUSE_MS);
  const [holder] = holders;
  const seek = (way: 1 | -1) => (hits.length === 0 && holder ? rememberInUrl({ artifact: holder }) : jump(hits, way));
  const showFirstHit = useEffectEvent(
    (among: StepView[]) => void (selected && !among.includes(selected) && jump(among, 1)),
  );
  useEffect(() => showFirstHit(hits), [hits]);

  useEffect(() => rememberOpened(run.id), [run.id]);

  const finder = useRef<HTMLInputElement>(null);
  useHotkeys({
    e: () => jump(errors, 1),
    E: () => jump(errors, -1),
    n: () => seek(1),
    N: () => seek(-1),
    f: () => finder.current?.select(),
  });

  const shown = RUN_VIEWS.find(({ id }) => id === view) ?? RUN_VIEWS[0];
  function openStep(step: string) {
    setChosen(step);
    setView('steps');
  }
  const position = selected ? hits.indexOf(selected) + 1 : 0;
  return (
    <div className="flex h-full flex-col">
      <RunHeader run={run} neighbours={neighbours} sought={sought} onChoose={setChosen} />
      {evidence && (
        <EvidencePanel
          evidence={evidence}
          hasPassed={run.status === 'passed'}
          inRun={{ onChoose: setChosen, sought, holders }}
        />
      )}
      {!evidence && run.grades.some(({ hasChecks }) => hasChecks) && (
        <p className="shrink-0 border-b px-5 py-2 text-muted">{evidenceError ?? 'Loading the checks…'}</p>
      )}
      {selected ? (
        <>
          {isWhole ? (
            <Timeline run={run} selected={selected} view={span} onView={setSpan} onSelect={select} />
          ) : (
            <p role="status" className="grid h-[132px] shrink-0 place-items-center border-b text-muted">
              {error ?? `Loading the timeline of ${formatCount(opening.stepCount)} steps…`}
            </p>
          )}
          <div className="flex min-h-60 flex-1 basis-0 flex-col max-lg:min-h-[32rem]">
            <div className="flex shrink-0 flex-wrap items-center border-b pl-5">
              <nav aria-label="View" className="segments my-1.5">
                {RUN_VIEWS.map(({ id, name }) => (
                  <button key={id} type="button" aria-pressed={id === shown?.id} onClick={() => setView(id)}>
                    {name}
                  </button>
                ))}
              </nav>
              <div className="-mb-px min-w-0 flex-1 basis-72">
                <FindField
                  ref={finder}
                  label="Find in the run"
                  sought={sought}
                  matches={found && { position, total: hits.length }}
                  elsewhere={
                    holder && (
                      <button type="button" className="link-accent" onClick={() => seek(1)}>
                        In {holder.split('/').at(-1)}
                      </button>
                    )
                  }
                  onSeek={setSought}
                  onMove={seek}
                >
                  <Button look="ghost" disabled={!errors.length} onClick={() => jump(errors, 1)}>
                    <CircleX aria-hidden /> Next error
                  </Button>
                </FindField>
              </div>
            </div>
            {shown && (
              <shown.View
                run={run}
                isWhole={isWhole}
                selected={selected}
                sought={sought}
                found={found}
                isRaw={isRaw}
                setRaw={setRaw}
                onSelect={select}
                onOpenStep={openStep}
              />
            )}
          </div>
        </>
      ) : (
        <PanelNote>This run has no steps: its file stops before the agent did anything.</PanelNote>
      )}
    </div>
  );
}
