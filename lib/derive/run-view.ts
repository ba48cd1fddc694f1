// What the run page shows of a run's steps, from the merged run.

import { findSignals } from '../features/failures/behaviour/signals';
import type { CallView, RunDetail, StepView } from '../features/runs/types';
import type { MergedStep } from '../model/run';
import { type Content, MAIN_THREAD } from '../model/step';
import { relativeTo } from '../util/paths';
import type { Account } from './assemble/account';
import type { StoredRun } from './stored-run';

export type RunFrame = Pick<
  RunDetail,
  'cwd' | 'agent' | 'permissionMode' | 'family' | 'signals' | 'threads' | 'tokensFrom' | 'unattributed' | 'sources'
>;

/** Where a step's text is kept. `part` is an index into the run's fragments. */
export interface BodyLocation {
  part: number;
  input: Content | null;
  output: Content | null;
}

export function buildRunFrame(run: StoredRun, { tokensFrom, unattributed }: Account): RunFrame {
  return {
    cwd: run.cwd?.toWellFormed() ?? null,
    agent: run.agent,
    permissionMode: run.permissionMode,
    family: run.parts[0]?.family ?? '',
    signals: findSignals(run),
    threads: run.threads
      .toSorted((a, b) => Number(b.id === MAIN_THREAD) - Number(a.id === MAIN_THREAD))
      .map(({ id, name, parentStep }) => ({
        id,
        parentStep,
        name: name?.toWellFormed() ?? (id === MAIN_THREAD ? 'Main' : 'Subagent'),
      })),
    tokensFrom,
    unattributed,
    sources: [...new Map(run.parts.map(({ source }) => [source.uid, { id: source.uid, name: source.name }])).values()],
  };
}

export function buildCallViews(run: StoredRun): CallView[] {
  const rangeByCall = new Map<string | null, [number, number]>();
  for (const [index, { call }] of run.steps.entries())
    rangeByCall.set(call, [rangeByCall.get(call)?.[0] ?? index + 1, index + 1]);
  return run.calls.map(({ id, thread, model, startedAt, endedAt, tokens, outputIsFloor }) => ({
    outputIsFloor,
    thread,
    model,
    startedAt,
    endedAt,
    tokens,
    steps: rangeByCall.get(id) ?? null,
  }));
}

export const buildStepViews = (run: StoredRun, repeated: Set<string>): StepView[] =>
  run.steps.map((step, index) => toStepView(step, index + 1, run.cwd, repeated));

export const locateBodies = (step: MergedStep): BodyLocation => ({
  part: step.part,
  input: step.content,
  output: step.kind === 'tool' ? step.result : null,
});

function toStepView(step: MergedStep, number: number, cwd: string | null, repeated: Set<string>): StepView {
  const { id, kind, thread, startedAt, endedAt } = step;
  const view: StepView = { id, number, kind, thread, startedAt, endedAt, summary: relativeTo(cwd, step.summary) };
  if (repeated.has(step.call ?? '')) view.repeated = true;
  if (step.kind === 'event') return Object.assign(view, { event: step.event, isError: step.isError });
  if (step.kind !== 'tool') return view;
  // Set one by one, since spreading them took most of the time that a long run's steps take to store.
  view.tool = step.tool;
  view.toolKind = step.toolKind;
  view.outcome = step.outcome;
  if (step.refusedBy) view.refusedBy = step.refusedBy;
  if (step.allowed) view.allowed = step.allowed;
  if (step.allowedBy) view.allowedBy = step.allowedBy;
  if (step.path) view.path = relativeTo(cwd, step.path);
  if (step.lines) view.lines = step.lines;
  if (step.formerIds) view.formerIds = step.formerIds;
  if (step.errorLine) view.errorLine = relativeTo(cwd, step.errorLine);
  return view;
}
