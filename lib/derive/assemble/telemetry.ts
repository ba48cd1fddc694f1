// An agent's spans and its log events tell of the same work, a few records at a time. This makes one account of them.

import type { MergedStep, ModelCall, RunFragment, Thread } from '../../model/run';
import { MAIN_THREAD, type ToolStep } from '../../model/step';
import { promptTokens } from '../../model/tokens';
import { extent, groupBy, isPresent } from '../../util/collections';
import { byStart, endsBefore, pairByTime } from './by-time';
import type { RunTimeline } from './merge';

type MergedTool = MergedStep & ToolStep;

/** One process writes all the accounts, so their times differ only by the work between two writes. */
export const MAX_SKEW_MS = 2000;

export const isTelemetry = ({ role }: RunFragment): boolean => role === 'spans' || role === 'events';

const uniqueById = <T extends { id: string }>(items: T[]): T[] => [
  ...new Map(items.map((item) => [item.id, item])).values(),
];

/** From the surest to the least sure. Older versions don't say which requests are a subagent's. */
const REQUEST_KEYS: [keyOf: (call: ModelCall) => unknown, slackMs: number][] = [
  [({ tokens, thread }) => `${promptTokens(tokens)} ${thread === MAIN_THREAD}`, MAX_SKEW_MS],
  [({ tokens }) => promptTokens(tokens), MAX_SKEW_MS],
  [({ model, thread }) => `${model} ${thread === MAIN_THREAD}`, 0],
];

/** Log events have no reply id, so requests pair by their time and their prompt's size or, failing that, their model. */
export function pairRequests(known: ModelCall[], others: ModelCall[]): Map<ModelCall, ModelCall> {
  const pairs = new Map<ModelCall, ModelCall>();
  for (const [keyOf, slackMs] of REQUEST_KEYS) {
    const taken = new Set(pairs.values());
    const [free, left] = [known.filter((call) => !taken.has(call)), others.filter((call) => !pairs.has(call))];
    for (const [other, call] of pairByTime(free, left, keyOf, slackMs)) pairs.set(other, call);
  }
  return pairs;
}

export function joinTelemetry(parts: RunFragment[]): RunTimeline {
  const read = (role: RunFragment['role']) => {
    const steps = parts.flatMap((one, part) => (one.role === role ? one.steps.map((step) => ({ part, ...step })) : []));
    return {
      tools: steps.filter((step) => step.kind === 'tool'),
      texts: uniqueById<MergedStep>(steps.filter((step) => step.kind !== 'tool')),
      calls: uniqueById(parts.flatMap((one) => (one.role === role ? one.calls : []))),
    };
  };
  const [events, spans] = [read('events'), read('spans')];
  const sameCalls = pairRequests(events.calls, spans.calls);
  const sameTexts = pairByTime(events.texts, spans.texts, ({ kind, summary }) => `${kind} ${summary}`, MAX_SKEW_MS);
  const calls = [...events.calls, ...spans.calls.filter((call) => !sameCalls.has(call))].sort(byStart);
  const tools = [...groupBy([...events.tools, ...spans.tools], ({ id }) => id).values()].flatMap(foldToolCall);
  const steps = [...events.texts, ...spans.texts.filter((step) => !sameTexts.has(step)), ...tools].sort(
    (a, b) => byStart(a, b) || a.id.localeCompare(b.id),
  );
  return { steps, calls, threads: linkThreads(parts, steps, calls), ...findEnding(parts, steps, calls) };
}

function rankOutcome({ outcome, refusedBy }: ToolStep): number {
  // A refusal that names nobody is a guess, which a record of the tool running corrects.
  if (outcome === 'denied') return refusedBy === 'unknown' ? 1 : 4;
  return { unanswered: 0, ok: 2, error: 3 }[outcome];
}

/** A call's decision, execution and arguments may each be in another file. `views` has those of log events first. */
function foldToolCall(views: MergedTool[]): MergedTool[] {
  const ranked = views.toSorted((a, b) => rankOutcome(b) - rankOutcome(a));
  const named = views.filter(({ tool }) => tool !== 'unnamed');
  const described = named.filter(({ summary }) => summary);
  // The event of a call's result has all its arguments.
  const fullest = described.find(({ outcome }) => outcome === 'ok' || outcome === 'error') ?? described[0] ?? named[0];
  if (!fullest || !ranked[0]) return [];
  // A step's text must all be in one fragment. A span has the output, and the main argument is enough for these kinds.
  const isPlain = fullest.toolKind === 'shell' || fullest.toolKind === 'read';
  const told = [fullest, ...named].find(
    ({ result, summary }) => result && summary === fullest.summary && (isPlain || !summary),
  );
  const { outcome, refusedBy } = ranked[0];
  const [startedAt, endedAt] = extent(views.flatMap((view) => [view.startedAt, view.endedAt]));
  return [
    {
      ...(told ?? fullest),
      thread: views.find(({ thread }) => thread !== MAIN_THREAD)?.thread ?? MAIN_THREAD,
      startedAt,
      endedAt: outcome === 'unanswered' ? null : endedAt,
      outcome,
      refusedBy,
      allowed: views.some(({ allowed }) => allowed),
      allowedBy: views.map(({ allowedBy }) => allowedBy).find(isPresent),
      errorLine: views.map(({ errorLine }) => errorLine).find(isPresent),
    },
  ];
}

/** No id links a subagent to the call that started it, so it is linked only if just one such call was under way. */
function linkThreads(parts: RunFragment[], steps: MergedStep[], calls: ModelCall[]): Thread[] {
  const names = groupBy(
    parts.filter(isTelemetry).flatMap(({ threads }) => threads.filter(({ name }) => name)),
    ({ id }) => id,
  );
  const free = new Set(steps.filter((step) => step.kind === 'tool' && step.delegate));
  const activity = groupBy([...steps, ...calls].sort(byStart), ({ thread }) => thread);
  activity.delete(MAIN_THREAD);
  return [...activity].map(([id, [first]]) => {
    const start = { startedAt: first?.startedAt ?? null, endedAt: null };
    const open = [...free].filter((call) => byStart(call, start) <= 0 && !endsBefore(call, start, 0));
    const parent = open.length === 1 ? open[0] : undefined;
    if (parent) free.delete(parent);
    return { id, name: names.get(id)?.[0]?.name ?? null, parentStep: parent?.id ?? null, brief: null };
  });
}

function findEnding(
  parts: RunFragment[],
  steps: MergedStep[],
  calls: ModelCall[],
): Pick<RunTimeline, 'ending' | 'endingDetail'> {
  const main = steps.filter(({ thread }) => thread === MAIN_THREAD);
  const last = main.at(-1);
  const lastCall = calls.findLast(({ thread }) => thread === MAIN_THREAD);
  const isUnread = (step: MergedStep | undefined) => step && (!lastCall || byStart(step, lastCall) > 0);
  if (last?.kind === 'event' && last.event === 'api_error' && isUnread(last))
    return { ending: 'api_error', endingDetail: last.summary };
  const closer = parts
    .filter(({ role, ending }) => role === 'spans' && (ending === 'completed' || ending === 'error'))
    .sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0))
    .at(-1);
  const wentOn = closer && [lastCall, last].some((item) => item && endsBefore(closer, item, MAX_SKEW_MS));
  // A turn that a limit or an interrupt stopped is not marked as failed, but the model never saw its last call.
  const wasStopped = closer?.ending === 'completed' && isUnread(main.findLast(({ kind }) => kind === 'tool'));
  return closer?.ending && !wentOn && !wasStopped
    ? { ending: closer.ending, endingDetail: closer.endingDetail }
    : { ending: 'unknown', endingDetail: null };
}
