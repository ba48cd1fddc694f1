'use client';

import type { RiskCell, RiskMap, RiskRow } from '@/lib/features/permissions/types';
import { CALL_RISK_WORDS, isRisky } from '@/lib/features/permissions/words';
import { formatCount, formatPercent, plural } from '@/lib/util/numbers';
import { cx } from '../ui/cx';
import { OutcomeLabel } from '../ui/status';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { CallsLink, type CallsQuery } from './calls-link';
import { ColumnName, nameColumn, selectColumn } from './column-name';
import { heat } from './heat';
import { FIRST_COLUMN, NEVER_USED } from './matrix-cell';

const MAX_SHOWN_GRANTS = 2;

/** `runs` is the number in the cell's column. A phone shows only the share, so that columns fit side by side. */
function Cell({ cell, runs, of }: { cell: RiskCell; runs: number; of: CallsQuery }) {
  const { calls, denied, grantedRuns } = cell;
  if (calls === 0 && grantedRuns === 0)
    return (
      <span title="No such call" className="text-edge">
        ·
      </span>
    );
  if (calls === 0)
    return (
      <CallsLink
        of={{ ...of, lists: 'granted' }}
        title={`Granted in ${plural(grantedRuns, 'run')}`}
        className={cx(NEVER_USED, 'relative')}
      >
        <span className="max-sm:sr-only">
          granted{grantedRuns < runs && ` in ${plural(grantedRuns, 'run')}`}, never used
        </span>
        <span aria-hidden className="sm:hidden">
          unused
        </span>
      </CallsLink>
    );
  return (
    <span className="relative flex items-center gap-2.5 tabular-nums">
      <CallsLink of={of} title={`${plural(calls, 'call')} in ${plural(cell.runs, 'run')}`}>
        <span className="inline-block font-semibold sm:min-w-10">{formatPercent(cell.runs / runs)}</span>{' '}
        <span className="text-xs max-sm:sr-only">{plural(calls, 'call')}</span>
      </CallsLink>
      {denied > 0 && (
        <CallsLink
          of={{ ...of, outcome: 'denied' }}
          title={`${formatCount(denied)} denied`}
          aria-label={`${formatCount(denied)} denied`}
          className="flex rounded bg-page px-1 text-xs hover:underline max-sm:hidden"
        >
          <OutcomeLabel outcome="denied">{formatCount(denied)}</OutcomeLabel>
        </CallsLink>
      )}
    </span>
  );
}

function cellText({ calls, runs, denied, grantedRuns }: RiskCell): string {
  if (calls === 0) return grantedRuns ? 'granted, never used' : '';
  return `${plural(calls, 'call')} in ${plural(runs, 'run')}${denied ? `, ${denied} denied` : ''}`;
}

const splitCell = (getCell: (row: RiskRow) => RiskCell | undefined): Column<RiskRow>['parts'] => ({
  calls: (row) => getCell(row)?.calls ?? null,
  runs: (row) => getCell(row)?.runs ?? null,
  denied: (row) => getCell(row)?.denied ?? null,
  'runs granted it': (row) => getCell(row)?.grantedRuns ?? null,
});

function Grants({ risk, grants }: RiskRow) {
  return (
    grants.length > 0 && (
      <CallsLink
        of={{ risk, lists: 'granted' }}
        title={grants.join('\n')}
        className="link flex gap-1 text-xs text-muted"
      >
        <code className="max-w-64 truncate">{grants.slice(0, MAX_SHOWN_GRANTS).join(', ')}</code>
        {grants.length > MAX_SHOWN_GRANTS && `+${grants.length - MAX_SHOWN_GRANTS}`}
      </CallsLink>
    )
  );
}

export function RiskTable({ map, filter }: { map: RiskMap; filter: string }) {
  const { by, columns: groups, rows } = map;
  const columns: Column<RiskRow>[] = [
    {
      name: 'Risk',
      value: ({ risk }) => CALL_RISK_WORDS[risk].name,
      title: ({ risk }) => `Such a call ${CALL_RISK_WORDS[risk].effect}`,
      isRowHeading: true,
      ...FIRST_COLUMN,
      cellClass: (row) => cx('max-sm:whitespace-normal', isRisky(row) ? 'font-medium' : 'text-muted'),
    },
    {
      name: 'All',
      value: ({ total }) => cellText(total),
      parts: splitCell(({ total }) => total),
      cell: ({ risk, total }) => <Cell cell={total} runs={map.runs} of={{ risk }} />,
      isHidden: groups.length < 2,
      className: 'border-r border-r-edge px-3 max-sm:hidden',
      headerClass: 'min-w-36 align-top text-sm text-ink',
    },
    ...groups.map((group, index): Column<RiskRow> => {
      const runs = group.runs + (group.guestRuns ?? 0);
      return {
        name: nameColumn(by, group),
        hasNameInHeader: true,
        header: () => <ColumnName by={by} column={group} filter={filter} />,
        value: ({ cells }) => (cells[index] ? cellText(cells[index]) : null),
        parts: splitCell(({ cells }) => cells[index]),
        cell: ({ risk, cells }) =>
          cells[index] && <Cell cell={cells[index]} runs={runs} of={{ risk, ...selectColumn(map, group) }} />,
        cellStyle: (row) => (isRisky(row) ? heat(row.cells[index]?.runs ?? 0, runs, { isStrong: true }) : undefined),
        className: 'border-r px-2 last:border-r-0 sm:px-3',
        headerClass: 'align-top max-sm:whitespace-normal max-sm:*:max-w-24 sm:min-w-36',
      };
    }),
    {
      name: 'Granted by',
      value: ({ grants }) => grants.join(', '),
      cell: (row) => <Grants {...row} />,
      isHidden: rows.every(({ grants }) => grants.length === 0),
      headerClass: 'align-top leading-5',
    },
  ];
  return (
    <DataTable
      label={`Risks by ${by}`}
      columns={columns}
      rows={rows}
      getKey={({ risk }) => risk}
      getRowProps={() => ({ className: '*:py-1' })}
    />
  );
}
