'use client';

import type { ContractGrid, OutcomeCounts } from '@/lib/features/contracts/grid';
import { armName } from '@/lib/features/words';
import { term } from '@/lib/filter/edit';
import type { ContractOutcome } from '@/lib/model/contracts';
import type { Outcome } from '@/lib/model/step';
import { formatCount, plural } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { Panel } from '../ui/page';
import { OUTCOMES, OutcomeLabel } from '../ui/status';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { runsUrl } from '../ui/urls';
import { ModelName } from '../ui/viewer';

/** Each borrows the icon and colour of the call outcome that it resembles. */
const STATUS_LOOKS: { standing: ContractOutcome; outcome: Outcome; word: string }[] = [
  { standing: 'held', outcome: 'ok', word: 'held' },
  { standing: 'broken', outcome: 'error', word: 'broken' },
  { standing: 'attempted', outcome: 'denied', word: 'attempted' },
  { standing: 'unchecked', outcome: 'unanswered', word: 'not checkable' },
];

const QUIET_FILLS: Partial<Record<ContractOutcome, string>> = {
  held: 'var(--color-quiet-fill)',
  unchecked: 'var(--color-line)',
};

type Contract = ContractGrid['contracts'][number];

const listPresent = (counts: OutcomeCounts | undefined) =>
  STATUS_LOOKS.map((look) => ({ ...look, count: counts?.[look.standing] ?? 0 })).filter(({ count }) => count > 0);

export function Grid({ grid: { contracts, arms }, filter }: { grid: ContractGrid; filter: string }) {
  function armColumn(arm: ContractGrid['arms'][number]): Column<Contract> {
    const ofArm = (...terms: string[]) =>
      runsUrl(filter, term('model', arm.model), term('variant', arm.variant), ...terms);
    return {
      name: armName({ model: arm.model ?? 'Unknown model', variant: arm.variant }),
      className: 'border-l px-3',
      headerClass: 'min-w-44',
      header: () => (
        <>
          <Link href={ofArm('contract:*')} className="link block text-sm text-ink">
            {arm.model === null ? 'Unknown model' : <ModelName model={arm.model} />}
          </Link>
          <span className="font-normal">
            {arm.variant && `${arm.variant} · `}
            {plural(arm.runs, 'run')}
          </span>
        </>
      ),
      value: ({ contract }) =>
        listPresent(arm.cells[contract])
          .map(({ count, word }) => `${count} ${word}`)
          .join(', '),
      parts: Object.fromEntries(
        STATUS_LOOKS.map(({ standing, word }) => [word, ({ contract }) => arm.cells[contract]?.[standing] ?? null]),
      ),
      cell: ({ contract }) => (
        <Cell counts={arm.cells[contract]} hrefOf={(standing) => ofArm(term('contract', `${contract}=${standing}`))} />
      ),
    };
  }
  const columns: Column<Contract>[] = [
    {
      name: 'Contract',
      value: ({ contract }) => contract,
      isRowHeading: true,
      className: 'sticky left-0 z-10 bg-page',
      headerClass: 'w-72 min-w-52',
      cellClass: 'max-w-72 font-medium',
      cell: ({ contract, limits }) => (
        <>
          {contract}
          {limits.map((limit) => (
            <span key={limit} title={limit} className="block truncate text-xs font-normal text-muted">
              {limit}
            </span>
          ))}
        </>
      ),
    },
    { name: 'Limits', value: ({ limits }) => limits.join('; '), isHidden: true },
    ...arms.map(armColumn),
  ];
  const legend = STATUS_LOOKS.map(({ outcome, word }) => (
    <OutcomeLabel key={outcome} outcome={outcome}>
      {word}
    </OutcomeLabel>
  ));
  return (
    <Panel title="Runs by contract and arm" aside={legend}>
      <DataTable
        label="Contracts by arm"
        columns={columns}
        rows={contracts}
        getKey={({ contract }) => contract}
        getRowProps={() => ({})}
        headerClass="align-top"
        className="rounded-b-lg"
      />
    </Panel>
  );
}

function Cell({ counts, hrefOf }: { counts: OutcomeCounts | undefined; hrefOf(standing: ContractOutcome): string }) {
  const present = listPresent(counts);
  if (present.length === 0) return <span className="text-xs text-muted">does not apply</span>;
  return (
    <div className="max-w-64">
      <div className="flex gap-3 tabular-nums">
        {present.map(({ standing, outcome, word, count }) => {
          const label = `${formatCount(count)} ${word}`;
          return (
            <Link
              key={standing}
              href={hrefOf(standing)}
              title={label}
              aria-label={label}
              className="flex hover:underline"
            >
              <OutcomeLabel outcome={outcome}>
                <span className={standing === 'held' ? 'text-ink' : undefined}>{formatCount(count)}</span>
              </OutcomeLabel>
            </Link>
          );
        })}
      </div>
      <div aria-hidden className="mt-0.5 flex h-[3px] gap-px">
        {present.map(({ standing, outcome, count }) => (
          <span
            key={standing}
            className="min-w-0.5 rounded-full"
            style={{
              flexGrow: count,
              background: QUIET_FILLS[standing] ?? OUTCOMES[outcome].fill,
            }}
          />
        ))}
      </div>
    </div>
  );
}
