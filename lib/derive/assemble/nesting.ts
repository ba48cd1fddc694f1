// A trace's spans come in any order and in any number of files, and report the same work at several depths.

import type { MergedStep, ModelCall, NestedSpan, RunFragment, Thread } from '../../model/run';
import { MAIN_THREAD, type ToolStep } from '../../model/step';
import { totalTokens } from '../../model/tokens';
import { distinct, flatMap, getOrAdd, groupBy, isPresent } from '../../util/collections';
import type { RunTimeline } from './merge';
import { resolveTwins } from './twin-spans';

type MergedTool = MergedStep & ToolStep;

/** No real trace is deeper. The limit also ends a walk round a cycle. */
const MAX_SPAN_DEPTH = 200;

class SpanTree {
  readonly enclosures: Map<string, NestedSpan>;

  constructor(parts: RunFragment[]) {
    this.enclosures = new Map(
      flatMap(parts, (part) => part.enclosures ?? []).map((enclosure) => [enclosure.id, enclosure]),
    );
  }

  getRole({ thread }: { thread: string }): NestedSpan['role'] {
    return this.enclosures.get(thread)?.role ?? null;
  }

  /** A span's ancestors, innermost first. A span that is its own ancestor has none. */
  getAncestors(id: string): NestedSpan[] {
    const outside = (inner: string) => this.enclosures.get(this.enclosures.get(inner)?.parent ?? '');
    const chain: NestedSpan[] = [];
    for (let outer = outside(id); outer && chain.length < MAX_SPAN_DEPTH; outer = outside(outer.id)) {
      if (outer.id === id) return [];
      chain.push(outer);
    }
    return chain;
  }

  /** By time, and within one millisecond by span, so that the order of arrival does not matter. */
  sortByStart<T extends { thread: string; startedAt: number | null }>(items: T[]): T[] {
    const begun = ({ thread }: T) => this.enclosures.get(thread)?.startedAt ?? 0;
    return items.toSorted(
      (a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || begun(a) - begun(b) || a.thread.localeCompare(b.thread),
    );
  }
}

function uniqueById<T extends { id: string }>(items: T[]): T[] {
  const byId = new Map<string, T>();
  for (const item of items) getOrAdd(byId, item.id, () => item);
  return [...byId.values()];
}

/** The steps, calls, threads and ending of a run whose fragments have spans. */
export function resolveNesting(parts: RunFragment[]): RunTimeline {
  const nesting = new SpanTree(parts);
  const bySpan = new Map(flatMap(parts, (part) => part.calls).map((call) => [call.thread, call]));
  const counted = resolveTwins(
    keepInnermostCalls(nesting, nesting.sortByStart([...bySpan.values()])),
    nesting.enclosures,
  );
  const calls = nesting.sortByStart(distinct(counted.values()));
  const given = flatMap(parts.entries(), ([index, part]) => part.steps.map((step) => ({ part: index, ...step })));
  const once = dropTwinCopies(dropOuterCopies(nesting, uniqueById(nesting.sortByStart(given)), counted));
  const steps = pairToolCalls(nesting, once);
  const findThread = createThreadFinder(nesting, calls);
  const root = findEndingSpan(nesting);
  const toolSteps = new Map(
    steps
      .filter((step) => step.kind === 'tool' && nesting.getRole(step) === 'tool')
      .map((step) => [step.thread, step.id]),
  );
  const threads = [...new Set(steps.map(findThread))].map((id): Thread => {
    const enclosure = nesting.enclosures.get(id);
    const starter = enclosure && [enclosure, ...nesting.getAncestors(id)].find(({ role }) => role === 'tool');
    return { id, name: enclosure?.name ?? null, parentStep: toolSteps.get(starter?.id ?? '') ?? null, brief: null };
  });
  return {
    // The steps are copies already.
    steps: steps.map((step) => Object.assign(step, { thread: findThread(step) })),
    calls: calls.map((call) => ({ ...call, thread: findThread(call) })),
    threads,
    ending: root ? (root.error ? 'error' : 'completed') : 'unknown',
    endingDetail: root?.error ?? null,
  };
}

/** An agent that throws may never close its root span. Its failure then shows in the outermost spans that did arrive. */
function findEndingSpan({ enclosures }: SpanTree): NestedSpan | undefined {
  const spans = [...enclosures.values()];
  const outermost = spans.filter(({ parent }) => !enclosures.has(parent ?? ''));
  const hasFailed = ({ error, role }: NestedSpan) => error !== null && role !== 'tool' && role !== 'model';
  const first = outermost.toSorted((a, b) => a.id.localeCompare(b.id))[0];
  return outermost.find(({ parent }) => parent === null) ?? (outermost.every(hasFailed) ? first : undefined);
}

/** A span's usage is a roll-up if a descendant has usage too, and one request may be wrapped in several spans. */
function keepInnermostCalls(nesting: SpanTree, calls: ModelCall[]): ModelCall[] {
  const enclosing = (some: ModelCall[]) =>
    new Set(flatMap(some, ({ thread }) => nesting.getAncestors(thread).map(({ id }) => id)));
  const withUsage = calls.filter(({ tokens }) => totalTokens(tokens) !== null);
  const [rollUps, wrappers] = [enclosing(withUsage), enclosing(calls)];
  const counted = new Set(withUsage.map(({ thread }) => thread).filter((id) => !rollUps.has(id)));
  const isWithinCounted = (id: string) => nesting.getAncestors(id).some((enclosure) => counted.has(enclosure.id));
  return calls.filter(({ thread }) => counted.has(thread) || !(wrappers.has(thread) || isWithinCounted(thread)));
}

const getContentKey = (step: MergedStep): string =>
  `${step.kind} ${step.kind === 'tool' ? step.tool : ''} ${step.summary}`;

/** The step that stands for a request whose span has no messages. */
const isBlankReply = (step: MergedStep): boolean => step.call !== null && step.kind === 'event' && !step.isError;

/** Keeps only the innermost copy of each reply. */
function dropOuterCopies(nesting: SpanTree, steps: MergedStep[], counted: Map<string, ModelCall>): MergedStep[] {
  const isRun = (step: MergedStep) => nesting.getRole(step) === 'tool';
  const inside = new Map<string, Set<string>>();
  for (const step of steps) {
    if (isRun(step) || step.call === null) continue;
    for (const { id } of nesting.getAncestors(step.thread))
      getOrAdd(inside, id, () => new Set()).add(getContentKey(step));
  }
  const replied = new Set(
    steps.filter((step) => step.call !== null && !isBlankReply(step)).map(({ thread }) => thread),
  );
  const isToldOutside = ({ thread }: MergedStep) =>
    nesting.getAncestors(thread).some(({ id, role }) => role === 'model' && replied.has(id));
  return steps.filter((step) => {
    if (isBlankReply(step) && (!counted.has(step.thread) || isToldOutside(step))) return false;
    step.call &&= counted.get(step.thread)?.id ?? null;
    return isRun(step) || !inside.get(step.thread)?.has(getContentKey(step));
  });
}

/** Of the spans that are one request, only the first that records the reply gives its steps. */
function dropTwinCopies(steps: MergedStep[]): MergedStep[] {
  const tellers = new Map<string | null, string>();
  for (const { call, thread } of [...steps.filter((step) => !isBlankReply(step)), ...steps])
    getOrAdd(tellers, call, () => thread);
  return steps.filter(({ call, thread }) => call === null || tellers.get(call) === thread);
}

/**
 * A call shows up to three times: asked for in a reply, run in its own span, and answered in the next request.
 * Ids are often missing or repeated, so these pair by name, in order.
 */
function pairToolCalls(nesting: SpanTree, steps: MergedStep[]): MergedStep[] {
  const tools = steps.filter((step) => step.kind === 'tool');
  const runs = tools.filter((step) => nesting.getRole(step) === 'tool');
  const mentions = tools.filter((step) => nesting.getRole(step) !== 'tool');
  const requests = mentions.filter(({ result }) => !result);
  const echoes = mentions.filter(({ result }) => result);
  const waiting = groupBy(runs.length ? runs : echoes, ({ tool }) => tool);
  const echoesByContent = groupBy(echoes, getContentKey);
  const replaced = new Map<MergedStep, MergedStep | null>(mentions.map((step) => [step, null]));
  for (const request of requests) {
    const askedAt = nesting.enclosures.get(request.thread)?.startedAt ?? 0;
    const queue = waiting.get(request.tool) ?? [];
    while (queue[0] && (queue[0].startedAt ?? askedAt) < askedAt) queue.shift();
    const answer = queue.shift();
    if (!runs.length)
      replaced.set(
        request,
        answer ? { ...answer, thread: request.thread, call: request.call, startedAt: request.startedAt } : request,
      );
    else if (!answer) replaced.set(request, toNotRunNotice(request));
    else replaced.set(answer, fillToolStep(answer, request, echoesByContent.get(getContentKey(request))?.shift()));
  }
  return steps.map((step) => (replaced.has(step) ? replaced.get(step) : step)).filter(isPresent);
}

/** A tool's own span often leaves its arguments and result out. A step's text must all be in one fragment. */
function fillToolStep(run: MergedTool, request: MergedTool, echo: MergedTool | undefined): MergedTool {
  const { thread, startedAt, endedAt, outcome, errorLine } = run;
  const asked = { ...request, result: request.part === run.part ? run.result : null };
  const told = run.summary || !request.summary ? run : (echo ?? asked);
  return { ...told, thread, startedAt, endedAt, outcome, errorLine, call: request.call };
}

function toNotRunNotice({ id, thread, startedAt, call, content, part, tool }: MergedTool): MergedStep {
  const summary = `Asked for ${tool}, which no span records`;
  return {
    id,
    thread,
    startedAt,
    endedAt: startedAt,
    call,
    content,
    part,
    summary,
    kind: 'event',
    event: 'notice',
    isError: false,
  };
}

/** An agent or tool span is a thread if it calls a model and is nested in something else that does. */
function createThreadFinder(nesting: SpanTree, calls: ModelCall[]): (item: { thread: string }) => string {
  const findOwners = (id: string): string[] => {
    const own = nesting.enclosures.get(id);
    const owners = [...(own?.role === 'agent' ? [own] : []), ...nesting.getAncestors(id)];
    return [
      ...owners.filter(({ role }) => role === 'agent' || role === 'tool').map((enclosure) => enclosure.id),
      MAIN_THREAD,
    ];
  };
  const modelCallers = new Set(calls.map(({ thread }) => findOwners(thread)[0]));
  const found = new Map<string, string>();
  return ({ thread }) =>
    getOrAdd(found, thread, () => {
      const [innermost, outer] = findOwners(thread).filter((id) => modelCallers.has(id));
      return innermost && outer ? innermost : MAIN_THREAD;
    });
}
