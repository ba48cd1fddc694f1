'use client';

import { revealInvisible } from '@/lib/features/permissions/review/invisible';
import type { PolicyCoverage } from '@/lib/features/permissions/types';
import { formatCount } from '@/lib/util/numbers';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { CallsLink, type CallsQuery } from './calls-link';
import { ColumnName, nameColumn, selectColumn } from './column-name';
import { FindingLabel, findRuleFinding } from './findings';
import { heat } from './heat';
import { DecisionLabel, RuleText } from './labels';

type Rule = PolicyCoverage['rules'][number];

const getKey = ({ list, rule }: Rule) => `${list} ${rule}`;

function Hits({ count, rule, of }: { count: number; rule: Rule; of?: CallsQuery }) {
  if (count === 0) return <span className="text-muted">0</span>;
  return <CallsLink of={{ ...of, rule: getKey(rule), under: 'edited' }}>{formatCount(count)}</CallsLink>;
}

export function RulesTable({ coverage, filter }: { coverage: PolicyCoverage; filter: string }) {
  const { rules, by, findings } = coverage;
  const most = rules.flatMap(({ cells }) => cells).reduce((largest, count) => Math.max(largest, count), 1);
  const columns: Column<Rule>[] = [
    { name: 'List', value: ({ list }) => list, isHidden: true },
    {
      name: 'Rule',
      value: ({ rule }) => rule,
      isRowHeading: true,
      className: 'left-0 z-10 border-r bg-page sm:sticky',
      headerClass: 'align-top leading-5',
      cell({ list, rule, calls }) {
        const finding = findRuleFinding(findings, list, rule);
        return (
          <span className="flex items-center justify-between gap-4">
            <RuleText rule={revealInvisible(rule)} className={`max-w-md truncate ${calls ? '' : 'text-muted'}`} />
            {finding && <FindingLabel finding={finding} />}
          </span>
        );
      },
    },
    {
      name: 'Hits',
      value: ({ calls }) => calls,
      cell: (rule) => <Hits count={rule.calls} rule={rule} />,
      isNumber: true,
      headerClass: 'w-24 align-top text-sm text-ink',
      cellClass: 'font-medium',
    },
    ...(coverage.columns.length > 1 ? coverage.columns : []).map((column, index): Column<Rule> => {
      const count = ({ cells }: Rule) => cells[index] ?? 0;
      return {
        name: nameColumn(by, column),
        hasNameInHeader: true,
        header: () => <ColumnName by={by} column={column} filter={filter} />,
        value: count,
        cell: (rule) => <Hits count={count(rule)} rule={rule} of={selectColumn(coverage, column)} />,
        cellStyle: (rule) => heat(count(rule), most),
        isNumber: true,
        className: 'border-l',
        headerClass: 'w-32 *:ml-auto',
      };
    }),
  ];
  return (
    <DataTable
      label={`Rules by ${by}`}
      columns={columns}
      rows={rules}
      getKey={getKey}
      getRowProps={() => ({ className: '*:py-1' })}
      sections={{ getKey: ({ list }) => list, renderHeading: ({ list }) => <DecisionLabel decision={list} /> }}
      className="max-h-[80dvh] rounded-b-lg"
    />
  );
}
