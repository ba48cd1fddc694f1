// What every chart shares: axis styling, the tooltip and the legend.
import type { ReactNode } from 'react';
import { type Paint, toBackground } from '../ui/paint';
import { Swatch } from '../ui/viewer';
import { Point } from './marks';

export const AXIS = { tickLine: false, axisLine: false, tick: { fontSize: 11, fill: 'var(--color-muted)' } } as const;
export const BASELINE = { ...AXIS, tickMargin: 6, axisLine: { stroke: 'var(--color-edge)' } } as const;
export const GRID = { stroke: 'var(--color-line)' } as const;
export const TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: 'var(--color-hover)', fillOpacity: 0.6 },
  wrapperStyle: { zIndex: 20 },
} as const;

export interface Series extends Paint {
  key: string;
  name: string;
  /** Tells apart lines of one colour, as an SVG dash array. */
  dash?: string;
}

export function TooltipBox({
  title,
  href,
  rows,
}: {
  title: string;
  /** Where Enter leads. */
  href?: string;
  rows: { name: string; value: string; paint?: Paint }[];
}) {
  return (
    <div data-href={href} className="min-w-36 rounded-md border border-edge bg-page px-2.5 py-1.5 text-xs shadow-lg">
      <p className="font-medium">{title}</p>
      {rows.map(({ name, value, paint }) => (
        <p key={name} className="mt-0.5 flex items-center gap-1.5 whitespace-nowrap">
          {paint && <Swatch colour={toBackground(paint)} />}
          <span className="mr-auto pr-3 text-muted">{name}</span>
          {value}
        </p>
      ))}
    </div>
  );
}

export function Legend({ series }: { series: Series[] }): ReactNode {
  return series.map(({ key, name, dash, ...paint }) => (
    <span key={key} className="flex min-w-0 items-center gap-1.5">
      {dash ? (
        <svg aria-hidden width={28} height={10} className="shrink-0">
          <path d="M0 5h28" stroke={paint.colour} strokeWidth={2} strokeDasharray={dash} />
          <Point x={14} y={5} size={20} {...paint} />
        </svg>
      ) : (
        <Swatch colour={toBackground(paint)} />
      )}
      <span title={name} className={dash ? 'max-w-72 truncate' : 'max-w-56 truncate'}>
        {name}
      </span>
    </span>
  ));
}
