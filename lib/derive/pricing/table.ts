import { calcPrice, type MatchLogic, type ModelPrice } from '@pydantic/genai-prices';
import { getBareName, type Listing, listListings, readVersion } from './model-ids';

/** US dollars per million tokens. A missing cache price is the input price. */
export interface Rates {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cacheWrite1h?: number;
}

/** A model's rates for a prompt of a given size: past a threshold, the whole prompt can cost more. */
export type RateCard = (promptTokens: number) => Rates;

/** `periodMs` is how long the card holds, counted from a multiple of it: prices change by date, and a few by the half hour. */
export interface Listed {
  card: RateCard | null;
  periodMs: number;
}

const HALF_HOUR_MS = 30 * 60_000;
const DAY_MS = 48 * HALF_HOUR_MS;
const UNLISTED: Listed = { card: null, periodMs: Infinity };

/** The rates that the bundled table gives a model on a date. There is no card if it does not list that very model. */
export function findListedRates(model: string, at: number): Listed {
  const bare = getBareName(model);
  if (/^claude-.*-fast$/.test(bare)) return findFastRates(bare, at);
  let periodMs = Infinity;
  for (const listing of listListings(model)) {
    const listed = lookUp(listing, at);
    periodMs = Math.min(periodMs, listed.periodMs);
    if (listed.card) return { card: listed.card, periodMs };
  }
  return { card: null, periodMs };
}

/** The table has Claude's fast mode only as OpenRouter resells it, without the one-hour cache at twice the input. */
function findFastRates(bare: string, at: number): Listed {
  const name = `anthropic/${bare.replace(/(\d)-(\d)/, '$1.$2')}`;
  const { card, periodMs } = lookUp({ providerId: 'openrouter', name }, at);
  return { card: card && ((prompt) => ({ ...card(prompt), cacheWrite1h: 2 * card(prompt).input })), periodMs };
}

function lookUp({ name, providerId }: Listing, at: number): Listed {
  const found = calcPrice({}, name, { providerId, timestamp: new Date(at) });
  if (!found) return UNLISTED;
  // The table also matches by prefix, which would price a new version as an older one, or `name:8b` as `name`.
  const { id, match, prices } = found.model;
  const isTagged = /:(?!\d+$)/.test(name) && !id.includes(':');
  const isSameModel = readVersion(id) === readVersion(name) && !isTagged;
  if (!isSameModel && !isListedAs(match, name)) return UNLISTED;
  const card = toRateCard(found.model_price);
  if (!Array.isArray(prices)) return { card, periodMs: Infinity };
  const isByDate = prices.every(({ constraint }) => !constraint || constraint.type === 'start_date');
  return { card, periodMs: isByDate ? DAY_MS : HALF_HOUR_MS };
}

function isListedAs(match: MatchLogic, name: string): boolean {
  return 'or' in match ? match.or.some((one) => isListedAs(one, name)) : 'equals' in match && match.equals === name;
}

function toRateCard(price: ModelPrice): RateCard | null {
  if (price.input_mtok === undefined) return null;
  return (promptTokens) => {
    const rate = (key: string): number | undefined => {
      const value = price[key];
      if (typeof value !== 'object') return value;
      return value.tiers.findLast(({ start }) => promptTokens > start)?.price ?? value.base;
    };
    return {
      input: rate('input_mtok') ?? 0,
      output: rate('output_mtok') ?? 0,
      cacheRead: rate('cache_read_mtok'),
      cacheWrite: rate('cache_write_mtok'),
      cacheWrite1h: rate('cache_write_1h_mtok'),
    };
  };
}
