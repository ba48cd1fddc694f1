import { getOrAdd } from '../../util/collections';
import { toolName } from '../words';
import { toRuling, toRunLabel } from './call-counter';
import type { RiskFinder } from './call-risks';
import { Callers } from './callers';
import { getPromptId } from './coverage';
import {
  type CallResult,
  forEachCall,
  type History,
  isRefusal,
  locateCall,
  type RecordedRun,
  toMatrixRow,
  toOutcome,
} from './recorded-calls';
import { type JudgedCall, Replay, type ReplayOptions } from './replay';
import { ruleKey } from './rule';
import type { CallList, CallSelector } from './types';

/** The calls behind a figure, newest run first. With `options`, each comes with what that policy would decide. */
export function listCalls(
  history: History,
  selector: CallSelector,
  options: ReplayOptions | null,
  { offset, limit }: { offset: number; limit: number },
  findRisks: RiskFinder,
): CallList {
  const { tool, use, risk, caller, madeBy, outcome, refusedBy, call: id, decision, rule, prompt } = selector;
  const replay = options && new Replay(history, options);
  const [wantedCalls, wantedVerdicts] = [new Map<number, boolean>(), new Map<JudgedCall, boolean>()];
  const isWantedResult = (result: CallResult) =>
    (!refusedBy || result === refusedBy) &&
    (!outcome || (outcome === 'not-denied' ? !isRefusal(result) : toOutcome(result) === outcome));
  const isWantedCall = (key: number) => {
    const call = history.callOf(key);
    return (
      (!tool || toolName(toMatrixRow(call.tool)) === tool) &&
      (!use || call.uses.includes(use)) &&
      (!id || call.id === id)
    );
  };
  const callers = new Callers(replay?.runs ?? history.runs);
  const isWantedCaller = (run: RecordedRun, step: number) => {
    const column = callers.findColumn(run, step);
    return (!caller || column === caller) && (!madeBy || (madeBy === 'own') === (column === run.column));
  };
  const isWantedVerdict = (judged: JudgedCall) =>
    (!decision || judged.verdict.decision === decision) &&
    (!rule || judged.verdict.hits.some((hit) => ruleKey(hit) === rule)) &&
    (!prompt || getPromptId(judged) === prompt);

  const list: CallList = { calls: 0, runs: 0, items: [] };
  for (const run of replay?.runs ?? history.runs) {
    const judge = replay?.makeJudge(run);
    const before = list.calls;
    forEachCall(run.calls, (key, step, result) => {
      if (!isWantedResult(result) || !getOrAdd(wantedCalls, key, () => isWantedCall(key))) return;
      if (!isWantedCaller(run, step) || (risk && !findRisks(run, key).includes(risk))) return;
      const judged = judge?.(key);
      if (judged && !getOrAdd(wantedVerdicts, judged, () => isWantedVerdict(judged))) return;
      if (++list.calls <= offset || list.items.length >= limit) return;
      list.items.push({
        ...locateCall(history.callOf(key), run, step),
        run: toRunLabel(run),
        outcome: toOutcome(result),
        refusedBy: isRefusal(result) ? result : null,
        predicted: judged ? toRuling(judged) : null,
      });
    });
    if (list.calls > before) list.runs++;
  }
  return list;
}
