import { StickyNote } from 'lucide-react';
import type { RunSummary } from '@/lib/features/runs/types';
import { ENDING_WORDS, runName } from '@/lib/features/words';
import { totalTokens } from '@/lib/model/tokens';
import { formatCost, formatCount, formatDuration, formatScore, UNKNOWN } from '@/lib/util/numbers';
import { BatchName } from '../ui/batch-name';
import { OwnVerdictMark } from '../ui/grader-marks';
import { Link } from '../ui/link';
import { ShortName } from '../ui/short-name';
import { StatusLabel } from '../ui/status';
import type { ColumnChoice } from '../ui/table/column-menu';
import { type Column, numberColumn } from '../ui/table/columns';
import { runUrl } from '../ui/urls';
import { ModelName, Moment } from '../ui/viewer';
import { RunCost, RunTokens, Strip } from './run-figures';

/** A run on the page has a link; one that is only exported has none. */
export type RunRow = RunSummary & { href?: string };

export const STATUS_WIDTH = 106;

const muted = (value: string | null) => (
  <span title={value ?? undefined} className="text-muted">
    {value ?? UNKNOWN}
  </span>
);

const labelColumn = (id: 'variant' | 'suite' | 'batch' | 'project', name: string, width: number) => ({
  id,
  name,
  width,
  value: (run: RunRow) => run[id],
  cell: (run: RunRow) => muted(run[id]),
});

/** The title has no width, and takes what is left. */
export const RUN_COLUMNS: (Column<RunRow> & { id: string })[] = [
  {
    id: 'status',
    name: 'Status',
    width: STATUS_WIDTH,
    value: (run) => run.status,
    cell: (run) => (
      <span className="flex items-center gap-1.5">
        <StatusLabel status={run.status} />
        {run.hasOwnVerdict && <OwnVerdictMark />}
      </span>
    ),
  },
  {
    id: 'title',
    name: 'Title',
    value: (run) => run.title,
    text: runName,
    isName: true,
    cell: (run) => (
      <Link href={run.href ?? runUrl(run.id)} className="flex gap-1 font-medium hover:text-accent">
        {run.hasNote && <StickyNote aria-label="Has a note" className="mt-1 size-3 shrink-0 text-muted" />}
        <ShortName name={runName(run)} />
      </Link>
    ),
  },
  { id: 'reason', name: 'Why it failed', value: (run) => run.reason },
  { id: 'model', name: 'Model', width: 156, value: (run) => run.model, cell: (run) => <ModelName model={run.model} /> },
  labelColumn('variant', 'Variant', 100),
  labelColumn('suite', 'Suite', 110),
  {
    ...labelColumn('batch', 'Batch', 130),
    cell: ({ suite, batch }) =>
      batch === null ? muted(null) : <BatchName suite={suite} batch={batch} className="text-muted" />,
  },
  labelColumn('project', 'Project', 120),
  {
    id: 'ending',
    name: 'Ending',
    width: 112,
    value: (run) => run.ending,
    cell: (run) => muted(ENDING_WORDS[run.ending]),
  },
  { id: 'trial', ...numberColumn('Trial', (run: RunRow) => run.trial, formatCount, { width: 52 }) },
  { id: 'score', ...numberColumn('Score', (run: RunRow) => run.score, formatScore, { width: 68 }) },
  {
    id: 'calls',
    name: 'Tool calls',
    width: 124,
    startsDescending: true,
    value: (run) => run.toolCalls,
    cell: (run) => (
      <span className="flex items-center gap-1.5">
        <span className="min-w-6 text-right tabular-nums">{formatCount(run.toolCalls)}</span>
        <Strip run={run} />
      </span>
    ),
  },
  { id: 'errors', ...numberColumn('Errors', (run: RunRow) => run.toolErrors, formatCount, { width: 70 }) },
  {
    id: 'tokens',
    name: 'Tokens',
    width: 72,
    isNumber: true,
    value: (run) => totalTokens(run.tokens),
    cell: (run) => <RunTokens run={run} />,
  },
  {
    id: 'cost',
    name: 'Cost',
    unit: 'USD',
    width: 92,
    isNumber: true,
    value: (run) => run.costUsd,
    text: (run) => formatCost(run.costUsd, { isEstimate: run.costIsEstimate, isPartial: run.costIsPartial }),
    cell: (run) => <RunCost run={run} />,
  },
  {
    id: 'duration',
    ...numberColumn('Duration', (run: RunRow) => run.durationMs, formatDuration, { unit: 'ms', width: 78 }),
  },
  {
    id: 'time',
    name: 'Started',
    width: 116,
    isNumber: true,
    className: 'text-muted',
    value: (run) => run.startedAt,
    cell: (run) => <Moment at={run.startedAt} />,
  },
];

export const RUN_COLUMN_CHOICE: ColumnChoice = {
  columns: RUN_COLUMNS.map(({ id, name }) => ({ id, name })),
  defaults: ['status', 'title', 'reason', 'model', 'calls', 'tokens', 'cost', 'duration', 'time'],
  required: 'title',
};
