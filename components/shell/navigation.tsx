'use client';

import { ChartColumn, CircleX, FolderInput, LayoutDashboard, List, ShieldCheck, SunMoon, Trophy } from 'lucide-react';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { url } from '../ui/urls';
import { useView } from '../ui/use-view';
import { saveCookie, THEME_COOKIE } from './cookies';

const PAGES = [
  { path: '/', name: 'Overview', icon: LayoutDashboard },
  { path: '/runs', name: 'Runs', icon: List },
  { path: '/failures', name: 'Failures', icon: CircleX },
  { path: '/benchmarks', name: 'Benchmarks', icon: Trophy },
  { path: '/permissions', name: 'Permissions', icon: ShieldCheck },
  { path: '/usage', name: 'Usage', icon: ChartColumn },
  { path: '/sources', name: 'Sources', icon: FolderInput },
];

const ITEM = 'flex h-8 items-center gap-2.5 rounded-md px-2 font-medium';
const LABEL = 'max-xl:sr-only';

function switchTheme(): void {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  saveCookie(THEME_COOKIE, root.dataset.theme);
}

export function Navigation() {
  const view = useView();
  return (
    <nav aria-label="Main" className="flex shrink-0 flex-col gap-0.5 border-r bg-panel px-2 pb-2 xl:w-40">
      <Link href="/" className="mb-1.5 flex h-12 items-center gap-2 px-1.5 text-base font-semibold tracking-tight">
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
            href={url(path, { filter: view.filter, columns: view.search.get('columns') })}
            title={name}
            aria-current={isCurrent ? 'page' : undefined}
            className={cx(ITEM, isCurrent ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-hover hover:text-ink')}
          >
            <Icon aria-hidden className="size-4 shrink-0" />
            <span className={LABEL}>{name}</span>
          </Link>
        );
      })}
      <button
        type="button"
        title="Switch theme"
        onClick={switchTheme}
        className={cx(ITEM, 'mt-auto text-muted hover:bg-hover hover:text-ink')}
      >
        <SunMoon aria-hidden className="size-4 shrink-0" />
        <span className={LABEL}>Switch theme</span>
      </button>
    </nav>
  );
}
