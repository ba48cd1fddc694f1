import { sumOf } from '../../../util/collections';
import { formatCount, formatPercent, plural, UNKNOWN } from '../../../util/numbers';
import { listSome, oneLine } from '../../../util/text';
import { adviseOnUnexplained } from '../../failures/groups/unexplained';
import { describeProgress, describeReviewed } from '../../failures/review/words';
import type { ArmRate, FailureFigures, FailureGroup } from '../../failures/types';
import {
  type Branch,
  describeFailures,
  describeLargest,
  describeRange,
  getGroupName,
  nameAmongSiblings,
  nameOfArm,
  splitByFault,
} from '../../failures/words';
import { formatSpend } from '../../words';
import { pickLargest, type ReportFacts } from './facts';
import { renderExample, tabulateResults } from './failure-example';
import { type Content, html } from './html';
import { badge, bar, note, prose, type Section, shortProse, titled, titledTable } from './parts';

const MAX_NAMED_ARMS = 3;
const MAX_TITLE_LENGTH = 140;
const CAUSE_COLUMNS = ['Cause', '#Failures', '#Share', '#Rate by arm', '#Spent'];

function renderBadge({ isBack, state, change }: FailureGroup): Content {
  if (isBack) return badge('back after a fix', 'bad');
  if (state !== 'open') return badge(state, 'quiet');
  return (change?.trend === 'new' || change?.trend === 'growing') && badge(change.trend, 'warn');
}

function listRates(arms: ArmRate[]): Content {
  const rated = arms.filter(({ rate }) => rate !== null);
  if (rated.length === 0) return UNKNOWN;
  if (rated.length > MAX_NAMED_ARMS) return `${describeRange(rated)} in ${plural(rated.length, 'arm')}`;
  return rated.map(
    (arm) =>
      html`<div><small>${oneLine(nameOfArm(arm), 32)}</small> <span class="share">${formatPercent(arm.rate)}</span></div>`,
  );
}

const renderFigures = ({ count, share, fault, arms, wasted }: FailureFigures): Content[] => [
  formatCount(count),
  html`${bar(share, fault === 'agent' ? 'bad' : 'quiet')}<span class="share">${formatPercent(share)}</span>`,
  listRates(arms),
  formatSpend(wasted),
];

/** `numbers` has the groups with an example. A kind keeps its row when none of its groups is named, so the counts add up. */
function branchRows({ kind, groups }: Branch, numbers: Map<string, number>, isChosenOnly: boolean): Content[][] {
  const largest = pickLargest(groups);
  const named = groups.filter((group) => (isChosenOnly ? numbers.has(group.id) : largest.includes(group)));
  const rows = named.map((group) => {
    const text = shortProse(nameAmongSiblings(group, groups), MAX_TITLE_LENGTH);
    const number = numbers.get(group.id);
    const name = html`${number ? html`<a href="#cause-${number}">${text}</a>` : text} ${renderBadge(group)}`;
    return [groups.length > 1 ? html`<div class="child">${name}</div>` : html`<b>${name}</b>`, ...renderFigures(group)];
  });
  if (groups.length === 1 && rows.length === 1) return rows;
  const rest = rows.length ? groups.filter((group) => !named.includes(group)) : [];
  const count = formatCount(sumOf(rest, (group) => group.count));
  const more = [html`<div class="child quiet">${plural(rest.length, 'more group')}</div>`, count, '', '', ''];
  return [[html`<b>${kind.title}</b>`, ...renderFigures(kind)], ...rows, ...(rest.length ? [more] : [])];
}

/** Those that have the cause, the highest rate first. */
function describeArms({ arms }: FailureGroup): string {
  const failing = arms.filter(({ count }) => count > 0).sort((a, b) => (b.rate ?? 0) - (a.rate ?? 0));
  const describe = (arm: ArmRate) =>
    `${nameOfArm(arm)} ${formatCount(arm.count)}${arm.rate === null ? '' : ` of ${formatCount(arm.graded)}`}`;
  return listSome(failing.map(describe), MAX_NAMED_ARMS);
}

function renderCause(
  group: FailureGroup,
  { detail, samples }: ReportFacts['details'][number],
  number: number,
): Content {
  const facts = [
    `${plural(group.count, 'failure')}${group.cases ? ` in ${plural(group.cases, 'case')}` : ''}`,
    describeArms(group),
    group.inPassingRuns && `also seen in ${plural(group.inPassingRuns, 'passing run')}`,
    describeProgress(group),
  ];
  const [name, results] = [getGroupName(group), tabulateResults(samples)];
  const example = detail && (group.runCount > 0 || !results) && renderExample(detail.example, name);
  return html`<article id="cause-${number}"><header><h4>${number}. ${prose(name)} ${renderBadge(group)}</h4>
${note(facts.filter(Boolean).join(' · '))}</header>${example}${results}</article>`;
}

export function failuresSection({ failures, details, hasChosenGroups, stats }: ReportFacts): Section {
  const sides = splitByFault(failures);
  const shown = sides
    .flatMap(({ branches }) => branches.flatMap(({ groups }) => groups))
    .flatMap((group) => details.flatMap((own) => (own.id === group.id ? [{ group, own }] : [])));
  const numbers = new Map(shown.map(({ group }, index) => [group.id, index + 1]));
  const toRows = (branch: Branch) => branchRows(branch, numbers, hasChosenGroups);
  const lead = [describeFailures(failures), !hasChosenGroups && describeLargest(failures), describeReviewed(failures)];
  const some = hasChosenGroups ? 'Examples of the chosen causes' : 'Examples of the main causes';
  return {
    id: 'failures',
    title: `Why ${stats.runs > 0 ? 'runs' : 'results'} failed`,
    lead: lead.filter(Boolean).join(' '),
    body: sides.length > 0 && [
      sides.map(({ fault, title, branches }) => [
        titledTable(title, CAUSE_COLUMNS, branches.flatMap(toRows)),
        fault === 'unknown' && adviseOnUnexplained(failures.unexplained).map((advice) => note(prose(advice))),
      ]),
      note(
        'A rate is of an arm’s graded attempts in the suites where the cause occurs. An arm is a model with its variant.',
      ),
      shown.length > 0 &&
        titled(
          shown.length < failures.groups.length ? some : 'Examples of each cause',
          shown.map(({ group, own }, index) => renderCause(group, own, index + 1)),
        ),
    ],
  };
}
