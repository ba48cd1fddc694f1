import { CircleCheck } from 'lucide-react';
import { describeFailures, nameOfGroup, sidesOf } from '@/lib/display/failures';
import { formatCount, formatPercent, plural } from '@/lib/display/numbers';
import { sumOf } from '@/lib/model/collections';
import type { FailureExample, FailureGroup, FailureSummary, GroupDetail, RecurringError } from '@/lib/model/failures';
import { Link } from '../ui/link';
import { Lead, Page, Panel } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { Notice } from '../ui/states';
import { url } from '../ui/urls';
import { ClearFilter } from '../ui/view-links';
import { GroupList, RecurringList } from './group-list';
import { GroupPane, RecurringPane } from './group-pane';
import { groupUrl } from './links';
import { TrendMark } from './marks';

const FIRST_GROUPS = 8;
const MOST_GROUPS = 500;

interface FailuresProps {
  summary: FailureSummary;
  recurring: RecurringError[];
  chosenGroup: { group: FailureGroup; detail: GroupDetail } | null;
  chosenError: { error: RecurringError; example: FailureExample } | null;
  /** A group that the URL names, and that has no failure here. */
  missing: string | null;
  showsAll: boolean;
  filter: string;
}

export function FailuresScreen({
  summary,
  recurring,
  chosenGroup,
  chosenError,
  missing,
  showsAll,
  filter,
}: FailuresProps) {
  const { groups, failures, gone } = summary;
  if (failures + recurring.length + gone.length === 0)
    return (
      <Notice
        icon={CircleCheck}
        title={filter ? 'Nothing in this filter failed' : 'Nothing failed'}
        action={filter && <ClearFilter />}
      >
        Failed runs are grouped here by cause, with the errors and denials that recur in runs with no verdict.
      </Notice>
    );
  const outside = sumOf(groups, ({ isInfrastructure, count }) => (isInfrastructure ? count : 0));
  const note = missing
    ? `No failure ${filter ? 'in this filter ' : ''}belongs to the group ${missing}.`
    : outside > 0 &&
      `${plural(outside, 'failure')} (${formatPercent(outside / failures)}) came from infrastructure, not from the agent.`;
  return (
    <Page>
      <Lead title="Failures" note={note}>
        {describeFailures(summary)}
        {failures === 0 && recurring.length > 0 && ' Some errors recur in runs with no verdict.'}
      </Lead>
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-5">
          {sidesOf(groups).map(({ title, groups: own }) => {
            const limit = showsAll ? MOST_GROUPS : FIRST_GROUPS;
            const shown = own.filter((group, index) => index < limit || group === chosenGroup?.group);
            return (
              <Panel
                key={title}
                title={title}
                aside={plural(
                  sumOf(own, ({ count }) => count),
                  'failure',
                )}
              >
                <GroupList
                  label={title}
                  groups={shown}
                  chosen={chosenGroup?.group.id}
                  passingFilter={summary.passingFilter}
                />
                {shown.length < own.length && (
                  <p className="border-t px-4 py-2 text-muted">
                    {plural(own.length - shown.length, 'smaller group')}.{' '}
                    {showsAll ? (
                      'Narrow the filter to see them.'
                    ) : (
                      <Link href={url('/failures', { filter, all: 1 })} scroll={false} className="link-accent">
                        Show more
                      </Link>
                    )}
                  </p>
                )}
              </Panel>
            );
          })}
          {gone.length > 0 && (
            <Panel title="Gone since the previous batch">
              <ul className="divide-y">
                {gone.slice(0, MOST_GROUPS).map((group) => (
                  <li key={group.id} className="flex items-center gap-3 px-4 py-1.5">
                    <Link href={groupUrl(group.id, '')} className="link min-w-0 flex-1 truncate">
                      <Sentence text={nameOfGroup(group)} />
                    </Link>
                    <span className="text-muted">was {formatCount(group.change?.previous ?? null)}</span>
                    <TrendMark change={group.change} />
                  </li>
                ))}
              </ul>
            </Panel>
          )}
          {recurring.length > 0 && (
            <Panel title="Recurring errors and denials" aside="In runs with no verdict">
              <RecurringList errors={recurring} chosen={chosenError?.error.id} />
            </Panel>
          )}
        </div>
        {chosenGroup && <GroupPane {...chosenGroup} summary={summary} filter={filter} />}
        {chosenError && <RecurringPane {...chosenError} filter={filter} />}
      </div>
    </Page>
  );
}
