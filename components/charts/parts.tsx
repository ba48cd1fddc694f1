// What every chart shares: axis styling, the tooltip, the legend and clicks.
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Swatch } from '../ui/viewer';

export const AXIS = { tickLine: false, axisLine: false, tick: { fontSize: 11, fill: 'var(--color-muted)' } } as const;
export const BASELINE = { ...AXIS, tickMargin: 6, axisLine: { stroke: 'var(--color-edge)' } } as const;
export const GRID = { stroke: 'var(--color-line)' } as const;
export const TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: 'var(--color-hover)', fillOpacity: 0.6 },
  wrapperStyle: { zIndex: 20 },
} as const;

export interface Series {
  key: string;
  name: string;
  colour: string;
  /** Tells apart lines of one colour, as an SVG dash array. */
  dash?: string;
}

export function TooltipBox({
  title,
  rows,
}: {
  title: string;
  rows: { name: string; value: string; colour?: string }[];
}) {
  return (
    <div className="min-w-36 rounded-md border border-edge bg-page px-2.5 py-1.5 text-xs shadow-lg">
      <p className="font-medium">{title}</p>
      {rows.map(({ name, value, colour }) => (
        <p key={name} className="mt-0.5 flex items-center gap-1.5 whitespace-nowrap">
          {colour && <Swatch colour={colour} />}
          <span className="mr-auto pr-3 text-muted">{name}</span>
          {value}
        </p>
      ))}
    </div>
  );
}

export function Legend({ series }: { series: Series[] }): ReactNode {
  return series.map(({ key, name, colour, dash }) => (
    <span key={key} className="flex min-w-0 items-center gap-1.5">
      {dash ? (
        <svg aria-hidden width={24} height={8} className="shrink-0">
          <path d="M0 4h24" stroke={colour} strokeWidth={2} strokeDasharray={dash} />
        </svg>
      ) : (
        <Swatch colour={colour} />
      )}
      <span title={name} className={dash ? 'max-w-72 truncate' : 'max-w-44 truncate'}>
        {name}
      </span>
    </span>
  ));
}

/** A chart's `onClick`: it follows the link of the category that the click fell in. */
export function useChartLink(hrefAt: (index: number) => string | undefined) {
  const router = useRouter();
  return ({ activeTooltipIndex }: { activeTooltipIndex?: number | string | null }) => {
    const href = hrefAt(Number(activeTooltipIndex ?? NaN));
    if (href) router.push(href);
  };
}
