'use client';

// Links that change one thing about the current view.
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { ButtonLink } from './button';
import { Link } from './link';
import { FIRST_PAGE, type Query } from './urls';
import { useView } from './use-view';

export function ClearFilter() {
  const { path, filter } = useView();
  return <ButtonLink href={path}>{filter ? 'Clear the filter' : 'Start again'}</ButtonLink>;
}

export function Choice({
  label,
  param,
  value,
  options,
  unavailable = {},
}: {
  /** Options that can't be chosen, with the reason. */
  unavailable?: Record<string, string>;
  label: string;
  param: string;
  value: string;
  options: Record<string, string>;
}) {
  const view = useView();
  return (
    <nav aria-label={label} className="segments">
      {Object.entries(options).map(([option, name]) =>
        unavailable[option] ? (
          <span key={option} aria-disabled title={unavailable[option]} className="cursor-not-allowed opacity-50">
            {name}
          </span>
        ) : (
          <Link
            key={option}
            href={view.with({ [param]: option, ...FIRST_PAGE })}
            scroll={false}
            aria-current={option === value}
          >
            {name}
          </Link>
        ),
      )}
    </nav>
  );
}

export function PageLinks({ previous, next }: { previous: Query | null; next: Query | null }) {
  const view = useView();
  return (
    <>
      <ButtonLink look="ghost" label="Previous page" href={previous && view.with(previous)}>
        <ChevronLeft />
      </ButtonLink>
      <ButtonLink look="ghost" label="Next page" href={next && view.with(next)}>
        <ChevronRight />
      </ButtonLink>
    </>
  );
}
