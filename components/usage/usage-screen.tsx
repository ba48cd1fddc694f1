import type { CostReport } from '@/lib/features/usage/cost/types';
import { describeLargestPart } from '@/lib/features/usage/cost/words';
import type { Latencies } from '@/lib/features/usage/latencies';
import type { Usage } from '@/lib/features/usage/spend';
import type { Spend, Stats } from '@/lib/features/usage/totals';
import { describeCostOrigin, formatSpend, TOKEN_WORDS } from '@/lib/features/words';
import { narrow } from '@/lib/filter/edit';
import type { SpendKind } from '@/lib/filter/fields';
import type { RunSort } from '@/lib/model/sorting';
import { TOKEN_KINDS, totalTokens } from '@/lib/model/tokens';
import { INTERVALS } from '@/lib/util/calendar';
import { formatCount, formatPercent, formatTokens, formatUsd } from '@/lib/util/numbers';
import { listSome } from '@/lib/util/text';
import { Figures, Lead, Page } from '../ui/page';
import { Nothing } from '../ui/states';
import { resultsUrl, url } from '../ui/urls';
import { Choice } from '../ui/view-links';
import { CostPanels } from './cost/cost-panels';
import { Savings } from './cost/savings';
import { LatencyPanels } from './latency-panels';
import { SPEND_KIND_OF, spentTerm } from './links';
import { SpendCharts } from './spend-charts';
import { SpendTable } from './spend-table';

export function UsageScreen({
  stats,
  usage,
  latencies,
  cost,
  filter,
}: {
  stats: Stats;
  usage: Usage;
  latencies: Latencies;
  cost: CostReport;
  filter: string;
}) {
  if (stats.runs === 0 && usage.groups.length === 0) {
    return (
      <Nothing what="runs with usage" filter={filter}>
        The imported results give no tokens or cost. Drop the agent's streams or transcripts to see them.
      </Nothing>
    );
  }
  const hasRuns = stats.runs > 0;
  const toList = (what: SpendKind, sort?: RunSort) =>
    hasRuns
      ? url('/runs', { filter: narrow(filter, spentTerm(what, null)), sort })
      : resultsUrl(filter, spentTerm(what, null));
  const tooFine = INTERVALS.slice(0, INTERVALS.indexOf(usage.finestInterval));
  const controls = (
    <>
      <Choice
        label="Split by"
        param="split"
        value={usage.split}
        options={{ model: 'Model', project: 'Project', suite: 'Suite' }}
      />
      <Choice
        label="Interval"
        param="interval"
        value={usage.interval}
        unavailable={Object.fromEntries(
          tooFine.map((interval) => [interval, 'Too fine for this span; narrow the filter with after: and before:']),
        )}
        options={{ 'quarter-hour': '15 min', hour: 'Hour', day: 'Day', week: 'Week', month: 'Month' }}
      />
    </>
  );
  return (
    <Page>
      <Lead title="Usage" note={listCaveats(stats, usage)}>
        {`${describeUsage(stats, usage)} ${describeLargestPart(cost)}`.trim()}
      </Lead>
      <Savings report={cost} subject={{ filter }} />
      <Figures
        figures={[
          {
            label: 'Cost',
            value: formatSpend(stats),
            detail: describeCostOrigin(stats),
            href: stats.costUsd ? toList('cost', 'cost') : null,
          },
          ...TOKEN_KINDS.map((kind) => ({
            label: TOKEN_WORDS[kind],
            value: formatTokens(stats.tokens[kind]),
            detail: stats.tokens[kind] === null ? 'unknown' : `${formatCount(stats.tokens[kind])} tokens`,
            href: stats.tokens[kind] ? toList(SPEND_KIND_OF[kind], 'tokens') : null,
          })),
          {
            label: 'Cache hit rate',
            value: formatPercent(stats.cacheHitRate),
            detail: stats.cacheHitRate === null ? 'unknown' : 'of prompt tokens',
            href: stats.cacheHitRate === null ? null : toList('cache'),
          },
        ]}
      />
      <CostPanels report={cost} subject={{ filter }} />
      <div className="-mb-2 flex flex-wrap items-center gap-2">
        <h2 className="mr-auto text-base font-semibold">Over time, and by {usage.split}</h2>
        {controls}
      </div>
      {usage.groups.length > 0 && (
        <>
          <SpendCharts usage={usage} filter={filter} hasRuns={hasRuns} />
          <SpendTable usage={usage} filter={filter} hasRuns={hasRuns} />
        </>
      )}
      {hasRuns && <LatencyPanels latencies={latencies} usage={usage} filter={filter} />}
    </Page>
  );
}

function describeUsage(stats: Stats, { groups: [dearest, second] }: Usage): string {
  const tokens = totalTokens(stats.tokens);
  if (stats.costUsd === null)
    return tokens === null
      ? 'These files record no tokens or cost.'
      : `${formatTokens(tokens)} tokens were used, at an unknown cost.`;
  const isFloor = stats.partialCost > 0 || stats.unpricedModels.length > 0;
  const spent = `${isFloor ? 'At least ' : stats.estimatedCostUsd ? 'About ' : ''}${formatUsd(stats.costUsd)} was spent${tokens === null ? '' : ` for ${formatTokens(tokens)} tokens`}`;
  const share =
    second && dearest?.name && dearest.costUsd
      ? `, ${formatPercent(dearest.costUsd / stats.costUsd)} of it on ${dearest.name}`
      : '';
  return `${spent}${share}.`;
}

function describeUndated(spend: Spend): string {
  const tokens = totalTokens(spend.tokens);
  if (!tokens && !spend.costUsd) return '';
  const amounts = [tokens && `${formatTokens(tokens)} tokens`, spend.costUsd && formatSpend(spend)];
  return `Usage of ${amounts.filter(Boolean).join(' and ')} has no time: it counts in the totals but is not charted.`;
}

function listCaveats({ unpricedModels, partialTokens }: Stats, { undated, timeZone }: Usage): string {
  const notes = [
    `Times are in ${timeZone.replaceAll('_', ' ')}.`,
    unpricedModels.length > 0 && `No price is known for ${listSome(unpricedModels, 4)}; set one in spoor.yaml.`,
    partialTokens > 0 &&
      `Tokens are missing or a lower bound for ${formatCount(partialTokens)} of the runs and results.`,
    undated && describeUndated(undated),
  ];
  return notes.filter(Boolean).join(' ');
}
