import { describeFailures, KIND_WORDS, nameOfGroup } from '../../display/failures';
import { formatCount, formatPercent, plural } from '../../display/numbers';
import { formatSpend } from '../../display/words';
import type { FailureExample, FailureGroup, GroupDetail } from '../../model/failures';
import type { Body } from '../../model/step';
import { oneLine, someOf, stripAnsi, withoutErrorTags } from '../../model/text';
import type { ReportFacts } from './gather';
import { type Content, html } from './html';
import { badge, bar, leftOut, note, prose, type Section, table, titled } from './parts';

const MOST_CAUSES = 20;
const MOST_RECURRING = 10;
const LINES_AT_EACH_END = 7;
const LONGEST_LINE = 400;

/** Both ends, since a command says what it does first and why it failed last. */
function excerpt(text: string): string {
  const lines = withoutErrorTags(stripAnsi(text)).trim().split(/\r?\n/);
  const hidden = lines.length - 2 * LINES_AT_EACH_END;
  if (hidden > 1) lines.splice(LINES_AT_EACH_END, hidden, `… ${plural(hidden, 'line')} left out …`);
  return lines
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}…` : line))
    .join('\n');
}

const textOf = (body: Body | null | undefined): string =>
  body?.command ?? (body?.text || (body?.json === undefined ? '' : JSON.stringify(body.json, null, 2)));

const quoted = (label: string, text: string | null): Content =>
  text?.trim() && html`<div class="quote"><span>${label}</span><pre>${excerpt(text)}</pre></div>`;

const STEP_WORDS = { prompt: 'Prompt', message: 'Agent said', thought: 'Agent thought', event: 'Event', tool: 'Call' };

function exampleOf({ title, model, sentence, step, detail, output }: FailureExample, cause: string): Content {
  const place = [oneLine(title, 100), model, step && `step ${step.number}`].filter(Boolean).join(' · ');
  return html`<p class="note">Example: ${place}</p>${sentence && sentence !== `${cause}.` && html`<p>${prose(sentence)}</p>`}
${step && quoted(step.tool ?? STEP_WORDS[step.kind], textOf(detail?.input) || step.summary)}
${quoted('Result', textOf(detail?.output))}${quoted('Answer', output)}`;
}

function marksOf({ isBack, state, change }: FailureGroup): Content {
  if (isBack) return badge('back after a fix', 'bad');
  if (state !== 'open') return badge(state, 'quiet');
  return (change?.trend === 'new' || change?.trend === 'growing') && badge(change.trend, 'warn');
}

function causeOf(group: FailureGroup, detail: GroupDetail, number: number): Content {
  const models = group.models.map(({ name, count }) => `${name ?? 'unknown model'} (${formatCount(count)})`);
  const facts = [
    `${plural(group.count, 'failure')}${group.cases ? ` in ${plural(group.cases, 'case')}` : ''}`,
    someOf(models, 4),
    group.inPassingRuns && `also seen in ${plural(group.inPassingRuns, 'passing run')}`,
  ];
  return html`<article id="cause-${number}"><header><h4>${number}. ${nameOfGroup(group)} ${marksOf(group)}</h4>
${note(facts.filter(Boolean).join(' · '))}</header>${exampleOf(detail.example, nameOfGroup(group))}</article>`;
}

export function failuresSection({ failures, details, recurring }: ReportFacts): Section {
  const { groups } = failures;
  const [largest] = groups;
  const rows = groups.slice(0, MOST_CAUSES).map((group, index) => {
    const name = `${index + 1}. ${oneLine(nameOfGroup(group), 140)}`;
    return [
      html`${details[index] ? html`<a href="#cause-${index + 1}">${name}</a>` : name} ${marksOf(group)}`,
      html`<span class="word">${KIND_WORDS[group.kind]}${group.isInfrastructure && '*'}</span>`,
      formatCount(group.count),
      html`${bar(group.share, group.isInfrastructure ? 'quiet' : 'bad')}<span class="share">${formatPercent(group.share)}</span>`,
      formatSpend(group.wasted),
    ];
  });
  const examples = groups.flatMap((group, index) =>
    details[index] ? [causeOf(group, details[index], index + 1)] : [],
  );
  const errors = recurring
    .slice(0, MOST_RECURRING)
    .map(({ title, runs, calls, unresolved }) => [title, ...[runs, calls, unresolved].map(formatCount)]);
  const most =
    largest && groups.length > 1
      ? ` The largest, with ${formatCount(largest.count)}, is “${oneLine(nameOfGroup(largest), 140)}”.`
      : '';
  return {
    id: 'failures',
    title: 'Why runs failed',
    lead: describeFailures(failures) + most,
    body: [
      table('Causes of failure', ['Cause', 'Kind', '#Failures', '#Share', '#Spent'], rows),
      leftOut(groups.length, rows.length),
      groups.some(({ isInfrastructure }) => isInfrastructure) &&
        note('* A fault of the infrastructure, not of the agent.'),
      examples.length > 0 &&
        titled(
          examples.length < groups.length ? 'An example of each of the largest causes' : 'An example of each cause',
          examples,
        ),
      titled(
        'Errors that recur in runs with no verdict',
        table('Recurring errors', ['Error', '#Runs', '#Calls', '#Never resolved'], errors),
      ),
    ],
  };
}
