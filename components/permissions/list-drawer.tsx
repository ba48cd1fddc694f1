'use client';

import { Dialog } from '@base-ui/react/dialog';
import { ChevronLeft, ChevronRight, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount } from '@/lib/util/numbers';
import { useFetched } from '../ui/api';
import { Button } from '../ui/button';
import { PanelNote } from '../ui/page';
import { PAGE_SIZE } from '../ui/pager';
import { NameScope } from '../ui/short-name';
import { ErrorLine } from '../ui/states';
import { type Query, url } from '../ui/urls';
import { rememberInUrl } from '../ui/use-view';

interface ListDrawerProps<List extends { items: unknown[] }> {
  title: string;
  /** The term that narrows the page's filter. */
  within: string;
  path: string;
  query: Query;
  count(list: List): number;
  describe(list: List): string;
  /** Of the runs that it names. */
  listTitles(list: List): string[];
  renderItem(item: List['items'][number]): ReactNode;
}

/** What lies behind a figure, a page at a time. */
export function ListDrawer<List extends { items: unknown[] }>(props: ListDrawerProps<List>) {
  const { title, within, path, query, count, describe, listTitles, renderItem } = props;
  const [offset, setOffset] = useState(0);
  const { data, error } = useFetched<List>(url(path, { ...query, offset, limit: PAGE_SIZE }));
  return (
    <Dialog.Root open onOpenChange={(isOpen) => isOpen || rememberInUrl({ calls: null })}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 z-40 bg-[#0003]" />
        <Dialog.Popup className="fixed inset-y-0 right-0 z-50 flex w-[min(44rem,100vw)] flex-col border-l border-edge bg-page shadow-2xl">
          <header className="flex items-start gap-1 border-b py-3 pr-3 pl-4">
            <div className="mr-auto min-w-0">
              <Dialog.Title className="text-base font-semibold wrap-anywhere">{title}</Dialog.Title>
              <Dialog.Description className="min-h-5 text-muted wrap-anywhere">
                {data && describe(data)}
                {within && <code className="ml-2 text-xs">{within}</code>}
              </Dialog.Description>
            </div>
            {data && count(data) > PAGE_SIZE && (
              <nav aria-label="Pages" className="flex shrink-0 items-center gap-1 text-xs text-muted tabular-nums">
                {formatCount(offset + 1)}–{formatCount(offset + data.items.length)}
                <Button
                  look="ghost"
                  label="Previous page"
                  disabled={offset === 0}
                  onClick={() => setOffset(offset - PAGE_SIZE)}
                >
                  <ChevronLeft />
                </Button>
                <Button
                  look="ghost"
                  label="Next page"
                  disabled={offset + PAGE_SIZE >= count(data)}
                  onClick={() => setOffset(offset + PAGE_SIZE)}
                >
                  <ChevronRight />
                </Button>
              </nav>
            )}
            <Dialog.Close render={<Button look="ghost" label="Close" />}>
              <X />
            </Dialog.Close>
          </header>
          {data?.items.length ? (
            <ul className="divide-y overflow-y-auto">
              <NameScope names={listTitles(data)}>{data.items.map(renderItem)}</NameScope>
            </ul>
          ) : error ? (
            <div className="p-4">
              <ErrorLine>{error}</ErrorLine>
            </div>
          ) : (
            <PanelNote>{data ? 'Nothing matches.' : 'Loading…'}</PanelNote>
          )}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
