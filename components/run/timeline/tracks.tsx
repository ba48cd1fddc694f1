// The drawn parts of the timeline. Each maps shares of the run to pixels through the same window.
import { memo } from 'react';
import type { Span } from '@/lib/features/runs/timeline/axis';
import { type Bar, type Lane, type Timeline, visibleBars } from '@/lib/features/runs/timeline/layout';
import type { StepView } from '@/lib/features/runs/types';
import { formatCount, formatDuration } from '@/lib/util/numbers';
import { TONES } from './tones';

export interface Frame {
  view: Span;
  width: number;
}

export const ROW = 18;
export const LANE_PADDING = 4;
const MIN_BAR_PX = 3;

/** Clamped, because browsers misplace coordinates that are millions of pixels off screen. */
const toPixel = ({ view: [left, right], width }: Frame, at: number): number =>
  Math.min(Math.max(((at - left) / (right - left)) * width, -50), width + 50);

export function getBarBox(frame: Frame, bar: Bar) {
  // The run's last moment would fall just off the edge.
  const x = Math.min(toPixel(frame, bar.start), bar.start > frame.view[1] ? Infinity : frame.width - MIN_BAR_PX);
  return {
    x,
    y: LANE_PADDING + bar.row * ROW,
    width: Math.max(toPixel(frame, bar.end) - x - 1, MIN_BAR_PX),
    height: ROW - 2,
  };
}

export const laneHeight = (lane: Lane): number => lane.rows * ROW + 2 * LANE_PADDING - 2;

export const Bars = memo(function Bars({ lane, steps, ...frame }: Frame & { lane: Lane; steps: StepView[] }) {
  return visibleBars(lane.bars, frame.view, frame.width).map((bar) => {
    const box = getBarBox(frame, bar);
    const tool = bar.tone === 'model' ? undefined : steps[bar.steps[0] - 1]?.tool;
    const left = Math.max(box.x, 0);
    return (
      <g key={`${bar.tone}${bar.steps[0]}`} data-tone={bar.tone}>
        <rect
          {...box}
          rx={2}
          fill={TONES[bar.tone].fill}
          fillOpacity={bar.tone === 'model' ? 0.6 : !tool && box.width > 2 * MIN_BAR_PX ? 0.35 : 1}
        />
        {tool && box.x + box.width - left > tool.length * 6.5 + 10 && (
          <text x={left + 5} y={box.y + 12} className="fill-[#0d0f1c] text-[11px] font-medium">
            {tool}
          </text>
        )}
      </g>
    );
  });
});

/** The part of the run that a conversation has on screen. */
export function ScreenBand({ span: [start, end], ...frame }: Frame & { span: Span }) {
  const left = Math.min(toPixel(frame, start), start > frame.view[1] ? Infinity : frame.width - MIN_BAR_PX);
  return (
    <div
      data-testid="on-screen"
      style={{ left, width: Math.max(toPixel(frame, end) - left, MIN_BAR_PX) }}
      className="absolute inset-y-0 rounded-t-sm border-t-2 border-accent bg-accent/12"
    />
  );
}

const CONTEXT_HEIGHT = 40;

export const ContextTrack = memo(function ContextTrack({
  lanes,
  peak,
  ...frame
}: Frame & { lanes: Lane[]; peak: number }) {
  const y = (tokens: number) => (CONTEXT_HEIGHT - (tokens / peak) * (CONTEXT_HEIGHT - 6)).toFixed(1);
  return (
    <svg aria-hidden="true" width={frame.width} height={CONTEXT_HEIGHT} className="block">
      {lanes.map(({ thread, context, bars }, index) => {
        const columns = new Map(context.map(({ at, tokens }) => [Math.round(toPixel(frame, at)), tokens]));
        const [first] = columns;
        if (!first) return null;
        const end = toPixel(
          frame,
          bars.reduce((last, bar) => Math.max(last, bar.end), 0),
        );
        const line = `M${first[0]} ${y(first[1])}${[...columns].map(([x, tokens]) => `H${x}V${y(tokens)}`).join('')}H${end}`;
        return (
          <g key={thread}>
            {index === 0 && <path d={`${line}V${CONTEXT_HEIGHT}H${first[0]}Z`} className="fill-accent/10" />}
            <path
              d={line}
              fill="none"
              strokeWidth={index === 0 ? 1.5 : 1}
              className={index === 0 ? 'stroke-accent-fill' : 'stroke-muted'}
            />
          </g>
        );
      })}
    </svg>
  );
});

const TIME_STEPS = [
  1,
  2,
  5,
  10,
  20,
  50,
  100,
  200,
  500,
  ...[1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400].map((seconds) => seconds * 1000),
];
const COUNT_STEPS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);
const LABEL_ROOM = 84;

/** Precise enough to tell a tick from its neighbours, however far the zoom goes. */
function clockLabel(ms: number): string {
  if (ms === 0) return '0';
  if (ms < 1000) return `${ms} ms`;
  const [hours, minutes, seconds] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60, (ms % 60_000) / 1000];
  if (ms < 60_000) return `${seconds} s`;
  return [hours && `${hours}h`, minutes && `${minutes}m`, seconds && `${seconds}s`].filter(Boolean).join(' ');
}

/** The ticks, and a band over every track for each folded gap. */
export const Ruler = memo(function Ruler({ timeline: { axis, isTimed }, ...frame }: Frame & { timeline: Timeline }) {
  let free = -1;
  const ticks = axis
    .ticks(frame.view, frame.width / (LABEL_ROOM * 1.3), isTimed ? TIME_STEPS : COUNT_STEPS)
    .flatMap(({ offset, at }) => {
      const x = toPixel(frame, at);
      if (x < free || x > frame.width - LABEL_ROOM * 0.7) return [];
      free = x + LABEL_ROOM;
      return [{ x, label: isTimed ? clockLabel(offset) : `step ${formatCount(offset + 1)}` }];
    });
  const folds = axis.stretches.filter(
    ({ isFolded, start, end }) => isFolded && end > frame.view[0] && start < frame.view[1],
  );
  return (
    <>
      {ticks.map(({ x, label }) => (
        <div
          key={x}
          style={{ left: x }}
          className="absolute inset-y-0 border-l pl-1 text-[11px] leading-5 whitespace-nowrap text-muted tabular-nums"
        >
          {label}
        </div>
      ))}
      {folds.map(({ from, to, start, end }) => {
        const width = toPixel(frame, end) - toPixel(frame, start);
        return (
          <div
            key={from}
            data-testid="fold"
            style={{ left: toPixel(frame, start), width }}
            className="absolute top-5 bottom-0 flex items-end justify-center bg-[repeating-linear-gradient(135deg,var(--color-line)_0_1.5px,transparent_1.5px_5px)] text-[10px] whitespace-nowrap text-muted"
          >
            {width > 26 && (
              <span className="rounded-xs bg-page px-0.5 leading-3.5">
                {formatDuration(to - from).split(/(?<=[a-z]) /)[0]}
              </span>
            )}
          </div>
        );
      })}
    </>
  );
});
