'use client';

import { Check } from 'lucide-react';
import { useState } from 'react';
import type { Facet } from '@/lib/features/runs/types';
import { ENDING_WORDS, FEATURE_WORDS } from '@/lib/features/words';
import { chosenValues, toggle } from '@/lib/filter/edit';
import { formatCount } from '@/lib/util/numbers';
import { BatchName } from '../ui/batch-name';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { FIRST_PAGE } from '../ui/urls';
import { useView } from '../ui/use-view';
import { ModelName } from '../ui/viewer';

const SHOWN_AT_FIRST = 6;

const WORDS: Record<string, Record<string, string>> = { ending: ENDING_WORDS, has: FEATURE_WORDS };

function Value({ field, value }: { field: string; value: string }) {
  if (field === 'batch') return <BatchName suite={null} batch={value} />;
  return field === 'model' ? <ModelName model={value} /> : (WORDS[field]?.[value] ?? value);
}

export function Facets({ facets }: { facets: Facet[] }) {
  const { filter } = useView();
  // A facet with one value narrows nothing, unless it is the one that is ticked.
  const useful = facets.filter(
    ({ field, values }) =>
      values.length > (['status', 'has'].includes(field) ? 0 : 1) || chosenValues(filter, field).length > 0,
  );
  return (
    <aside
      aria-label="Facets"
      className="flex shrink-0 gap-3 overflow-auto px-2 py-3 max-sm:max-h-32 max-xl:max-h-52 max-xl:flex-col max-xl:gap-0 max-xl:border-b max-xl:px-3 max-xl:py-2 xl:w-48 xl:flex-col xl:border-r"
    >
      {useful.map((facet) => (
        <FacetGroup key={facet.field} {...facet} />
      ))}
    </aside>
  );
}

function FacetGroup({ field, values }: Facet) {
  const view = useView();
  const [showsAll, setShowsAll] = useState(false);
  const chosen = chosenValues(view.filter, field);
  const shown = values.filter(({ value }, index) => showsAll || index < SHOWN_AT_FIRST || chosen.includes(value));
  return (
    <section className="shrink-0 max-xl:flex max-xl:max-w-full max-xl:flex-wrap max-xl:items-center">
      <h2 className="px-2 text-xs font-medium text-muted capitalize max-xl:w-16 xl:pb-0.5">{field}</h2>
      {shown.map(({ value, count }) => {
        const isChosen = chosen.includes(value);
        return (
          <Link
            key={value}
            href={view.with({ filter: toggle(view.filter, field, value), ...FIRST_PAGE })}
            title={value}
            aria-label={`${field} ${value}, ${formatCount(count)}`}
            aria-current={isChosen}
            className="flex h-6 items-center gap-2 rounded px-2 hover:bg-hover"
          >
            <span
              className={cx(
                'flex size-3 shrink-0 items-center justify-center rounded-[3px] border',
                isChosen ? 'border-accent bg-accent text-on-accent' : 'border-edge',
              )}
            >
              {isChosen && <Check aria-hidden strokeWidth={4} className="size-2.5" />}
            </span>
            <span className="max-w-44 min-w-0 flex-1 truncate">
              <Value field={field} value={value} />
            </span>
            <span className="text-xs text-muted tabular-nums">{formatCount(count)}</span>
          </Link>
        );
      })}
      {shown.length < values.length && (
        <button type="button" className="link h-6 px-2 text-xs text-muted" onClick={() => setShowsAll(true)}>
          {formatCount(values.length - shown.length)} more
        </button>
      )}
    </section>
  );
}
