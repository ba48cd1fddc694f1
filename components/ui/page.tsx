import type { ReactNode } from 'react';
import { cx } from './cx';
import { Link } from './link';
import { ExportMenu, ExportScope } from './table/export-menu';

/** With `fitsWindow` a table inside scrolls, not the page, so that its headers can stay put. */
export function Page({ children, fitsWindow }: { children: ReactNode; fitsWindow?: boolean }) {
  return (
    <div className={cx('mx-auto flex max-w-[1500px] flex-col gap-5 p-3 sm:p-5', fitsWindow && 'max-h-full')}>
      {children}
    </div>
  );
}

/** The top of a page: its title and a one-sentence summary. */
export function Lead({
  title,
  children,
  note,
  controls,
}: {
  title: ReactNode;
  children: ReactNode;
  note?: ReactNode;
  controls?: ReactNode;
}) {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-96">
        <h1 className="text-xs font-medium text-muted">{title}</h1>
        <p
          data-testid="lead"
          className="mt-0.5 max-w-6xl text-[17px] leading-6.5 font-medium tracking-[-0.01em] wrap-anywhere"
        >
          {children}
        </p>
        {note && <p className="mt-1 max-w-4xl text-muted">{note}</p>}
      </div>
      {controls && <div className="flex flex-wrap items-center gap-2">{controls}</div>}
    </header>
  );
}

export function Panel({
  id,
  title,
  aside,
  allRows,
  children,
  className,
}: {
  id?: string;
  title: ReactNode;
  aside?: ReactNode;
  /** For a paged table: an address that gives every row, for its export. */
  allRows?: string;
  children: ReactNode;
  className?: string;
}) {
  return (
    <ExportScope>
      <section id={id} className={cx('group/panel flex min-w-0 flex-col rounded-lg border', className)}>
        <div className="relative flex min-h-10 shrink-0 max-sm:group-has-[.grid-table]/panel:pr-10 flex-wrap items-center justify-between gap-x-4 gap-y-1 border-b px-4 py-1.5">
          <h2 className="mr-auto min-w-0 font-semibold wrap-anywhere">{title}</h2>
          {aside && (
            <div className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">{aside}</div>
          )}
          <div className="-mx-2 hidden max-sm:absolute max-sm:top-1.5 max-sm:right-4 items-center group-has-[.grid-table]/panel:flex">
            <ExportMenu allRows={allRows} />
          </div>
        </div>
        {children}
      </section>
    </ExportScope>
  );
}

export function PanelNote({ children }: { children: ReactNode }) {
  return <p className="m-auto px-4 py-6 text-center text-muted">{children}</p>;
}

export interface Figure {
  label: string;
  value: string;
  detail?: string;
  /** Null where nothing lies behind it. */
  href: string | null;
}

export function Figures({ figures }: { figures: Figure[] }) {
  return (
    <ul
      className={cx(
        'grid auto-cols-fr gap-px overflow-hidden rounded-lg border bg-line',
        'max-sm:grid-cols-2',
        figures.length > 4 ? 'sm:max-lg:grid-cols-3 lg:grid-flow-col' : 'sm:grid-flow-col',
      )}
    >
      {figures.map(({ label, value, detail, href }) => {
        const content = (
          <>
            <span className="block text-xs text-muted">{label}</span>
            <span data-testid={`figure-${label}`} className="block text-xl font-semibold tracking-tight tabular-nums">
              {value}
            </span>
            <span className="block min-h-4 text-xs text-muted">{detail}</span>
          </>
        );
        return (
          <li key={label} className="min-w-0 bg-page *:block *:h-full *:px-4 *:py-3">
            {href ? (
              <Link href={href} className="hover:bg-panel">
                {content}
              </Link>
            ) : (
              <div>{content}</div>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Names beside their values. A fact with no value is left out. */
export function Facts({ facts, className }: { facts: [string, ReactNode][]; className: string }) {
  return (
    <dl className={cx('grid grid-cols-[max-content_1fr] gap-x-4', className)}>
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd className="min-w-0 wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Key({ children }: { children: ReactNode }) {
  return <kbd className="rounded border bg-panel px-1 font-sans text-[11px] text-muted">{children}</kbd>;
}

/** A bar that shows a value as a share of the largest. */
export function Meter({ share, fill }: { share: number; fill: string }) {
  return (
    <span className="block h-1.5 w-full min-w-12 rounded-full bg-hover">
      <span className={cx('block h-full min-w-1 rounded-full', fill)} style={{ width: `${share * 100}%` }} />
    </span>
  );
}
