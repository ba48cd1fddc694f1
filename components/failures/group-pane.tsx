import type { ReactNode } from 'react';
import type {
  FailureExample,
  FailureGroup,
  FailureKind,
  FailureSummary,
  GroupDetail,
  GroupOrKind,
  NameCount,
  RecurringError,
} from '@/lib/features/failures/types';
import { GENERAL_NOTE, getGroupName, KIND_WORDS } from '@/lib/features/failures/words';
import { describeCostOrigin, formatSpend } from '@/lib/features/words';
import { narrow, term } from '@/lib/filter/edit';
import { formatCount, formatPercent, plural } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { Facts } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { PageLinks } from '../ui/view-links';
import { ArmTable } from './arm-rates';
import { Example } from './example';
import { GroupLabel } from './group-label';
import { groupUrl, listUrl, passesUrl, recurringUrl, toChoice, toTerm } from './links';
import { describeChange, StateMark, TrendMark } from './marks';
import { Members } from './members';
import { Pane } from './pane';
import { ReviewProgress } from './review/progress';

const MAX_TALLIES = 4;

function Heading({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <header className="flex flex-wrap items-start gap-x-3 gap-y-1 border-b px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-56">
        <h2 className="text-base font-semibold wrap-anywhere">
          <Sentence text={title} />
        </h2>
        <p className="flex min-h-5 flex-wrap items-center gap-x-2 text-xs text-muted">{children}</p>
      </div>
      {action}
    </header>
  );
}

interface PaneProps {
  detail: GroupDetail;
  filter: string;
}

interface BodyProps extends PaneProps {
  of: GroupOrKind;
  /** Facts that only a group has, above and below those that a kind has too. */
  first?: [string, ReactNode][];
  last?: [string, ReactNode][];
}

function Body({ of, detail, filter, first = [], last = [] }: BodyProps) {
  const { position, example, cases } = detail;
  const change = 'change' in of && of.change;
  return (
    <>
      <ReviewProgress of={of} filter={filter} />
      <Facts
        className="gap-y-1 border-b px-4 py-3 max-sm:grid-cols-1 max-sm:gap-y-0 max-sm:[&_dd]:mb-1.5"
        facts={[
          ...first,
          [
            'Failed',
            <>
              <Members of={of} filter={narrow(filter, toTerm(of))} />, {formatPercent(of.share)} of all failures
              {change && `; ${describeChange(change)}`}
            </>,
          ],
          ['By arm', <ArmTable key="arms" of={of} filter={filter} />],
          ['Wasted', of.wasted.costUsd !== null && `${formatSpend(of.wasted)}, ${describeCostOrigin(of.wasted)}`],
          [
            'Cases',
            cases.length > 0 && (
              <span className="flex flex-wrap gap-x-3">
                {cases.map(({ name, count }) => (
                  <Link
                    key={name}
                    href={listUrl(of, filter, toTerm(of), term('case', name))}
                    className="link flex max-w-full gap-1"
                  >
                    <span className="min-w-0 wrap-anywhere">{name}</span>{' '}
                    <span className="shrink-0 text-muted tabular-nums">×{formatCount(count)}</span>
                  </Link>
                ))}
                {of.cases > cases.length && (
                  <span className="text-muted">and {formatCount(of.cases - cases.length)} more</span>
                )}
              </span>
            ),
          ],
          ...last,
        ]}
      />
      <Example example={example} filter={narrow(filter, toTerm(of))}>
        <span className="tabular-nums">
          Example {formatCount(position + 1)} of {formatCount(of.count)}
        </span>
        <PageLinks
          previous={position > 0 ? { ...toChoice(of), example: position } : null}
          next={position + 1 < of.count ? { ...toChoice(of), example: position + 2 } : null}
        />
      </Example>
    </>
  );
}

const listTallies = (tallies: NameCount[]) =>
  tallies.length > 1 &&
  tallies.slice(0, MAX_TALLIES).map(({ name, count }) => (
    <span key={name} title={name ?? ''} className="flex gap-2">
      <span className="truncate">
        <Sentence text={name ?? ''} />
      </span>
      <span className="shrink-0 text-muted tabular-nums">×{formatCount(count)}</span>
    </span>
  ));

export function KindPane({ kind, ...rest }: PaneProps & { kind: FailureKind }) {
  return (
    <Pane label="Chosen kind" id={kind.kind}>
      <Heading title={kind.title}>
        <span>
          {plural(kind.groups.length, 'group')} · <code title="For filters and scripts">{toTerm(kind)}</code>
        </span>
      </Heading>
      <Body of={kind} {...rest} />
    </Pane>
  );
}

export function GroupPane({ group, summary, ...rest }: PaneProps & { group: FailureGroup; summary: FailureSummary }) {
  const { id, inPassingRuns, inherited, isGeneral } = group;
  const { subjects, wordings } = rest.detail;
  return (
    <Pane label="Chosen group" id={id}>
      <Heading title={getGroupName(group)} action={<GroupLabel group={group} />}>
        <span>
          {KIND_WORDS[group.kind]} · <code title="Its id, for filters and scripts">{toTerm(group)}</code>
        </span>
        <TrendMark change={group.change} />
        <StateMark group={group} />
      </Heading>
      <Body
        of={group}
        {...rest}
        first={[
          ['Cause', group.name && !inherited && <Sentence key="cause" text={group.title} />],
          ['Holds', isGeneral && GENERAL_NOTE],
          [
            'Label',
            inherited && (
              <>
                Inherited from{' '}
                <Link href={groupUrl(inherited.from, '')} className="link-accent">
                  an earlier group
                </Link>
                , which held {plural(inherited.count, 'failure')} of this one
              </>
            ),
          ],
        ]}
        last={[
          [
            'In passes',
            inPassingRuns === 0
              ? `None of ${plural(summary.passingRuns, 'passing run')} shows this sign`
              : inPassingRuns && (
                  <>
                    <Link href={passesUrl(id, summary.passingFilter)} className="link-accent">
                      {formatCount(inPassingRuns)} of {plural(summary.passingRuns, 'passing run')}
                    </Link>{' '}
                    ({formatPercent(inPassingRuns / summary.passingRuns)}) met this too
                  </>
                ),
          ],
          subjects.length > 1 ? ['Subjects', listTallies(subjects)] : ['Worded as', listTallies(wordings)],
        ]}
      />
    </Pane>
  );
}

export interface ChosenError {
  error: RecurringError;
  example: FailureExample;
}

export function RecurringPane({ error, example, filter }: ChosenError & { filter: string }) {
  return (
    <Pane label="Chosen error" id={error.id}>
      <Heading title={error.title}>
        <Link href={recurringUrl(error.id, filter)} className="link-accent">
          {plural(error.calls, 'call')} in {plural(error.runs, 'run')}
        </Link>
      </Heading>
      <Example example={example} filter={narrow(filter, `sign:${error.id}`)}>
        Latest example
      </Example>
    </Pane>
  );
}
