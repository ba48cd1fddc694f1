'use client';

import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { url } from '../ui/urls';
import { useView } from '../ui/use-view';

const TABS = [
  { path: '/permissions', name: 'Matrix' },
  { path: '/permissions/coverage', name: 'Coverage' },
  { path: '/permissions/what-if', name: 'What if' },
  { path: '/permissions/suggest', name: 'Suggest' },
  { path: '/permissions/policies', name: 'Policies' },
  { path: '/permissions/contracts', name: 'Contracts' },
];

/** The first child of every page under /permissions. The filter, the policy and the columns go along. */
export function PermissionTabs() {
  const { path: current, filter, search } = useView();
  const kept = { filter, policy: search.get('policy'), by: search.get('by') };
  return (
    <nav aria-label="Permissions" className="-mt-2 -mb-1 flex shrink-0 gap-5 border-b">
      {TABS.map(({ path, name }) => (
        <Link
          key={path}
          href={url(path, kept)}
          aria-current={path === current ? 'page' : undefined}
          className={cx(
            '-mb-px border-b-2 py-2 font-medium whitespace-nowrap',
            path === current ? 'border-accent text-ink' : 'border-transparent text-muted hover:text-ink',
          )}
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}
