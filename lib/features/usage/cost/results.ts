import type { CostView } from '../../../model/cost';

/** Two lines hold the cost of results that have no run. This gives the terms for those results, or null for any other line. */
export function selectResultsOfLine(view: CostView, name: string): string | null {
  if (view === 'pattern' && name === 'failed-runs') return '-has:run status:failed spent:cost';
  return view === 'part' && name === 'unattributed' ? '-has:run spent:cost' : null;
}
