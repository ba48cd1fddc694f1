import { getOrAdd } from '../model/collections';
import type { CallList, CallSelector } from '../model/permissions';
import { promptOf } from './coverage';
import { type CallResult, eachCall, type History, isRefusal, outcomeOf, placeOfCall, rowOf } from './recorded-calls';
import { type Judged, Replay, type ReplayOptions } from './replay';
import { ruleKey } from './rule';
import { labelOf, rulingOf } from './tally';

/** The calls behind a figure, newest run first. With `options`, each comes with what that policy would decide. */
export function listCalls(
  history: History,
  selector: CallSelector,
  options: ReplayOptions | null,
  { offset, limit }: { offset: number; limit: number },
): CallList {
  const { tool, use, outcome, refusedBy, call: id, decision, rule, prompt } = selector;
  const replay = options && new Replay(history, options);
  const [wantedCalls, wantedVerdicts] = [new Map<number, boolean>(), new Map<Judged, boolean>()];
  const isWantedResult = (result: CallResult) =>
    (!refusedBy || result === refusedBy) &&
    (!outcome || (outcome === 'not-denied' ? !isRefusal(result) : outcomeOf(result) === outcome));
  const isWantedCall = (key: number) => {
    const call = history.callOf(key);
    return (!tool || rowOf(call.tool) === tool) && (!use || call.uses.includes(use)) && (!id || call.id === id);
  };
  const isWantedVerdict = (judged: Judged) =>
    (!decision || judged.verdict.decision === decision) &&
    (!rule || judged.verdict.hits.some((hit) => ruleKey(hit) === rule)) &&
    (!prompt || promptOf(judged) === prompt);

  const list: CallList = { calls: 0, runs: 0, items: [] };
  for (const run of replay?.runs ?? history.runs) {
    const judge = replay?.judgeOf(run);
    const before = list.calls;
    eachCall(run.calls, (key, step, result) => {
      if (!isWantedResult(result) || !getOrAdd(wantedCalls, key, () => isWantedCall(key))) return;
      const judged = judge?.(key);
      if (judged && !getOrAdd(wantedVerdicts, judged, () => isWantedVerdict(judged))) return;
      if (++list.calls <= offset || list.items.length >= limit) return;
      list.items.push({
        ...placeOfCall(history.callOf(key), run, step),
        run: labelOf(run),
        outcome: outcomeOf(result),
        refusedBy: isRefusal(result) ? result : null,
        predicted: judged ? rulingOf(judged) : null,
      });
    });
    if (list.calls > before) list.runs++;
  }
  return list;
}
