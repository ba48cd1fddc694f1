import { CircleCheck } from 'lucide-react';
import type { NightChanges } from '@/lib/features/benchmarks/night-changes';
import { adviseOnUnexplained } from '@/lib/features/failures/groups/unexplained';
import { describeReviewed } from '@/lib/features/failures/review/words';
import type {
  FailureSummary,
  GroupDetail,
  GroupOrKind,
  NameCount,
  RecurringError,
  Suspects,
} from '@/lib/features/failures/types';
import {
  describeFailures,
  describeLargest,
  describeSuspects,
  getGroupName,
  splitByFault,
} from '@/lib/features/failures/words';
import { narrow } from '@/lib/filter/edit';
import { formatCount, plural } from '@/lib/util/numbers';
import { LatestNightNotices } from '../benchmarks/notices';
import { Link } from '../ui/link';
import { Lead, Page, Panel } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { Notice } from '../ui/states';
import { ClearFilter } from '../ui/view-links';
import { ArmLegend } from './arm-rates';
import { GroupList } from './group-list';
import { type ChosenError, GroupPane, KindPane, RecurringPane } from './group-pane';
import { groupUrl } from './links';
import { TrendMark } from './marks';
import { Members } from './members';
import { RecurringList } from './recurring-list';
import { SuspectCases, SuspectPasses } from './suspects';

const MAX_GONE = 500;
const MAX_SUCCESSORS = 8;

interface FailuresProps {
  summary: FailureSummary;
  suspects: Suspects;
  recurring: RecurringError[];
  chosen: { of: GroupOrKind; detail: GroupDetail } | null;
  chosenError: ChosenError | null;
  /** The group that the URL names, and the groups that its failures have moved to. */
  asked: { id: string; successors: NameCount[] } | null;
  showsAll: boolean;
  /** Set under `batch:latest`. */
  night: NightChanges | null;
  filter: string;
}

/** Says what became of the group that a link names, unless it is as it was. */
function Whereabouts({ asked, summary, filter }: FailuresProps) {
  if (!asked) return null;
  const { id, successors } = asked;
  const find = (wanted: string | null) => summary.groups.find((group) => group.id === wanted);
  if (successors.length === 0 && find(id)) return null;
  return (
    <div role="status" className="rounded-lg border bg-panel px-4 py-2.5">
      {successors.length === 0
        ? `No failure ${filter ? 'in this filter ' : ''}belongs to the group ${id}.`
        : `${find(id) ? 'Some' : 'The'} failures that were in the group ${id} have moved to:`}
      <ul>
        {successors.slice(0, MAX_SUCCESSORS).map(({ name, count }) => {
          const group = find(name);
          return (
            group && (
              <li key={name} className="flex gap-2">
                <Link href={groupUrl(group.id, filter)} className="link-accent truncate">
                  <Sentence text={getGroupName(group)} />
                </Link>
                <span className="text-muted tabular-nums">×{formatCount(count)}</span>
              </li>
            )
          );
        })}
        {successors.length > MAX_SUCCESSORS && (
          <li>
            <Link href={groupUrl(id, narrow(filter, `cause:${id}`))} className="link-accent">
              and {plural(successors.length - MAX_SUCCESSORS, 'more group')}
            </Link>
          </li>
        )}
      </ul>
    </div>
  );
}

export function FailuresScreen(props: FailuresProps) {
  const { summary, suspects, recurring, chosen, chosenError, showsAll, filter } = props;
  const { failures, gone, passingFilter, unexplained } = summary;
  const { suspectCases, suspectPasses } = suspects;
  if (failures + recurring.length + gone.length + suspectPasses.length === 0 && !props.night?.leftOut)
    return (
      <Notice
        icon={CircleCheck}
        title={filter ? 'Nothing in this filter failed' : 'Nothing failed'}
        action={filter && <ClearFilter />}
      >
        Failed runs are grouped here by cause, with the errors and denials that recur in runs with no verdict.
      </Notice>
    );
  const [largest, doubts] = [describeLargest(summary), describeSuspects(suspects)];
  const reviewed = describeReviewed(summary);
  const note = (largest || doubts || reviewed) && (
    <>
      {largest} {reviewed}{' '}
      {doubts && (
        <a href={suspectCases.length ? '#suspect-cases' : '#suspect-passes'} className="link-accent">
          {doubts}
        </a>
      )}
    </>
  );
  return (
    <Page>
      <Lead title="Failures" note={note}>
        {describeFailures(summary)}
        {failures === 0 && recurring.length > 0 && ' Some errors recur in runs with no verdict.'}
      </Lead>
      {props.night && <LatestNightNotices night={props.night} />}
      <Whereabouts {...props} />
      <ArmLegend kinds={summary.kinds} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-5">
          {splitByFault(summary).map((side) => (
            <Panel
              key={side.fault}
              title={side.title}
              aside={<Members of={side} filter={narrow(filter, `fault:${side.fault}`)} />}
            >
              <GroupList
                label={side.title}
                branches={side.branches}
                chosen={chosen?.of ?? null}
                {...{ passingFilter, showsAll }}
              />
              {side.fault === 'unknown' &&
                adviseOnUnexplained(unexplained).map((advice) => (
                  <p key={advice} className="border-t px-4 py-2 text-muted">
                    <Sentence text={advice} />
                  </p>
                ))}
            </Panel>
          ))}
          <SuspectCases cases={suspectCases} filter={filter} />
          <SuspectPasses passes={suspectPasses} />
          {gone.length > 0 && (
            <Panel title="Gone since the previous batch">
              <ul className="divide-y">
                {gone.slice(0, MAX_GONE).map((group) => (
                  <li key={group.id} className="flex items-center gap-3 px-4 py-1.5">
                    <Link href={groupUrl(group.id, '')} className="link min-w-0 flex-1 truncate">
                      <Sentence text={getGroupName(group)} />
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
        {chosen &&
          ('id' in chosen.of ? (
            <GroupPane group={chosen.of} detail={chosen.detail} summary={summary} filter={filter} />
          ) : (
            <KindPane kind={chosen.of} detail={chosen.detail} filter={filter} />
          ))}
        {chosenError && <RecurringPane {...chosenError} filter={filter} />}
      </div>
    </Page>
  );
}
