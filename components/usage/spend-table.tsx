'use client';

import type { Usage } from '@/lib/features/usage/spend';
import { formatSpend, TOKEN_WORDS } from '@/lib/features/words';
import type { SpendKind } from '@/lib/filter/fields';
import { TOKEN_KINDS, totalTokens } from '@/lib/model/tokens';
import { formatCount, formatPercent } from '@/lib/util/numbers';
import { Panel } from '../ui/page';
import { type Column, numberColumn } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { resultsUrl, runsUrl } from '../ui/urls';
import { useGroups } from './groups';
import { SPEND_KIND_OF, spentTerm } from './links';

type Group = Usage['groups'][number];

export function SpendTable({ usage, filter, hasRuns }: { usage: Usage; filter: string; hasRuns: boolean }) {
  const { split, groups } = usage;
  const toUrl = (what: SpendKind, { name }: Group) =>
    (hasRuns ? runsUrl : resultsUrl)(filter, spentTerm(what, null, { split, names: [name] }));
  const toCost = (group: Group) => (group.costUsd ? toUrl('cost', group) : null);
  const toAny = (group: Group) => (totalTokens(group.tokens) ? toUrl('tokens', group) : toCost(group));
  const columns: Column<Group>[] = [
    { ...useGroups(usage).column, href: toAny, cellClass: 'max-w-36 lg:max-w-72' },
    ...TOKEN_KINDS.map((kind) =>
      numberColumn(TOKEN_WORDS[kind], ({ tokens }: Group) => tokens[kind], formatCount, {
        href: (group) => (group.tokens[kind] ? toUrl(SPEND_KIND_OF[kind], group) : null),
      }),
    ),
    numberColumn('Cache hits', (group) => group.cacheHitRate, formatPercent, {
      href: (group) => (group.cacheHitRate === null ? null : toUrl('cache', group)),
    }),
    {
      name: 'Cost',
      unit: 'USD',
      isNumber: true,
      href: toCost,
      value: (group) => group.costUsd,
      text: (group) => (group.costUsd === null && group.unpricedModels.length ? 'unpriced' : formatSpend(group)),
    },
  ];
  const label = `Tokens and cost by ${split}`;
  return (
    <Panel title={label}>
      <DataTable
        label={label}
        columns={columns}
        rows={groups.filter(({ tokens, costUsd }) => totalTokens(tokens) !== null || costUsd !== null)}
        getKey={({ name }) => JSON.stringify(name)}
        isSortable
        isVirtual
        className="max-h-[26rem]"
      />
    </Panel>
  );
}
