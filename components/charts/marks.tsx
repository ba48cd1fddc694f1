// A chart's bars and points. Each is a link to the list behind it.
import { useRouter } from 'next/navigation';
import type { KeyboardEvent, ReactNode } from 'react';
import { Symbols } from 'recharts';
import { type Paint, STRIPE } from '../ui/paint';

/** The Tab key skips it: the chart takes the focus, and its arrow keys and Enter choose a column. */
export function MarkLink({ href, label, children }: { href: string; label: string; children: ReactNode }) {
  const router = useRouter();
  return (
    <a
      href={href}
      aria-label={label}
      tabIndex={-1}
      className="cursor-pointer hover:opacity-75"
      onClick={(event) => {
        // The chart's own handler would open the whole column.
        event.stopPropagation();
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        router.push(href);
      }}
    >
      {children}
    </a>
  );
}

/** For the chart's frame: a click beside the marks, or Enter, follows the link of the column that the tooltip is on. */
export function useColumnLinks(hrefAt: (index: number) => string | undefined) {
  const router = useRouter();
  const follow = (href: string | null | undefined) => href && router.push(href);
  return {
    onClick: ({ activeTooltipIndex }: { activeTooltipIndex?: number | string | null }) =>
      follow(hrefAt(Number(activeTooltipIndex ?? NaN))),
    onKeyDownCapture(event: KeyboardEvent) {
      if (event.key === 'Enter') follow(event.currentTarget.querySelector('[data-href]')?.getAttribute('data-href'));
    },
  };
}

interface PointProps extends Paint {
  x: number;
  y: number;
  /** In square pixels. */
  size: number;
  isHollow?: boolean;
}

export function Point({ x, y, size, colour, shape = 'circle', isHollow }: PointProps) {
  const fill = isHollow ? 'var(--color-page)' : colour;
  return <Symbols cx={x} cy={y} type={shape} size={size} stroke={colour} strokeWidth={1.5} fill={fill} />;
}

/** SVG has no repeating gradient, so a striped bar refers to one of these. */
export function Stripes({ id, colour, stripes }: Paint & { id: string }) {
  const { width, period } = STRIPE;
  return (
    <pattern
      id={id}
      width={period}
      height={period}
      patternUnits="userSpaceOnUse"
      patternTransform={`rotate(${stripes})`}
    >
      <rect width={period} height={period} fill="var(--color-page)" />
      <rect width={period} height={width} fill={colour} />
    </pattern>
  );
}
