// From a store's sums to Explore's rows, with no database.
import { narrow } from '../../filter/edit';
import type { AttributeValue, CaseTrials, Sums } from '../../model/explore';
import { toUsd } from '../../model/money';
import { sumKnown, sumTokens, totalTokens } from '../../model/tokens';
import { compareNatural, getOrAdd, groupBy, joinLists, sumOf } from '../../util/collections';
import { passRateInterval } from '../benchmarks/pass-rate';
import type { Dimension, Figures, Group, Key, Row } from './types';

type Counter = { [Name in keyof Sums]-?: Sums[Name] extends number ? Name : never }[keyof Sums];

const divide = (sum: number | null, count: number): number | null => (sum === null || count === 0 ? null : sum / count);

export const countAttempts = (of: Pick<Figures, 'runs' | 'resultsWithoutRun'>): number =>
  of.runs + of.resultsWithoutRun;

function listCases(sums: Sums[]): CaseTrials[] {
  const lists = sums.flatMap(({ cases, unit, graded, passed }) =>
    graded > 0 ? [cases ?? [{ unit, trials: graded, passed }]] : [],
  );
  if (lists.length <= 1) return lists[0] ?? [];
  return [...groupBy(joinLists(lists), ({ unit }) => unit)].map(([unit, own]) => ({
    unit,
    trials: sumOf(own, ({ trials }) => trials),
    passed: sumOf(own, ({ passed }) => passed),
  }));
}

export function computeFigures(sums: Sums[]): Figures {
  const add = (name: Counter) => sumOf(sums, (one) => one[name]);
  const [runs, graded, passed] = [add('runs'), add('graded'), add('passed')];
  const cases = listCases(sums);
  const listsOnlyPassed = add('fromPassLists') > 0;
  const [cost, reported] = [sumKnown(sums.map((one) => one.cost)), sumKnown(sums.map((one) => one.reportedCost))];
  const tokens = sumTokens(sums);
  return {
    ...{ runs, results: add('results'), resultsWithoutRun: add('resultsWithoutRun') },
    ...{ graded, cases: cases.length, passed, ungraded: add('ungraded') },
    passRate: listsOnlyPassed ? null : divide(passed, graded),
    interval: listsOnlyPassed ? null : passRateInterval(cases),
    listsOnlyPassed,
    meanScore: listsOnlyPassed ? null : divide(add('score'), add('withScore')),
    costUsd: toUsd(cost),
    estimatedCostUsd: cost === null ? null : toUsd(cost - (reported ?? 0)),
    meanCostUsd: divide(toUsd(cost), add('withCost')),
    meanCostIsPartial: add('floorCost') > 0,
    partialCost: add('partialCost'),
    tokens,
    meanTokens: divide(totalTokens(tokens), add('withTokens')),
    meanTokensArePartial: add('floorTokens') > 0,
    partialTokens: add('partialTokens'),
    meanDurationMs: divide(add('durationMs'), add('withDuration')),
    toolCalls: runs ? add('toolCalls') : null,
    meanToolCalls: divide(add('toolCalls'), runs),
    modelCalls: runs ? add('modelCalls') : null,
  };
}

export function groupByKey<Some extends Sums>(sums: Some[], dimensions: Dimension[], timeZone: string) {
  // A time zone's clock is slow to read, and most values repeat.
  const readers = dimensions.map(({ toKey }) => {
    const known = new Map<AttributeValue, Key>();
    return (value: AttributeValue) =>
      value === null || !toKey ? value : getOrAdd(known, value, () => toKey(value, timeZone));
  });
  return groupBy(sums, ({ values }) => JSON.stringify(readers.map((read, index) => read(values[index] ?? null))));
}

function labelKey({ title, none, toLabel }: Dimension, key: Key): string {
  if (typeof key === 'boolean') return key ? 'yes' : 'no';
  if (key === null) return none ?? `no ${title.toLowerCase()}`;
  return toLabel?.(String(key)) ?? (String(key) || '(empty)');
}

interface RowInput {
  dimensions: Dimension[];
  /** By every dimension. */
  sums: Sums[];
  /** By all but the last. An attempt can have several tags or tools, so these can't be added up from `sums`. */
  outerSums: Sums[];
  timeZone: string;
}

export function buildRows({ dimensions, sums, outerSums, timeZone }: RowInput): Group[] {
  const outer = groupByKey(outerSums, dimensions.slice(0, -1), timeZone);
  const wholes = new Map([...outer].map(([id, own]) => [id, sumOf(own, countAttempts)]));
  const rows = [...groupByKey(sums, dimensions, timeZone)].map(([id, own]): Group => {
    const key = JSON.parse(id) as Key[];
    const figures = computeFigures(own);
    return {
      key,
      labels: dimensions.map((dimension, index) => labelKey(dimension, key[index] ?? null)),
      ...figures,
      share: divide(countAttempts(figures), wholes.get(JSON.stringify(key.slice(0, -1))) ?? 0) ?? 0,
    };
  });
  const orders = dimensions.map((dimension, index) => {
    const places = new Map(listKeys(dimension, index, rows).map((key, place) => [key, place]));
    const getPlace = ({ key }: Group) => places.get(key[index] ?? null) ?? 0;
    return (a: Group, b: Group) => getPlace(a) - getPlace(b);
  });
  return rows.sort((a, b) => orders.reduce((order, compare) => order || compare(a, b), 0));
}

/** Apart from `buildRows`, since it takes longer than the figures and only the rows that are given out need it. */
export const addFilter = (group: Group, dimensions: Dimension[], filter: string): Row => ({
  ...group,
  filter: narrow(filter, ...dimensions.map((dimension, index) => dimension.toFilter(group.key[index] ?? null))),
});

/** Yes before no, the largest groups first unless the dimension has its own order, and the lack of a value last. */
export function listKeys({ isOrdered }: Dimension, index: number, rows: Group[]): Key[] {
  const byKey = groupBy(rows, ({ key }) => key[index] ?? null);
  const rank = (key: Key) => {
    if (key === null || key === false) return 1;
    return isOrdered || key === true ? 0 : -sumOf(byKey.get(key) ?? [], countAttempts);
  };
  const ranked = [...byKey.keys()].map((key) => ({ key, rank: rank(key) }));
  ranked.sort((a, b) => a.rank - b.rank || compareNatural(String(a.key), String(b.key)));
  return ranked.map(({ key }) => key);
}
