// The patterns that show in a thread's token counts alone.
import type { CostPattern } from '../../../model/cost';
import { flatMap, sumOf } from '../../../util/collections';
import { LARGE_START_TOKENS, LONG_CONTEXT_TOKENS } from './limits';
import type { TracedCall } from './trace';
import type { Finding } from './types';

const CACHE_LIFE_MS = 5 * 60_000;
const LONG_CACHE_LIFE_MS = 60 * 60_000;
/** Providers cache no shorter prompt. */
const MIN_CACHED_TOKENS = 1024;
/** Automatic caches work in blocks and lag a little, so a small shortfall is no miss. */
const MIN_MISSED_TOKENS = 4096;
const MIN_MISSED_SHARE = 0.1;

/** What a call paid for the tokens between two positions of its prompt. */
function priceRange({ call: { tokens }, rates }: TracedCall, from: number, to: number): number {
  const read = tokens.cacheRead ?? 0;
  const cached = read + (tokens.cacheWrite ?? 0);
  const within = (start: number, end: number) => Math.max(Math.min(to, end) - Math.max(from, start), 0);
  return within(0, read) * rates.cacheRead + within(read, cached) * rates.cacheWrite + within(cached, to) * rates.input;
}

/** What the tokens up to `to` cost more than if all had been read from the cache. */
const priceMiss = (one: TracedCall, to: number): number => priceRange(one, 0, to) - to * one.rates.cacheRead;

const usesCache = ({ call: { tokens } }: TracedCall): boolean => Boolean(tokens.cacheRead || tokens.cacheWrite);

/** Each call that goes on from the one before it, with the same model. */
const listContinuations = (calls: TracedCall[]) =>
  flatMap(calls.entries(), ([index, one]) => {
    const last = calls[index - 1];
    return last && !one.isRebuilt && last.call.model === one.call.model ? [{ one, last }] : [];
  });

function findCacheMisses(calls: TracedCall[]): Finding[] {
  const isExplicit = calls.some(({ call }) => call.tokens.cacheWrite);
  let life = CACHE_LIFE_MS;
  return flatMap(listContinuations(calls), ({ one, last }): Finding[] => {
    const { cacheRead, cacheWrite } = last.call.tokens;
    if (cacheWrite) life = last.call.cacheWrite1h > 0 ? LONG_CACHE_LIFE_MS : CACHE_LIFE_MS;
    // An automatic cache reports no writes, and may hold the whole of the last prompt.
    const cached = isExplicit ? (cacheRead ?? 0) + (cacheWrite ?? 0) : last.prompt;
    const missed = cached - (one.call.tokens.cacheRead ?? cached);
    if (missed < Math.max(MIN_MISSED_TOKENS, cached * MIN_MISSED_SHARE)) return [];
    const [from, to] = [last.call.endedAt ?? last.call.startedAt, one.call.startedAt ?? one.call.endedAt];
    const pattern = from !== null && to !== null && to - from >= life ? 'idle-cache' : 'cache-misses';
    return [{ pattern, usd: priceMiss(one, cached), step: one.step, count: 1, tokens: missed }];
  });
}

/** One finding for all the calls that paid, at the first of them. */
function gather(pattern: CostPattern, shares: { one: TracedCall; usd: number }[]): Finding[] {
  const paid = shares.filter(({ usd }) => usd > 0);
  const usd = sumOf(paid, (share) => share.usd);
  return paid[0] ? [{ pattern, usd, step: paid[0].one.step, count: paid.length, tokens: 0 }] : [];
}

/** A count of zero says that nothing was cached; a missing count says nothing. */
const findUncached = (calls: TracedCall[]): Finding[] =>
  gather(
    'no-cache',
    listContinuations(calls)
      .filter(({ one, last }) => one.call.tokens.cacheRead === 0 && last.prompt >= MIN_CACHED_TOKENS)
      .map(({ one, last }) => ({ one, usd: priceMiss(one, last.prompt) })),
  );

/** A shorter context would still pay for its newest tokens once, so what it saves is carrying the old. */
function priceExcess(one: TracedCall): number {
  const from = one.startSize;
  return priceRange(one, from, from + Math.max(one.prompt - Math.max(LONG_CONTEXT_TOKENS, from), 0));
}

export const findCallPatterns = (calls: TracedCall[]): Finding[] => [
  ...(calls.some(usesCache) ? findCacheMisses(calls) : findUncached(calls)),
  ...gather(
    'large-start',
    calls.map((one) => ({ one, usd: priceRange(one, LARGE_START_TOKENS, one.startSize) })),
  ),
  ...gather(
    'long-context',
    calls.map((one) => ({ one, usd: priceExcess(one) })),
  ),
];
