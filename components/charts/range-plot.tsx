// Plots small enough for a table cell. Cells of one column share a scale, so that the column reads as one chart.
import type { ReactNode } from 'react';

/** From a value to its place across the plot, 0 to 1. */
export type Scale = (value: number) => number;

export const linearScale =
  (low: number, high: number): Scale =>
  (value) =>
    (value - low) / (high - low || 1);

export function logScale(low: number, high: number): Scale {
  const scale = linearScale(Math.log(low), Math.log(high));
  return (value) => scale(Math.log(Math.max(value, low)));
}

export interface Axis {
  scale: Scale;
  ticks: number[];
}

export const SHARE_AXIS: Axis = { scale: linearScale(0, 1), ticks: [0, 0.25, 0.5, 0.75, 1] };

const at = (scale: Scale, value: number) => `${(scale(value) * 100).toFixed(2)}%`;

function Plot({ axis: { scale, ticks }, colour, children }: { axis: Axis; colour: string; children: ReactNode }) {
  return (
    <svg aria-hidden className="-my-1.5 block h-8 w-full overflow-visible" stroke={colour} fill={colour}>
      {ticks.map((tick) => (
        <line key={tick} x1={at(scale, tick)} x2={at(scale, tick)} y2="100%" stroke="var(--color-line)" />
      ))}
      {children}
    </svg>
  );
}

function Whisker({ scale, ends }: { scale: Scale; ends: readonly [number, number] }) {
  const [low, high] = [at(scale, ends[0]), at(scale, ends[1])];
  return (
    <g strokeWidth={1.5}>
      <line x1={low} x2={high} y1={16} y2={16} />
      <line x1={low} x2={low} y1={12} y2={20} />
      <line x1={high} x2={high} y1={12} y2={20} />
    </g>
  );
}

export function AxisLabels({ axis: { scale, ticks }, format }: { axis: Axis; format(tick: number): string }) {
  return (
    <svg aria-hidden className="block h-4 w-full overflow-visible fill-muted text-[11px] font-normal tabular-nums">
      {ticks.map((tick) => (
        <text key={tick} x={at(scale, tick)} y={12} textAnchor="middle">
          {format(tick)}
        </text>
      ))}
    </svg>
  );
}

interface IntervalPlotProps {
  axis: Axis;
  colour: string;
  value: number | null;
  interval: readonly [number, number] | null;
  /** A value to compare with, drawn as a line. */
  reference?: number;
}

/** A dot on its interval. */
export function IntervalPlot({ axis, colour, value, interval, reference }: IntervalPlotProps) {
  const mark = reference === undefined ? null : at(axis.scale, reference);
  return (
    <Plot axis={axis} colour={colour}>
      {mark && <line x1={mark} x2={mark} y2="100%" stroke="var(--color-muted)" />}
      {interval && <Whisker scale={axis.scale} ends={interval} />}
      {value !== null && <circle cx={at(axis.scale, value)} cy={16} r={3.5} />}
    </Plot>
  );
}

export type FiveNumbers = readonly [
  low: number,
  lowerQuartile: number,
  median: number,
  upperQuartile: number,
  high: number,
];

export function BoxPlot({
  axis,
  colour,
  values: [low, from, median, to, high],
}: {
  axis: Axis;
  colour: string;
  values: FiveNumbers;
}) {
  const { scale } = axis;
  return (
    <Plot axis={axis} colour={colour}>
      <Whisker scale={scale} ends={[low, high]} />
      <rect
        x={at(scale, from)}
        width={`${((scale(to) - scale(from)) * 100).toFixed(2)}%`}
        y={10}
        height={12}
        rx={2}
        fill={`color-mix(in oklab, ${colour} 30%, var(--color-page))`}
      />
      <line x1={at(scale, median)} x2={at(scale, median)} y1={10} y2={22} strokeWidth={2.5} />
    </Plot>
  );
}
