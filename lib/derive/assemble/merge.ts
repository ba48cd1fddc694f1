import type { MergedRun, MergedStep, ModelCall, RunFragment, Thread } from '../../model/run';
import { type EventKind, MAIN_THREAD, type Step } from '../../model/step';
import { maxTokens } from '../../model/tokens';
import { distinct, extent, flatMap, isPresent } from '../../util/collections';
import { oneLine } from '../../util/text';
import { addAuditSteps } from './audit';
import { resolveNesting } from './nesting';
import { nestSubagentFiles } from './subagent-files';
import { isTelemetry, joinTelemetry } from './telemetry';
import { addTelemetryCalls, addTelemetrySteps } from './telemetry-gaps';

/** What happened in a run, and how it ended. */
export type RunTimeline = Pick<MergedRun, 'steps' | 'calls' | 'threads' | 'ending' | 'endingDetail'>;

/** A stream and a transcript both record these, under different ids. */
const RECORDED_TWICE: EventKind[] = ['retry', 'hook', 'compaction'];

const hasMainThread = (part: RunFragment): boolean => part.steps.some((step) => step.thread === MAIN_THREAD);

/**
 * Merges a run's fragments. The result does not depend on the order of import, provided that
 * `unordered` comes in some order that derives from content.
 */
export function mergeFragments<Part extends RunFragment>(unordered: Part[]): MergedRun<Part> {
  const rank = (part: RunFragment) =>
    isTelemetry(part) ? 4 : part.role === 'audit' ? 3 : part.role === 'stream' ? 2 : hasMainThread(part) ? 0 : 1;
  const firstCost = (part: RunFragment) => part.statements[0]?.costUsd ?? Number.MAX_VALUE;
  const parts = nestSubagentFiles(unordered)
    .map((part) => (givesWay(part, unordered) ? { ...part, steps: [], calls: [], ending: null } : part))
    .map((part) => (isUnalignable(part, unordered) ? { ...part, steps: [], statements: [] } : part))
    .sort(
      (a, b) =>
        rank(a) - rank(b) ||
        (a.startedAt ?? 0) - (b.startedAt ?? 0) ||
        firstCost(a) - firstCost(b) ||
        a.steps.length - b.steps.length,
    );
  const first = <T>(pick: (part: RunFragment) => T | null): T | null => parts.map(pick).find(isPresent) ?? null;
  const offers = parts.map((part) => part.offeredTools).filter(isPresent);
  const [startedAt, endedAt] = extent(parts.flatMap((part) => [part.startedAt, part.endedAt]));
  return {
    parts,
    externalId: first((part) => part.externalId),
    title: first((part) => part.title),
    cwd: first((part) => part.cwd),
    agent: first((part) => part.agent),
    permissionMode: first((part) => part.permissionMode),
    offeredTools: offers.length ? distinct(offers.flat().map((tool) => oneLine(tool))).sort() : null,
    startedAt,
    endedAt,
    ...(parts.some((part) => part.enclosures) ? resolveNesting(parts) : interleave(parts)),
  };
}

const givesWay = (part: RunFragment, parts: RunFragment[]): boolean =>
  part.isFallback === true && parts.some((other) => !other.isFallback && hasMainThread(other));

/** A stream with no times, model calls or shared steps can't be aligned with a record, so only the record is used. */
function isUnalignable(part: RunFragment, parts: RunFragment[]): boolean {
  if (part.role !== 'stream' || part.startedAt !== null || part.calls.length > 0) return false;
  if (part.steps.every(({ kind }) => kind === 'event' || kind === 'prompt')) return false;
  const records = parts.filter((other) => other.role === 'record' && hasMainThread(other));
  const recorded = new Set(records.flatMap(({ steps }) => steps.map(({ id }) => id)));
  return records.length > 0 && !part.steps.some(({ id }) => recorded.has(id));
}

function interleave(parts: RunFragment[]): RunTimeline {
  // Audit logs and telemetry are sorted last, so the others keep their indexes.
  const fuller = parts.filter((part) => part.role !== 'audit' && !isTelemetry(part));
  const told = parts.some(isTelemetry) ? joinTelemetry(parts) : null;
  const logged = addAuditSteps(mergeSteps(fuller), parts);
  const steps = told ? addTelemetrySteps(logged, told.steps) : logged;
  const { threads, canonical } = mergeThreads(told ? [...parts, told] : parts, steps);
  for (const step of steps) step.thread = canonical(step.thread);
  const recorded = mergeCalls(fuller, steps);
  const all = told ? addTelemetryCalls(recorded, told.calls, fuller) : recorded;
  const calls = all.map((call) =>
    canonical(call.thread) === call.thread ? call : { ...call, thread: canonical(call.thread) },
  );
  const closers = [findEndingFragment(fuller, calls), parts.findLast(({ role }) => role === 'audit'), told];
  const closer = closers.find((one) => one?.ending && one.ending !== 'unknown');
  return { ending: closer?.ending ?? 'unknown', endingDetail: closer?.endingDetail ?? null, threads, steps, calls };
}

/** The ending comes from the last stream or, if there is none, from the last record. */
function findEndingFragment(parts: RunFragment[], calls: ModelCall[]): RunFragment | undefined {
  const streams = parts.filter((part) => part.role === 'stream');
  const candidates = (streams.length ? streams : parts).filter((part) => part.ending !== null);
  const positions = new Map(calls.map((call, index) => [call.id, index]));
  const reach = (part: RunFragment) => positions.get(part.calls.at(-1)?.id ?? '') ?? calls.length;
  const isClosed = (part: RunFragment) => Number(part.ending !== 'incomplete');
  const byTime = (a: RunFragment, b: RunFragment) =>
    a.endedAt !== null && b.endedAt !== null ? a.endedAt - b.endedAt : 0;
  return candidates.toSorted((a, b) => byTime(a, b) || reach(a) - reach(b) || isClosed(a) - isClosed(b)).at(-1);
}

/** Keeps each file's order, since timestamps can step backwards, and interleaves the files by time. */
function mergeSteps(parts: RunFragment[]): MergedStep[] {
  const placed = new Map<string, { step: MergedStep; clock: number }>();
  const hasRecord = parts.some((part) => part.role === 'record' && hasMainThread(part));
  const recordedPrompts = new Set<string>();
  let latest = 0;
  for (const [index, part] of parts.entries()) {
    const isDuplicate = (step: Step) =>
      step.kind === 'event'
        ? RECORDED_TWICE.includes(step.event)
        : step.kind === 'prompt' && recordedPrompts.has(step.summary);
    const firstShared = part.steps.map((step) => placed.get(step.id)).find(isPresent);
    let clock = part.startedAt ?? firstShared?.clock ?? latest;
    for (const step of part.steps) {
      const known = placed.get(step.id);
      clock = Math.max(clock, known?.clock ?? step.startedAt ?? clock);
      if (known && !addsOutcome(step, known.step)) continue;
      if (!known && part.role === 'stream' && hasRecord && isDuplicate(step)) continue;
      if (step.kind === 'prompt' && part.role === 'record') recordedPrompts.add(step.summary);
      // A new field goes before the spread. After it, Node 20 gives each copy a shape of its own, and all use of it is slow.
      placed.set(step.id, { step: { part: index, ...step }, clock: known?.clock ?? clock });
    }
    latest = Math.max(latest, clock);
  }
  return [...placed.values()].sort((a, b) => a.clock - b.clock).map(({ step }) => step);
}

/** True if another file knows more about a call: its result, or that its error was a denial. */
function addsOutcome(next: Step, known: Step): boolean {
  if (next.kind !== 'tool' || known.kind !== 'tool') return false;
  return known.outcome === 'unanswered'
    ? next.outcome !== 'unanswered'
    : known.outcome === 'error' && next.outcome === 'denied';
}

const mergeCall = (known: ModelCall, call: ModelCall): ModelCall => ({
  // A parent's copy of a subagent's call has no start, and the subagent's own file has.
  ...(known.startedAt === null && call.startedAt !== null ? { ...known, ...call } : { ...call, ...known }),
  portable: known.portable || call.portable,
  tokens: maxTokens(known.tokens, call.tokens),
  cacheWrite1h: Math.max(known.cacheWrite1h, call.cacheWrite1h),
  outputIsFloor: known.outputIsFloor && call.outputIsFloor,
});

function mergeCalls(parts: RunFragment[], steps: Step[]): ModelCall[] {
  const calls = new Map<string, ModelCall>();
  for (const call of flatMap(parts, (part) => part.calls)) {
    const known = calls.get(call.id);
    calls.set(call.id, known ? mergeCall(known, call) : call);
  }
  const positions = new Map<string, number>();
  for (const [index, { call }] of steps.entries()) if (call && !positions.has(call)) positions.set(call, index);
  // A call that left no step, such as an empty reply, is placed after the previous call.
  let position = 0;
  const placed = [...calls.values()].map((call) => {
    position = positions.get(call.id) ?? position;
    return { call, position };
  });
  return placed.sort((a, b) => a.position - b.position).map(({ call }) => call);
}

/** Files use different ids for one subagent, so threads that the same call started are merged. */
function mergeThreads(
  parts: { threads: Thread[] }[],
  steps: Step[],
): { threads: Thread[]; canonical: (id: string) => string } {
  const byId = new Map<string, Thread>();
  for (const thread of parts.flatMap((part) => part.threads)) {
    const known = byId.get(thread.id) ?? thread;
    const { name, parentStep, brief } = thread;
    byId.set(thread.id, {
      ...known,
      name: known.name ?? name,
      parentStep: known.parentStep ?? parentStep,
      brief: known.brief ?? brief,
    });
  }
  const delegations = flatMap(steps, (step) =>
    step.kind === 'tool' && step.delegate ? [{ id: step.id, ...step.delegate, summary: step.summary }] : [],
  );
  const used = new Set(steps.map((step) => step.thread));
  const taken = new Set([...byId.values()].filter(({ id }) => used.has(id)).map(({ parentStep }) => parentStep));
  for (const thread of byId.values()) {
    thread.parentStep ??= delegations.find(({ id, brief }) => brief === thread.brief && !taken.has(id))?.id ?? null;
    taken.add(thread.parentStep);
  }
  const canonical = (id: string) => byId.get(id)?.parentStep ?? id;
  const threads = distinct([...used].map(canonical)).map((id): Thread => {
    const known = [...byId.values()].filter((thread) => canonical(thread.id) === id);
    const parent = delegations.find((delegation) => delegation.id === id);
    const name = parent
      ? [parent.summary, parent.name].filter(Boolean).join(' · ')
      : known.find((thread) => thread.name)?.name;
    return { id, name: name || null, parentStep: parent?.id ?? null, brief: null };
  });
  return { threads, canonical };
}
