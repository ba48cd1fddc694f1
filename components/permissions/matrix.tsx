import { formatCount, plural } from '@/lib/display/numbers';
import { term } from '@/lib/filter/edit';
import { groupBy } from '@/lib/model/collections';
import type { PermissionCell, PermissionMatrix } from '@/lib/model/permissions';
import type { Outcome } from '@/lib/model/step';
import { Link } from '../ui/link';
import { Table } from '../ui/page';
import { OUTCOMES, OutcomeLabel } from '../ui/status';
import { runsUrl } from '../ui/urls';
import { ModelName } from '../ui/viewer';

export const COUNTS: {
  outcome: Outcome;
  key: 'ran' | 'errored' | 'denied' | 'unanswered';
  field: string;
  word: string;
}[] = [
  { outcome: 'ok', key: 'ran', field: 'ran', word: 'ran' },
  { outcome: 'error', key: 'errored', field: 'error', word: 'errored' },
  { outcome: 'denied', key: 'denied', field: 'denied', word: 'denied' },
  { outcome: 'unanswered', key: 'unanswered', field: 'unanswered', word: 'with no result' },
];

export function Matrix({ matrix: { columns, rows }, filter }: { matrix: PermissionMatrix; filter: string }) {
  return (
    <Table label="Tools by model" className="min-h-0 rounded-b-lg">
      <thead className="sticky top-0 z-20 bg-page">
        <tr>
          <th className="sticky left-0 w-64 min-w-40 bg-page align-top">Tool</th>
          {columns.map(({ model, runs }) => (
            <th key={model} className="min-w-40 border-l px-3">
              <Link href={runsUrl(filter, term('model', model))} className="link block text-sm text-ink">
                {model === null ? 'Unknown model' : <ModelName model={model} />}
              </Link>
              <span className="font-normal">{plural(runs, 'run')}</span>
            </th>
          ))}
        </tr>
      </thead>
      {[...groupBy(rows, ({ kind }) => kind !== null)].map(([isCalled, own]) => (
        <tbody key={String(isCalled)}>
          <tr>
            <th colSpan={columns.length + 1} scope="rowgroup" className="bg-panel py-1 text-xs font-medium text-muted">
              <span className="sticky left-4">{isCalled ? 'Called' : 'Never called by any model'}</span>
            </th>
          </tr>
          {own.map(({ tool, kind, cells }) => (
            <tr key={tool}>
              <th scope="row" title={tool} className="sticky left-0 z-10 max-w-64 truncate bg-page font-medium">
                <Link href={runsUrl(filter, term(kind ? 'tool' : 'offered', tool))}>{tool}</Link>
                {kind && kind !== 'other' && kind !== tool.toLowerCase() && (
                  <span className="ml-2 text-xs font-normal text-muted">{kind}</span>
                )}
              </th>
              {columns.map(({ model }, index) => (
                <td key={model} className="border-l px-3">
                  {cells[index] && (
                    <Cell
                      cell={cells[index]}
                      hrefOf={(field) => runsUrl(filter, term('model', model), term(field, tool))}
                    />
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      ))}
    </Table>
  );
}

function Cell({ cell, hrefOf }: { cell: PermissionCell; hrefOf(field: string): string }) {
  if (cell.state === 'unused') {
    return (
      <Link
        href={hrefOf('offered')}
        title={`On offer in ${plural(cell.offeredRuns, 'run')}`}
        className="rounded border border-dashed border-edge px-1.5 py-px text-xs hover:border-accent hover:text-accent"
      >
        offered, never used
      </Link>
    );
  }
  if (cell.state === 'not-offered') return <span className="text-xs text-muted">not offered</span>;
  if (cell.state === 'unknown')
    return (
      <span
        title="Never called, and some of these runs do not list the tools on offer"
        className="text-xs text-muted italic"
      >
        unknown
      </span>
    );
  const present = COUNTS.filter(({ key }) => cell[key] > 0);
  return (
    <div className="max-w-64">
      <div className="flex gap-3 tabular-nums">
        {present.map(({ outcome, key, field, word }) => {
          const label = `${formatCount(cell[key])} ${word}`;
          return (
            <Link key={key} href={hrefOf(field)} title={label} aria-label={label} className="flex hover:underline">
              <OutcomeLabel outcome={outcome}>
                <span className={outcome === 'ok' ? 'text-ink' : undefined}>{formatCount(cell[key])}</span>
              </OutcomeLabel>
            </Link>
          );
        })}
      </div>
      <div aria-hidden className="mt-0.5 flex h-[3px] gap-px">
        {present.map(({ outcome, key }) => (
          <span
            key={key}
            className="min-w-0.5 rounded-full"
            style={{
              flexGrow: cell[key],
              background: outcome === 'ok' ? 'var(--color-quiet-fill)' : OUTCOMES[outcome].fill,
            }}
          />
        ))}
      </div>
    </div>
  );
}
