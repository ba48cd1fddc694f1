import { OBSERVED_ON } from '@/lib/features/permissions/facts';
import { formatEdits } from '@/lib/features/permissions/policy';
import { countSeverity, describeCounts, type PolicyReview } from '@/lib/features/permissions/review/finding';
import type { Disagreement, PolicyCoverage } from '@/lib/features/permissions/types';
import { describeBasis, describeShare, REPLAY_CAVEAT } from '@/lib/features/permissions/words';
import { REFUSER_WORDS } from '@/lib/features/words';
import type { Mode, PolicyEdit } from '@/lib/model/policy';
import { formatCount, formatPercent, plural } from '@/lib/util/numbers';
import { Lead, Panel, PanelNote } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { url } from '../ui/urls';
import { AddPolicy } from './add-policy';
import { CallRow, Rows, StoppedRuns } from './call-rows';
import { ColumnControls, ModeSelect, type PolicyOptions, PolicySelect } from './controls';
import { DecisionBar } from './decision-bar';
import { Findings, TryLink } from './findings';
import { Frame } from './frame';
import { DecisionLabel, RuleText } from './labels';
import { NoReplay } from './no-replay';
import { RulesTable } from './rules-table';

interface CoverageProps {
  coverage: PolicyCoverage;
  policies: PolicyOptions;
  filter: string;
  mode?: Mode;
}

const MAX_STOPPED_RUNS = 30;

/** With no run to replay, the rules can still be reviewed. */
export function ReviewScreen({ review, policies }: { review: PolicyReview; policies: PolicyOptions }) {
  return (
    <Frame policy={policies.chosen}>
      <Lead
        title="Policy coverage"
        note="There is no run of Claude here to replay, so this reviews the rules alone."
        controls={<PolicySelect policies={policies} />}
      >
        The policy has {describeCounts(review.findings)}.
      </Lead>
      <Findings findings={review.findings} />
    </Frame>
  );
}

export function CoverageScreen({ coverage, policies, filter, mode }: CoverageProps) {
  const { rules, findings, prompts, disagreements, stoppedRunCount } = coverage;
  if (coverage.runs === 0) return <NoReplay basis={coverage} filter={filter} />;
  const serious = countSeverity(findings, 'serious');
  const tryUrl = (edits: PolicyEdit[]) =>
    url('/permissions/what-if', { filter, policy: policies.chosen, mode, edits: formatEdits(edits) });
  return (
    <Frame policy={policies.chosen}>
      <Lead
        title="Policy coverage"
        note={describeBasis(coverage)}
        controls={
          <>
            <PolicySelect policies={policies} />
            <ModeSelect />
          </>
        }
      >
        {rules.length
          ? `${formatCount(coverage.rulesExercised)} of ${plural(rules.length, 'rule')} (${formatPercent(coverage.ruleShare)}) ${coverage.rulesExercised === 1 ? 'was' : 'were'} exercised`
          : 'There are no rules'}
        {coverage.calls
          ? `, and ${formatPercent(coverage.unpromptedShare)} of ${plural(coverage.calls, 'call')} would be decided without a prompt.`
          : ': these runs called no tool.'}
        {serious > 0 && ` The review has ${plural(serious, 'serious finding')}.`}
      </Lead>
      <Panel title="Predicted decisions" aside={`Following ${OBSERVED_ON}`}>
        <DecisionBar totals={coverage} />
      </Panel>
      <Findings findings={findings} tryUrl={tryUrl} />
      <Panel
        title="Rules, and the calls that they matched"
        aside={rules.length > 0 && <ColumnControls by={coverage.by} isByCaller={coverage.isByCaller} />}
      >
        {rules.length ? (
          <RulesTable coverage={coverage} filter={filter} />
        ) : (
          <div className="flex flex-col items-center gap-3 px-4 py-8 text-center text-muted">
            Add your settings.json to see which of its rules earn their place.
            <AddPolicy />
          </div>
        )}
      </Panel>
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
        <Panel title="Prompts that recur most">
          {prompts.length === 0 && <PanelNote>No call would ask.</PanelNote>}
          <Rows label="Prompts" shown={prompts.length}>
            {prompts.map((prompt) => (
              <CallRow key={prompt.id} call={prompt.example} count={prompt} of={{ prompt: prompt.id, under: 'edited' }}>
                {prompt.rules.length ? (
                  <>
                    Needs <RuleText rule={prompt.rules.join(', ')} className="mr-2" />{' '}
                    <TryLink href={tryUrl(prompt.rules.map((rule) => ({ isAdded: true, list: 'allow', rule })))}>
                      Try it
                    </TryLink>
                  </>
                ) : (
                  <Sentence text={prompt.reason} />
                )}
                {prompt.rules.length > 0 && prompt.reason.includes('near miss') && (
                  <span className="block">
                    <Sentence text={prompt.reason} />
                  </span>
                )}
              </CallRow>
            ))}
          </Rows>
        </Panel>
        <Panel
          title="Where prediction and record differ"
          aside={disagreements.length > 0 && plural(coverage.disagreeingCalls, 'call')}
        >
          {disagreements.length === 0 && (
            <PanelNote>
              {coverage.runsWithoutPolicy === coverage.runs
                ? 'There is no policy to compare with the record.'
                : 'The prediction agrees with every recorded decision.'}
            </PanelNote>
          )}
          <Rows label="Disagreements" shown={disagreements.length}>
            {disagreements.map((one) => (
              <DisagreementRow key={`${one.id} ${one.recorded} ${one.decision}`} disagreement={one} />
            ))}
          </Rows>
        </Panel>
      </div>
      {stoppedRunCount > 0 && (
        <Panel
          title={`${describeShare(stoppedRunCount, coverage)} would have been stopped`}
          id="stopped"
          aside={REPLAY_CAVEAT}
        >
          <StoppedRuns runs={coverage.stoppedRuns.slice(0, MAX_STOPPED_RUNS)} total={stoppedRunCount} />
        </Panel>
      )}
    </Frame>
  );
}

function DisagreementRow({ disagreement }: { disagreement: Disagreement }) {
  const { id, decision, recorded, reason } = disagreement;
  const result = recorded === 'ran' ? ({ outcome: 'not-denied' } as const) : { refusedBy: recorded };
  const ran = decision === 'ask' ? 'it ran, approved by someone or under other rules' : 'it ran';
  return (
    <CallRow call={disagreement} count={disagreement} of={{ call: id, decision, under: 'edited', ...result }}>
      Predicted <DecisionLabel decision={decision} />, but{' '}
      {recorded === 'ran' ? ran : `it was denied by ${REFUSER_WORDS[recorded]}`}. <Sentence text={reason} />
    </CallRow>
  );
}
