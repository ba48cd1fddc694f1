'use client';

import type { FailureGroup, FailureSummary, GroupChange } from '@/lib/features/failures/types';
import {
  type Branch,
  describeSubjects,
  findOnlyGroup,
  getGroupName,
  isRising,
  KIND_WORDS,
  nameOfBranch,
  splitByFault,
} from '@/lib/features/failures/words';
import { formatSpend } from '@/lib/features/words';
import { sumOf } from '@/lib/util/collections';
import { formatCount, plural } from '@/lib/util/numbers';
import { choiceUrl, groupUrl, membersUrl } from '../failures/links';
import { describeChange, StateMark, TrendMark } from '../failures/marks';
import { Link } from '../ui/link';
import { Meter, Panel, PanelNote } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { type Column, hideName, numberColumn } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { url } from '../ui/urls';

const RISING_SHOWN = 5;
const KINDS_SHOWN = 8;

interface CausesProps {
  groups: FailureGroup[];
  filter: string;
}

const getIncrease = ({ change }: FailureGroup): number => (change ? change.latest - change.previous : 0);

const renderAllLink = (filter: string, text: string) => (
  <Link href={url('/failures', { filter })} className="link-accent">
    {text}
  </Link>
);

function causeColumn<Row>(
  getName: (row: Row) => string,
  getHref: (row: Row) => string,
  getDetail?: (row: Row) => string | null,
): Column<Row> {
  return {
    name: 'Cause',
    value: getName,
    title: getName,
    isRowHeading: true,
    cellClass: 'w-full max-w-0 min-w-40 truncate',
    cell: (row) => (
      <>
        <Link href={getHref(row)}>
          <Sentence text={getName(row)} />
        </Link>
        <span className="block truncate text-xs text-muted">{getDetail?.(row)}</span>
      </>
    ),
  };
}

export function RisingCauses({ groups, filter }: CausesProps) {
  const rising = groups.filter(isRising).sort((a, b) => getIncrease(b) - getIncrease(a));
  if (rising.length === 0) return null;
  const href = ({ id }: FailureGroup) => groupUrl(id, filter);
  const columns: Column<FailureGroup>[] = [
    {
      name: 'Trend',
      value: ({ change }) => change?.trend ?? null,
      cell: (group) => (
        <span className="flex gap-1.5">
          <TrendMark change={group.change} />
          <StateMark group={group} />
        </span>
      ),
    },
    causeColumn(getGroupName, href),
    { name: 'Kind', value: ({ kind }) => KIND_WORDS[kind], cellClass: 'text-muted max-lg:hidden' },
    {
      name: 'Failed',
      value: ({ count }) => count,
      cell: ({ change, count }) => (change ? describeChange(change) : plural(count, 'failure')),
      isNumber: true,
      href,
    },
    { name: 'Latest batch', value: ({ change }) => change?.latest ?? null, isHidden: true },
    { name: 'Previous batch', value: ({ change }) => change?.previous ?? null, isHidden: true },
  ];
  return (
    <Panel title="New and growing failures" aside={rising.length > RISING_SHOWN && renderAllLink(filter, 'All causes')}>
      <DataTable
        label="New and growing failures"
        columns={columns}
        rows={rising.slice(0, RISING_SHOWN)}
        getKey={({ id }) => id}
        hasHeader={false}
        className="[&_th]:font-medium"
      />
    </Panel>
  );
}

export function CausesPanel({ summary, filter }: { summary: FailureSummary; filter: string }) {
  const sides = splitByFault(summary);
  const shown = summary.kinds.slice(0, KINDS_SHOWN);
  const rest = summary.failures - sumOf(shown, ({ count }) => count);
  const rows = sides.flatMap(({ branches }) => branches.filter(({ kind }) => shown.includes(kind)));
  const href = ({ kind }: Branch) => membersUrl(kind, filter);
  const columns: Column<Branch>[] = [
    causeColumn(
      nameOfBranch,
      (branch) => choiceUrl(findOnlyGroup(branch) ?? branch.kind, filter),
      (branch) => (findOnlyGroup(branch) ? null : describeSubjects(branch.groups)),
    ),
    {
      name: 'Share',
      header: hideName,
      className: 'max-sm:hidden',
      cellClass: 'min-w-20 py-0',
      cell: ({ kind, groups }) =>
        groups.every(({ change }) => change?.trend === 'gone') ? (
          <TrendMark change={sumGone(groups)} />
        ) : (
          <Meter
            share={kind.count / (shown[0]?.count ?? 1)}
            fill={kind.fault === 'agent' ? 'bg-bad-fill' : 'bg-quiet-fill'}
          />
        ),
    },
    {
      name: 'Fault',
      value: ({ kind }) => kind.fault,
      className: 'max-sm:hidden',
      cellClass: 'text-muted first-letter:uppercase',
    },
    numberColumn('Failed', ({ kind }) => kind.count, formatCount, { href }),
    {
      name: 'Wasted',
      unit: 'USD',
      value: ({ kind }) => kind.wasted.costUsd,
      text: ({ kind }) => formatSpend(kind.wasted),
      isNumber: true,
      href,
    },
  ];
  return (
    <Panel title="Failures by cause" aside={sides.length > 0 && renderAllLink(filter, 'Details')}>
      {sides.length === 0 ? (
        <PanelNote>Nothing failed.</PanelNote>
      ) : (
        <DataTable label="Failures by cause" columns={columns} rows={rows} getKey={({ kind }) => kind.kind} />
      )}
      {rest > 0 && (
        <p className="border-t px-4 py-1.5">
          {renderAllLink(
            filter,
            `${plural(rest, 'more failure')}, of ${plural(summary.kinds.length - shown.length, 'other kind')}`,
          )}
        </p>
      )}
    </Panel>
  );
}

const sumGone = (groups: FailureGroup[]): GroupChange => ({
  trend: 'gone',
  latest: 0,
  previous: sumOf(groups, ({ change }) => change?.previous ?? 0),
});
