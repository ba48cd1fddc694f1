'use client';

import type { ToolLine } from '@/lib/features/usage/cost/types';
import { formatLineCost, nameLine, VIEW_NOTES } from '@/lib/features/usage/cost/words';
import { exactTerm } from '@/lib/filter/edit';
import { extent } from '@/lib/util/collections';
import { formatCount, formatDuration, formatTokens, UNKNOWN } from '@/lib/util/numbers';
import { Meter, Panel } from '../../ui/page';
import { type Column, hideName, numberColumn } from '../../ui/table/columns';
import { DataTable } from '../../ui/table/data-table';
import { runsUrl } from '../../ui/urls';
import { buildStepsColumn } from './line-table';
import { lineUrl, type Subject } from './places';

const TIME_NOTE = 'Time includes any wait for permission, and leaves out denied calls';

export function ToolTable({ tools, subject: { filter, onChoose } }: { tools: ToolLine[]; subject: Subject }) {
  if (tools.length === 0) return null;
  const [, longest] = extent(tools.map(({ totalMs }) => totalMs));
  const hasCost = tools.some(({ cost }) => cost);
  const link = (build: (tool: ToolLine, filter: string) => string | null) =>
    onChoose ? {} : { href: (tool: ToolLine) => build(tool, filter) };
  const called = link(({ name, calls }, within) => (calls ? runsUrl(within, exactTerm('tool', name)) : null));
  const paid = link(({ cost }, within) => cost && lineUrl(within, 'tool', cost));
  const failed = link(({ name, errors }, within) => (errors ? runsUrl(within, exactTerm('error', name)) : null));
  /** The runs with a call that took at least this long. */
  const slow = (getLimit: (tool: ToolLine) => number | null) =>
    link((tool, within) => {
      const limit = getLimit(tool);
      return limit === null ? null : runsUrl(within, exactTerm('took', `${tool.name}:${Math.floor(limit)}ms-`));
    });
  const timeColumn = (name: string, key: 'p50Ms' | 'p95Ms' | 'maxMs') =>
    numberColumn(name, (tool: ToolLine) => tool[key], formatDuration, { unit: 'ms', ...slow((tool) => tool[key]) });
  const timeColumns: Column<ToolLine>[] = [
    {
      name: 'Bar',
      header: hideName,
      cell: ({ totalMs }) => totalMs !== null && <Meter share={totalMs / (longest || 1)} fill="bg-accent-fill" />,
      className: 'min-w-24 max-lg:hidden',
    },
    numberColumn('Time', (tool) => tool.totalMs, formatDuration, {
      unit: 'ms',
      ...slow(({ totalMs }) => (totalMs === null ? null : 0)),
    }),
    timeColumn('p50', 'p50Ms'),
    timeColumn('p95', 'p95Ms'),
    timeColumn('Longest', 'maxMs'),
  ];
  const costColumns: Column<ToolLine>[] = [
    numberColumn('Tokens', ({ cost }) => cost?.tokens ?? null, formatTokens, paid),
    {
      name: 'Cost',
      unit: 'USD',
      isNumber: true,
      value: ({ cost }) => cost?.costUsd ?? null,
      text: ({ cost }) => (cost ? formatLineCost(cost) : UNKNOWN),
      ...paid,
    },
    ...(onChoose ? [buildStepsColumn(({ cost }: ToolLine) => cost, onChoose)] : []),
  ];
  const columns: Column<ToolLine>[] = [
    {
      name: 'Tool',
      value: ({ name }) => nameLine('tool', name),
      cell: ({ name }) => <span className="block truncate">{nameLine('tool', name)}</span>,
      title: ({ name }) => name,
      isRowHeading: true,
      headerClass: 'w-full',
      cellClass: 'max-w-0 min-w-32',
      ...called,
    },
    ...(longest === null ? [] : timeColumns),
    numberColumn('Calls', (tool) => tool.calls, formatCount, called),
    numberColumn('Errors', (tool) => tool.errors, formatCount, failed),
    ...(hasCost ? costColumns : []),
  ];
  const notes = [longest === null ? 'The files hold no times for tools' : TIME_NOTE, hasCost && VIEW_NOTES.tool];
  return (
    <Panel title={longest === null ? 'Tools' : 'Tools by time'} aside={`${notes.filter(Boolean).join('. ')}.`}>
      <DataTable
        label="Tools"
        columns={columns}
        rows={tools}
        getKey={({ name }) => name}
        isSortable
        isVirtual
        className="max-h-[22rem]"
      />
    </Panel>
  );
}
