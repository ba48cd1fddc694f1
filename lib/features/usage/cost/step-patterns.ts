// The patterns that show in a thread's tool calls.
import type { ToolStep } from '../../../model/step';
import { flatMap, groupBy, sumOf } from '../../../util/collections';
import { findLoops } from '../../failures/behaviour/loops';
import { LARGE_RESULT_TOKENS } from './limits';
import { findFile, findMainCommand, nameCommand } from './subjects';
import { traceThread } from './trace';
import type { Finding, NumberedStep, Occurrence, Piece, PricedCall } from './types';

/** A tool call with all that was paid to write it, and to carry it and its result. */
export interface ToolCost extends Occurrence {
  call: ToolStep;
  command: string | undefined;
  file: string | undefined;
  results: Piece[];
}

export function listToolCosts(pieces: Piece[]): ToolCost[] {
  const bySource = groupBy(pieces, ({ part, source }) => (part === 'tools' ? source : null));
  return flatMap(bySource, ([source, own]) => {
    if (source?.step.kind !== 'tool') return [];
    const command = findMainCommand(source.step);
    const cost = {
      call: source.step,
      step: source.number,
      usd: sumOf(own, ({ usd }) => usd),
      tokens: sumOf(own, ({ tokens }) => tokens),
      count: 1,
      command: command && nameCommand(command),
      file: findFile(source.step, command),
      results: own.filter(({ isResult }) => isResult),
    };
    return [cost];
  });
}

/** Null for a call that is no successful read. */
function identifyRead({ call, file }: ToolCost): string | null {
  const { toolKind, outcome, inputDigest, outputDigest } = call;
  const isRead = ['read', 'search', 'web'].includes(toolKind) || (toolKind === 'shell' && file !== undefined);
  if (!isRead || outcome !== 'ok' || outputDigest === undefined) return null;
  return `${call.tool} ${toolKind === 'read' ? (file ?? inputDigest) : inputDigest} ${outputDigest}`;
}

/** Reads whose very result the context still held. */
export function findRepeatedReads(tools: ToolCost[]): Finding[] {
  const held = new Map<string, Piece>();
  return flatMap(tools, (tool) => {
    const [key, [result]] = [identifyRead(tool), tool.results];
    if (key === null || !result) return [];
    if ((held.get(key)?.leftAt ?? 0) > result.enteredAt) return [{ ...tool, pattern: 'repeated-reads' as const }];
    held.set(key, result);
    return [];
  });
}

/** The share of each result that lies beyond the limit. */
export function findLargeResults(tools: ToolCost[]): (ToolCost & Finding)[] {
  return flatMap(tools, (tool) => {
    const size = sumOf(tool.results, ({ tokens }) => tokens);
    if (size <= LARGE_RESULT_TOKENS) return [];
    const tokens = size - LARGE_RESULT_TOKENS;
    const usd = (sumOf(tool.results, (result) => result.usd) * tokens) / size;
    return [{ ...tool, pattern: 'large-results' as const, tokens, usd }];
  });
}

const FREE = { usd: 0, rates: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } };

/** Every round after a loop's first: the model calls that did nothing else, and carrying those rounds afterwards. */
export function findLoopCosts(steps: NumberedStep[], calls: PricedCall[]): Finding[] {
  const loops = findLoops(steps.map(({ step }) => step));
  if (loops.length === 0) return [];
  const tools = steps.filter(({ step }) => step.kind === 'tool');
  const places = new Map(tools.map(({ step }, index) => [step, index]));
  const repeats = loops.map(({ cycle, last }) =>
    tools.slice((places.get(cycle[0] ?? last) ?? 0) + cycle.length, (places.get(last) ?? 0) + 1),
  );
  const repeated = new Set(repeats.flat());
  const needed = new Set(tools.filter((one) => !repeated.has(one)).map(({ step }) => step.call));
  const looping = new Set([...repeated].map(({ step }) => step.call).filter((id) => !needed.has(id)));
  const paid = new Map(calls.filter(({ call }) => looping.has(call.id)).map(({ call, usd }) => [call.id, usd]));
  // Traced again with those calls free, so that what they carried is not counted twice.
  const others = calls.map((one) => (paid.has(one.call.id) ? { ...one, ...FREE } : one));
  const carried = new Map(listToolCosts(traceThread(steps, others).pieces).map(({ step, usd }) => [step, usd]));
  return repeats.map((own) => {
    const ids = new Set(own.map(({ step }) => step.call ?? ''));
    const usd = sumOf(ids, (id) => paid.get(id) ?? 0) + sumOf(own, ({ number }) => carried.get(number) ?? 0);
    for (const id of ids) paid.delete(id);
    return { pattern: 'loops', usd, step: own[0]?.number ?? null, count: 1, tokens: 0 };
  });
}
