import type { Row } from '@/lib/features/explore/types';
import { localiseFilter } from '@/lib/features/warehouse/links';
import type { MeasureName, SavedView } from '@/lib/model/explore';
import { url } from '../ui/urls';
import { useView } from '../ui/use-view';

/** `by` is repeated in the address, as it is for the API. */
export function withDimensions(search: string, by: string[]): string {
  const params = new URLSearchParams(search);
  params.delete('by');
  for (const name of by) params.append('by', name);
  return params.toString();
}

export const savedViewUrl = ({ by, filter, measure, chart }: SavedView): string =>
  url('/explore', { filter, measure, chart }, withDimensions('', by));

/** A figure of grades opens the results where some have no run of their own. Any other opens the runs, if there are any. */
export function opensResults(
  { runs, resultsWithoutRun, results, graded, ungraded }: Row,
  measure?: MeasureName,
): boolean {
  if (runs === 0) return true;
  if (measure === 'pass-rate' || measure === 'score') return resultsWithoutRun > 0 || graded > runs - ungraded;
  return resultsWithoutRun > 0 && runs + resultsWithoutRun === results && ungraded === 0;
}

export function useRowUrl(): (row: Row, measure?: MeasureName) => string {
  const tz = useView().search.get('tz');
  return (row, measure) => {
    const { filter, store, server } = row;
    // No one list holds the runs of several stores, so such a row is first split by store.
    if (server === null) return url('/explore', { from: 'warehouse', filter, by: 'store', measure, tz });
    const path = `${server ?? ''}${opensResults(row, measure) ? '/results' : '/runs'}`;
    return url(path, { filter: store ? localiseFilter(filter, store) : filter, tz });
  };
}
