import type { ComponentProps } from 'react';
import { cx } from './cx';
import { Link } from './link';

const LOOKS = {
  plain: 'border border-edge bg-page hover:bg-hover',
  primary: 'bg-accent text-on-accent hover:opacity-90',
  danger: 'bg-bad text-on-accent hover:opacity-90',
  ghost: 'text-muted hover:bg-hover hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent',
};

interface Look {
  look?: keyof typeof LOOKS;
  /** Makes it an icon button, and names it. */
  label?: string;
}

export function buttonClass({ look = 'plain', label }: Look = {}): string {
  return cx(
    'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:pointer-events-none disabled:opacity-45 [&_svg]:size-3.5',
    label ? 'w-7' : 'px-2.5',
    LOOKS[look],
  );
}

export function Button({ look, label, className, ...props }: Look & ComponentProps<'button'>) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={cx(buttonClass({ look, label }), className)}
      {...props}
    />
  );
}

/** With no `href` it is disabled. */
export function ButtonLink({ look, label, href, children }: Look & { href: string | null; children: React.ReactNode }) {
  if (href === null)
    return (
      <Button look={look} label={label} disabled>
        {children}
      </Button>
    );
  return (
    <Link href={href} aria-label={label} title={label} className={buttonClass({ look, label })}>
      {children}
    </Link>
  );
}
