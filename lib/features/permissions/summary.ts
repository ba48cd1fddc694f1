// A replay's totals, the passing runs that it would stop, and where prediction and record differ.
import type { Decision } from '../../model/policy';
import { getOrAdd, sumOf } from '../../util/collections';
import { addToTotals, emptyTotals, MAX_LISTED_ITEMS, stopsRun } from './call-counter';
import {
  type CallTallies,
  listCommonest,
  loadExamples,
  mergeMaps,
  mergeTallies,
  type RunParts,
  type RunPlace,
  tallyCall,
} from './call-tallies';
import { type CallResult, forEachCall, isRefusal, type RecordedRun } from './recorded-calls';
import { didNotFail, type JudgedCall, type Replay } from './replay';
import { addStop, createStops, listStoppedRuns, mergeStops, mergeTotals, replayKinds, tallyKind } from './run-tallies';
import type { Disagreement, ReplaySummary } from './types';

type Recorded = Disagreement['recorded'];

/** The predictions that each record contradicts. A hook, or a tool that was not offered, says nothing about the rules. */
const CONTRADICTED: Partial<Record<Recorded, Decision[]>> = {
  ran: ['deny', 'ask'],
  rule: ['allow', 'ask'],
  mode: ['allow'],
  settings: ['allow'],
  approval: ['allow', 'deny'],
  person: ['allow', 'deny'],
};

const toRecorded = (result: CallResult): Recorded | null =>
  isRefusal(result) ? result : result === 'unanswered' ? null : 'ran';

export const createSummarySums = () => ({
  kinds: new Map() as CallTallies,
  totals: emptyTotals(),
  /** The keys of the distinct calls in each setting. */
  judged: new Map<string, Set<number>>(),
  stops: createStops(),
  disagreeing: new Map() as CallTallies,
});

export type SummarySums = ReturnType<typeof createSummarySums>;

function unite(into: Set<number>, keys: Set<number>): Set<number> {
  for (const key of keys) into.add(key);
  return into;
}

export const mergeSummarySums = (parts: SummarySums[]): SummarySums => ({
  kinds: mergeTallies(parts.map(({ kinds }) => kinds)),
  totals: mergeTotals(parts.map(({ totals }) => totals)),
  judged: mergeMaps(
    parts.map(({ judged }) => judged),
    unite,
  ),
  stops: mergeStops(parts.map(({ stops }) => stops)),
  disagreeing: mergeTallies(parts.map(({ disagreeing }) => disagreeing)),
});

/** Is asked once for each judged call, and gives what to do wherever that call was made. */
type Watcher = (judged: JudgedCall) => ((run: RecordedRun, place: RunPlace, step: number) => void) | null;

/** Gives a function that adds a run to `sums`. */
export function makeSummaryAdder(replay: Replay, sums: SummarySums, watch?: Watcher) {
  // Joining a name for every call would take longer than all the rest.
  const known = new Map<JudgedCall, { names: Partial<Record<Recorded, string>>; also?: ReturnType<Watcher> }>();
  function meet(judged: JudgedCall, { policyId }: RecordedRun) {
    const { mode, cwd } = judged.setting;
    const setting = `${replay.hasNamedPolicy() ? '' : policyId} ${mode} ${cwd}`;
    getOrAdd(sums.judged, setting, () => new Set()).add(judged.key);
    const facts = { names: {}, also: watch?.(judged) };
    known.set(judged, facts);
    return facts;
  }
  return (run: RecordedRun, place: RunPlace): void => {
    tallyKind(sums.kinds, run, place);
    if (!run.isClaude) return;
    const [judge, hasPolicy] = [replay.makeJudge(run), replay.hasNamedPolicy() || run.policy !== null];
    let [stoppedCalls, first] = [0, { step: 0, key: 0 }];
    forEachCall(run.calls, (key, step, result) => {
      const judged = judge(key);
      const { names, also }: ReturnType<typeof known.get> = known.get(judged) ?? meet(judged, run);
      addToTotals(sums.totals, judged);
      also?.(run, place, step);
      const [recorded, { decision }] = [toRecorded(result), judged.verdict];
      if (recorded === 'ran' && stopsRun(judged) && didNotFail(run) && stoppedCalls++ === 0) first = { step, key };
      if (!recorded || !hasPolicy || !CONTRADICTED[recorded]?.includes(decision)) return;
      names[recorded] ??= `${recorded} ${decision} ${judged.call.id}`;
      tallyCall(sums.disagreeing, names[recorded], place, step, key);
    });
    if (stoppedCalls) addStop(sums.stops, place, first, stoppedCalls);
  };
}

/** `all` is from `replayKinds`. */
export function buildSummary(
  parts: RunParts,
  all: Replay,
  { totals, judged, stops, disagreeing }: SummarySums,
): ReplaySummary {
  // Calls predicted to ask that ran go last, since a person probably approved them.
  const pick = (isLast: boolean) =>
    listCommonest([...disagreeing].filter(([name]) => name.startsWith('ran ask') === isLast));
  const listed = [...pick(false), ...pick(true)]
    .slice(0, MAX_LISTED_ITEMS)
    .map(([name, tally]) => ({ ...tally, recorded: name.split(' ')[0] as Recorded }));
  return {
    ...totals,
    ...all.basis(),
    distinctCalls: sumOf(judged.values(), ({ size }) => size),
    stoppedRunCount: stops.count,
    stoppedRuns: listStoppedRuns(parts, all, stops),
    disagreeingCalls: sumOf(disagreeing.values(), ({ calls }) => calls),
    disagreements: loadExamples(parts, all, listed).map(({ recorded, example: { group, ruling } }) => ({
      ...group,
      ...ruling,
      recorded,
    })),
  };
}

export function summarise(parts: RunParts, replay: Replay): ReplaySummary {
  const sums = parts.fold((visitRuns) => {
    const own = createSummarySums();
    visitRuns(makeSummaryAdder(replay, own));
    return own;
  }, mergeSummarySums);
  return buildSummary(parts, replayKinds(parts, replay, sums.kinds), sums);
}
