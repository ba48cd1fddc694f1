'use client';

import type { CallList, GrantedRuns, ListedCall } from '@/lib/features/permissions/types';
import { CALL_RISK_WORDS } from '@/lib/features/permissions/words';
import { REFUSER_WORDS } from '@/lib/features/words';
import { plural } from '@/lib/util/numbers';
import { Sentence } from '../ui/sentence';
import { OutcomeLabel, StatusLabel } from '../ui/status';
import { useView } from '../ui/use-view';
import { type CallsQuery, parseCallsQuery, toCallsRequest } from './calls-request';
import { CallText, DecisionLabel, RuleText, RunName } from './labels';
import { ListDrawer } from './list-drawer';

const OUTCOME_WORDS = {
  ok: 'that ran',
  error: 'that errored',
  denied: 'that were denied',
  unanswered: 'with no result',
  'not-denied': '',
};

/** The selector comes from the address, so it may name any risk. */
const nameRisk = ({ risk }: CallsQuery) => risk && (CALL_RISK_WORDS[risk]?.name ?? risk);

function describeQuery(query: CallsQuery): string {
  const { tool, use, risk, caller, madeBy, outcome, refusedBy, decision, rule, prompt } = query;
  return [
    risk ? `${nameRisk(query)}: calls` : tool ? `${tool} calls` : 'Calls',
    use && `(${use})`,
    caller && `by ${caller}`,
    madeBy === 'guest' && 'in runs of other models',
    refusedBy ? `denied by ${REFUSER_WORDS[refusedBy]}` : outcome && OUTCOME_WORDS[outcome],
    decision && `predicted as ${decision}`,
    rule && `under ${rule}`,
    prompt && 'that would ask',
  ]
    .filter(Boolean)
    .join(' ');
}

export function CallsDrawer({ selector, policy }: { selector: string; policy?: string }) {
  const query = parseCallsQuery(selector);
  const list = { within: query.within ?? '', ...toCallsRequest(query, useView().search, policy) };
  if (query.lists === 'granted')
    return (
      <ListDrawer<GrantedRuns>
        title={`${nameRisk(query)}: runs${query.caller ? ` with ${query.caller}` : ''} in which it is granted`}
        {...list}
        count={({ runs }) => runs}
        describe={({ runs }) => plural(runs, 'run')}
        listTitles={({ items }) => items.map(({ title }) => title)}
        renderItem={({ grants, ...run }) => (
          <li key={run.id} className="flex flex-col gap-0.5 px-4 py-2">
            <RunName run={run} />
            <p className="text-xs text-muted">
              Granted by <RuleText rule={grants.join(', ')} />
            </p>
          </li>
        )}
      />
    );
  return (
    <ListDrawer<CallList>
      title={describeQuery(query)}
      {...list}
      count={({ calls }) => calls}
      describe={({ calls, runs }) => `${plural(calls, 'call')} in ${plural(runs, 'run')}`}
      listTitles={({ items }) => items.map(({ run }) => run.title)}
      renderItem={(call) => <Call key={`${call.runId} ${call.step}`} call={call} />}
    />
  );
}

function Call({ call }: { call: ListedCall }) {
  const { run, step, outcome, refusedBy, predicted } = call;
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-0.5 px-4 py-2">
      <CallText call={call} />
      <span className="flex justify-end text-xs">
        <OutcomeLabel outcome={outcome}>{refusedBy ? `denied by ${REFUSER_WORDS[refusedBy]}` : undefined}</OutcomeLabel>
      </span>
      <div className="col-span-2 flex items-start gap-2.5 text-xs">
        <StatusLabel status={run.status} />
        <RunName run={run} step={step} />
        <span className="ml-auto shrink-0 text-muted">step {step}</span>
      </div>
      {predicted && (
        <p className="col-span-2 text-xs text-muted">
          Predicted: <DecisionLabel decision={predicted.decision} className="mr-1" />{' '}
          <Sentence text={predicted.reason} />
        </p>
      )}
    </li>
  );
}
