import { getOrAdd, sumOf } from '../../util/collections';
import { addToTotals, emptyTotals, stopsRun, toRuling } from './call-counter';
import {
  addCounts,
  type CallTallies,
  listCommonest,
  loadExamples,
  mergeTallies,
  type RunParts,
  type RunPlace,
  tallyCall,
} from './call-tallies';
import { forEachCall, isRefusal, type RecordedRun } from './recorded-calls';
import { didNotFail, type JudgedCall, type Replay, type ReplayOptions } from './replay';
import { listFindings } from './replay-findings';
import { ruleKey } from './rule';
import { addStop, createStops, listStoppedRuns, mergeStops, mergeTotals, replayKinds, tallyKind } from './run-tallies';
import type { WhatIf } from './types';

const createSums = () => ({
  kinds: new Map() as CallTallies,
  before: emptyTotals(),
  after: emptyTotals(),
  hits: new Map<string, number>(),
  changes: new Map() as CallTallies,
  stops: createStops(),
  stoppedBefore: 0,
  alreadyStopped: 0,
});

type Sums = ReturnType<typeof createSums>;

const mergeSums = (parts: Sums[]): Sums => ({
  kinds: mergeTallies(parts.map(({ kinds }) => kinds)),
  before: mergeTotals(parts.map(({ before }) => before)),
  after: mergeTotals(parts.map(({ after }) => after)),
  hits: addCounts(parts.map(({ hits }) => hits)),
  changes: mergeTallies(parts.map(({ changes }) => changes)),
  stops: mergeStops(parts.map(({ stops }) => stops)),
  stoppedBefore: sumOf(parts, ({ stoppedBefore }) => stoppedBefore),
  alreadyStopped: sumOf(parts, ({ alreadyStopped }) => alreadyStopped),
});

function makeAdder(current: Replay, edited: Replay, sums: Sums) {
  const ruleKeys = new Map<JudgedCall, string[]>();
  return (run: RecordedRun, place: RunPlace): void => {
    tallyKind(sums.kinds, run, place);
    if (!run.isClaude) return;
    const [judgeBefore, judgeAfter] = [current.makeJudge(run), edited !== current && edited.makeJudge(run)];
    let [wasStopped, isStoppedAnyway, stoppedCalls, first] = [false, false, 0, { step: 0, key: 0 }];
    forEachCall(run.calls, (key, step, result) => {
      const was = judgeBefore(key);
      const is = judgeAfter ? judgeAfter(key) : was;
      addToTotals(sums.before, was);
      addToTotals(sums.after, is);
      if (is.verdict.hits.length)
        for (const rule of getOrAdd(ruleKeys, is, () => is.verdict.hits.map(ruleKey)))
          sums.hits.set(rule, (sums.hits.get(rule) ?? 0) + 1);
      const isNeeded = didNotFail(run) && !isRefusal(result) && result !== 'unanswered';
      const isChanged = was.verdict.decision !== is.verdict.decision;
      if (isChanged)
        tallyCall(sums.changes, `${is.call.id} ${was.verdict.decision} ${is.verdict.decision}`, place, step, key);
      wasStopped ||= isNeeded && stopsRun(was);
      if (!isNeeded || !stopsRun(is)) return;
      if (!isChanged || was.verdict.decision === 'deny') isStoppedAnyway = true;
      else if (stoppedCalls++ === 0) first = { step, key };
    });
    if (wasStopped) sums.stoppedBefore++;
    if (stoppedCalls) addStop(sums.stops, place, first, stoppedCalls);
    else if (isStoppedAnyway) sums.alreadyStopped++;
  };
}

/** The policy as it stands against the policy with its edits and mode. */
export function whatIf(
  parts: RunParts,
  current: Replay,
  { edits, mode }: Pick<ReplayOptions, 'edits' | 'mode'>,
): WhatIf {
  const edited = edits?.length || mode ? current.changed({ edits, mode }) : current;
  const { kinds, before, after, changes, stops, ...sums } = parts.fold((visitRuns) => {
    const own = createSums();
    visitRuns(makeAdder(current, edited, own));
    return own;
  }, mergeSums);
  const all = replayKinds(parts, edited, kinds);
  const listed = listCommonest(changes).map(([, tally]) => tally);
  return {
    ...all.basis(),
    permissions: all.merged(),
    before,
    after,
    hits: Object.fromEntries([...sums.hits].sort(([a], [b]) => (a < b ? -1 : 1))),
    findings: listFindings(all, (rule) => sums.hits.has(rule)),
    changedCalls: sumOf(changes.values(), ({ calls }) => calls),
    changeCount: changes.size,
    changes: loadExamples(parts, edited, listed).map(({ key, example: { run, group, ruling } }) => ({
      ...group,
      before: toRuling(current.makeJudge(run)(key)),
      after: ruling,
    })),
    stoppedBefore: sums.stoppedBefore,
    stoppedAfter: stops.count + sums.alreadyStopped,
    stoppedRunCount: stops.count,
    stoppedRuns: listStoppedRuns(parts, edited, stops),
    alreadyStoppedRuns: sums.alreadyStopped,
    cwd: all.runs.find(({ cwd }) => cwd)?.cwd ?? null,
  };
}
