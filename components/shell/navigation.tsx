'use client';

import { Command, Keyboard, LogOut, SunMoon } from 'lucide-react';
import { use, useEffect, useState } from 'react';
import type { SavedFilter } from '@/lib/model/notes';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { SessionContext, signOut } from '../ui/session';
import { url } from '../ui/urls';
import { useHotkeys } from '../ui/use-hotkeys';
import { useView } from '../ui/use-view';
import { carryFilter, PAGES } from './pages';
import { Palette } from './palette';
import { Shortcuts } from './shortcuts';
import { switchTheme } from './theme';

const ITEM = 'relative flex h-8 items-center gap-2.5 rounded-md px-2 font-medium';
const LABEL = 'max-xl:sr-only';

export function Navigation({ saved }: { saved: SavedFilter[] }) {
  const view = useView();
  const session = use(SessionContext);
  const [open, setOpen] = useState<'palette' | 'shortcuts' | null>(null);
  useHotkeys({ '?': () => setOpen('shortcuts') });
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((before) => (before === 'palette' ? null : 'palette'));
    }
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);
  const tools = [
    { name: 'Go to…', icon: Command, act: () => setOpen('palette') },
    { name: 'Shortcuts', icon: Keyboard, act: () => setOpen('shortcuts') },
    { name: 'Switch theme', icon: SunMoon, act: switchTheme },
    ...(session ? [{ name: 'Sign out', icon: LogOut, act: signOut }] : []),
  ];
  return (
    <nav
      aria-label="Main"
      className="flex shrink-0 gap-0.5 bg-panel px-2 max-sm:overflow-x-auto max-sm:border-b max-sm:py-1 sm:flex-col sm:border-r sm:pb-2 xl:w-40"
    >
      <Link
        href="/"
        className="mb-1.5 flex h-12 items-center gap-2 px-1.5 text-base font-semibold tracking-tight max-sm:hidden"
      >
        <span className="size-5 bg-[url(/icon.svg)] bg-contain" />
        <span className={LABEL}>Spoor</span>
      </Link>
      {PAGES.map(({ path, name, icon: Icon }) => {
        const isCurrent =
          view.path === path ||
          view.path.startsWith(`${path}/`) ||
          (path === '/benchmarks' && view.path === '/results');
        return (
          <Link
            key={path}
            href={url(path, { filter: carryFilter(path, view.filter), columns: view.search.get('columns') })}
            title={name}
            aria-current={isCurrent ? 'page' : undefined}
            className={cx(ITEM, isCurrent ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-hover hover:text-ink')}
          >
            <Icon aria-hidden className="size-4 shrink-0" />
            <span className={LABEL}>{name}</span>
          </Link>
        );
      })}
      <div className="flex gap-0.5 max-sm:ml-auto sm:mt-auto sm:flex-col">
        {tools.map(({ name, icon: Icon, act }) => (
          <button
            key={name}
            type="button"
            title={name}
            onClick={act}
            className={cx(ITEM, 'text-muted hover:bg-hover hover:text-ink')}
          >
            <Icon aria-hidden className="size-4 shrink-0" />
            <span className={LABEL}>{name}</span>
          </button>
        ))}
        {session?.name && (
          <p
            title={`Signed in as ${session.name}`}
            className="truncate pr-2 pl-[34px] text-xs text-muted max-xl:sr-only"
          >
            {session.name}
          </p>
        )}
      </div>
      {open === 'palette' && (
        <Palette saved={saved} onShortcuts={() => setOpen('shortcuts')} onClose={() => setOpen(null)} />
      )}
      {open === 'shortcuts' && <Shortcuts onClose={() => setOpen(null)} />}
    </nav>
  );
}
