'use client';

import type { RunSummary } from '@/lib/features/runs/types';
import type { Overview } from '@/lib/features/usage/overview';
import { runName, toolName } from '@/lib/features/words';
import { exactTerm, narrow } from '@/lib/filter/edit';
import { formatCount, plural } from '@/lib/util/numbers';
import { Strip } from '../runs/run-figures';
import { Link } from '../ui/link';
import { Meter, Panel, PanelNote } from '../ui/page';
import { Sentence } from '../ui/sentence';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { runsUrl, runUrl, url } from '../ui/urls';
import { ModelName, Moment } from '../ui/viewer';

const more = (href: string, text: string) => (
  <Link href={href} className="link-accent">
    {text}
  </Link>
);

export function DenialsPanel({ denials, filter }: { denials: Overview['denials']; filter: string }) {
  const href = ({ tool }: { tool: string }) => runsUrl(filter, exactTerm('denied', tool));
  const columns: Column<(typeof denials)[number]>[] = [
    {
      name: 'Tool',
      value: ({ tool }) => toolName(tool),
      href,
      isRowHeading: true,
      cellClass: 'max-w-56 truncate',
    },
    {
      name: 'Share',
      cell: ({ calls }) => <Meter share={calls / (denials[0]?.calls ?? 1)} fill="bg-warn-fill" />,
      cellClass: 'w-full max-sm:hidden',
    },
    {
      name: 'Calls',
      value: ({ calls }) => calls,
      isNumber: true,
      href,
      cell: ({ calls, runs }) => (
        <>
          {plural(calls, 'call')} <span className="text-muted">in {plural(runs, 'run')}</span>
        </>
      ),
    },
    { name: 'Runs', value: ({ runs }) => runs, isHidden: true },
  ];
  return (
    <Panel title="Most denied tools" aside={more(url('/permissions', { filter }), 'Permissions')}>
      {denials.length === 0 ? (
        <PanelNote>No call was denied.</PanelNote>
      ) : (
        <DataTable
          label="Most denied tools"
          columns={columns}
          rows={denials}
          getKey={({ tool }) => tool}
          hasHeader={false}
        />
      )}
    </Panel>
  );
}

export function RecentFailures({ runs, total, filter }: { runs: RunSummary[]; total: number; filter: string }) {
  const failed = narrow(filter, 'status:failed');
  const columns: Column<RunSummary>[] = [
    {
      name: 'Run',
      value: runName,
      isName: true,
      href: ({ id }) => runUrl(id, { filter: failed }),
      isRowHeading: true,
      cellClass: 'max-w-52 font-medium xl:max-w-80',
    },
    {
      name: 'Why it failed',
      value: (run) => run.reason,
      title: (run) => run.reason,
      cell: (run) => <Sentence text={run.reason ?? ''} />,
      cellClass: 'w-full max-w-0 min-w-40 truncate text-muted',
    },
    { name: 'Model', value: (run) => run.model, cell: (run) => <ModelName model={run.model} />, cellClass: 'max-w-48' },
    { name: 'Tool calls', value: (run) => run.toolCalls, cell: (run) => <Strip run={run} /> },
    {
      name: 'Started',
      value: (run) => run.startedAt,
      cell: (run) => <Moment at={run.startedAt} />,
      cellClass: 'num text-muted',
    },
  ];
  return (
    <Panel title="Latest failed runs" aside={more(runsUrl(failed), `All ${formatCount(total)}`)}>
      <DataTable label="Latest failed runs" columns={columns} rows={runs} getKey={({ id }) => id} hasHeader={false} />
    </Panel>
  );
}
