import type { Stats } from '../lib/features/usage/totals';
import { describeTokens, formatSpend } from '../lib/features/words';
import { formatCount, formatUsd, plural, UNKNOWN } from '../lib/util/numbers';
import { listSome } from '../lib/util/text';
import { type CommonFlags, withStore } from './context';
import { respond, table } from './output';

const MAX_MODELS = 12;

export async function run(flags: CommonFlags): Promise<void> {
  respond(await withStore(flags, (store) => store.stats({ filter: flags.filter })), flags.json, describeStats);
}

export function describeStats(stats: Stats): string {
  const tokens = describeTokens(stats.tokens);
  const gaps = (count: number) =>
    count ? ` (unknown or a lower bound for ${formatCount(count)} of the runs and results)` : '';
  const split = stats.estimatedCostUsd ? `, of which ${formatUsd(stats.estimatedCostUsd)} is estimated` : '';
  const rows = [
    ['Runs', `${formatCount(stats.runs)}, ${formatCount(stats.failedRuns)} failed`],
    [
      'Endings',
      Object.entries(stats.endings)
        .map(([ending, count]) => `${formatCount(count)} ${ending}`)
        .join(', ') || UNKNOWN,
    ],
    [
      'Results',
      formatCount(stats.results) +
        (stats.failedResultsWithoutRun ? `, ${formatCount(stats.failedResultsWithoutRun)} failed with no run` : ''),
    ],
    [
      'Tool calls',
      `${formatCount(stats.toolCalls)}, ${plural(stats.toolErrors, 'error')} including ${plural(stats.deniedCalls, 'denial')}`,
    ],
    ['Models', listSome(stats.models, MAX_MODELS) || UNKNOWN],
    ['Tokens', tokens + gaps(stats.partialTokens)],
    ['Cost', formatSpend(stats) + split + gaps(stats.partialCost)],
  ];
  if (stats.unpricedModels.length)
    rows.push(['Unpriced', `${stats.unpricedModels.join(', ')} (set prices in spoor.yaml)`]);
  return table(rows);
}
