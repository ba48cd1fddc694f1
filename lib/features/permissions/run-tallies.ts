// What a replay says of runs as a whole, as plain data that adds up: which kinds there are, and which would be stopped.
import { sumOf } from '../../util/collections';
import { emptyTotals, MAX_LISTED_ITEMS, toRunLabel } from './call-counter';
import {
  byNewest,
  type CallTallies,
  type CallTally,
  loadExamples,
  type RunParts,
  type RunPlace,
  tallyCall,
} from './call-tallies';
import type { RecordedRun } from './recorded-calls';
import type { Replay } from './replay';
import type { ReplayTotals, StoppedRun } from './types';

/** Runs of one kind agree in all that `Replay` reads to give its basis and its policies. */
export function tallyKind(kinds: CallTallies, run: RecordedRun, place: RunPlace): void {
  tallyCall(
    kinds,
    `${run.isClaude} ${run.policyId} ${run.status} ${!run.cwd} ${run.mode === null}${run.mode}`,
    place,
    0,
    0,
  );
}

/** A replay of the newest run of each kind, which stands for all of that kind. */
export function replayKinds(parts: RunParts, replay: Replay, kinds: CallTallies): Replay {
  const counts = new Map([...kinds.values()].map(({ run, runs }) => [run.id, runs]));
  return replay.over(parts.loadRuns([...counts.keys()]).map((run) => ({ ...run, standsFor: counts.get(run.id) })));
}

/** How many runs would be stopped, and the calls that stop the newest of them. */
export interface Stops {
  count: number;
  newest: CallTally[];
}

export const createStops = (): Stops => ({ count: 0, newest: [] });

/** `first` is the call at which the run would stop. Runs must come newest first. */
export function addStop(stops: Stops, run: RunPlace, first: Pick<CallTally, 'step' | 'key'>, calls: number): void {
  if (stops.count++ < MAX_LISTED_ITEMS) stops.newest.push({ ...first, calls, runs: 1, run, lastRun: run });
}

export const mergeStops = (parts: Stops[]): Stops => ({
  count: sumOf(parts, ({ count }) => count),
  newest: parts
    .flatMap(({ newest }) => newest)
    .sort((a, b) => byNewest(a.run, b.run))
    .slice(0, MAX_LISTED_ITEMS),
});

export const listStoppedRuns = (parts: RunParts, replay: Replay, { newest }: Stops): StoppedRun[] =>
  loadExamples(parts, replay, newest).map(({ calls, example: { run, place, ruling } }) => ({
    ...toRunLabel(run),
    call: { ...place, ...ruling },
    stoppedCalls: calls,
  }));

export function mergeTotals(parts: ReplayTotals[]): ReplayTotals {
  const all = emptyTotals();
  for (const part of parts)
    for (const name of ['calls', 'allow', 'ask', 'deny', 'unknown'] as const) all[name] += part[name];
  return all;
}
