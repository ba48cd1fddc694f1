// Hook and audit logs see less of a run than its stream or transcript does, so they only add what those lack.

import type { RunFragment } from '../../model/run';
import { MAIN_THREAD, type Step, type ToolStep } from '../../model/step';
import { groupBy } from '../../util/collections';

type FragmentStep = Step & { part: number };

const isCall = <S extends Step>(step: S): step is S & ToolStep => step.kind === 'tool';

/** Maps a log's calls to the known calls. A log without ids is matched by what was called, in order. */
export function pairCalls(logged: ToolStep[], known: FragmentStep[]): Map<Step, FragmentStep> {
  const pairs = new Map<Step, FragmentStep>();
  const pairBy = (keyOf: (call: ToolStep) => string, candidates: (FragmentStep & ToolStep)[]) => {
    const taken = new Set<Step>(pairs.values());
    const free = groupBy(candidates.filter((call) => !taken.has(call)).reverse(), keyOf);
    for (const call of logged) {
      const twin = pairs.has(call) ? undefined : free.get(keyOf(call))?.pop();
      if (twin) pairs.set(call, twin);
    }
  };
  const calls = known.filter(isCall);
  pairBy(({ id }) => id, calls);
  if (pairs.size > 0) return pairs;
  pairBy(({ tool, summary }) => `${tool} ${summary}`, calls);
  pairBy(
    ({ tool }) => tool,
    calls.filter(({ outcome }) => outcome !== 'denied'),
  );
  return pairs;
}

function mergeAuditLog(known: FragmentStep[], log: RunFragment, part: number): FragmentStep[] {
  const pairs = pairCalls(log.steps.filter(isCall), known);
  const getCategory = ({ kind, thread }: Step) => `${kind} ${thread === MAIN_THREAD}`;
  const covered = new Set(known.map(getCategory));
  const rows = new Map<FragmentStep | null, FragmentStep[]>([
    [null, []],
    ...known.map((step): [FragmentStep, FragmentStep[]] => [step, [step]]),
  ]);
  let previous = pairs.size > 0 || log.steps[0]?.kind === 'prompt' ? null : (known.at(-1) ?? null);
  for (const step of log.steps) {
    const twin = pairs.get(step);
    if (twin) {
      previous = twin;
      const addsResult = isCall(twin) && isCall(step) && twin.outcome === 'unanswered' && step.outcome !== 'unanswered';
      if (addsResult)
        rows.get(twin)?.splice(0, 1, { ...step, id: twin.id, call: twin.call, thread: twin.thread, part });
    } else if (isCall(step) || !covered.has(getCategory(step))) rows.get(previous)?.push({ part, ...step });
  }
  return [...rows.values()].flat();
}

/** `steps` are the merged steps of the other fragments. */
export const addAuditSteps = (steps: FragmentStep[], parts: RunFragment[]): FragmentStep[] =>
  parts.reduce((known, part, index) => (part.role === 'audit' ? mergeAuditLog(known, part, index) : known), steps);
