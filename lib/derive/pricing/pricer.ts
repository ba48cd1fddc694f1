import { LRUCache } from 'lru-cache';
import { getModelFamily } from '../../model/names';
import type { ModelCall } from '../../model/run';
import { promptTokens, type Tokens, totalTokens } from '../../model/tokens';
import { getOrAdd } from '../../util/collections';
import { getBareName } from './model-ids';
import { findListedRates, type Listed, type RateCard, type Rates } from './table';

export type PriceOverrides = Record<string, Rates>;

const MAX_CACHED_MODELS = 1000;

/** Estimates cost in US dollars. Null means unpriced, which is not free. */
export class Pricer {
  /** By model, its card for each period that has been asked about. */
  private readonly cards = new LRUCache<string, { periodMs: number; byPeriod: Map<number, RateCard | null> }>({
    max: MAX_CACHED_MODELS,
  });
  private readonly overrides: Map<string, Rates>;

  constructor(overrides: PriceOverrides = {}) {
    this.overrides = new Map(Object.entries(overrides).map(([model, rates]) => [model.toLowerCase(), rates]));
  }

  /** One request, at the tier that its whole prompt falls in. Several that were recorded as one go by their mean. */
  priceCall(
    model: string | null,
    tokens: Tokens,
    cacheWrite1h: number,
    at: number | null,
    { isFast, requests }: Pick<ModelCall, 'isFast' | 'requests'> = {},
  ): number | null {
    return this.price(this.findCallRates({ model, tokens, isFast, requests }, at), tokens, cacheWrite1h);
  }

  findCallRates(
    { model, tokens, isFast, requests }: Pick<ModelCall, 'model' | 'tokens' | 'isFast' | 'requests'>,
    at: number | null,
  ): Rates | undefined {
    const sold = model && isFast ? `${getBareName(model).replace(/-fast$/, '')}-fast` : model;
    return this.findRates(sold, at, (promptTokens(tokens) ?? 0) / (requests || 1));
  }

  /** A sum of requests. Its size says nothing about any one prompt, so it is never tiered. */
  priceTotal(model: string | null, tokens: Tokens, at: number | null): number | null {
    return this.price(this.findRates(model, at, 0), tokens, 0);
  }

  private findRates(model: string | null, at: number | null, prompt: number): Rates | undefined {
    return model === null ? undefined : this.getRateCard(model, at ?? Date.now())?.(prompt);
  }

  private price(rates: Rates | undefined, tokens: Tokens, cacheWrite1h: number): number | null {
    if (totalTokens(tokens) === null) return null;
    if (!rates) return totalTokens(tokens) === 0 ? 0 : null;
    const writeRate = rates.cacheWrite ?? rates.input;
    const hourWrites = Math.min(cacheWrite1h, Math.max(tokens.cacheWrite ?? 0, 0));
    const perMillion =
      (tokens.input ?? 0) * rates.input +
      (tokens.output ?? 0) * rates.output +
      (tokens.cacheRead ?? 0) * (rates.cacheRead ?? rates.input) +
      ((tokens.cacheWrite ?? 0) - hourWrites) * writeRate +
      hourWrites * (rates.cacheWrite1h ?? writeRate);
    return perMillion / 1e6;
  }

  private getRateCard(model: string, at: number): RateCard | null {
    const known = this.cards.get(model) ?? { periodMs: this.findRateCard(model, at).periodMs, byPeriod: new Map() };
    if (known.byPeriod.size === 0) this.cards.set(model, known);
    return getOrAdd(known.byPeriod, Math.floor(at / known.periodMs), () => this.findRateCard(model, at).card);
  }

  private findRateCard(model: string, at: number): Listed {
    const names = [model.toLowerCase(), getModelFamily(model), getBareName(model)];
    const override = names.map((name) => this.overrides.get(name)).find(Boolean);
    return override ? { card: () => override, periodMs: Infinity } : findListedRates(model, at);
  }
}
