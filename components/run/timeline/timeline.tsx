'use client';

import { ShieldX, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useRef } from 'react';
import type { Span } from '@/lib/features/runs/timeline/axis';
import { type Bar, type Lane, layOut, placeSteps, windowAround } from '@/lib/features/runs/timeline/layout';
import type { RunDetail, StepView } from '@/lib/features/runs/types';
import { getElapsedMs } from '@/lib/model/step';
import { formatCount, formatDuration, formatTokens } from '@/lib/util/numbers';
import { Button } from '../../ui/button';
import { cx } from '../../ui/cx';
import { useHotkeys } from '../../ui/use-hotkeys';
import { Swatch } from '../../ui/viewer';
import { getStepLabel } from '../step-labels';
import { TONES } from './tones';
import { Bars, ContextTrack, type Frame, getBarBox, LANE_PADDING, laneHeight, ROW, Ruler, ScreenBand } from './tracks';
import { type Point, usePointer } from './use-pointer';

export const WHOLE_RUN: Span = [0, 1];
const REACH = 12;
const COMPACT_ROWS = 2;
const MAX_MARKS = 200;

interface TimelineProps {
  run: RunDetail;
  selected: StepView | undefined;
  /** The numbers of the steps that a conversation has on screen. */
  onScreen: number[] | null;
  /** For a view that needs the height. */
  isCompact: boolean;
  view: Span;
  onView(view: Span): void;
  onSelect(stepNumber: number): void;
}

/** A step's own bar, else that of the model call that wrote it. */
function findStepBar(lane: Lane | undefined, number: number): Bar | undefined {
  const holding = lane?.bars.filter(({ steps }) => steps[0] <= number && number <= steps[1]) ?? [];
  return holding.find(({ call }) => !call) ?? holding[0];
}

/** The bar nearest a point. A thin one wins over a wide one beside it, or it could never be hit. */
function barAt(lanes: Lane[], frame: Frame, point: Point | null): Bar | undefined {
  if (!point?.lane) return undefined;
  const row = Math.floor((point.lane.y - LANE_PADDING) / ROW);
  let best: { bar?: Bar; cost: number } = { cost: REACH };
  for (const bar of lanes[point.lane.index]?.bars ?? []) {
    if (bar.end < frame.view[0] || bar.start > frame.view[1]) continue;
    const { x, width } = getBarBox(frame, bar);
    const cost = Math.max(x - point.x, point.x - x - width, 0) + Math.min(width, 8) / 3 + (bar.row === row ? 0 : 6);
    if (cost < best.cost) best = { bar, cost };
  }
  return best.bar;
}

export function Timeline({ run, selected, onScreen, isCompact, view, onView, onSelect }: TimelineProps) {
  const { steps, calls, threads } = run;
  const timeline = useMemo(
    () => layOut({ steps, calls, threads }, isCompact ? COMPACT_ROWS : undefined),
    [steps, calls, threads, isCompact],
  );
  const { lanes, isTimed, axis } = timeline;
  const peak = useMemo(
    () => lanes.flatMap(({ context }) => context).reduce((most, { tokens }) => Math.max(most, tokens), 0),
    [lanes],
  );
  const tones = useMemo(() => new Set<string>(lanes.flatMap(({ bars }) => bars.map(({ tone }) => tone))), [lanes]);
  const { inset, width, pointer, drag, handlers, shareAt } = usePointer({
    view,
    onView,
    onClick(point) {
      const bar = barAt(lanes, frame, point);
      if (bar) onSelect(bar.steps[0]);
    },
  });
  const frame: Frame = { view, width };
  const current = useMemo(
    () =>
      selected &&
      findStepBar(
        lanes.find(({ thread }) => thread === selected.thread),
        selected.number,
      ),
    [lanes, selected],
  );
  const broken = useMemo(() => {
    const ids = new Set(run.violations.map(({ step }) => step));
    return run.steps.filter(({ id }) => ids.has(id)).slice(0, MAX_MARKS);
  }, [run]);
  const band = useMemo(() => onScreen && placeSteps(lanes, onScreen), [lanes, onScreen]);
  const size = view[1] - view[0];
  const zoom = (factor: number) => {
    const isInView = current && current.start >= view[0] && current.start <= view[1];
    onView(windowAround(isInView ? current.start : view[0] + size / 2, size * factor));
  };
  useHotkeys({ '+': () => zoom(0.5), '=': () => zoom(0.5), '-': () => zoom(2), '0': () => onView(WHOLE_RUN) });

  // Pans to the selected step, except on first render, so that the zoom in a link is kept.
  const followed = useRef(current);
  const follow = useEffectEvent((bar: Bar | undefined) => {
    if (bar && bar !== followed.current && (bar.end < view[0] || bar.start > view[1]))
      onView(windowAround(bar.start, size));
    followed.current = bar;
    handlers.ref.current?.querySelector('[data-current=true]')?.scrollIntoView({ block: 'nearest' });
  });
  useEffect(() => follow(current), [current]);

  const hovered = drag ? undefined : barAt(lanes, frame, pointer);
  const contextHere =
    pointer && lanes[pointer.lane?.index ?? 0]?.context.findLast(({ at }) => at <= shareAt(pointer.x))?.tokens;
  return (
    <section aria-label="Timeline" className="shrink-0 border-b px-5 pb-2">
      <div className="flex min-h-9 items-center gap-x-3 text-xs text-muted max-sm:flex-wrap max-sm:pt-1.5">
        {Object.entries(TONES).map(
          ([tone, { name, fill }]) =>
            tones.has(tone) && (
              <span key={tone} className="flex items-center gap-1.5 whitespace-nowrap">
                <Swatch colour={fill} />
                {name}
              </span>
            ),
        )}
        {broken.length > 0 && (
          <span className="flex items-center gap-1 whitespace-nowrap">
            <ShieldX aria-hidden className="size-3 text-bad" />
            Broke a contract
          </span>
        )}
        <span className="ml-auto truncate max-lg:hidden">
          {!isTimed
            ? 'In step order: the file has too few times. '
            : axis.stretches.length > 1 && 'Hatched gaps are folded idle time. '}
          Drag to zoom.
        </span>
        <span className="-mr-1.5 flex max-lg:ml-auto">
          {size < 1 && (
            <Button look="ghost" onClick={() => onView(WHOLE_RUN)}>
              Show all
            </Button>
          )}
          <Button look="ghost" label="Zoom out" disabled={size >= 1} onClick={() => zoom(2)}>
            <ZoomOut />
          </Button>
          <Button look="ghost" label="Zoom in" onClick={() => zoom(0.5)}>
            <ZoomIn />
          </Button>
        </span>
      </div>
      <div {...handlers} data-testid="timeline" className="relative select-none">
        <div className="pointer-events-none absolute inset-y-0 right-0 overflow-hidden" style={{ left: inset }}>
          {width > 0 && band && <ScreenBand span={band} {...frame} />}
          {width > 0 && <Ruler timeline={timeline} {...frame} />}
        </div>
        <div data-plot className="h-5 cursor-crosshair" style={{ marginLeft: inset }} />
        <div className="relative max-h-[24dvh] overflow-x-hidden overflow-y-auto">
          {lanes.map((lane, index) => (
            <div key={lane.thread} data-current={lane.thread === selected?.thread} className="flex border-t">
              <button
                type="button"
                title={lane.name}
                onClick={() => lane.bars[0] && onSelect(lane.bars[0].steps[0])}
                style={{ width: inset }}
                className={cx(
                  'h-6 shrink-0 truncate pr-3 text-left text-xs hover:text-accent',
                  lane.thread === selected?.thread ? 'font-medium' : 'text-muted',
                )}
              >
                {lane.name}
              </button>
              <svg
                aria-hidden="true"
                data-plot
                data-lane={index}
                width={width}
                height={laneHeight(lane)}
                className={cx('shrink-0', hovered ? 'cursor-pointer' : 'cursor-crosshair')}
              >
                {width > 0 && <Bars lane={lane} steps={run.steps} {...frame} />}
                {broken.map(({ thread, number }) => {
                  const bar = width > 0 && thread === lane.thread && findStepBar(lane, number);
                  return bar && <ViolationMark key={number} box={getBarBox(frame, bar)} />;
                })}
                {current && width > 0 && lane.thread === selected?.thread && (
                  <Outline box={getBarBox(frame, current)} limit={width} />
                )}
              </svg>
            </div>
          ))}
        </div>
        {peak > 0 && (
          <div className="relative flex border-y">
            <p className="shrink-0 pt-1 text-xs text-muted" style={{ width: inset }}>
              Tokens in context
              <span className="block text-[11px] tabular-nums">0 to {formatTokens(peak)}</span>
            </p>
            <div data-plot className="min-w-0 cursor-crosshair overflow-hidden">
              {width > 0 && <ContextTrack lanes={lanes} peak={peak} {...frame} />}
            </div>
          </div>
        )}
        {drag && (
          <div
            className="pointer-events-none absolute inset-y-0 border-x border-accent bg-accent/15"
            style={{ left: inset + drag[0], width: drag[1] - drag[0] }}
          />
        )}
        {pointer && pointer.x > 0 && !drag && (hovered || (!pointer.lane && contextHere)) && (
          <div
            role="tooltip"
            className="pointer-events-none absolute z-20 w-max max-w-96 rounded-md border border-edge bg-page px-2 py-1 text-xs shadow-lg"
            style={{
              top: pointer.clientY - (handlers.ref.current?.getBoundingClientRect().top ?? 0) + 16,
              ...(pointer.x > width / 2 ? { right: width - pointer.x } : { left: inset + pointer.x }),
            }}
          >
            {hovered && <BarSummary bar={hovered} steps={run.steps} />}
            {contextHere && <p className="text-muted">{formatCount(contextHere)} tokens in context</p>}
          </div>
        )}
      </div>
    </section>
  );
}

function ViolationMark({ box }: { box: ReturnType<typeof getBarBox> }) {
  return (
    <ShieldX
      data-testid="violation-mark"
      x={box.x + box.width / 2 - 8}
      y={box.y}
      size={16}
      className="fill-page text-bad"
    />
  );
}

function Outline({ box, limit }: { box: ReturnType<typeof getBarBox>; limit: number }) {
  const [left, right] = [Math.max(box.x - 1.5, 1), Math.min(box.x + box.width + 1.5, limit - 1)];
  if (right <= left) return null;
  return (
    <rect
      x={left}
      y={box.y - 1.5}
      width={right - left}
      height={box.height + 3}
      rx={3}
      fill="none"
      strokeWidth={1.5}
      className="stroke-ink"
    />
  );
}

function BarSummary({ bar, steps }: { bar: Bar; steps: StepView[] }) {
  const step = steps[bar.steps[0] - 1];
  if (!step) return null;
  const took = bar.call || step.kind === 'tool' ? getElapsedMs(bar.call ?? step) : null;
  const facts = [
    bar.call ? (bar.call.model ?? 'Model') : getStepLabel(step),
    `step ${step.number}`,
    took !== null && formatDuration(took),
  ];
  return (
    <>
      <p className="font-medium">{facts.filter(Boolean).join(' · ')}</p>
      <p className="truncate">{step.summary}</p>
    </>
  );
}
