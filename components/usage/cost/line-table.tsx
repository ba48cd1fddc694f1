'use client';

import type { CostLine, CostList } from '@/lib/features/usage/cost/types';
import { formatLineCost, nameLine, VIEW_NOTES } from '@/lib/features/usage/cost/words';
import { extent } from '@/lib/util/collections';
import { formatCount, formatPercent, formatTokens } from '@/lib/util/numbers';
import { Meter, Panel } from '../../ui/page';
import { PathText } from '../../ui/path-text';
import { type Column, hideName, numberColumn } from '../../ui/table/columns';
import { DataTable } from '../../ui/table/data-table';
import { lineUrl, StepLinks, type Subject } from './places';

const HEADINGS = {
  part: ['What filled the context', 'Part'],
  pattern: ['Patterns of spending', 'Pattern'],
  command: ['Cost by command', 'Command'],
  file: ['Cost by file', 'File'],
} as const;

/** A table's few most costly steps; a saving lists more. */
const MAX_STEPS = 3;

export function buildStepsColumn<Row>(
  getLine: (row: Row) => CostLine | null,
  onChoose: NonNullable<Subject['onChoose']>,
): Column<Row> {
  return {
    name: 'Costliest steps',
    cell(row) {
      const [place] = getLine(row)?.places ?? [];
      return place && <StepLinks place={{ ...place, steps: place.steps.slice(0, MAX_STEPS) }} onChoose={onChoose} />;
    },
  };
}

interface LineTableProps extends Partial<CostList> {
  view: keyof typeof HEADINGS;
  lines: CostLine[];
  subject: Subject;
}

export function LineTable({ view, lines, others, subject: { filter, onChoose } }: LineTableProps) {
  if (lines.length === 0) return null;
  const [title, heading] = HEADINGS[view];
  const [, largest] = extent(lines.map(({ costUsd }) => costUsd));
  const href = onChoose ? undefined : (line: CostLine) => lineUrl(filter, view, line);
  const columns: Column<CostLine>[] = [
    {
      name: heading,
      value: ({ name }) => nameLine(view, name),
      cell: ({ name }) =>
        view === 'file' ? <PathText path={name} /> : <span className="block truncate">{nameLine(view, name)}</span>,
      title: ({ name }) => nameLine(view, name),
      isRowHeading: true,
      headerClass: 'w-full',
      cellClass: 'max-w-0',
      href,
    },
    {
      name: 'Bar',
      header: hideName,
      cell: ({ costUsd, name }) => (
        <Meter share={costUsd / (largest || 1)} fill={name === 'unattributed' ? 'bg-quiet-fill' : 'bg-accent-fill'} />
      ),
      className: 'min-w-20 max-sm:hidden',
      // Beside a run's steps, a path needs the room.
      isHidden: Boolean(onChoose && others),
    },
    { name: 'Cost', unit: 'USD', isNumber: true, value: (line) => line.costUsd, text: formatLineCost, href },
    numberColumn('Share', (line) => line.share, formatPercent, { href }),
    numberColumn('Tokens', (line) => line.tokens || null, formatTokens, { href, isHidden: !others }),
    onChoose
      ? buildStepsColumn((line) => line, onChoose)
      : numberColumn('Runs', (line) => line.runs, formatCount, {
          href: (line) => (line.runs ? lineUrl(filter, view, line) : null),
        }),
  ];
  return (
    <Panel title={title} aside={VIEW_NOTES[view]}>
      <DataTable
        label={title}
        columns={columns}
        rows={lines}
        getKey={({ name }) => name}
        className="max-h-[23rem]"
        isSortable
      />
      {others && others.count > 0 && (
        <p className="mt-auto border-t px-4 py-1.5 text-xs text-muted">
          {formatCount(others.count)} more cost {formatLineCost({ ...others, isEstimate: true })} together.
        </p>
      )}
    </Panel>
  );
}
