import type { ComponentProps } from 'react';
import { cx } from './cx';

const TONES = {
  outline: 'border text-muted',
  plain: 'text-muted',
  accent: 'bg-accent-soft text-accent',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};

export type BadgeTone = keyof typeof TONES;

/** For a link or a button that looks like a badge. */
export const badgeClass = (tone: BadgeTone = 'outline'): string =>
  cx(
    'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 align-top text-xs font-medium whitespace-nowrap [&_svg]:size-3',
    TONES[tone],
  );

export function Badge({ tone, ...props }: { tone?: BadgeTone } & ComponentProps<'span'>) {
  return <span className={badgeClass(tone)} {...props} />;
}
