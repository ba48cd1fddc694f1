'use client';

import { ChevronRight, Pencil, Trash2, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { describeMapping } from '@/lib/features/sources/words';
import { formatName } from '@/lib/features/words';
import { term } from '@/lib/filter/edit';
import type { SourceSummary } from '@/lib/model/source';
import { formatBytes, formatCount, plural, UNKNOWN } from '@/lib/util/numbers';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { Facts } from '../ui/page';
import { PathText } from '../ui/path-text';
import { type Column, hideName, numberColumn } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { resultsUrl, runsUrl } from '../ui/urls';
import { useReopening } from '../ui/use-draft';
import { ModelName, Moment } from '../ui/viewer';
import { DeleteSource, EditSource, getLabelsKey } from './source-dialogs';

const NONE = <span className="text-muted">{UNKNOWN}</span>;

const countColumn = (name: string, field: 'runs' | 'results', toUrl: typeof runsUrl): Column<SourceSummary> => ({
  name,
  isNumber: true,
  value: (source) => source[field],
  cell: ({ id, [field]: count }) =>
    count ? <Link href={toUrl('', term('source', id))}>{formatCount(count)}</Link> : NONE,
});

const DETAILS: Column<SourceSummary>[] = [
  { name: 'Format', value: ({ format }) => formatName(format), className: 'text-muted max-lg:hidden' },
  countColumn('Runs', 'runs', runsUrl),
  countColumn('Results', 'results', resultsUrl),
  {
    name: 'Suite',
    value: ({ resolved }) => resolved.suites.join(', '),
    cell: ({ resolved }) => resolved.suites.join(', ') || NONE,
    className: 'max-w-36 truncate max-lg:hidden',
  },
  {
    name: 'Model',
    value: ({ resolved }) => resolved.models.join(', '),
    cellClass: 'max-w-52',
    cell: ({ resolved: { models, modelIsGuess } }) => (
      <span className="flex items-center gap-1.5">
        <ModelName model={models[0] ?? null} />
        <span className="text-xs text-muted">
          {[models.length > 1 && `+${models.length - 1}`, modelIsGuess && 'guessed'].filter(Boolean).join(', ')}
        </span>
      </span>
    ),
  },
  numberColumn('Size', ({ bytes }) => bytes, formatBytes, { unit: 'bytes', className: 'text-muted max-xl:hidden' }),
  {
    name: 'Imported',
    value: ({ importedAt }) => importedAt,
    cell: ({ importedAt }) => <Moment at={importedAt} />,
    className: 'num text-muted max-xl:hidden',
  },
  { name: 'Actions', header: hideName, cell: (source) => <SourceActions source={source} />, cellClass: 'py-0 pr-2' },
];

/** A file that `search` names by its id starts open. */
export function SourcesTable({ sources, search }: { sources: SourceSummary[]; search: string }) {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const isOpen = ({ id }: SourceSummary) => toggled[id] ?? id === search;
  const file: Column<SourceSummary> = {
    name: 'File',
    value: ({ name }) => name,
    isRowHeading: true,
    headerClass: 'pl-9',
    cellClass: 'w-full max-w-0 min-w-56 py-0.5',
    cell: (source) => (
      <button
        type="button"
        aria-expanded={isOpen(source)}
        title={source.name}
        onClick={() => setToggled({ ...toggled, [source.id]: !isOpen(source) })}
        className="flex h-7 w-full items-center gap-1.5 text-left"
      >
        <ChevronRight aria-hidden className={cx('size-3.5 shrink-0 text-muted', isOpen(source) && 'rotate-90')} />
        <PathText path={source.name} nameClass="font-medium" />
        {source.sample && <Badge tone="accent">made up</Badge>}
        {source.warnings.length > 0 && (
          <span className="flex shrink-0 items-center gap-1 text-xs text-warn">
            <TriangleAlert aria-hidden className="size-3" />
            {plural(source.warnings.length, 'warning')}
          </span>
        )}
      </button>
    ),
  };
  return (
    <DataTable
      label="Sources"
      columns={[file, ...DETAILS]}
      rows={sources}
      getKey={({ id }) => id}
      sections={{ getKey: ({ id }) => id }}
      renderBelow={(source) =>
        isOpen(source) && (
          <td colSpan={1 + DETAILS.length} className="bg-panel py-2.5 pl-9 whitespace-normal">
            <SourceFacts source={source} />
          </td>
        )
      }
    />
  );
}

function SourceActions({ source }: { source: SourceSummary }) {
  const [Dialog, setDialog] = useState<typeof EditSource | null>(null);
  useReopening(getLabelsKey(source), () => setDialog(() => EditSource));
  return (
    <span className="flex">
      <Button look="ghost" label={`Correct ${source.name}`} onClick={() => setDialog(() => EditSource)}>
        <Pencil />
      </Button>
      <Button look="ghost" label={`Delete ${source.name}`} onClick={() => setDialog(() => DeleteSource)}>
        <Trash2 />
      </Button>
      {Dialog && <Dialog source={source} onClose={() => setDialog(null)} />}
    </span>
  );
}

function SourceFacts({
  source: { id, name, format, bytes, importedAt, resolved, mapping, unknownRecords, unlinked, warnings },
}: {
  source: SourceSummary;
}) {
  const facts = {
    File: name,
    Id: id,
    Format: `${formatName(format)}, ${formatBytes(bytes)}`,
    Imported: <Moment at={importedAt} />,
    Suite: resolved.suites.join(', '),
    Batch: resolved.batches.join(', '),
    Columns: mapping && describeMapping(mapping),
    'Without a run': unlinked > 0 && plural(unlinked, 'result'),
    'Kept, type unknown': Object.entries(unknownRecords)
      .map(([type, count]) => `${type} (${formatCount(count)})`)
      .join(', '),
    Warnings: warnings
      .map((warning) =>
        warning
          .replace(`${name}:`, '')
          .replace(/^(?=\d)/, 'Line ')
          .trim(),
      )
      .join('\n'),
  };
  return <Facts facts={Object.entries(facts)} className="gap-y-1 text-xs whitespace-pre-wrap" />;
}
