'use client';

import { ChevronDown, ChevronUp, CircleX, Search } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { formatCount } from '@/lib/display/numbers';
import type { Neighbours, RunOpening, StepView } from '@/lib/model/reports';
import { isErrorStep } from '@/lib/model/step';
import type { Span } from '@/lib/timeline/axis';
import { rememberOpened } from '../runs/use-cursor';
import { useFetched } from '../ui/api';
import { Button } from '../ui/button';
import { Key, PanelNote } from '../ui/page';
import { url } from '../ui/urls';
import { useHotkeys } from '../ui/use-hotkeys';
import { rememberInUrl, useView } from '../ui/use-view';
import { RunHeader } from './run-header';
import { StepList } from './step-list';
import { StepPane } from './step-pane';
import { Timeline, WHOLE_RUN } from './timeline/timeline';
import { useWholeRun } from './use-whole-run';

const TYPING_PAUSE_MS = 150;
/** Browsers limit how often the URL may change. */
const URL_DELAY_MS = 120;

function parseZoom(text: string | null): Span {
  const [left = NaN, right = NaN] = text?.split('-').map(Number) ?? [];
  return left >= 0 && left < right && right <= 1 ? [left, right] : WHOLE_RUN;
}

export function RunScreen({ opening, neighbours }: { opening: RunOpening; neighbours: Neighbours }) {
  const { run, isWhole, error } = useWholeRun(opening);
  const { steps } = run;
  const stepAt = (number: number) => steps[number - (steps[0]?.number ?? 1)];
  const { search, path } = useView();
  const [chosen, setChosen] = useState(() => search.get('step'));
  const [view, setView] = useState(() => parseZoom(search.get('zoom')));
  const [sought, setSought] = useState(() => search.get('find') ?? '');
  const [isRaw, setRaw] = useState(() => search.has('raw'));
  const byId = useMemo(() => new Map(steps.map((step) => [step.id, step])), [steps]);
  const selected =
    byId.get(chosen ?? '') ??
    stepAt(Number(chosen)) ??
    byId.get(run.focusStep ?? '') ??
    steps.find(({ kind }) => kind !== 'event') ??
    steps[0];
  const number = selected?.number ?? 0;
  const select = (to: number) => stepAt(to) && setChosen(stepAt(to)?.id ?? null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a live run's refresh puts back the URL that the router knows
  useEffect(() => {
    const zoom = view[1] - view[0] < 1 ? view.map((edge) => edge.toFixed(7).replace(/\.?0+$/, '')).join('-') : null;
    const timer = setTimeout(
      () =>
        location.pathname === path &&
        rememberInUrl({ step: chosen, zoom, find: sought, raw: isRaw ? 1 : null }, { quiet: true }),
      URL_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [chosen, view, sought, isRaw, path, run]);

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
  const showFirstHit = useEffectEvent(
    (among: StepView[]) => void (selected && !among.includes(selected) && jump(among, 1)),
  );
  useEffect(() => showFirstHit(hits), [hits]);

  useEffect(() => rememberOpened(run.id), [run.id]);

  const finder = useRef<HTMLInputElement>(null);
  useHotkeys({
    j: () => select(number + 1),
    k: () => select(number - 1),
    e: () => jump(errors, 1),
    E: () => jump(errors, -1),
    n: () => jump(hits, 1),
    N: () => jump(hits, -1),
    f: () => finder.current?.select(),
  });

  const position = selected ? hits.indexOf(selected) + 1 : 0;
  return (
    <div className="flex h-full min-h-[600px] flex-col">
      <RunHeader run={run} neighbours={neighbours} sought={sought} onChoose={setChosen} />
      {selected ? (
        <>
          {isWhole ? (
            <Timeline run={run} selected={selected} view={view} onView={setView} onSelect={select} />
          ) : (
            <p role="status" className="grid h-[132px] shrink-0 place-items-center border-b text-muted">
              {error ?? `Loading the timeline of ${formatCount(opening.stepCount)} steps…`}
            </p>
          )}
          <div className="grid min-h-0 flex-1 max-lg:grid-rows-2 lg:grid-cols-[minmax(0,9fr)_minmax(0,11fr)]">
            <div className="flex min-h-0 min-w-0 flex-col max-lg:border-b lg:border-r">
              <div className="flex h-10 shrink-0 items-center gap-1 border-b pr-2 pl-5">
                <Search aria-hidden className="size-3.5 shrink-0 text-muted" />
                <input
                  ref={finder}
                  aria-label="Find in the run"
                  placeholder="Find in the run"
                  spellCheck={false}
                  className="h-7 min-w-0 flex-1 rounded-md px-1.5"
                  value={sought}
                  onChange={({ target }) => setSought(target.value)}
                  onKeyDown={({ key, shiftKey, currentTarget }) => {
                    if (key === 'Enter') jump(hits, shiftKey ? -1 : 1);
                    if (key === 'Escape') currentTarget.blur();
                  }}
                />
                {found && (
                  <>
                    <span role="status" className="shrink-0 px-1 text-xs text-muted tabular-nums">
                      {hits.length
                        ? `${position ? formatCount(position) : '–'} of ${formatCount(hits.length)}`
                        : 'Not found'}
                    </span>
                    <Button look="ghost" label="Previous match" disabled={!hits.length} onClick={() => jump(hits, -1)}>
                      <ChevronUp />
                    </Button>
                    <Button look="ghost" label="Next match" disabled={!hits.length} onClick={() => jump(hits, 1)}>
                      <ChevronDown />
                    </Button>
                  </>
                )}
                <Button look="ghost" disabled={!errors.length} onClick={() => jump(errors, 1)}>
                  <CircleX aria-hidden /> Next error
                </Button>
              </div>
              <StepList key={String(isWhole)} run={run} selected={number} found={found} onSelect={select} />
              <p className="h-8 shrink-0 truncate border-t px-5 text-xs leading-8 text-muted max-lg:hidden">
                <Key>j</Key> <Key>k</Key> step, <Key>e</Key> error, <Key>f</Key> find, <Key>r</Key> raw, <Key>+</Key>{' '}
                <Key>-</Key> zoom, <Key>[</Key> <Key>]</Key> run
              </p>
            </div>
            <StepPane run={run} step={selected} isWhole={isWhole} sought={sought} isRaw={isRaw} setRaw={setRaw} />
          </div>
        </>
      ) : (
        <PanelNote>This run has no steps: its file stops before the agent did anything.</PanelNote>
      )}
    </div>
  );
}
