'use client';

import type { CostReport, Saving } from '@/lib/features/usage/cost/types';
import { explainNoSavings, formatLineCost, nameLine, VIEW_NOTES } from '@/lib/features/usage/cost/words';
import { formatPercent, plural } from '@/lib/util/numbers';
import { Link } from '../../ui/link';
import { Panel, PanelNote } from '../../ui/page';
import { Sentence } from '../../ui/sentence';
import { NameScope, ShortName } from '../../ui/short-name';
import { url } from '../../ui/urls';
import { lineUrl, placeUrl, StepLinks, type Subject } from './places';

export function Savings({ report, subject }: { report: CostReport; subject: Subject }) {
  const { savings } = report;
  const absence = explainNoSavings(report);
  if (savings.length === 0 && !absence) return null;
  return (
    <Panel title="Largest savings" aside={!absence && VIEW_NOTES.savings}>
      {absence ? (
        <PanelNote>{absence}</PanelNote>
      ) : (
        <ol aria-label="Largest savings" className="grid auto-cols-fr max-lg:divide-y lg:grid-flow-col lg:divide-x">
          {savings.map((saving) => (
            <li key={saving.name} className="flex min-w-0 flex-col gap-1.5 px-4 py-3">
              <h3 className="font-medium">{nameLine('pattern', saving.name)}</h3>
              <p className="-mt-1 text-muted tabular-nums">
                <b className="mr-1 text-xl font-semibold tracking-tight text-ink">{formatLineCost(saving)}</b>{' '}
                {formatPercent(saving.share)} of the cost
              </p>
              <p className="text-muted">
                <Sentence text={saving.finding} />
              </p>
              <p>{saving.advice}</p>
              <div className="mt-auto pt-1.5 text-xs">
                <Evidence saving={saving} subject={subject} />
              </div>
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}

function Evidence({ saving, subject: { filter, onChoose } }: { saving: Saving; subject: Subject }) {
  const { places, runs, isEstimate } = saving;
  if (onChoose) {
    const [place] = places;
    return place?.steps.length ? (
      <div className="flex gap-2 text-muted *:flex-wrap">
        {place.steps.length > 1 ? 'Steps' : 'Step'} <StepLinks place={place} onChoose={onChoose} />
      </div>
    ) : null;
  }
  return (
    <NameScope names={places.map(({ title }) => title)}>
      <ul className="mb-1.5 flex flex-col gap-1 empty:hidden">
        {places.map((place) => (
          <li key={place.runId}>
            <Link href={placeUrl(place)} className="link flex gap-2 text-muted tabular-nums">
              <span className="min-w-0 flex-1">
                <ShortName name={place.title} />
              </span>
              {place.steps.length > 0 && <span className="shrink-0">step {place.steps[0]}</span>}
              <span className="min-w-12 shrink-0 text-right">{formatLineCost({ ...place, isEstimate })}</span>
            </Link>
          </li>
        ))}
      </ul>
      <div className="flex gap-4">
        <Link href={lineUrl(filter, 'pattern', saving)} className="link-accent">
          {runs ? `${plural(runs, 'run')} and ${runs === 1 ? 'its' : 'their'} steps` : plural(saving.count, 'result')}
        </Link>
        {saving.name === 'failed-runs' && (
          <Link href={url('/failures', { filter })} className="link-accent">
            Why they failed
          </Link>
        )}
      </div>
    </NameScope>
  );
}
