'use client';

// Any figure on these pages opens the calls behind it. The `calls` parameter holds their selector, as a query of its own.
import { type ComponentProps, createContext, use } from 'react';
import { type Query, url } from '../ui/urls';
import { rememberInUrl } from '../ui/use-view';
import type { CallsQuery } from './calls-request';

export type { CallsQuery };

/** The page's address without an open list, so that opening one does not redraw a large table. */
export const PageAddress = createContext({ path: '', search: '' });

export function usePageUrl(): (query: Query) => string {
  const { path, search } = use(PageAddress);
  return (query) => url(path, query, search);
}

export function CallsLink({ of, className = 'link', ...props }: { of: CallsQuery } & ComponentProps<'a'>) {
  const calls = url('', { ...of }).slice(1) || 'all';
  return (
    <a
      href={usePageUrl()({ calls })}
      className={className}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        rememberInUrl({ calls });
      }}
      {...props}
    />
  );
}
