// A failure group's trend: each arm against its own previous night, on the cases that both nights ran.
import { groupBy } from '../../util/collections';
import { preciseSum } from '../../util/percentile';
import { armKey } from '../benchmarks/arms';
import type { ArmNights, Night, Nights } from '../benchmarks/nights';
import type { ArmBatch } from '../benchmarks/types/leaderboard';
import type { GroupChange, Trend } from './types';

/** The failures of one group in one batch, each by its case. Runs that have no case share the empty name. */
type BatchFailures = ArmBatch & { cases: string[] };

/** The filter's fields that say which attempts are meant, and those that say when. */
export const LABEL_FIELDS = ['suite', 'case', 'model', 'variant', 'project', 'tag', 'meta'];
export const TIME_FIELDS = ['batch', 'after', 'before'];

const GROWTH = { times: 1.5, failures: 2 };

interface TrendFacts extends Nights {
  /** By case, the attempts that came to an outcome. */
  countAttempts(night: Night): Map<string, number>;
  getRank(batch: ArmBatch): number;
}

const holds = (night: Night | null, { batch }: ArmBatch) => night?.some((one) => one.batch === batch);

/** Returns a function that computes a group's trend from its failures. */
export function makeTrendFinder({ current, missing, countAttempts, getRank }: TrendFacts) {
  const withAttempts = (one: ArmNights) => ({
    ...one,
    now: countAttempts(one.latest),
    before: one.previous && countAttempts(one.previous),
  });
  const arms = new Map(current.map((one) => [armKey(one.arm), withAttempts(one)]));
  const absent = new Map(missing.map((one) => [armKey(one.arm), one.latest]));
  return (failures: BatchFailures[]): GroupChange | null => {
    const sum = { latest: 0, previous: 0, earlier: 0 };
    const expected: number[] = [];
    // It is not gone while it shows where there is nothing to compare with, or showed where nothing has run since.
    let mayRemain = false;
    for (const row of failures) {
      const arm = arms.get(armKey(row));
      if (!arm) mayRemain ||= Boolean(holds(absent.get(armKey(row)) ?? null, row));
      if (!arm || getRank(row) < arm.latest[0].rank) continue;
      const [isLatest, isPrevious] = [holds(arm.latest, row), holds(arm.previous, row)];
      for (const [name, { length: count }] of groupBy(row.cases, (one) => one)) {
        const [now, before] = [arm.now.get(name), arm.before?.get(name)];
        if (isLatest) {
          if (before) sum.latest += count;
          else mayRemain = true;
        } else if (!now) mayRemain = true;
        else {
          sum.earlier += count;
          if (!before || !isPrevious) continue;
          sum.previous += count;
          expected.push((count * now) / before);
        }
      }
    }
    if (sum.latest === 0 && (sum.earlier === 0 || mayRemain)) return null;
    // A cause that the previous night had on other cases is not new, though it may have spread.
    const wasThere = failures.some((row) =>
      holds(arms.get(armKey(row))?.previous ?? absent.get(armKey(row)) ?? null, row),
    );
    return {
      trend: classifyTrend(sum.latest, preciseSum(expected) ?? 0, wasThere),
      latest: sum.latest,
      previous: sum.previous,
    };
  };
}

/** `expected` is what the previous night's rates would give with the latest one's number of trials. */
function classifyTrend(latest: number, expected: number, wasThere: boolean): Trend {
  if (latest === 0) return 'gone';
  if (!wasThere) return 'new';
  return latest >= GROWTH.times * expected && latest - expected >= GROWTH.failures ? 'growing' : 'steady';
}
