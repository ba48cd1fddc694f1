// The lists of calls and runs that the policy pages share.
import type { ReactNode } from 'react';
import type { CallCount, CallLocation, StoppedRun } from '@/lib/features/permissions/types';
import { formatCount, plural } from '@/lib/util/numbers';
import { Sentence } from '../ui/sentence';
import { NameScope } from '../ui/short-name';
import { CallsLink, type CallsQuery } from './calls-link';
import { CallText, DecisionLabel, RunName } from './labels';

export function Rows({
  label,
  shown,
  total = shown,
  children,
}: {
  label: string;
  shown: number;
  total?: number;
  children: ReactNode;
}) {
  return (
    <ul aria-label={label} className="max-h-[26rem] divide-y overflow-y-auto">
      {children}
      {total > shown && (
        <li className="px-4 py-2 text-xs text-muted">
          and {formatCount(total - shown)} more; narrow the filter to see them
        </li>
      )}
    </ul>
  );
}

export function CountLink({ count: { calls, runs }, of }: { count: CallCount; of: CallsQuery }) {
  return (
    <CallsLink of={of} className="link shrink-0 text-xs whitespace-nowrap text-muted tabular-nums">
      <span className="font-medium text-ink">{plural(calls, 'call')}</span> in {plural(runs, 'run')}
    </CallsLink>
  );
}

/** A call and its count, over a line of detail. */
export function CallRow({
  call,
  count,
  of,
  children,
}: {
  call: CallLocation;
  count: CallCount;
  of: CallsQuery;
  children: ReactNode;
}) {
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-baseline gap-x-4 gap-y-0.5 px-4 py-2">
      <CallText call={call} />
      <CountLink count={count} of={of} />
      <p className="col-span-2 text-xs text-muted wrap-anywhere">{children}</p>
    </li>
  );
}

export function StoppedRuns({ runs, total }: { runs: StoppedRun[]; total: number }) {
  return (
    <Rows label="Runs that would have been stopped" shown={runs.length} total={total}>
      <NameScope names={runs.map(({ title }) => title)}>
        {runs.map(({ call, stoppedCalls, ...run }) => (
          <li key={run.id} className="grid gap-x-4 gap-y-1 px-4 py-2 sm:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
            <RunName run={run} step={call.step} />
            <div className="min-w-0">
              <CallText call={call} />
              <p title={call.reason} className="truncate text-xs text-muted">
                <DecisionLabel decision={call.decision} /> at step {call.step}
                {stoppedCalls > 1 && `, and ${plural(stoppedCalls - 1, 'later call')}`}. <Sentence text={call.reason} />
              </p>
            </div>
          </li>
        ))}
      </NameScope>
    </Rows>
  );
}
