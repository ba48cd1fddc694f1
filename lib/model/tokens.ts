export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

/** Four kinds that never overlap. `null` is unknown, which is not zero. */
export type Tokens = Record<TokenKind, number | null>;

export function mapTokens(value: (kind: TokenKind) => number | null): Tokens {
  return {
    input: value('input'),
    output: value('output'),
    cacheRead: value('cacheRead'),
    cacheWrite: value('cacheWrite'),
  };
}

export const UNKNOWN_TOKENS: Tokens = Object.freeze(mapTokens(() => null));

/** Adds what is known; unknown only if both are. */
const addKnown = (a: number | null, b: number | null): number | null => (a === null ? b : a + (b ?? 0));

export function sumKnown(values: Iterable<number | null>): number | null {
  let sum: number | null = null;
  for (const value of values) sum = addKnown(sum, value);
  return sum;
}

const addTokens = (a: Tokens, b: Tokens): Tokens => mapTokens((kind) => addKnown(a[kind], b[kind]));

export const sumTokens = (list: Tokens[]): Tokens => list.reduce(addTokens, UNKNOWN_TOKENS);

export const maxTokens = (a: Tokens, b: Tokens): Tokens =>
  mapTokens((kind) => (a[kind] === null ? b[kind] : Math.max(a[kind], b[kind] ?? 0)));

export const totalTokens = (tokens: Tokens): number | null =>
  addKnown(addKnown(addKnown(tokens.input, tokens.output), tokens.cacheRead), tokens.cacheWrite);

/** Everything the model was sent: the size of its context. */
export const promptTokens = (tokens: Tokens): number | null =>
  addKnown(addKnown(tokens.input, tokens.cacheRead), tokens.cacheWrite);

/** The share of prompt tokens that came from the cache. */
export function cacheHitRate(tokens: Tokens): number | null {
  const prompt = promptTokens(tokens);
  return prompt && tokens.cacheRead !== null ? tokens.cacheRead / prompt : null;
}

export const pickTokens = (from: Tokens): Tokens => mapTokens((kind) => from[kind]);
