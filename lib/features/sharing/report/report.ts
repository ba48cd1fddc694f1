// One HTML file that needs nothing else: no script, no font, no image.
import { createHash } from 'node:crypto';
import { totalTokens } from '../../../model/tokens';
import { systemTimeZone } from '../../../util/calendar';
import { formatCount, formatPercent, formatTokens } from '../../../util/numbers';
import { adviseOnPartialNight } from '../../benchmarks/words/nights';
import { formatSpend } from '../../words';
import { maskDeep } from '../mask';
import { changesSection } from './changes';
import { SECTION_IDS, type SectionId } from './choices';
import { contractsSection } from './contracts';
import { costSection } from './cost';
import type { ReportFacts } from './facts';
import { failuresSection } from './failures';
import { habitsSection } from './habits';
import { Html, html } from './html';
import { modelsSection } from './models';
import { notesSection, renderSummary } from './own-words';
import { code, nameAttempts, note, type Section } from './parts';
import { permissionsSection } from './permissions';
import { STYLE } from './style';
import { errorsSection, suspectsSection } from './suspects';

interface ReportOptions {
  title?: string;
  timeZone?: string;
  noMask?: boolean;
  section?: SectionId[];
}

const POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'; base-uri 'none'; form-action 'none'`;

const SECTIONS: Record<SectionId, (facts: ReportFacts) => Section | null> = {
  failures: failuresSection,
  suspects: suspectsSection,
  errors: errorsSection,
  changes: changesSection,
  models: modelsSection,
  habits: habitsSection,
  permissions: permissionsSection,
  contracts: contractsSection,
  cost: costSection,
};

function renderFigures({ stats }: ReportFacts, showsCost: boolean): Html {
  const { runs, failedRuns, results, failedResultsWithoutRun } = stats;
  const renderFailed = (failed: number, all: number) =>
    html`<span class="${failed ? 'bad' : ''}">${formatCount(failed)}</span><small>${formatPercent(failed / all)}</small>`;
  const tokens = totalTokens(stats.tokens);
  const figures = Object.entries({
    Runs: runs > 0 && formatCount(runs),
    'Failed runs': runs > 0 && renderFailed(failedRuns, runs),
    'Test results': results > 0 && formatCount(results),
    Failed: runs === 0 && renderFailed(failedResultsWithoutRun, results),
    Tokens: showsCost && tokens !== null && formatTokens(tokens),
    Cost: showsCost && stats.costUsd !== null && formatSpend(stats),
  });
  return html`<dl class="figures">${figures.map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

function renderFooter({ stats }: ReportFacts, omitted: Section[], noMask?: boolean): Html {
  const terms = [
    stats.runs > 0 &&
      'A run is one recorded attempt of an AI agent at a task. It failed if its grader said so, if it broke a contract or, with no verdict, if it ended early.',
    stats.resultsWithoutRun > 0 && 'A result is one graded attempt at a case.',
    'A batch is one round of tests.',
    stats.costUsd !== null && 'In a cost, ~ marks an estimate from token prices, and + a total with unknown parts.',
  ];
  return html`<footer>${omitted.length > 0 && note(`The author left out: ${omitted.map(({ title }) => title).join('; ')}.`)}
${note(terms.filter(Boolean).join(' '))}
${note(`Made with Spoor. ${noMask ? 'Credentials are not masked.' : 'Text that looks like a credential is masked; other private text is not.'}`)}</footer>`;
}

function renderPage(facts: ReportFacts, options: ReportOptions): Html {
  const { title, timeZone = systemTimeZone(), section: chosen = SECTION_IDS } = options;
  const heading = title?.trim() || 'Agent test report';
  const made = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeStyle: 'long', timeZone }).format();
  const { leftOut } = facts.changes;
  const isEmpty = facts.stats.runs + facts.stats.results === 0;
  const build = (isChosen: boolean) =>
    SECTION_IDS.flatMap((id) => (!isEmpty && chosen.includes(id) === isChosen && SECTIONS[id](facts)) || []);
  const sections = [...build(true), notesSection(facts) ?? []].flat();
  const attempts = nameAttempts(facts.stats);
  // A section with nothing under its sentence is said once, at the top.
  const renderName = ({ id, title, body }: Section) => (body ? html`<a href="#${id}">${title}</a>` : title);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${heading}</title><style>${new Html(STYLE)}</style></head>
<body><header><h1>${heading}</h1>
${note(html`${facts.filter ? html`The ${attempts} that match ${code(facts.filter)}` : `All ${attempts}`} · ${made}`)}
${leftOut && html`<p class="caution">${adviseOnPartialNight(leftOut)}</p>`}
${facts.hasSample && html`<p class="caution">The database holds Spoor’s generated sample data, which these figures may include.</p>`}</header>
<main>${renderSummary(facts)}${isEmpty ? html`<p class="lead">There are no such runs or results.</p>` : renderFigures(facts, chosen.includes('cost'))}
${sections.length > 0 && html`<dl class="answers">${sections.map((one) => html`<dt>${renderName(one)}</dt><dd>${one.lead}</dd>`)}</dl>`}
${sections.map(({ id, title, lead, body }) => body && html`<section id="${id}"><h2>${title}</h2><p class="lead">${lead}</p>\n${body}</section>\n`)}</main>
${renderFooter(facts, build(false), options.noMask)}
</body></html>
`;
}

export function renderReport(facts: ReportFacts, options: ReportOptions) {
  const { runs, results } = facts.stats;
  // Mask before truncating, since a truncated secret may no longer be recognised.
  return { runs, results, html: renderPage(options.noMask ? facts : maskDeep(facts), options).markup };
}
