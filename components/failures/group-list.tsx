'use client';

import { describeProgress } from '@/lib/features/failures/review/words';
import type { FailureGroup, GroupOrKind } from '@/lib/features/failures/types';
import {
  type Branch,
  describeSubjects,
  findOnlyGroup,
  GENERAL_NOTE,
  isRising,
  KIND_WORDS,
  nameAmongSiblings,
} from '@/lib/features/failures/words';
import { formatSpend } from '@/lib/features/words';
import { formatCount, formatPercent, plural } from '@/lib/util/numbers';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { type Column, numberColumn } from '../ui/table/columns';
import { useView } from '../ui/use-view';
import { ArmCell, describeArm } from './arm-rates';
import { type ChoiceRow, ChoiceTable } from './choice-table';
import { membersUrl, passesUrl, toChoice } from './links';
import { StateMark, TrendMark } from './marks';

const MAX_FIRST_GROUPS = 6;
const MAX_GROUPS = 500;
/** A phone has room for the cause and its count. The pane has the rest. */
const WIDE_ONLY = 'max-sm:hidden';

interface ListProps {
  /** Its kind is the one that is open. */
  chosen: GroupOrKind | null;
  passingFilter: string;
  showsAll: boolean;
}

type CauseRow = ChoiceRow & { of: GroupOrKind };

function toGroupRow(group: FailureGroup, siblings: FailureGroup[], list: ListProps): CauseRow {
  const { chosen, passingFilter, showsAll } = list;
  const isAlone = siblings.length === 1;
  const facts = [
    isAlone && group.fault !== 'unknown' && KIND_WORDS[group.kind],
    !isAlone && group.isGeneral && GENERAL_NOTE,
    group.cases && plural(group.cases, 'case'),
    describeProgress(group),
  ];
  return {
    of: group,
    choice: { ...toChoice(group), all: showsAll && !isAlone ? 1 : null },
    isChosen: chosen !== null && 'id' in chosen && chosen.id === group.id,
    title: nameAmongSiblings(group, siblings),
    place: isAlone ? 'leaf' : 'child',
    detail: (
      <>
        <span>
          {facts.filter(Boolean).join(' · ')}
          {group.inPassingRuns ? (
            <>
              {' · '}
              <Link href={passesUrl(group.id, passingFilter)}>
                also in {plural(group.inPassingRuns, 'pass', 'passes')}
              </Link>
            </>
          ) : null}
        </span>
        {group.change?.trend !== 'steady' && <TrendMark change={group.change} />}
        <StateMark group={group} />
      </>
    ),
  };
}

function toBranchRows(branch: Branch, list: ListProps): CauseRow[] {
  const { kind, groups } = branch;
  const only = findOnlyGroup(branch);
  if (only) return [toGroupRow(only, groups, list)];
  const { chosen, showsAll } = list;
  const isOpen = chosen?.kind === kind.kind;
  const chosenId = chosen && 'id' in chosen ? chosen.id : null;
  const limit = showsAll ? MAX_GROUPS : MAX_FIRST_GROUPS;
  const shown = isOpen
    ? groups.filter(
        ({ id, isGeneral }, index) =>
          index < limit || id === chosenId || (isGeneral && index === groups.findIndex((one) => one.isGeneral)),
      )
    : [];
  const rising = groups.filter(isRising).length;
  const parent: CauseRow = {
    of: kind,
    choice: toChoice(kind),
    isChosen: isOpen && chosenId === null,
    title: kind.title,
    place: isOpen ? 'open' : 'closed',
    detail: (
      <>
        <span className="min-w-0 truncate">
          {isOpen
            ? [plural(groups.length, 'group'), kind.cases && plural(kind.cases, 'case')].filter(Boolean).join(' · ')
            : describeSubjects(groups)}
        </span>
        {kind.review && <span>{describeProgress(kind)}</span>}
        {!isOpen && rising > 0 && <Badge tone="warn">{formatCount(rising)} on the rise</Badge>}
      </>
    ),
  };
  const more = shown.length < groups.length && <MoreGroups count={groups.length - shown.length} showsAll={showsAll} />;
  return [
    parent,
    ...shown.map((group) => ({ ...toGroupRow(group, groups, list), below: group === shown.at(-1) && more })),
  ];
}

function MoreGroups({ count, showsAll }: { count: number; showsAll: boolean }) {
  const view = useView();
  return (
    <td colSpan={4} className="bg-panel pl-12 whitespace-normal text-muted">
      {plural(count, 'more group')}.{' '}
      {showsAll ? (
        'Narrow the filter to see them.'
      ) : (
        <Link href={view.with({ all: 1 })} scroll={false} className="link-accent">
          Show more
        </Link>
      )}
    </td>
  );
}

export function GroupList({ label, branches, ...list }: ListProps & { label: string; branches: Branch[] }) {
  const { filter } = useView();
  const href = ({ of }: CauseRow) => membersUrl(of, filter);
  const columns: Column<CauseRow>[] = [
    // A group is counted in its kind's row as well, so a sum of the export must tell them apart.
    {
      name: 'Part of',
      value: ({ of, place }) =>
        place === 'child' ? (branches.find(({ kind }) => kind.kind === of.kind)?.kind.title ?? null) : null,
      isHidden: true,
    },
    numberColumn('Failed', ({ of }) => of.count, formatCount, {
      href,
      cell: ({ of }) => (
        <>
          <span className="font-medium">{formatCount(of.count)}</span>
          <span className="block text-xs leading-5 text-muted">{formatPercent(of.share)}</span>
        </>
      ),
    }),
    numberColumn('Share', ({ of }) => of.share, formatPercent, { isHidden: true }),
    {
      name: 'Rate by arm',
      className: WIDE_ONLY,
      isNumber: true,
      header: (name) => <span title="Of each arm’s graded attempts, in the suites where the cause occurs">{name}</span>,
      value: ({ of }) =>
        of.arms
          .filter(({ rate }) => rate !== null)
          .map(describeArm)
          .join('; '),
      cell: ({ of }) => <ArmCell of={of} filter={filter} />,
    },
    {
      name: 'Wasted',
      className: WIDE_ONLY,
      unit: 'USD',
      value: ({ of }) => of.wasted.costUsd,
      text: ({ of }) => formatSpend(of.wasted),
      isNumber: true,
      href,
      headerClass: 'min-w-26',
    },
  ];
  return (
    <ChoiceTable
      label={label}
      name="Cause"
      columns={columns}
      rows={branches.flatMap((branch) => toBranchRows(branch, list))}
    />
  );
}
