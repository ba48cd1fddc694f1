'use client';

import { Bar, BarChart, CartesianGrid, Rectangle, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Distribution } from '@/lib/features/usage/histogram';
import { formatCount, formatDurationTick, formatTokens } from '@/lib/util/numbers';
import { MarkLink, useColumnLinks } from './marks';
import { AXIS, BASELINE, GRID, TOOLTIP, TooltipBox } from './parts';

type Bin = Distribution['bins'][number];

interface HistogramProps {
  label: string;
  distribution: Distribution;
  /** What is counted: runs or calls. */
  unit: string;
  hrefOf(bin: Bin): string;
  height: number;
}

const MAX_TICKS = 6;
/** In pixels, so that one slow call among thousands can be seen and clicked. */
const MIN_BAR_HEIGHT = 3;

const nameBin = ({ from, to }: Bin): string => `${formatDurationTick(from)} to ${formatDurationTick(to)}`;

/** Bins grow with their values but are drawn equally wide, so the axis is close to logarithmic. */
export function Histogram({ label, distribution: { bins, p50, p95 }, unit, hrefOf, height }: HistogramProps) {
  const { onClick, ...frame } = useColumnLinks((index) => (bins[index]?.count ? hrefOf(bins[index]) : undefined));
  const data = bins.map((bin, index) => ({ ...bin, middle: index + 0.5 }));
  const edges = [...bins.map(({ from }) => from), bins.at(-1)?.to ?? 0];
  const stride = Math.ceil(edges.length / MAX_TICKS);
  const place = (ms: number) => {
    const index = Math.max(
      bins.findLastIndex(({ from }) => from <= ms),
      0,
    );
    const { from = 0, to = 1 } = bins[index] ?? {};
    return index + (ms - from) / (to - from);
  };
  const isCrowded = (place(p95) - place(p50)) / bins.length < 0.1;
  const marker = (name: string, ms: number, dx: number) => (
    <ReferenceLine
      x={place(ms)}
      stroke="var(--color-ink)"
      strokeDasharray="3 3"
      label={{
        value: name,
        position: 'top',
        offset: 9,
        dx: isCrowded ? dx : 0,
        fontSize: 11,
        fill: 'var(--color-muted)',
      }}
    />
  );
  return (
    <div {...frame}>
      <BarChart
        responsive
        aria-label={label}
        data={data}
        style={{ width: '100%', height, cursor: 'pointer' }}
        margin={{ top: 24, right: 28, bottom: 0, left: 0 }}
        barSize={`${88 / bins.length}%`}
        onClick={onClick}
      >
        <CartesianGrid {...GRID} vertical={false} />
        <XAxis
          {...BASELINE}
          type="number"
          dataKey="middle"
          domain={[0, bins.length]}
          interval={0}
          ticks={edges.map((_, index) => index).filter((index) => index % stride === 0)}
          tickFormatter={(index: number) => formatDurationTick(edges[index] ?? null)}
        />
        <YAxis
          {...AXIS}
          width={56}
          allowDecimals={false}
          tickCount={3}
          niceTicks="snap125"
          tickFormatter={formatTokens}
          label={{
            value: unit,
            angle: -90,
            position: 'insideLeft',
            offset: 16,
            dy: 12,
            fontSize: 11,
            fill: 'var(--color-muted)',
          }}
        />
        <Tooltip
          {...TOOLTIP}
          cursor={false}
          content={({ active, label: middle }) => {
            const bin = active ? bins[Math.floor(Number(middle))] : undefined;
            return (
              bin && (
                <TooltipBox
                  title={nameBin(bin)}
                  href={bin.count ? hrefOf(bin) : undefined}
                  rows={[{ name: unit, value: formatCount(bin.count) }]}
                />
              )
            );
          }}
        />
        <Bar
          dataKey="count"
          minPointSize={MIN_BAR_HEIGHT}
          shape={({ x, y, width, height: tall, payload: bin }) =>
            bin.count ? (
              <MarkLink href={hrefOf(bin)} label={`${nameBin(bin)} · ${unit}: ${formatCount(bin.count)}`}>
                <Rectangle {...{ x, y, width }} height={tall} radius={[2, 2, 0, 0]} fill="var(--color-accent-fill)" />
              </MarkLink>
            ) : (
              <g />
            )
          }
          isAnimationActive={false}
        />
        {marker('p50', p50, -12)}
        {marker('p95', p95, 12)}
      </BarChart>
    </div>
  );
}
