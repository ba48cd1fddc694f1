import type { CostPlace, CostRuns } from '@/lib/features/usage/cost/types';
import { formatLineCost } from '@/lib/features/usage/cost/words';
import { formatPercent } from '@/lib/util/numbers';
import { type Column, numberColumn } from '../../ui/table/columns';
import { runUrl } from '../../ui/urls';
import { placeUrl, StepLinks } from './places';

const breakdownUrl = ({ runId }: CostPlace) => runUrl(runId, { cost: 1 });

export const listPlaceColumns = ({ runs, costUsd, withoutRun, isEstimate }: CostRuns): Column<CostPlace>[] => [
  {
    name: 'Run',
    value: ({ title }) => title,
    isName: true,
    href: placeUrl,
    isRowHeading: true,
    headerClass: 'w-full',
    cellClass: 'max-w-0 min-w-40',
  },
  {
    name: 'Cost',
    unit: 'USD',
    isNumber: true,
    value: (place) => place.costUsd,
    text: (place) => formatLineCost({ ...place, isEstimate }),
    href: breakdownUrl,
  },
  numberColumn('Share', (place) => place.costUsd / (costUsd + withoutRun.costUsd), formatPercent, {
    href: breakdownUrl,
  }),
  {
    name: 'Costliest steps',
    value: ({ steps }) => steps.map((step) => `step ${step}`).join(', '),
    cell: (place) => <StepLinks place={place} />,
    isHidden: runs.every(({ steps }) => steps.length === 0),
  },
];
