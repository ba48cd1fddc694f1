import { selectResultsOfLine } from '@/lib/features/usage/cost/results';
import type { CostPlace } from '@/lib/features/usage/cost/types';
import type { CostView } from '@/lib/model/cost';
import { Link } from '../../ui/link';
import { resultsUrl, runUrl, url } from '../../ui/urls';

/** A report is of a filter's runs, or of the run whose page is open. */
export type Subject = { filter: string; onChoose?: undefined } | { filter?: undefined; onChoose(step: number): void };

/** The runs behind a line. Where there are none, its cost is that of results with no run. */
export function lineUrl(filter: string, view: CostView, { name, runs }: { name: string; runs: number }): string {
  if (runs > 0) return url('/usage/runs', { filter, view, name });
  return resultsUrl(filter, selectResultsOfLine(view, name) ?? '');
}

/** With no step, a run opens at its failure. */
export const placeUrl = ({ runId, steps }: CostPlace): string => runUrl(runId, { step: steps[0] });

export function StepLinks({ place, onChoose }: { place: CostPlace; onChoose?: Subject['onChoose'] }) {
  return (
    <span className="inline-flex gap-x-2 tabular-nums max-lg:flex-wrap">
      {place.steps.map((step) => {
        const shown = { className: 'link-accent', 'aria-label': `Step ${step}`, children: step };
        return onChoose ? (
          <button key={step} type="button" onClick={() => onChoose(step)} {...shown} />
        ) : (
          <Link key={step} href={runUrl(place.runId, { step })} {...shown} />
        );
      })}
    </span>
  );
}
