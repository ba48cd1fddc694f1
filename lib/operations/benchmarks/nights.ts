// Reads what the pairing of nights needs, and turns its answer back into a selection.
import { armKey } from '../../features/benchmarks/arms';
import { type BatchId, isShownByTime, nameBatches } from '../../features/benchmarks/batch-names';
import { ARM_FIELDS, batchKey, pairNights, type RanBatch, WHEN_FIELDS } from '../../features/benchmarks/nights';
import type { CaseTally } from '../../features/benchmarks/trend';
import type { ArmId } from '../../features/benchmarks/types/leaderboard';
import { keepTerms } from '../../filter/select';
import { listAllStarts, listNewestBatches, listSuiteBatches, listSuiteStarts } from '../../store/batches';
import type { Db } from '../../store/db';
import { withoutMutants } from '../../store/read/counted';
import { narrowToBatches, queryCaseTallies, queryRanBatches } from '../../store/read/nights';
import type { Condition } from '../../store/select';
import { buildSelection, type Scope, type Selection } from '../../store/selection';
import { systemTimeZone } from '../../util/calendar';
import { getOrAdd } from '../../util/collections';

export const selectFields = (db: Db, scope: Scope, keep: (field: string) => boolean): Selection =>
  buildSelection(db, { ...scope, filter: keepTerms(scope.filter ?? '', keep) });

export function loadRanBatches(db: Db, where: Condition) {
  const orders = new Map<string, string[]>();
  const ran = queryRanBatches(db, where).map(({ graded, ...row }): RanBatch => {
    const order = getOrAdd(orders, row.suite, () => listSuiteBatches(db, row.suite));
    return { ...row, hasVerdict: graded > 0, rank: order.indexOf(row.batch) };
  });
  const tallies = new Map<string, CaseTally[]>();
  const listTallies = (one: RanBatch) => getOrAdd(tallies, batchKey(one), () => queryCaseTallies(db, where, one));
  return { ran, listTallies, listCases: (one: RanBatch) => listTallies(one).map((tally) => tally.case) };
}

/** Returns a function that gives a batch's name as people read it. */
export function makeBatchNamer(db: Db, { timeZone = systemTimeZone() }: Scope) {
  const suites = new Map<string | null, Map<string, string>>();
  const listStarts = (suite: string | null) => (suite === null ? listAllStarts(db) : listSuiteStarts(db, suite));
  return ({ suite, batch }: BatchId): string =>
    isShownByTime(batch)
      ? (getOrAdd(suites, suite, () => nameBatches(listStarts(suite), timeZone)).get(batch) ?? batch)
      : batch;
}

export const findBatchNames = (db: Db, input: Scope & { batches: BatchId[] }): string[] =>
  input.batches.map(makeBatchNamer(db, input));

export const getBatchTerms = ({ filter = '' }: Scope): string => keepTerms(filter, (field) => field === 'batch');

/**
 * A filter as one side of a comparison, where `batch:latest` and `batch:previous` are each arm's own nights.
 * Where no arm has run twice they stay the two newest batches, so that a new model is compared with the old one.
 * With `tested`, only those arms count, and any that ran in one batch with them.
 */
export function selectSide(db: Db, scope: Scope, tested?: ArmId[]): Selection {
  const literal = buildSelection(db, scope);
  const terms = getBatchTerms(scope);
  if (terms !== 'batch:latest' && terms !== 'batch:previous') return literal;
  const labelled = selectFields(
    db,
    scope,
    (field) => field !== 'batch' && [...ARM_FIELDS, ...WHEN_FIELDS].includes(field),
  );
  const { ran, listCases } = loadRanBatches(db, withoutMutants(labelled));
  // A night that left runs and no results is still the latest, or a gate would pass on the night before it.
  const [newest] = listNewestBatches(db, labelled.runs, labelled.results);
  if (!ran.some(({ batch }) => batch === newest)) return literal;

  const nights = pairNights(ran, listCases);
  const keys = tested && new Set(tested.map(armKey));
  const current = nights.current.filter(({ arm }) => keys?.has(armKey(arm)) ?? true);
  const before = current.flatMap(({ previous }) => previous ?? []);
  if (before.length === 0) return literal;
  const missing = nights.missing
    .flatMap(({ latest }) => latest)
    .filter(({ batch }) => !tested || before.some((one) => one.batch === batch));
  const batches = terms === 'batch:latest' ? current.flatMap(({ latest }) => latest) : [...before, ...missing];
  const rest = selectFields(db, scope, (field) => field !== 'batch');
  return { ...literal, ...narrowToBatches(rest, batches) };
}
