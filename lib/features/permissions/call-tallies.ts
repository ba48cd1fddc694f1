// Counts of calls as plain data, so that those of some runs can be kept and added to those of others.
import type { Ruling } from '../../model/policy';
import { takeFirst } from '../../util/collections';
import { MAX_LISTED_ITEMS, toRuling } from './call-counter';
import { locateCall, type RecordedRun } from './recorded-calls';
import type { JudgedCall, Replay } from './replay';
import type { CallCount, CallGroup, CallLocation } from './types';

/** Enough of a run to order it among others, and to load it again. */
export type RunPlace = Pick<RecordedRun, 'id' | 'sortAt'>;

/** `run`, `step` and `key` are of the first call in the newest run. */
export interface CallTally extends CallCount {
  run: RunPlace;
  step: number;
  key: number;
  lastRun: RunPlace | null;
}

export type CallTallies = Map<string, CallTally>;

/** The chosen runs, for a question that adds them up part by part. */
export interface RunParts {
  /** `visitRuns` gives a part's runs, newest first. `merge` may alter the parts. */
  fold<T>(
    sum: (visitRuns: (visit: (run: RecordedRun, place: RunPlace) => void) => void) => T,
    merge: (parts: T[]) => T,
  ): T;
  loadRuns(ids: string[]): RecordedRun[];
}

export const byNewest = (a: RunPlace, b: RunPlace): number => b.sortAt - a.sortAt || (a.id < b.id ? -1 : 1);

/** Calls must come run by run, newest first. */
export function tallyCall(tallies: CallTallies, name: string, run: RunPlace, step: number, key: number): void {
  const tally = tallies.get(name);
  if (!tally) {
    tallies.set(name, { calls: 1, runs: 1, run, step, key, lastRun: run });
    return;
  }
  tally.calls++;
  if (tally.lastRun !== run) tally.runs++;
  tally.lastRun = run;
}

/** Joins maps into the first. `add` gets two values of one key, and gives the one to keep. */
export function mergeMaps<K, V>([into = new Map(), ...others]: Map<K, V>[], add: (a: V, b: V) => V): Map<K, V> {
  for (const other of others)
    for (const [key, value] of other) {
      const known = into.get(key);
      into.set(key, known === undefined ? value : add(known, value));
    }
  return into;
}

export const mergeTallies = (parts: CallTallies[]): CallTallies =>
  mergeMaps(parts, (a, b) => {
    const [newer, older] = byNewest(a.run, b.run) < 0 ? [a, b] : [b, a];
    newer.calls += older.calls;
    newer.runs += older.runs;
    return newer;
  });

export const addCounts = <K>(parts: Map<K, number>[]): Map<K, number> => mergeMaps(parts, (a, b) => a + b);

export const listCommonest = (
  tallies: Iterable<[string, CallTally]>,
  limit = MAX_LISTED_ITEMS,
): [string, CallTally][] => takeFirst(tallies, limit, (a, b) => b[1].calls - a[1].calls || (a[0] < b[0] ? -1 : 1));

interface Example {
  run: RecordedRun;
  judged: JudgedCall;
  place: CallLocation;
  ruling: Ruling;
  group: CallGroup;
}

/** Loads the run of each tally's example, and judges that call again. */
export function loadExamples<T extends CallTally>(
  parts: RunParts,
  replay: Replay,
  tallies: T[],
): (T & { example: Example })[] {
  const loaded = tallies.length ? parts.loadRuns(tallies.map(({ run }) => run.id)) : [];
  const byId = new Map(loaded.map((run) => [run.id, run]));
  return tallies.flatMap((tally) => {
    const run = byId.get(tally.run.id);
    if (!run) return [];
    const judged = replay.makeJudge(run)(tally.key);
    const place = locateCall(judged.call, run, tally.step);
    const group = { id: judged.call.id, ...place, calls: tally.calls, runs: tally.runs };
    return { ...tally, example: { run, judged, place, ruling: toRuling(judged), group } };
  });
}
