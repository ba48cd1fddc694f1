import { RECORDED_POLICY } from '../../../model/policy';
import { formatCount, formatPercent, plural } from '../../../util/numbers';
import { createShortener } from '../../../util/shorten';
import { oneLine } from '../../../util/text';
import {
  describeCounts,
  describeExamples,
  describeFinding,
  type Finding,
  labelFinding,
} from '../../permissions/review/finding';
import { revealInvisible } from '../../permissions/review/invisible';
import type { PolicyCoverage } from '../../permissions/types';
import { describeBasis, REPLAY_CAVEAT, RISK_WORDS } from '../../permissions/words';
import { REFUSER_WORDS } from '../../words';
import type { ReportFacts } from './facts';
import { type Content, html } from './html';
import { badge, code, count, leftOut, note, prose, type Section, table, titled, titledTable } from './parts';

const MAX_ROWS = 25;
const MAX_PROMPTS = 8;

const renderCall = ({ tool, text }: { tool: string; text: string }): Content =>
  html`${tool} ${text && code(oneLine(text, 160))}`;

const TONES = { serious: 'bad', warning: 'warn', note: 'quiet' } as const;

function renderFinding(finding: Finding): Content[] {
  const { severity, list, rule, examples = [] } = finding;
  const calls = examples.map((example) => html` ${code(oneLine(example, 160))}`);
  return [
    badge(labelFinding(finding), TONES[severity]),
    html`${list !== 'settings' && list} ${code(revealInvisible(rule))}`,
    html`${prose(describeFinding(finding))}${calls.length > 0 && html`<br>${describeExamples(finding)}:${calls}`}`,
  ];
}

function renderPolicy(coverage: PolicyCoverage): Content {
  const { policy, calls, allow, ask, deny, rules, rulesExercised, findings, prompts, stoppedRunCount } = coverage;
  const name = policy === RECORDED_POLICY ? 'the policies that the runs recorded' : `the policy ${policy}`;
  if (calls === 0) return titled(`Under ${name}`, note(describeBasis(coverage) || 'There are no calls to judge.'));
  const found = findings.slice(0, MAX_ROWS).map(renderFinding);
  const asked = prompts
    .slice(0, MAX_PROMPTS)
    .map((prompt) => [
      renderCall(prompt.example),
      prompt.rules.length ? prompt.rules.map((rule) => html`${code(rule)} `) : 'no safe rule',
      formatCount(prompt.calls),
    ]);
  return [
    html`<h3>Under ${name}</h3><p>Of ${plural(calls, 'call')}, ${formatCount(allow)} would be allowed (${formatPercent(allow / calls)}), ${formatCount(ask)} would wait for approval and ${formatCount(deny)} would be denied.
${stoppedRunCount > 0 && `That would stop ${plural(stoppedRunCount, 'run')} that did not fail.`}
${rules.length > 0 && `The runs exercised ${formatCount(rulesExercised)} of ${plural(rules.length, 'rule')}.`}</p>`,
    table('Findings', ['Finding', 'Rule', 'Why it matters'], found),
    leftOut(findings.length, found.length),
    table('Calls that would wait', ['Would wait for approval', 'Rule that would allow it', '#Calls'], asked),
    leftOut(prompts.length, asked.length),
    note(`${describeBasis(coverage)} ${REPLAY_CAVEAT}`),
  ];
}

export function permissionsSection({ matrix, coverage, denied, stats }: ReportFacts): Section | null {
  if (matrix.calls === 0) return null;
  const used = matrix.rows.filter(({ total }) => total.state === 'used');
  const unused = matrix.rows.filter(({ total }) => total.state === 'unused').map(({ name }) => name);
  const tools = used
    .slice(0, 2 * MAX_ROWS)
    .map(({ name, risk, total }) => [
      name,
      RISK_WORDS[risk],
      formatCount(total.ran),
      count(total.errored, 'bad'),
      count(total.denied, 'warn'),
      count(total.unanswered, 'quiet'),
    ]);
  const shorten = createShortener(
    (denied?.items ?? []).map(({ run }) => run.title),
    60,
  );
  const refused = (denied?.items ?? []).map((call) => [
    renderCall(call),
    REFUSER_WORDS[call.refusedBy ?? 'unknown'],
    `${shorten(call.run.title)}, step ${call.step}`,
  ]);
  const refusers = matrix.refusals.map(({ by, calls }) => `${formatCount(calls)} by ${REFUSER_WORDS[by]}`).join(', ');
  const findings = coverage?.calls ? coverage.findings : [];
  const lead = [
    `Agents made ${plural(matrix.calls, 'call')} to ${plural(matrix.toolsCalled, 'tool')}.`,
    stats.deniedCalls ? `Denied: ${refusers}.` : 'None was denied.',
    findings.length > 0 && `The policy has ${describeCounts(findings)}.`,
  ];
  return {
    id: 'permissions',
    title: 'Which permissions were needed',
    lead: lead.filter(Boolean).join(' '),
    body: [
      table('Tools', ['Tool', 'Kind', '#Worked', '#Failed', '#Denied', '#No result'], tools),
      leftOut(used.length, tools.length),
      unused.length > 0 && html`<p>On offer but never called, so perhaps not needed: ${unused.join(', ')}.</p>`,
      titledTable('Denied calls', ['Call', 'Denied by', 'Run'], refused),
      leftOut(denied?.calls ?? 0, refused.length),
      coverage
        ? renderPolicy(coverage)
        : note('No permission policy was given or recorded, so this shows what happened and judges no rules.'),
    ],
  };
}
