// Divides a run's cost among what filled its contexts. docs/cost.md has the method.
import type { CostView, RunCostLine, RunCostLines } from '../../../model/cost';
import { toNanos } from '../../../model/money';
import type { MergedRun } from '../../../model/run';
import { MAIN_THREAD } from '../../../model/step';
import { flatMap, groupBy, sumOf } from '../../../util/collections';
import { relativeTo } from '../../../util/paths';
import { findCallPatterns } from './call-patterns';
import { findLargeResults, findLoopCosts, findRepeatedReads, listToolCosts } from './step-patterns';
import { traceThread } from './trace';
import type { NumberedStep, Occurrence, Piece, PricedCall } from './types';

const MAX_STEPS = 3;
const MAX_PATTERN_STEPS = 8;
/** Less than this between a run's cost and its calls' is rounding. */
const ROUNDING_NANOS = 2;
/** A discount on a free token cancels its charge only to this precision. */
const NEGLIGIBLE_USD = 1e-13;

type Run = Pick<MergedRun, 'steps' | 'cwd'>;
type Entry = Occurrence & { view: CostView; name: string };

const toEntry = (view: CostView, name: string, { usd, step, count, tokens }: Occurrence): Entry => ({
  view,
  name,
  usd,
  step,
  count,
  tokens,
});

/** The pieces of a step are counted as one. */
function listPartEntries(pieces: Piece[]): Entry[] {
  const parts = groupBy(pieces, ({ part }) => part);
  parts.delete('tools');
  return flatMap(parts, ([part, ofPart]) =>
    [...groupBy(ofPart, ({ source }) => source)].map(([source, own]) => {
      const [usd, tokens] = [sumOf(own, (piece) => piece.usd), sumOf(own, (piece) => piece.tokens)];
      return toEntry('part', part, { usd, tokens, step: source?.number ?? null, count: 1 });
    }),
  );
}

function attributeThread(steps: NumberedStep[], priced: PricedCall[], cwd: string | null): Entry[] {
  const { pieces, calls } = traceThread(steps, priced);
  const tools = listToolCosts(pieces);
  const large = findLargeResults(tools);
  const findings = [...findCallPatterns(calls), ...findRepeatedReads(tools), ...findLoopCosts(steps, priced), ...large];
  const entries = listPartEntries(pieces);
  for (const tool of tools) {
    entries.push(toEntry('tool', tool.call.tool, tool));
    if (tool.command) entries.push(toEntry('command', tool.command, tool));
    if (tool.file) entries.push(toEntry('file', relativeTo(cwd, tool.file), tool));
  }
  for (const finding of findings) entries.push(toEntry('pattern', finding.pattern, finding));
  for (const tool of large) entries.push(toEntry('large', tool.command ?? tool.call.tool, tool));
  return entries;
}

function listEntries(run: Run, priced: PricedCall[]): Entry[] {
  const numbered = run.steps.map((step, index) => ({ step, number: index + 1 }));
  const byThread = groupBy(numbered, ({ step }) => step.thread);
  const delegations = numbered.filter(({ step }) => step.kind === 'tool' && step.delegate);
  /** A thread with no steps of its own is linked to the last delegation before it began. */
  const findStart = (thread: string, at: number | null) =>
    delegations.find(({ step }) => step.id === thread) ??
    byThread.get(thread)?.[0] ??
    delegations.findLast(({ step }) => at !== null && step.startedAt !== null && step.startedAt <= at);

  return flatMap(
    groupBy(priced, ({ call }) => call.thread),
    ([thread, calls]) => {
      const steps = byThread.get(thread);
      if (thread === MAIN_THREAD) return steps ? attributeThread(steps, calls, run.cwd) : [];
      const step = findStart(thread, calls[0]?.call.endedAt ?? null)?.number ?? null;
      const whole = { usd: sumOf(calls, ({ usd }) => usd), step, count: 1, tokens: 0 };
      const parts = steps ? attributeThread(steps, calls, run.cwd) : [toEntry('part', 'hidden-subagents', whole)];
      return [...parts, toEntry('pattern', 'subagents', whole)];
    },
  );
}

function buildLine(name: string, entries: Entry[], cost: number): RunCostLine {
  const most = entries[0]?.view === 'pattern' ? MAX_PATTERN_STEPS : MAX_STEPS;
  const kept = new Set<number>();
  for (const { step } of entries.toSorted((a, b) => b.usd - a.usd))
    if (step !== null && kept.add(step).size === most) break;
  const tokens = Math.round(sumOf(entries, (entry) => entry.tokens));
  return [name.toWellFormed(), cost, sumOf(entries, ({ count }) => count), tokens, ...kept];
}

const sumUsd = (entries: Entry[]): number => sumOf(entries, ({ usd }) => usd);

/** Rounding is carried from line to line, so that they add up to `cost` exactly. */
function divide(entries: Entry[], cost: number): RunCostLine[] {
  const groups = [...groupBy(entries, ({ name }) => name)];
  const whole = sumOf(groups, ([, own]) => sumUsd(own));
  let [usd, given] = [0, 0];
  return groups.map(([name, own]) => {
    usd += sumUsd(own);
    const line = buildLine(name, own, Math.round(cost * (usd / whole)) - given);
    given += line[1];
    return line;
  });
}

/**
 * `cost` is the run's, in billionths of a dollar. The parts add up to it exactly, with whatever no call explains left
 * out, and the tools add up to their part. Null if nothing can be attributed.
 */
export function attributeCost(run: Run, priced: PricedCall[], cost: number): RunCostLines | null {
  if (cost <= 0 || !priced.some(({ usd }) => usd > 0)) return null;
  const byView = groupBy(
    listEntries(run, priced).filter(({ usd }) => usd >= NEGLIGIBLE_USD),
    ({ view }) => view,
  );
  const tools = byView.get('tool') ?? [];
  const shares = [...(byView.get('part') ?? []), ...tools.map((entry) => toEntry('part', 'tools', entry))];
  const traced = toNanos(sumUsd(shares)) ?? 0;
  if (traced === 0) return null;
  // A stream's stated total can also be less than its calls come to.
  const attributed = traced >= cost - ROUNDING_NANOS ? cost : traced;
  const lines: RunCostLines = { part: divide(shares, attributed) };
  for (const [view, own] of byView) {
    const ofTools = lines.part?.find(([name]) => name === 'tools')?.[1] ?? 0;
    const scaled = Math.round((toNanos(sumUsd(own)) ?? 0) * (attributed / traced));
    lines[view] ??= divide(own, view === 'tool' ? ofTools : scaled);
  }
  return lines;
}
