import type { Interval, Split, Usage } from '../../model/analyses';
import { extent, groupBy } from '../../model/collections';
import { totalTokens } from '../../model/tokens';
import { bucketsOf, intervalFor, QUARTER_MS, systemTimeZone } from '../../stats/calendar';
import type { Db } from '../db';
import { type Scope, selection } from '../selection';
import { type SpendRow, spendOf, spendRows } from './spend';

export interface UsageQuery extends Scope {
  split?: Split;
  interval?: Interval;
}

export function usage(db: Db, query: UsageQuery = {}): Usage {
  const { split = 'model', timeZone = systemTimeZone() } = query;
  const rows = spendRows(db, selection(db, query), { by: split, overTime: true });
  const dated = rows.filter(({ quarter }) => quarter >= 0).sort((a, b) => a.quarter - b.quarter);
  const undated = rows.filter(({ quarter }) => quarter < 0);
  const [first, last] = extent(dated.map(({ quarter }) => quarter * QUARTER_MS));
  const span = (last ?? 0) - (first ?? 0);
  const interval = intervalFor(span, query.interval);
  const byName = (some: SpendRow[]) =>
    [...groupBy(some, ({ name }) => name || null)].map(([name, own]) => ({ name, ...spendOf(own) }));
  let next = 0;
  const buckets = (first === null ? [] : bucketsOf(interval, first, last, timeZone)).map(({ from, to }) => {
    const start = next;
    while ((dated[next]?.quarter ?? Infinity) * QUARTER_MS < to) next++;
    const own = dated.slice(start, next);
    const { tokens, costUsd } = spendOf(own);
    return {
      from,
      to,
      tokens,
      costUsd,
      groups: byName(own),
    };
  });
  const groups = byName(rows).sort(
    (a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || (totalTokens(b.tokens) ?? 0) - (totalTokens(a.tokens) ?? 0),
  );
  return {
    split,
    interval,
    finestInterval: intervalFor(span, 'quarter-hour'),
    timeZone,
    buckets,
    groups,
    undated: undated.length ? spendOf(undated) : null,
  };
}
