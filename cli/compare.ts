import { getGain } from '../lib/features/benchmarks/comparison';
import type { HabitContrast } from '../lib/features/benchmarks/habits/types';
import type { Change, Comparison } from '../lib/features/benchmarks/types/comparison';
import {
  describeChange,
  describePoints,
  describeRule,
  describeSide,
  describeTest,
  explainVerdict,
  formatP,
  formatPoints,
  formatPointsInterval,
} from '../lib/features/benchmarks/words/comparison';
import { armName } from '../lib/features/words';
import { groupBy } from '../lib/util/collections';
import { formatCost, formatCount, formatDuration, formatPercent, formatUsd } from '../lib/util/numbers';
import { type CommonFlags, withStore } from './context';
import { describeHabits } from './habits';
import { respond, table } from './output';
import { describeScoreFigures } from './scores-text';

const MAX_LISTED_CASES = 20;

export async function run(baseline: string, candidate: string, flags: CommonFlags): Promise<void> {
  respond(
    await withStore(flags, (store) => store.compare({ ...flags, baseline, candidate })),
    flags.json,
    describeComparison,
  );
}

export function describeComparison(comparison: Comparison & HabitContrast): string {
  const { sentence, baseline, candidate, warnings } = comparison;
  return [
    sentence,
    `A: ${describeSide(baseline)}\nB: ${describeSide(candidate)}`,
    ...(comparison.byScore ? describeScoreFigures(comparison.byScore) : describeFigures(comparison)),
    describeArms(comparison),
    describeHabits(comparison),
    [...listChanges(comparison, 'Regressed', -1), ...listChanges(comparison, 'Fixed', 1)].join('\n'),
    warnings.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeFigures({ baseline: a, candidate: b, costUsd, latencyMs, rule, ...test }: Comparison): string[] {
  if (test.test === null) return [];
  const row = (name: string, change: Change | null, format: (value: number) => string, unit = format) =>
    change ? [[name, format(change.baseline), format(change.candidate), describeChange(change, unit)]] : [];
  const gap = describePoints(test);
  const rows = [
    ...(test.difference === null
      ? []
      : [['Pass rate', formatPercent(a.passRate, 1), formatPercent(b.passRate, 1), gap]]),
    ...row('Mean cost', costUsd, (usd) => formatCost(usd, { isEstimate: costUsd?.isEstimate }), formatUsd),
    ...row('Mean latency', latencyMs, formatDuration),
  ];
  return [
    rows.length ? table([['', 'A', 'B', 'CHANGE (95% INTERVAL)'], ...rows], [1, 2]) : '',
    `${describeTest(test)} ${explainVerdict(test.verdict)}\nRegression rule, by size alone. ${describeRule({ rule, verdict: test.verdict })}`,
  ];
}

function describeArms({ arms }: Comparison): string {
  const rows = arms.map((arm) => [
    armName(arm),
    formatCount(arm.cases),
    formatPoints(arm.difference),
    formatPointsInterval(arm.interval),
    formatP(arm.p),
    formatP(arm.adjustedP),
    arm.verdict,
  ]);
  const header = ['ARM', 'CASES', 'POINTS', '95% INTERVAL', 'P', 'HOLM P', 'VERDICT'];
  return rows.length ? table([header, ...rows], [1, 2, 3, 4, 5]) : '';
}

function listChanges({ changes }: Comparison, heading: string, sign: number): string[] {
  const own = changes.filter((change) => Math.sign(getGain(change)) === sign);
  return [...groupBy(own, ({ arm }) => (arm ? `${heading} for ${armName(arm)}` : heading))].map(([name, cases]) => {
    const rest = cases.length - MAX_LISTED_CASES;
    const listed = cases.slice(0, MAX_LISTED_CASES).map((one) => one.case);
    return `${name} (${formatCount(cases.length)}): ${listed.join(', ')}${rest > 0 ? `, and ${formatCount(rest)} more (see --json)` : ''}`;
  });
}
