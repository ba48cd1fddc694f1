'use client';

import type { RunViolation } from '@/lib/features/contracts/grid';
import { formatCount } from '@/lib/util/numbers';
import { Sentence } from '../ui/sentence';
import { OutcomeLabel } from '../ui/status';
import { type Column, numberColumn } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { runUrl } from '../ui/urls';

const nameContract = ({ contract, isAttempt }: RunViolation) => (isAttempt ? `${contract}, attempted` : contract);

export function Violations({ violations, filter }: { violations: RunViolation[]; filter: string }) {
  const columns: Column<RunViolation>[] = [
    {
      name: 'Run',
      value: ({ title }) => title,
      isName: true,
      href: ({ runId, step }) => runUrl(runId, { step, filter }),
      cellClass: 'max-w-72',
    },
    {
      name: 'Contract',
      value: nameContract,
      cell: (one) => <OutcomeLabel outcome={one.isAttempt ? 'denied' : 'error'}>{nameContract(one)}</OutcomeLabel>,
    },
    numberColumn('Step', ({ stepNumber }) => stepNumber, formatCount),
    {
      name: 'What happened',
      value: ({ message }) => message,
      cell: ({ message }) => <Sentence text={message} />,
      headerClass: 'w-full',
      cellClass: 'min-w-72 whitespace-normal wrap-anywhere',
    },
  ];
  return (
    <DataTable
      label="Latest violations"
      columns={columns}
      rows={violations}
      getKey={({ runId, contract }) => `${runId} ${contract}`}
      className="rounded-b-lg"
    />
  );
}
