'use client';

import { selectResultsOfLine } from '@/lib/features/usage/cost/results';
import type { CostRuns } from '@/lib/features/usage/cost/types';
import { formatLineCost, nameLine } from '@/lib/features/usage/cost/words';
import type { CostView } from '@/lib/model/cost';
import { plural } from '@/lib/util/numbers';
import { ButtonLink } from '../../ui/button';
import { Link } from '../../ui/link';
import { Lead, Page, Panel } from '../../ui/page';
import { Pager } from '../../ui/pager';
import { Nothing } from '../../ui/states';
import { DataTable } from '../../ui/table/data-table';
import { resultsUrl, url } from '../../ui/urls';
import { listPlaceColumns } from './place-columns';

interface CostRunsProps {
  page: CostRuns;
  view: CostView;
  name: string;
  offset: number;
  filter: string;
}

export function CostRunsScreen({ page, view, name, offset, filter }: CostRunsProps) {
  const { total, runs, withoutRun } = page;
  const title = nameLine(view, name);
  if (total === 0) {
    return (
      <Nothing what="runs with this cost" filter={filter}>
        No cost is put down to “{title}”.
      </Nothing>
    );
  }
  return (
    <Page fitsWindow>
      <Lead title="Usage" controls={<ButtonLink href={url('/usage', { filter })}>All usage</ButtonLink>}>
        {title}: {formatLineCost({ ...page, costUsd: page.costUsd + withoutRun.costUsd })} in {plural(total, 'run')}
        {withoutRun.results > 0 && (
          <>
            {' and '}
            <Link href={resultsUrl(filter, selectResultsOfLine(view, name) ?? '')} className="link-accent">
              {plural(withoutRun.results, 'result')} with no run
            </Link>
          </>
        )}
        .
      </Lead>
      <Panel
        title="Runs, the costliest first"
        aside={<Pager offset={offset} shown={runs.length} total={total} />}
        allRows={url('/api/ui/tables/cost-runs', { filter, view, name })}
        className="min-h-0"
      >
        <DataTable
          label="Runs behind the cost"
          columns={listPlaceColumns(page)}
          rows={runs}
          getKey={({ runId }) => runId}
        />
      </Panel>
    </Page>
  );
}
