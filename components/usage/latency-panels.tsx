'use client';

import type { Latencies, SplitDistribution } from '@/lib/features/usage/latencies';
import type { Usage } from '@/lib/features/usage/spend';
import { term } from '@/lib/filter/edit';
import { formatCount, formatDuration, plural } from '@/lib/util/numbers';
import { Histogram } from '../charts/histogram';
import { Panel, PanelNote } from '../ui/page';
import { type Column, numberColumn } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { runsUrl } from '../ui/urls';
import { useGroups } from './groups';
import { modelCallsTerm } from './links';

export function LatencyPanels({ latencies, usage, filter }: { latencies: Latencies; usage: Usage; filter: string }) {
  const shared = { usage, filter };
  return (
    <div className="grid gap-5 lg:grid-cols-2">
      <LatencyPanel {...shared} title="Run duration" of="runs" distribution={latencies.runs} />
      <LatencyPanel {...shared} title="Model call latency" of="model" distribution={latencies.modelCalls} />
    </div>
  );
}

interface LatencyPanelProps {
  title: string;
  of: 'runs' | 'model';
  distribution: SplitDistribution | null;
  usage: Usage;
  filter: string;
}

function LatencyPanel({ title, of, distribution, usage, filter }: LatencyPanelProps) {
  const { column } = useGroups(usage);
  if (!distribution) {
    return (
      <Panel title={title}>
        <PanelNote>The files hold no times for these.</PanelNote>
      </Panel>
    );
  }
  const { count, p50, p95, groups } = distribution;
  const unit = of === 'runs' ? 'run' : 'call';
  const binTerms = ({ from, to }: { from: number; to: number }) =>
    of === 'runs' ? `duration>=${from}ms duration<${to}ms` : term('took', `model:${from}ms-${to}ms`);
  const href = ({ name }: { name: string | null }) =>
    of === 'runs'
      ? runsUrl(filter, term(usage.split, name), 'duration>=0')
      : runsUrl(filter, modelCallsTerm(usage.split, name));
  const columns: Column<(typeof groups)[number]>[] = [
    { ...column, headerClass: 'w-full', cellClass: 'max-w-0' },
    numberColumn(of === 'runs' ? 'Runs' : 'Calls', (group) => group.count, formatCount),
    numberColumn('p50', (group) => group.p50, formatDuration, { unit: 'ms' }),
    numberColumn('p95', (group) => group.p95, formatDuration, { unit: 'ms' }),
  ];
  return (
    <Panel
      title={title}
      aside={
        <span className="tabular-nums">
          {plural(count, unit)} · p50 <b className="font-medium text-ink">{formatDuration(p50)}</b> · p95{' '}
          <b className="font-medium text-ink">{formatDuration(p95)}</b>
        </span>
      }
    >
      <Histogram
        label={`${title}, histogram`}
        distribution={distribution}
        unit={`${unit}s`}
        hrefOf={(bin) => runsUrl(filter, binTerms(bin))}
        height={170}
      />
      <DataTable
        label={`${title} by ${usage.split}`}
        columns={columns.map((one) => ({ ...one, href }))}
        rows={groups}
        getKey={({ name }) => JSON.stringify(name)}
        isSortable
        isVirtual
        className="max-h-44 text-xs"
      />
    </Panel>
  );
}
