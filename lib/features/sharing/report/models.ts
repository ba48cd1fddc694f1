import { formatCount, formatDuration, formatInterval, formatPercent, formatScore, plural } from '../../../util/numbers';
import { addsToRanking } from '../../benchmarks/choice';
import type { Arm, Bench, SuiteReport } from '../../benchmarks/types/leaderboard';
import type { ScoreBoard } from '../../benchmarks/types/scores';
import { describePasses, describeRank, formatMeanCost } from '../../benchmarks/words/arms';
import { listCaveats } from '../../benchmarks/words/nights';
import { describeBasis } from '../../benchmarks/words/ranking';
import { describeScoreRank, formatScoreInterval } from '../../benchmarks/words/scores';
import { armName } from '../../words';
import type { ReportFacts } from './facts';
import { type Content, html } from './html';
import { badge, leftOut, note, range, type Section, table } from './parts';

const MAX_ARMS = 30;
const MAX_SUITES = 30;
const MAX_LEAD_SUITES = 2;

const renderRow = (arm: Arm, arms: Arm[]): Content[] => [
  html`${armName(arm)} ${arm.standing && badge(describeRank(arm, arms), arm.standing === 'best' || arm.standing === 'tied' ? 'good' : 'quiet')}`,
  describePasses(arm),
  formatPercent(arm.passRate),
  html`${arm.passRate !== null && arm.interval && range(arm.passRate, arm.interval)}<span class="interval">${formatInterval(arm.interval)}</span>`,
  formatMeanCost(arm),
  formatDuration(arm.meanLatencyMs),
];

function renderScores(suite: string, board: ScoreBoard): Content {
  const rows = board.arms
    .slice(0, MAX_ARMS)
    .map((arm): Content[] => [
      html`${armName(arm)} ${arm.standing && badge(describeScoreRank(arm, board), arm.standing === 'best' || arm.standing === 'tied' ? 'good' : 'quiet')}`,
      formatScore(arm.mean),
      formatScoreInterval(arm.interval),
      formatCount(arm.scored),
    ]);
  return table(`Scores of ${suite}`, ['Model (variant)', '#Mean score', '#95% interval', '#Scored'], rows);
}

function renderSuite(
  { suite, sentence, recommendation, warnings, cases, scoreBoard }: SuiteReport,
  bench: Bench,
): Content {
  const arms = bench.arms.filter((arm) => arm.suite === suite);
  const rows = arms.slice(0, MAX_ARMS).map((arm) => renderRow(arm, arms));
  return html`<h3>${suite} <small>${describeBasis(arms, cases)}</small></h3>
<p>${bench.suites.length > 1 && sentence} ${addsToRanking(arms, bench.limits) && recommendation}</p>
${scoreBoard ? renderScores(suite, scoreBoard) : table(`Results of ${suite}`, ['Model (variant)', '#Passed', '#Rate', '#95% interval', '#Mean cost', '#Mean time'], rows)}
${leftOut(arms.length, rows.length)}${warnings.map((warning) => html`<p class="caution">${warning}</p>`)}`;
}

function describeSuites(suites: SuiteReport[]): string {
  const largest = suites.toSorted((a, b) => b.cases - a.cases).slice(0, MAX_LEAD_SUITES);
  const others = suites.length - largest.length;
  // A file of rows may give its own name to both its suite and its model.
  const verdicts = largest
    .map(({ suite, sentence }) => (sentence.startsWith(`${suite} `) ? sentence : `${suite}: ${sentence}`))
    .join(' ');
  return others ? `${verdicts} See below for ${plural(others, 'smaller suite')}.` : verdicts;
}

export function modelsSection({ bench, benchCoverage, filter }: ReportFacts): Section | null {
  const { suites } = bench;
  if (suites.length === 0) return null;
  const shown = suites.slice(0, MAX_SUITES);
  return {
    id: 'models',
    title: bench.arms.length > 1 ? 'Which model is better' : 'How the model did',
    lead: describeSuites(suites),
    body: [
      listCaveats(filter, benchCoverage).map((caveat) => html`<p class="caution">${caveat}</p>`),
      shown.map((suite) => renderSuite(suite, bench)),
      leftOut(suites.length, shown.length),
      note(
        'Each row is an arm: a model with one variant of the prompt or settings. It counts its latest batch, unless the filter names batches. The interval is where its true pass rate probably lies; “tied” means that its gap to the best could be chance, corrected for many comparisons.',
      ),
    ],
  };
}
