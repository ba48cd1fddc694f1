'use client';

import { Bar, BarChart, type BarShapeProps, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { AXIS, GRID, TOOLTIP, TooltipBox, useChartLink } from './parts';

export interface ChartRow {
  name: string;
  colour: string;
  href: string;
  value: number | null;
  text: string;
  /** With an interval the value is a dot on a whisker; without, a bar. */
  interval?: [number, number] | null;
}

export const CHART_ROW_HEIGHT = 26;
const AXIS_HEIGHT = 24;

/** A row an item, with no names of its own: several of these stand side by side and share a column of names. */
export function RowChart({
  label,
  rows,
  format,
  isShare,
}: {
  label: string;
  rows: ChartRow[];
  format(value: number): string;
  isShare?: boolean;
}) {
  const followLink = useChartLink((index) => rows[index]?.href);
  const data = rows.map((row, index) => ({ index, span: row.interval ?? [0, row.value ?? 0] }));
  const shape = ({ x, y, width, height, originalDataIndex }: BarShapeProps) => {
    const row = rows[originalDataIndex];
    const middle = y + height / 2;
    if (!row || row.value === null)
      return (
        <text x={x + 4} y={middle + 4} className="fill-muted text-[11px]">
          unknown
        </text>
      );
    if (!row.interval)
      return <rect x={x} y={middle - 5} width={Math.max(width, 1)} height={10} rx={2} fill={row.colour} />;
    const [low, high] = row.interval;
    return (
      <g stroke={row.colour} strokeWidth={1.5}>
        <path d={`M${x} ${middle - 4}v8m0 -4h${width}m0 -4v8`} fill="none" />
        <circle cx={x + (width * (row.value - low)) / (high - low)} cy={middle} r={4} fill={row.colour} />
      </g>
    );
  };
  return (
    <BarChart
      responsive
      aria-label={label}
      layout="vertical"
      data={data}
      style={{ width: '100%', height: rows.length * CHART_ROW_HEIGHT + AXIS_HEIGHT, cursor: 'pointer' }}
      margin={{ top: 0, right: 26, bottom: 0, left: 16 }}
      onClick={followLink}
    >
      <CartesianGrid {...GRID} horizontal={false} />
      <XAxis
        {...AXIS}
        type="number"
        height={AXIS_HEIGHT}
        orientation="top"
        tickCount={3}
        niceTicks="snap125"
        tickFormatter={format}
        domain={[0, isShare ? 1 : 'auto']}
        {...(isShare && { ticks: [0, 0.25, 0.5, 0.75, 1] })}
      />
      <YAxis type="category" dataKey="index" hide />
      <Tooltip
        {...TOOLTIP}
        allowEscapeViewBox={{ y: true }}
        content={({ active, label: index }) => {
          const row = active ? rows[Number(index)] : undefined;
          return row && <TooltipBox title={row.name} rows={[{ name: label, value: row.text, colour: row.colour }]} />;
        }}
      />
      <Bar dataKey="span" shape={shape} isAnimationActive={false} />
    </BarChart>
  );
}
