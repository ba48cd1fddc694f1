'use client';

import {
  CartesianGrid,
  ErrorBar,
  ReferenceLine,
  Scatter,
  ScatterChart,
  type ScatterShapeProps,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { extent } from '@/lib/util/collections';
import { formatPercent } from '@/lib/util/numbers';
import { oneLine } from '@/lib/util/text';
import type { Paint } from '../ui/paint';
import { MarkLink, Point } from './marks';
import { AXIS, BASELINE, GRID, TOOLTIP, TooltipBox } from './parts';
import { logScale } from './range-plot';

export interface FrontPoint extends Paint {
  name: string;
  href: string;
  price: number;
  /** From 0 to 1. */
  quality: number;
  interval: [number, number];
  facts: { name: string; value: string }[];
}

interface FrontChartProps {
  label: string;
  points: FrontPoint[];
  /** The points that no other beats, cheapest first. */
  front: FrontPoint[];
  ticksFor(low: number, high: number): number[];
  formatPrice(price: number): string;
}

const MAX_LABELS = 6;
const MAX_LABEL_LENGTH = 36;
/** In pixels, on average. */
const LETTER_WIDTH = 6.2;
const AXIS_WIDTH = 56;
/** As shares of the plot: labels closer than this would overlap. */
const LABEL_ROOM = { across: 0.3, down: 0.08 };

/** Quality against price on a logarithmic axis, where a price of zero sits at the left edge. */
export function FrontChart({ label, points, front, ticksFor, formatPrice }: FrontChartProps) {
  const [low, high] = extent(points.map(({ price }) => price || null));
  const ticks = ticksFor(low ?? 1, high ?? 1);
  const [left = 1, right = 1] = [ticks[0], ticks.at(-1)];
  const across = logScale(left, right);
  const labelled: FrontPoint[] = [];
  for (const point of [...front.toReversed(), ...(points.length > MAX_LABELS ? [] : points)]) {
    const isCrowded = labelled.some(
      ({ price, quality }) =>
        Math.abs(across(price) - across(point.price)) < LABEL_ROOM.across &&
        Math.abs(quality - point.quality) < LABEL_ROOM.down,
    );
    if (!isCrowded) labelled.push(point);
  }
  const data = points.map((point, index) => ({
    index,
    x: Math.max(point.price, left),
    y: point.quality,
    reach: [point.quality - point.interval[0], point.interval[1] - point.quality],
  }));
  const shape = ({ cx = 0, cy = 0, payload }: ScatterShapeProps) => {
    const point = points[payload.index];
    if (!point) return <g />;
    // The area above and left of the front has no points, so labels go there if they fit.
    const isOnRight = across(point.price) > LABEL_ROOM.across;
    const room = Math.min(MAX_LABEL_LENGTH, isOnRight ? Math.floor((cx - AXIS_WIDTH) / LETTER_WIDTH) - 1 : Infinity);
    return (
      <MarkLink href={point.href} label={`${point.name}: ${formatPercent(point.quality, 1)}`}>
        <Point x={cx} y={cy} size={64} colour={point.colour} shape={point.shape} isHollow={!front.includes(point)} />
        {labelled.includes(point) && (
          <text
            x={cx + (isOnRight ? -8 : 8)}
            y={isOnRight ? cy - 7 : cy + 17}
            textAnchor={isOnRight ? 'end' : 'start'}
            strokeWidth={3}
            className="fill-ink stroke-page text-[11px] [paint-order:stroke]"
          >
            {oneLine(point.name, room)}
          </text>
        )}
      </MarkLink>
    );
  };
  const corner = ({ price, quality }: FrontPoint) => ({ x: Math.max(price, left), y: quality });
  return (
    <ScatterChart
      responsive
      aria-label={label}
      style={{ width: '100%', height: 300 }}
      margin={{ top: 28, right: 32, bottom: 4, left: 0 }}
    >
      <CartesianGrid {...GRID} />
      <XAxis
        {...BASELINE}
        type="number"
        dataKey="x"
        scale="log"
        domain={[left, right]}
        ticks={ticks}
        tickFormatter={formatPrice}
      />
      <YAxis
        {...AXIS}
        type="number"
        dataKey="y"
        width={AXIS_WIDTH}
        domain={[0, 1]}
        ticks={[0, 0.25, 0.5, 0.75, 1]}
        tickFormatter={(share: number) => formatPercent(share)}
      />
      {front.slice(1).map((point, index) => (
        <ReferenceLine
          key={point.href}
          segment={[corner(front[index] ?? point), corner(point)]}
          stroke="var(--color-muted)"
          strokeDasharray="4 3"
        />
      ))}
      <Tooltip
        {...TOOLTIP}
        cursor={false}
        content={({ active, payload }) => {
          const point = active ? points[payload[0]?.payload.index] : undefined;
          return point && <TooltipBox title={point.name} rows={point.facts} />;
        }}
      />
      <Scatter data={data} shape={shape} isAnimationActive={false}>
        <ErrorBar
          dataKey="reach"
          direction="y"
          width={0}
          stroke="var(--color-edge)"
          pointerEvents="none"
          isAnimationActive={false}
        />
      </Scatter>
    </ScatterChart>
  );
}
