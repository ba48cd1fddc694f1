// A run's steps in reading order: each subagent's steps come together, under the call that started it.
import { MAIN_THREAD } from '../../../model/step';
import { getOrAdd } from '../../../util/collections';
import type { RunDetail, StepView } from '../types';
import { isTalk } from './talk';

export interface Nesting {
  /** The steps that are under no call. */
  top: StepView[];
  /** By a call's id: the steps of the subagents that it started, one subagent after another. */
  children: Map<string, StepView[]>;
  /** By a thread's id: the call that it is under. */
  parents: Map<string, StepView>;
  hasMainThread: boolean;
}

export interface Row {
  step: StepView;
  /** It shows in full, and is never folded to a line. */
  isMessage: boolean;
  /** How many subagents deep it is. */
  depth: number;
  /** It is the first of a stretch of steps by one subagent. */
  startsThread: boolean;
  /** The row before it has another speaker. */
  startsTurn: boolean;
}

/** A subagent whose call is unknown, or not loaded, keeps its place in the order of the steps. */
export function nestSteps({ steps, threads }: Pick<RunDetail, 'steps' | 'threads'>): Nesting {
  const wanted = new Set(threads.map(({ parentStep }) => parentStep));
  const calls = new Map(steps.filter(({ id }) => wanted.has(id)).map((step) => [step.id, step]));
  const parents = new Map<string, StepView>();
  for (const { id, parentStep } of threads) {
    const call = calls.get(parentStep ?? '');
    if (!call || id === MAIN_THREAD) continue;
    // A damaged file can put a thread under itself, which would hide its steps.
    const isCircular = [call, ...listAncestors(parents, call)].some(({ thread }) => thread === id);
    if (!isCircular) parents.set(id, call);
  }
  const [top, byThread] = [[] as StepView[], new Map<string, StepView[]>()];
  for (const step of steps) (parents.has(step.thread) ? getOrAdd(byThread, step.thread, () => []) : top).push(step);
  const children = new Map<string, StepView[]>();
  for (const [thread, own] of byThread) {
    const call = parents.get(thread)?.id ?? '';
    children.set(call, children.get(call)?.concat(own) ?? own);
  }
  return { top, children, parents, hasMainThread: top.some(({ thread }) => thread === MAIN_THREAD) };
}

/** The calls that a step is nested under, the nearest first. */
export function listAncestors(parents: Nesting['parents'], step: StepView): StepView[] {
  const calls: StepView[] = [];
  for (let call = parents.get(step.thread); call; call = parents.get(call.thread)) calls.push(call);
  return calls;
}

/** A subagent that no call folds away, such as one that compacts the context, has its messages folded instead. */
export const isMessage = ({ parents, hasMainThread }: Nesting, step: StepView): boolean =>
  isTalk(step) && (step.thread === MAIN_THREAD || parents.has(step.thread) || !hasMainThread);

/** Events are nobody's speech. */
const getSpeaker = ({ kind, thread }: StepView) => (kind === 'event' ? null : `${kind === 'prompt'} ${thread}`);

/** `unfolded` has the ids of the calls whose subagents show. */
export function listRows(nesting: Nesting, unfolded: ReadonlySet<string>): Row[] {
  const { top, children } = nesting;
  const rows: Row[] = [];
  let speaker: string | null = null;
  function add(steps: StepView[], level: number) {
    let thread = MAIN_THREAD;
    for (const step of steps) {
      const isSubagent = step.thread !== MAIN_THREAD;
      const own = getSpeaker(step);
      rows.push({
        step,
        isMessage: isMessage(nesting, step),
        depth: Math.max(level, Number(isSubagent)),
        startsThread: isSubagent && step.thread !== thread,
        startsTurn: own !== null && (own !== speaker || step.kind === 'prompt'),
      });
      [thread, speaker] = [step.thread, own ?? speaker];
      if (unfolded.has(step.id)) add(children.get(step.id) ?? [], Math.max(level, Number(isSubagent)) + 1);
    }
  }
  add(top, 0);
  return rows;
}

/** The steps that are folded under a call, at any depth. */
export function listNested({ children }: Nesting, call: string): StepView[] {
  const steps = [...(children.get(call) ?? [])];
  for (const { id } of steps) for (const child of children.get(id) ?? []) steps.push(child);
  return steps;
}
