import { type SQL, sql } from 'drizzle-orm';
import type { Interval, Latencies, Split, SplitDistribution, Usage } from '../../model/analyses';
import { extent, groupBy, naturalOrder } from '../../model/collections';
import { totalTokens } from '../../model/tokens';
import { bucketsOf, intervalFor, QUARTER_MS, systemTimeZone } from '../../stats/calendar';
import { distributionOf } from '../../stats/histogram';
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

interface Timing {
  name: string | null;
  tool: string;
  ms: number;
  count: number;
}

export function latencies(db: Db, query: UsageQuery = {}): Latencies {
  const chosen = selection(db, query);
  const split = query.split ?? 'model';
  const ofRun = sql.raw(`runs.${split}`);
  const timings = (from: SQL, name: SQL, ms: SQL, tool = sql`''`): Timing[] =>
    db.all(
      sql`select ${name} as name, ${tool} as tool, ${ms} as ms, count(*) as count from ${from} where ${chosen.runs} and ${ms} is not null group by 1, 2, 3`,
    );
  const callsIn = (table: string) => sql.raw(`runs cross join ${table} calls on calls.run_id = runs.id`);
  const tools = groupBy(
    timings(callsIn('tool_calls'), ofRun, sql`calls.duration_ms`, sql`calls.tool`),
    ({ tool }) => tool,
  );
  return {
    runs: splitDistribution(timings(sql`runs`, ofRun, sql`runs.duration_ms`)),
    modelCalls: splitDistribution(
      timings(callsIn('model_calls'), split === 'model' ? sql`calls.model` : ofRun, sql`calls.duration_ms`),
    ),
    tools: [...tools]
      .flatMap(([tool, own]) => {
        const distribution = splitDistribution(own);
        return distribution ? [{ tool, ...distribution }] : [];
      })
      .sort((a, b) => b.count - a.count || naturalOrder(a.tool, b.tool)),
  };
}

function splitDistribution(timings: Timing[]): SplitDistribution | null {
  const of = (some: Timing[]) => distributionOf(some.map(({ ms, count }) => [ms, count]));
  const whole = of(timings);
  const groups = [...groupBy(timings, ({ name }) => name)].flatMap(([name, own]) => {
    const part = of(own);
    return part ? [{ name, count: part.count, p50: part.p50, p95: part.p95 }] : [];
  });
  return whole && { ...whole, groups: groups.sort((a, b) => b.count - a.count) };
}
