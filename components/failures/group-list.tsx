'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { KIND_WORDS, nameOfGroup } from '@/lib/display/failures';
import { formatCount, formatPercent, plural, UNKNOWN } from '@/lib/display/numbers';
import { formatSpend } from '@/lib/display/words';
import type { FailureGroup, RecurringError } from '@/lib/model/failures';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { NumberCell, Table } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { type Query, runsUrl } from '../ui/urls';
import { useView } from '../ui/use-view';
import { membersUrl, recurringUrl } from './links';
import { StateMark, TrendMark } from './marks';

interface RowProps {
  choice: Query;
  isChosen: boolean;
  title: string;
  detail: ReactNode;
  children: ReactNode;
}

function Row({ choice, isChosen, title, detail, children }: RowProps) {
  const router = useRouter();
  const href = useView().with({ group: null, error: null, example: null, ...choice });
  return (
    <tr
      className={cx('cursor-pointer align-top', isChosen ? 'bg-accent-soft' : 'hover:bg-panel')}
      onClick={({ target }) =>
        target instanceof Element && !target.closest('a') && router.push(href, { scroll: false })
      }
    >
      <th scope="row" className="w-full max-w-0 min-w-44 py-2">
        <Link
          href={href}
          scroll={false}
          title={title}
          aria-current={isChosen}
          className="link block truncate font-medium"
        >
          <Sentence text={title} />
        </Link>
        <span className="flex min-h-5 flex-wrap items-center gap-x-2 text-xs text-muted">{detail}</span>
      </th>
      {children}
    </tr>
  );
}

interface GroupListProps {
  label: string;
  groups: FailureGroup[];
  chosen: string | undefined;
  passingFilter: string;
}

export function GroupList({ label, groups, chosen, passingFilter }: GroupListProps) {
  const { filter } = useView();
  return (
    <Table label={label} className="rounded-b-lg [&_td]:py-2">
      <thead>
        <tr>
          <th>Cause</th>
          <th className="num">Failed</th>
          <th className="num">Wasted</th>
          <th className="num" title="Passing runs that show the same sign">
            In passes
          </th>
        </tr>
      </thead>
      <tbody>
        {groups.map((group) => {
          const members = membersUrl(group, filter);
          const spread = [
            KIND_WORDS[group.kind],
            plural(group.models.length, 'model'),
            group.cases && plural(group.cases, 'case'),
          ];
          return (
            <Row
              key={group.id}
              choice={{ group: group.id }}
              isChosen={group.id === chosen}
              title={nameOfGroup(group)}
              detail={
                <>
                  {spread.filter(Boolean).join(' · ')}
                  {group.change?.trend !== 'steady' && <TrendMark change={group.change} />}
                  <StateMark group={group} />
                </>
              }
            >
              <NumberCell href={members}>
                <span className="font-medium">{formatCount(group.count)}</span>
                <span className="block text-xs leading-5 text-muted">{formatPercent(group.share)}</span>
              </NumberCell>
              <NumberCell href={members}>{formatSpend(group.wasted)}</NumberCell>
              {group.inPassingRuns ? (
                <NumberCell href={runsUrl(passingFilter, `sign:${group.id} status:passed`)}>
                  {formatCount(group.inPassingRuns)}
                </NumberCell>
              ) : (
                <td className="num text-muted">{group.inPassingRuns ?? UNKNOWN}</td>
              )}
            </Row>
          );
        })}
      </tbody>
    </Table>
  );
}

export function RecurringList({ errors, chosen }: { errors: RecurringError[]; chosen: string | undefined }) {
  const { filter } = useView();
  return (
    <Table label="Recurring errors and denials" className="rounded-b-lg [&_td]:py-2">
      <thead>
        <tr>
          <th>Error</th>
          <th className="num">Runs</th>
          <th className="num">Calls</th>
        </tr>
      </thead>
      <tbody>
        {errors.map(({ id, title, isDenial, runs, calls, unresolved }) => (
          <Row
            key={id}
            choice={{ error: id }}
            isChosen={id === chosen}
            title={title}
            detail={`${KIND_WORDS[isDenial ? 'denial' : 'error']} · ${unresolved ? `never got past in ${plural(unresolved, 'run')}` : 'always got past'}`}
          >
            <NumberCell href={recurringUrl(id, filter)}>{formatCount(runs)}</NumberCell>
            <NumberCell href={recurringUrl(id, filter)}>{formatCount(calls)}</NumberCell>
          </Row>
        ))}
      </tbody>
    </Table>
  );
}
