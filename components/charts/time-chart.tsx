'use client';

import { type ReactNode, useId } from 'react';
import { Bar, CartesianGrid, ComposedChart, Line, Rectangle, Tooltip, XAxis, YAxis } from 'recharts';
import { MarkLink, Point, Stripes, useColumnLinks } from './marks';
import { AXIS, BASELINE, GRID, type Series, TOOLTIP, TooltipBox } from './parts';

export interface TimePoint {
  label: string;
  title: string;
  /** The list behind one series' mark; with no series, behind the whole column. */
  hrefOf(key?: string): string;
  values: Record<string, number | null>;
}

interface TimeChartProps {
  label: string;
  points: TimePoint[];
  series: Series[];
  format(value: number): string;
  formatTick?(value: number): string;
  /** Shares are lines from 0 to 1; amounts are stacked bars. */
  isShare?: boolean;
  /** A line runs on past a point that it has no value for. */
  joinsGaps?: boolean;
  height?: number;
}

export function TimeChart({
  label,
  points,
  series,
  format,
  formatTick = format,
  isShare,
  joinsGaps,
  height = 200,
}: TimeChartProps) {
  const { onClick, ...frame } = useColumnLinks((index) => points[index]?.hrefOf());
  const id = useId();
  const data = points.map((point, index) => ({ ...point, index }));
  const renderTooltip = (point: TimePoint | undefined) => {
    const rows = series.flatMap(({ key, name, ...paint }) => {
      const value = point?.values[key];
      return typeof value === 'number' ? [{ name, paint, value: format(value) }] : [];
    });
    return point && rows.length > 0 ? <TooltipBox title={point.title} href={point.hrefOf()} rows={rows} /> : null;
  };
  function renderMark({ key, name }: Series, index: number, mark: ReactNode) {
    const [point, value] = [points[index], points[index]?.values[key]];
    if (!point || typeof value !== 'number' || (value === 0 && !isShare)) return <g key={index} />;
    return (
      <MarkLink key={index} href={point.hrefOf(key)} label={`${point.title} · ${name}: ${format(value)}`}>
        {mark}
      </MarkLink>
    );
  }
  return (
    <div {...frame}>
      <ComposedChart
        responsive
        aria-label={label}
        data={data}
        style={{ width: '100%', height, cursor: 'pointer' }}
        margin={{ top: 16, right: 40, bottom: 4, left: 8 }}
        barCategoryGap="12%"
        onClick={onClick}
      >
        <defs>
          {series.map(
            ({ key, ...one }, place) => one.stripes !== undefined && <Stripes key={key} id={id + place} {...one} />,
          )}
        </defs>
        <CartesianGrid {...GRID} vertical={false} />
        <XAxis
          {...BASELINE}
          dataKey="index"
          scale="band"
          minTickGap={32}
          tickFormatter={(index: number) => points[index]?.label ?? ''}
        />
        <YAxis
          {...AXIS}
          width={56}
          tickFormatter={formatTick}
          domain={isShare ? [0, 1] : [0, 'auto']}
          niceTicks="snap125"
          {...(isShare && { ticks: [0, 0.25, 0.5, 0.75, 1] })}
        />
        <Tooltip
          {...TOOLTIP}
          cursor={{ stroke: 'var(--color-edge)' }}
          content={({ active, label: index }) => (active ? renderTooltip(points[Number(index)]) : null)}
        />
        {series.map((one, place) => {
          const { key, name, colour, dash, shape, stripes } = one;
          const shared = { name, isAnimationActive: false, dataKey: (point: TimePoint) => point.values[key] ?? null };
          return isShare ? (
            <Line
              key={key}
              {...shared}
              stroke={colour}
              strokeWidth={1.5}
              strokeDasharray={dash}
              connectNulls={joinsGaps}
              activeDot={false}
              dot={({ cx = 0, cy = 0, payload }) =>
                renderMark(one, payload.index, <Point x={cx} y={cy} size={20} colour={colour} shape={shape} />)
              }
            />
          ) : (
            <Bar
              key={key}
              {...shared}
              stackId="all"
              maxBarSize={56}
              shape={({ x, y, width, height, payload }) =>
                renderMark(
                  one,
                  payload.index,
                  <Rectangle
                    {...{ x, y, width, height }}
                    fill={stripes === undefined ? colour : `url(#${id}${place})`}
                  />,
                )
              }
            />
          );
        })}
      </ComposedChart>
    </div>
  );
}
