import { describeLimits, describeMisses, describePasses, formatMeanCost, formatTotalCost } from '../lib/display/arms';
import { formatCount, formatDuration, formatInterval, formatPercent } from '../lib/display/numbers';
import { armName } from '../lib/display/words';
import type { Bench, Limits } from '../lib/model/bench';
import { groupBy } from '../lib/model/collections';
import { type CommonFlags, withStore } from './context';
import { answer, table } from './output';

export async function run({
  maxLatencyMs,
  maxCostUsd,
  minPassRate,
  ...flags
}: CommonFlags & Partial<Limits>): Promise<void> {
  const query = { filter: flags.filter, maxLatencyMs, maxCostUsd, minPassRate };
  answer(await withStore(flags, (store) => store.bench(query)), flags.json, describe);
}

const HEADER = ['ARM', 'PASS RATE', '95% INTERVAL', 'PASSED', 'ERRORED', 'MEAN', 'P95', 'MEAN COST', 'TOTAL', 'MISSES'];

function describe({ arms, recommended, limits }: Bench): string {
  if (arms.length === 0) return 'No results.';
  const suites = [...groupBy(arms, ({ suite }) => suite)].map(([suite, own]) => {
    const rows = own.map((arm) => [
      armName(arm) + (arm.modelIsGuess ? ' (guessed)' : ''),
      formatPercent(arm.passRate, 1),
      formatInterval(arm.interval),
      describePasses(arm),
      formatCount(arm.errored),
      formatDuration(arm.meanLatencyMs),
      formatDuration(arm.p95LatencyMs),
      formatMeanCost(arm),
      formatTotalCost(arm),
      describeMisses(arm, limits),
    ]);
    const choice = recommended.find((arm) => arm.suite === suite);
    const advice = choice ? `${armName(choice)} is the cheapest within` : 'No arm is within';
    const caveat = own.some(({ finishedOnly }) => finishedOnly) ? ['A pass here says only that the run finished.'] : [];
    return [
      suite,
      table([HEADER, ...rows], [1, 2, 3, 4, 5, 6, 7, 8]),
      ...caveat,
      `${advice} ${describeLimits(limits)}.`,
    ].join('\n');
  });
  return suites.join('\n\n');
}
