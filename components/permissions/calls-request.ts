// From the `calls` parameter of a page's address to the request for its list.
import type { CallSelector } from '@/lib/features/permissions/types';
import { narrow } from '@/lib/filter/edit';
import type { Query } from '../ui/urls';

export interface CallsQuery extends CallSelector {
  /** A term to add to the page's filter. */
  within?: string;
  /** Judge by the page's policy, with its edits and mode, or by the suggestion. */
  under?: 'edited' | 'suggestion';
  /** Lists the runs that were granted the risk, in place of calls. */
  lists?: 'granted';
}

export const parseCallsQuery = (selector: string): CallsQuery => Object.fromEntries(new URLSearchParams(selector));

export function toCallsRequest(
  { within = '', under, lists, ...query }: CallsQuery,
  search: URLSearchParams,
  policy?: string,
): { path: string; query: Query } {
  const filter = narrow(search.get('filter') ?? '', within);
  const kept = (...names: string[]) => Object.fromEntries(names.map((name) => [name, search.get(name)]));
  if (lists === 'granted')
    return { path: '/api/ui/permissions/granted', query: { risk: query.risk, caller: query.caller, filter, policy } };
  return {
    path: '/api/ui/permissions/calls',
    query: {
      ...query,
      filter,
      ...(under && { policy }),
      ...(under === 'edited' && kept('edits', 'mode')),
      ...(under === 'suggestion' && {
        suggested: 1,
        ...kept('include-failed', 'ask-risky', 'allow-risky', 'max-rules', 'project', 'edits'),
      }),
    },
  };
}
