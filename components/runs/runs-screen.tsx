import { ListFilter } from 'lucide-react';
import type { Facet, RunPage } from '@/lib/features/runs/types';
import type { Stats } from '@/lib/features/usage/totals';
import type { RunOrder } from '@/lib/model/sorting';
import { formatCount, plural } from '@/lib/util/numbers';
import { ButtonLink } from '../ui/button';
import { Link } from '../ui/link';
import { Key, Lead } from '../ui/page';
import { Pager } from '../ui/pager';
import { Nothing, Notice } from '../ui/states';
import { ColumnMenu } from '../ui/table/column-menu';
import { ExportMenu } from '../ui/table/export-menu';
import { resultsUrl, runsUrl, url } from '../ui/urls';
import { RUN_COLUMN_CHOICE } from './columns';
import { Facets } from './facets';
import { RunsTable } from './runs-table';
import { CompareTicked } from './ticked';

export function RunsScreen({
  page,
  facets,
  stats,
  filter,
  order,
}: {
  page: RunPage;
  facets: Facet[];
  stats: Stats;
  filter: string;
  order: RunOrder;
}) {
  const { total, runs, offset, previous, next } = page;
  const { resultsWithoutRun: alone } = stats;
  const ofResults = resultsUrl(filter, '-has:run');
  if (total === 0 && alone > 0) {
    return (
      <Notice
        icon={ListFilter}
        title={filter ? 'No runs match this filter' : 'No runs yet'}
        action={<ButtonLink href={ofResults}>See the {plural(alone, 'result')}</ButtonLink>}
      >
        There are only results with no run. Drop the agent's streams or transcripts to see what it did.
      </Notice>
    );
  }
  const orphans = alone > 0 && (
    <Link href={ofResults} className="underline underline-offset-2">
      Also {plural(alone, 'result')} with no run
    </Link>
  );
  if (total === 0)
    return (
      <Nothing what="runs" filter={filter}>
        The imported files hold none. Drop the agent's streams or transcripts.
      </Nothing>
    );
  const failures =
    stats.failedRuns === total && total > 1
      ? 'All failed'
      : total === 1
        ? 'It failed'
        : `${formatCount(stats.failedRuns)} failed`;
  return (
    <div className="flex h-full flex-col">
      <div className="border-b p-3 sm:px-5">
        <Lead
          title="Runs"
          controls={
            <>
              <CompareTicked />
              <ColumnMenu choice={RUN_COLUMN_CHOICE} />
              <ExportMenu name="Runs" allRows={url('/api/ui/tables/runs', { filter, ...order })} />
            </>
          }
        >
          {plural(total, 'run')}
          {filter && (total === 1 ? ' matches' : ' match')}.{' '}
          {stats.failedRuns ? <Link href={runsUrl(filter, 'status:failed')}>{failures}.</Link> : 'None failed.'}{' '}
          <span className="ml-1 text-sm font-normal tracking-normal text-muted">{orphans}</span>
        </Lead>
      </div>
      <div className="flex min-h-0 flex-1 max-xl:flex-col">
        <Facets facets={facets} />
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">
          <RunsTable key={[filter, offset, order.sort, order.order].join()} runs={runs} order={order} />
          <footer className="flex h-9 shrink-0 items-center justify-between gap-4 border-t pr-2 pl-4 text-xs text-muted">
            <p className="truncate max-sm:invisible max-sm:w-0">
              <Key>j</Key> <Key>k</Key> move, <Key>Enter</Key> opens, <Key>x</Key> ticks
              <span className="ml-4">~ estimated, + partly unknown</span>
            </p>
            <Pager
              offset={offset}
              shown={runs.length}
              total={total}
              links={{
                previous: previous || !runs.length ? { before: previous, after: null } : null,
                next: next ? { after: next, before: null } : null,
              }}
            />
          </footer>
        </div>
      </div>
    </div>
  );
}
