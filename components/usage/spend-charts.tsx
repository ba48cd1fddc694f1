'use client';

import type { Usage, UsageBucket } from '@/lib/features/usage/spend';
import { TOKEN_WORDS } from '@/lib/features/words';
import { narrow, negate, term } from '@/lib/filter/edit';
import type { SpendKind } from '@/lib/filter/fields';
import { sumKnown, TOKEN_KINDS, type TokenKind } from '@/lib/model/tokens';
import { groupBy, isOneOf } from '@/lib/util/collections';
import { formatCount, formatPercent, formatTokens, formatUsd, formatUsdTick } from '@/lib/util/numbers';
import { formatBucket } from '@/lib/util/time';
import { Legend, type Series } from '../charts/parts';
import { TimeChart, type TimePoint } from '../charts/time-chart';
import { Panel, PanelNote } from '../ui/page';
import { QUIET_PAINT } from '../ui/paint';
import { resultsUrl, runsUrl } from '../ui/urls';
import { useGroups } from './groups';
import { SPEND_KIND_OF, spentTerm } from './links';

const MAX_SERIES = 8;
const OTHERS = 'others';

/** Shades of one hue, so that no kind of token is taken for a model. */
const KIND_COLOURS: Record<TokenKind, string> = {
  input: 'var(--color-ink)',
  output: 'var(--color-accent)',
  cacheWrite: 'color-mix(in srgb, var(--color-accent) 50%, var(--color-page))',
  cacheRead: 'var(--color-quiet-fill)',
};

export function SpendCharts({ usage, filter, hasRuns }: { usage: Usage; filter: string; hasRuns: boolean }) {
  const toList = hasRuns ? runsUrl : resultsUrl;
  const { buckets, groups, split, interval, timeZone } = usage;
  const { nameOf, paintOf } = useGroups(usage);
  if (buckets.length === 0) {
    return (
      <Panel title="Over time">
        <PanelNote>None of this usage has a time, so there is nothing to chart.</PanelNote>
      </Panel>
    );
  }
  const charted = groups.filter(({ name }) =>
    buckets.some((bucket) => bucket.groups.some((group) => group.name === name)),
  );
  const getSeriesKey = (name: string | null) => {
    const rank = charted.findIndex((group) => group.name === name);
    return rank < MAX_SERIES ? String(rank) : OTHERS;
  };
  const series: Series[] = charted
    .slice(0, MAX_SERIES)
    .map(({ name }) => ({ key: getSeriesKey(name), name: nameOf(name), ...paintOf(name) }));
  if (charted.length > MAX_SERIES)
    series.push({ key: OTHERS, name: `${charted.length - MAX_SERIES} more`, ...QUIET_PAINT });
  const kinds = TOKEN_KINDS.map((kind) => ({ key: kind, name: TOKEN_WORDS[kind], colour: KIND_COLOURS[kind] }));
  const spansYears = (buckets.at(-1)?.from ?? 0) - (buckets[0]?.from ?? 0) > 300 * 86_400_000;

  const buildPoints = (
    values: (bucket: UsageBucket) => TimePoint['values'],
    select: (bucket: UsageBucket, key?: string) => string,
  ): TimePoint[] =>
    buckets.map((bucket) => ({
      label: formatBucket(bucket.from, interval, timeZone, { withYear: spansYears }),
      title:
        (interval === 'week' ? 'Week of ' : '') + formatBucket(bucket.from, interval, timeZone, { withYear: true }),
      hrefOf: (key) => toList(filter, select(bucket, key)),
      values: values(bucket),
    }));
  function selectSeries(what: SpendKind, bucket: UsageBucket, key?: string): string {
    if (key === undefined) return spentTerm(what, bucket);
    // The other projects may be too many for a filter to name.
    if (key === OTHERS && split !== 'model')
      return narrow(
        spentTerm(what, bucket),
        ...charted.slice(0, MAX_SERIES).map(({ name }) => negate(term(split, name))),
      );
    const names = bucket.groups.map(({ name }) => name).filter((name) => getSeriesKey(name) === key);
    return spentTerm(what, bucket, { split, names });
  }
  const selectKind = (bucket: UsageBucket, key?: string) =>
    spentTerm(key !== undefined && isOneOf(TOKEN_KINDS, key) ? SPEND_KIND_OF[key] : 'tokens', bucket);
  const bySeries = (what: SpendKind, value: (own: UsageBucket['groups']) => number | null) =>
    buildPoints(
      (bucket) =>
        Object.fromEntries(
          [...groupBy(bucket.groups, ({ name }) => getSeriesKey(name))].map(([key, own]) => [key, value(own)]),
        ),
      (bucket, key) => selectSeries(what, bucket, key),
    );
  const costs = bySeries('cost', (own) => sumKnown(own.map(({ costUsd }) => costUsd)));
  const hitRates = bySeries('cache', (own) => (own.length === 1 ? (own[0]?.cacheHitRate ?? null) : null));
  const hasAny = (points: TimePoint[]) =>
    points.some(({ values }) => Object.values(values).some((value) => value !== null));
  const per = interval.replace('-', ' ');
  return (
    <div className="grid gap-5 lg:grid-cols-2">
      <Panel title={`Cost per ${per}`} aside={<Legend series={series} />} className="lg:col-span-2">
        {hasAny(costs) ? (
          <TimeChart
            label="Cost over time"
            points={costs}
            series={series}
            format={formatUsd}
            formatTick={formatUsdTick}
          />
        ) : (
          <PanelNote>No cost is known.</PanelNote>
        )}
      </Panel>
      <Panel title={`Tokens per ${per}`} aside={<Legend series={kinds} />}>
        <TimeChart
          label="Tokens over time"
          points={buildPoints(({ tokens }) => tokens, selectKind)}
          series={kinds}
          format={formatCount}
          formatTick={formatTokens}
          height={180}
        />
      </Panel>
      <Panel title="Cache hit rate" aside="Prompt tokens read from the cache; colours as for cost">
        {hasAny(hitRates) ? (
          <TimeChart
            label="Cache hit rate over time"
            points={hitRates}
            series={series}
            format={formatPercent}
            formatTick={(share) => formatPercent(share)}
            isShare
            height={180}
          />
        ) : (
          <PanelNote>No cache counts are known.</PanelNote>
        )}
      </Panel>
    </div>
  );
}
