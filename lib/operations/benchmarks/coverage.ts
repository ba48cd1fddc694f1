import { isGeneratedName } from '../../features/benchmarks/batch-names';
import { ARM_FIELDS, MIN_NIGHT_GAP_MS, pairShownNights, WHEN_FIELDS } from '../../features/benchmarks/nights';
import type { Coverage } from '../../features/benchmarks/types/leaderboard';
import type { Db } from '../../store/db';
import { countEarlierResults, selectCounted, withoutMutants } from '../../store/read/counted';
import { listLateRepeats } from '../../store/read/nights';
import { buildSelection, type Scope } from '../../store/selection';
import { distinct, extent } from '../../util/collections';
import { toIso } from '../../util/time';
import { getBatchTerms, loadRanBatches, makeBatchNamer, selectFields } from './nights';

/** None where the filter names other batches than the latest, since the user then chose the nights. */
function listMissingArms(db: Db, scope: Scope): Coverage['missingArms'] {
  if (!['', 'batch:latest'].includes(getBatchTerms(scope))) return [];
  const labelled = selectFields(
    db,
    scope,
    (field) => field !== 'batch' && [...ARM_FIELDS, ...WHEN_FIELDS].includes(field),
  );
  const { ran, listCases } = loadRanBatches(db, withoutMutants(labelled));
  const nameBatch = makeBatchNamer(db, scope);
  return pairShownNights(ran, ran, listCases).missing.map(({ arm, latest }) => ({
    ...arm,
    last: nameBatch(latest[0]),
  }));
}

/** For the suites where there is something to say. */
export function findCoverage(db: Db, scope: Scope): Coverage[] {
  const chosen = buildSelection(db, scope);
  const earlier = countEarlierResults(db, chosen);
  const repeats = listLateRepeats(db, selectCounted(db, chosen), MIN_NIGHT_GAP_MS, isGeneratedName);
  const missing = listMissingArms(db, scope);
  return distinct([...earlier.keys(), ...[...repeats, ...missing].map(({ suite }) => suite)]).map((suite) => ({
    suite,
    missingArms: missing.filter((arm) => arm.suite === suite),
    earlierResults: earlier.get(suite) ?? 0,
    lastDayStart: toIso(extent(repeats.filter((one) => one.suite === suite).map(({ resumed }) => resumed))[1]),
  }));
}
