import { TOKEN_KINDS, totalTokens } from '../../../model/tokens';
import { formatCost, formatCount, formatPercent, formatTokens } from '../../../util/numbers';
import { createShortener } from '../../../util/shorten';
import type { Spend } from '../../usage/totals';
import { describeCostOrigin, formatSpend, TOKEN_WORDS } from '../../words';
import type { ReportFacts } from './facts';
import { type Content, html } from './html';
import { badge, bar, nameAttempts, note, type Section, table, titledTable } from './parts';

export function costSection({ stats, usage, dearest }: ReportFacts): Section | null {
  const { costUsd, unpricedModels, partialCost, cacheHitRate } = stats;
  const tokens = totalTokens(stats.tokens);
  if (costUsd === null && tokens === null) return null;
  const renderRow = (name: Content, spend: Spend, share: Content) => [
    name,
    ...TOKEN_KINDS.map((kind) => formatTokens(spend.tokens[kind])),
    share,
    formatSpend(spend),
  ];
  const rows = usage.groups
    .filter((group) => group.costUsd !== null || totalTokens(group.tokens) !== null)
    .map((group) =>
      renderRow(
        group.name ?? 'unknown model',
        group,
        costUsd && group.costUsd !== null ? bar(group.costUsd / costUsd, 'accent') : null,
      ),
    );
  if (rows.length > 1) rows.push(renderRow(html`<b>Total</b>`, stats, null));
  const shorten = createShortener(
    dearest.map(({ title }) => title),
    90,
  );
  const runs = dearest.map((run) => [
    html`${shorten(run.title)} ${run.status === 'failed' && badge('failed', 'bad')}`,
    run.model,
    formatCount(run.toolCalls),
    formatCost(run.costUsd, { isEstimate: run.costIsEstimate, isPartial: run.costIsPartial }),
  ]);
  const cached = cacheHitRate ? ` ${formatPercent(cacheHitRate)} of prompt tokens came from the cache.` : '';
  return {
    id: 'cost',
    title: 'What it cost',
    lead:
      costUsd === null
        ? `${formatTokens(tokens)} tokens were used, at an unknown cost.`
        : `${formatSpend(stats)} in all, ${describeCostOrigin(stats)}.${cached}`,
    body: [
      table(
        'Tokens and cost by model',
        ['Model', ...TOKEN_KINDS.map((kind) => `#${TOKEN_WORDS[kind]}`), '#Share', '#Cost'],
        rows,
      ),
      unpricedModels.length > 0 &&
        note(
          `No price is known for ${unpricedModels.join(', ')}, ${costUsd === null ? 'so there is no total' : 'so the total leaves that out'}.`,
        ),
      partialCost > 0 &&
        costUsd !== null &&
        note(
          `The cost is missing or only a lower bound for ${formatCount(partialCost)} of the ${nameAttempts(stats)}.`,
        ),
      titledTable('Dearest runs', ['Run', 'Model', '#Tool calls', '#Cost'], runs),
    ],
  };
}
