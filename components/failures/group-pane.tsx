import type { ReactNode } from 'react';
import { KIND_WORDS, nameOfGroup } from '@/lib/display/failures';
import { formatCount, formatPercent, plural } from '@/lib/display/numbers';
import { describeCostOrigin, formatSpend } from '@/lib/display/words';
import { narrow, term } from '@/lib/filter/edit';
import type {
  FailureExample,
  FailureGroup,
  FailureSummary,
  GroupDetail,
  RecurringError,
  Tally,
} from '@/lib/model/failures';
import { Link } from '../ui/link';
import { Facts } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { resultsUrl, runsUrl } from '../ui/urls';
import { PageLinks } from '../ui/view-links';
import { ModelName } from '../ui/viewer';
import { Example } from './example';
import { GroupLabel } from './group-label';
import { membersUrl, recurringUrl } from './links';
import { describeChange, StateMark, TrendMark } from './marks';
import { Pane } from './pane';

const WORDINGS_SHOWN = 4;

function Heading({ title, detail, children }: { title: string; detail: ReactNode; children?: ReactNode }) {
  return (
    <header className="flex items-start gap-3 border-b px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <h2 className="text-base font-semibold wrap-anywhere">
          <Sentence text={title} />
        </h2>
        <p className="flex min-h-5 flex-wrap items-center gap-x-2 text-xs text-muted">{detail}</p>
      </div>
      {children}
    </header>
  );
}

interface GroupPaneProps {
  group: FailureGroup;
  detail: GroupDetail;
  summary: FailureSummary;
  filter: string;
}

export function GroupPane({ group, detail, summary, filter }: GroupPaneProps) {
  const { id, count, runCount, inPassingRuns, change } = group;
  const { position, example, cases, wordings } = detail;
  const spread = (field: string, tallies: Tally[], total: number, show: (name: string | null) => ReactNode) =>
    tallies.length > 0 && (
      <span className="flex flex-wrap gap-x-3">
        {tallies.map(({ name, count: own }) => (
          <Link key={name} href={membersUrl(group, filter, term(field, name))} className="link flex max-w-full gap-1">
            <span className="truncate">{show(name)}</span>{' '}
            <span className="text-muted tabular-nums">×{formatCount(own)}</span>
          </Link>
        ))}
        {total > tallies.length && <span className="text-muted">and {formatCount(total - tallies.length)} more</span>}
      </span>
    );
  return (
    <Pane label="Chosen group" id={id}>
      <Heading
        title={nameOfGroup(group)}
        detail={
          <>
            <span>
              {KIND_WORDS[group.kind]} · <code title="Its id, for filters and scripts">cause:{id}</code>
            </span>
            <TrendMark change={change} />
            <StateMark group={group} />
          </>
        }
      >
        <GroupLabel group={group} />
      </Heading>
      <Facts
        className="gap-y-1 border-b px-4 py-3"
        facts={[
          ['Cause', group.name && <Sentence key="cause" text={group.title} />],
          [
            'Failed',
            <>
              {runCount > 0 && (
                <Link href={runsUrl(filter, `cause:${id}`)} className="link-accent">
                  {plural(runCount, 'run')}
                </Link>
              )}
              {runCount > 0 && runCount < count && ' and '}
              {runCount < count && (
                <Link href={resultsUrl(filter, `cause:${id} -has:run`)} className="link-accent">
                  {plural(count - runCount, 'result')} with no run
                </Link>
              )}
              , {formatPercent(group.share)} of all failures{change && `; ${describeChange(change)}`}
            </>,
          ],
          [
            'Wasted',
            group.wasted.costUsd !== null && `${formatSpend(group.wasted)}, ${describeCostOrigin(group.wasted)}`,
          ],
          [
            'In passes',
            inPassingRuns === 0
              ? `None of ${plural(summary.passingRuns, 'passing run')} shows this sign`
              : inPassingRuns && (
                  <>
                    <Link href={runsUrl(summary.passingFilter, `sign:${id} status:passed`)} className="link-accent">
                      {formatCount(inPassingRuns)} of {plural(summary.passingRuns, 'passing run')}
                    </Link>{' '}
                    ({formatPercent(inPassingRuns / summary.passingRuns)}) met this too
                  </>
                ),
          ],
          [
            'Models',
            spread('model', group.models.slice(0, 8), group.models.length, (name) => <ModelName model={name} />),
          ],
          ['Cases', spread('case', cases, group.cases, (name) => name)],
          [
            'Worded as',
            wordings.length > 1 &&
              wordings.slice(0, WORDINGS_SHOWN).map(({ name, count: own }) => (
                <span key={name} title={name ?? ''} className="flex gap-2">
                  <span className="truncate">
                    <Sentence text={name ?? ''} />
                  </span>
                  <span className="shrink-0 text-muted tabular-nums">×{formatCount(own)}</span>
                </span>
              )),
          ],
        ]}
      />
      <Example example={example} filter={narrow(filter, `cause:${id}`)}>
        <span className="tabular-nums">
          Example {formatCount(position + 1)} of {formatCount(count)}
        </span>
        <PageLinks
          previous={position > 0 ? { group: id, example: position } : null}
          next={position + 1 < count ? { group: id, example: position + 2 } : null}
        />
      </Example>
    </Pane>
  );
}

export function RecurringPane({
  error,
  example,
  filter,
}: {
  error: RecurringError;
  example: FailureExample;
  filter: string;
}) {
  return (
    <Pane label="Chosen error" id={error.id}>
      <Heading
        title={error.title}
        detail={
          <Link href={recurringUrl(error.id, filter)} className="link-accent">
            {plural(error.calls, 'call')} in {plural(error.runs, 'run')}
          </Link>
        }
      />
      <Example example={example} filter={narrow(filter, `sign:${error.id}`)}>
        Latest example
      </Example>
    </Pane>
  );
}
