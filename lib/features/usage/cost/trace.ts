// Follows one thread's context from call to call, and charges each call to what filled its prompt.
import type { ModelCall } from '../../../model/run';
import { promptTokens } from '../../../model/tokens';
import { flatMap, groupBy } from '../../../util/collections';
import { Context } from './context';
import {
  countTokens,
  createItem,
  fitGrowth,
  fitItems,
  fitOutput,
  type Item,
  isWritten,
  listItems,
  scale,
} from './growth';
import type { NumberedStep, Piece, PricedCall } from './types';

/** A call whose prompt was one context of a known size. */
export interface TracedCall extends PricedCall {
  prompt: number;
  /** How much of the prompt is the starting context. */
  startSize: number;
  /** Its prompt does not go on from the previous call's: the context was compacted or cut. */
  isRebuilt: boolean;
  /** Its first step, else the last before it. */
  step: number | null;
}

export interface Trace {
  pieces: Piece[];
  calls: TracedCall[];
}

/** Zero for a call that says nothing about the context: it has no counts, or is the sum of several requests. */
const getContextSize = ({ tokens, requests = 1 }: ModelCall): number =>
  requests > 1 ? 0 : (promptTokens(tokens) ?? 0);

const isCompaction = ({ step }: NumberedStep): boolean => step.kind === 'event' && step.event === 'compaction';

/** Gives, for each call in turn, the steps that came since the call before. */
function createStepReader(steps: NumberedStep[], byCall: Map<string | null, NumberedStep[]>) {
  let next = 0;
  return ({ id, startedAt, endedAt }: ModelCall): NumberedStep[] => {
    const [first, at, start] = [byCall.get(id)?.[0], startedAt ?? endedAt, next];
    // A call that left no step is placed by its time.
    const isEarlier = ({ step, number }: NumberedStep) =>
      first ? number < first.number : at !== null && step.startedAt !== null && step.startedAt <= at;
    for (let step = steps[next]; step && isEarlier(step); step = steps[next]) next++;
    return steps.slice(start, next);
  };
}

/** All that the first prompt holds besides the steps from the task on is the starting context. */
function fitFirst(steps: NumberedStep[], prompt: number, call: NumberedStep | undefined): Item[] {
  const task = steps.findIndex((one) => one.step.kind !== 'event' || isCompaction(one));
  const items = task < 0 ? [] : flatMap(steps.slice(task), listItems);
  const fitted = fitItems(items, prompt, 1, createItem('start', steps[0] ?? call ?? null));
  return [...fitted.slice(items.length), ...fitted.slice(0, items.length)];
}

export function traceThread(steps: NumberedStep[], priced: PricedCall[]): Trace {
  const byCall = groupBy(steps, ({ step }) => step.call);
  const readSteps = createStepReader(steps, byCall);
  const context = new Context();
  const pieces: Piece[] = [];
  const calls: TracedCall[] = [];

  function record({ part, source, isResult }: Item, tokens: number, usd: number): Piece {
    const piece = { part, source, isResult, tokens, usd, enteredAt: calls.length, leftAt: Infinity };
    pieces.push(piece);
    return piece;
  }

  /** Makes room in the context if need be, and gives what enters it. */
  function advance(since: NumberedStep[], prompt: number, last: TracedCall): Item[] {
    const compaction = since.findLastIndex(isCompaction);
    if (compaction >= 0) {
      context.shrink(Math.min(context.startSize, prompt), calls.length);
      const summary = createItem('summaries', since[compaction] ?? null);
      return fitItems(flatMap(since.slice(compaction), listItems), prompt - context.size, 1, summary);
    }
    const items = flatMap(since, listItems);
    if (prompt >= last.prompt) return fitGrowth(items, prompt - last.prompt, last.call.tokens.output ?? 0);
    // The prompt shrank, so it does not tell how much was added.
    const added = Math.min(countTokens(items), Math.max(prompt - context.startSize, 0));
    context.shrink(prompt - added, calls.length, { isNewTurn: items.some(({ part }) => part === 'prompts') });
    return scale(items, added / countTokens(items));
  }

  for (const { call, usd, rates } of priced) {
    const prompt = getContextSize(call);
    if (prompt === 0) continue;
    const [since, own = [], last] = [readSteps(call), byCall.get(call.id), calls.at(-1)];
    for (const item of last ? advance(since, prompt, last) : fitFirst(since, prompt, own[0]))
      context.add(record(item, item.tokens, 0));

    // A prompt is read from the cache up to some point, then written to it, and the tail is plain input.
    const [read, written] = [call.tokens.cacheRead ?? 0, call.tokens.cacheWrite ?? 0];
    context.charge(prompt, rates.input);
    context.charge(read + written, rates.cacheWrite - rates.input);
    context.charge(read, rates.cacheRead - rates.cacheWrite);
    for (const item of fitOutput(flatMap(own, listItems).filter(isWritten), call.tokens.output ?? 0))
      record(item, 0, item.tokens * rates.output);

    const isRebuilt = since.some(isCompaction) || prompt < (last?.prompt ?? 0);
    const step = (own[0] ?? since.at(-1))?.number ?? last?.step ?? null;
    calls.push({ call, usd, rates, prompt, startSize: context.startSize, isRebuilt, step });
  }
  context.settle();
  return { pieces, calls };
}
