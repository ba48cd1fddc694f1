'use client';

// The tables whose columns the server reads too, to export every row. It can't read those of a client module.
import { useRouter } from 'next/navigation';
import type { MouseEvent } from 'react';
import type { CaseGrid, ListedResult } from '@/lib/features/benchmarks/types/cases';
import type { ChangedCase } from '@/lib/features/benchmarks/types/comparison';
import { cx } from '../ui/cx';
import { DataTable, MAX_PLAIN_ROWS } from '../ui/table/data-table';
import { listCaseColumns } from './case-marks';
import { listChangeColumns } from './change-columns';
import type { ComparisonView } from './links';
import { listResultColumns } from './result-columns';
import type { SuiteView } from './suite-page';

export function ResultsTable({
  label,
  results,
  ...view
}: {
  label: string;
  results: ListedResult[];
  filter: string;
  showsSuite?: boolean;
}) {
  return (
    <DataTable
      label={label}
      columns={listResultColumns(results, view)}
      rows={results}
      getKey={({ id }) => String(id)}
    />
  );
}

export function ChangesTable({
  label,
  changes,
  view,
}: {
  label: string;
  changes: ChangedCase[];
  view: ComparisonView;
}) {
  return (
    <DataTable
      label={label}
      columns={listChangeColumns(changes, view)}
      rows={changes}
      getKey={(change) => JSON.stringify([change.suite, change.case, change.arm])}
      isVirtual
      className={cx(changes.length > MAX_PLAIN_ROWS && 'max-h-[80dvh]')}
    />
  );
}

export function CasesTable({ rows, ...grid }: SuiteView & Pick<CaseGrid, 'arms' | 'rows'>) {
  const router = useRouter();
  // Thousands of cells are plain links with one handler: a router link each would take a second to hydrate.
  function follow(event: MouseEvent) {
    const href = event.target instanceof Element && event.target.closest('td a')?.getAttribute('href');
    if (!href || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    router.push(href);
  }
  return (
    <DataTable
      label={`Cases of ${grid.suite}`}
      columns={listCaseColumns(grid)}
      rows={rows}
      getKey={(row) => row.case}
      getRowProps={() => ({ onClick: follow, className: 'group hover:bg-panel *:py-1' })}
      headerClass="align-bottom"
      className="packed min-h-0 rounded-b-lg"
    />
  );
}
