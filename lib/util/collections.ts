/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function getOrAdd<K, V>(map: Map<K, V>, key: K, create: () => NoInfer<V>): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const created = create();
  map.set(key, created);
  return created;
}

/** `Array.prototype.flatMap` for lists, which in V8 is several times slower than this loop. For work done at every step. */
export function flatMap<T, U>(items: Iterable<T>, expand: (item: T) => readonly U[]): U[] {
  const all: U[] = [];
  for (const item of items) for (const one of expand(item)) all.push(one);
  return all;
}

/** Remembers the answer for each object, which must not change afterwards, for as long as the object lives. */
export function memoize<T extends object, U>(compute: (item: T) => U): (item: T) => U {
  const answers = new WeakMap<T, U>();
  return (item) => {
    if (!answers.has(item)) answers.set(item, compute(item));
    return answers.get(item) as U;
  };
}

export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** `flat`, which on long lists takes many times as long. */
export const joinLists = <T>(lists: Iterable<readonly T[]>): T[] => flatMap(lists, (list) => list);

export const isPresent = <T>(value: T | null | undefined): value is T => value !== null && value !== undefined;

export function sumOf<T>(items: Iterable<T>, value: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += value(item);
  return sum;
}

/** The lowest and highest known value. `Math.min(...list)` overflows the stack on a long run. */
export function extent(values: Iterable<number | null>): [number, number] | [null, null] {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (value === null) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low > high ? [null, null] : [low, high];
}

export const isOneOf = <T extends string>(options: readonly T[], value: unknown): value is T =>
  (options as readonly unknown[]).includes(value);

/** As SQLite orders text. `<` would put a character past U+FFFF before those from U+E000. */
export function compareCodePoints(a: string, b: string): number {
  if (a === b) return 0;
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

let collator: Intl.Collator | undefined;

/** Orders `night-9` before `night-10`. The collator is made on first use, since loading it slows every start. */
export function compareNatural(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

/** The first `count` in some order, without sorting them all. */
export function takeFirst<T>(items: Iterable<T>, count: number, compare: (a: T, b: T) => number): T[] {
  let first: T[] = [];
  let last: T | undefined;
  for (const item of items) {
    if (last !== undefined && compare(item, last) >= 0) continue;
    if (first.push(item) <= 2 * count) continue;
    first = first.sort(compare).slice(0, count);
    last = first.at(-1);
  }
  return first.sort(compare).slice(0, count);
}

export const paginate = <T>(all: T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(all.length / size) }, (_, page) => all.slice(page * size, (page + 1) * size));

/** Consecutive parts, each of which ends with the item that brings its weight to `most`. */
export function* splitByWeight<T>(all: T[], weigh: (item: T) => number, most: number): Generator<T[]> {
  let [start, weight] = [0, 0];
  for (const [index, item] of all.entries()) {
    weight += weigh(item);
    if (weight < most && index < all.length - 1) continue;
    yield all.slice(start, index + 1);
    [start, weight] = [index + 1, 0];
  }
}
