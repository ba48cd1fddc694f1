'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useMemo } from 'react';
import type { Inventory } from '@/lib/features/usage/totals';
import type { Session } from '@/lib/model/session';
import { ImportButton } from '../import/drop-zone';
import { ImportProvider } from '../import/import-provider';
import { SampleBanner } from '../import/sample';
import { SessionContext } from '../ui/session';
import { ViewerContext } from '../ui/viewer';
import { ConnectionNotice } from './connection-notice';
import { saveCookie, TIME_ZONE_COOKIE } from './cookies';
import { FilterBar } from './filter-bar';
import { Navigation } from './navigation';
import { SavedFilters } from './saved-filters';
import { ShareMenu } from './share-menu';
import { useClippedTitles } from './use-clipped-titles';
import { useLive } from './use-live';
import { WorkProgress } from './work-progress';

export function Shell({
  timeZone,
  session,
  inventory,
  children,
}: {
  timeZone: string;
  session: Session | null;
  inventory: Inventory;
  children: ReactNode;
}) {
  const router = useRouter();
  useEffect(() => {
    const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (own === timeZone) return;
    saveCookie(TIME_ZONE_COOKIE, own);
    router.refresh();
  }, [timeZone, router]);
  useLive(inventory.revision);
  useClippedTitles();
  const viewer = useMemo(() => ({ timeZone, models: inventory.models }), [timeZone, inventory.models]);
  return (
    <ViewerContext value={viewer}>
      <SessionContext value={session}>
        <ImportProvider>
          <a href="#main" className="sr-only z-50 bg-page focus:not-sr-only focus:absolute focus:p-3">
            Skip to the content
          </a>
          <div className="flex h-dvh max-sm:flex-col">
            <Navigation saved={inventory.savedFilters} />
            <div className="flex min-h-0 min-w-0 flex-1 flex-col">
              <ConnectionNotice />
              {/* On a phone Share shows only its icon, to leave the filter room. */}
              <header className="flex min-h-12 shrink-0 flex-wrap items-center justify-end gap-1.5 border-b px-3 py-1.5 sm:gap-x-3 sm:px-5 max-sm:[&>[aria-haspopup]]:gap-0 max-sm:[&>[aria-haspopup]]:text-[0px]">
                <div className="flex min-w-44 flex-1 items-center gap-1">
                  <FilterBar />
                  <SavedFilters saved={inventory.savedFilters} />
                </div>
                {inventory.hasSample && <SampleBanner />}
                {!inventory.isEmpty && <ShareMenu />}
                <ImportButton />
              </header>
              <main id="main" className="relative min-h-0 flex-1 overflow-y-auto">
                {children}
              </main>
            </div>
          </div>
          <WorkProgress />
        </ImportProvider>
      </SessionContext>
    </ViewerContext>
  );
}
