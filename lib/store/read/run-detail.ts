import { sql } from 'drizzle-orm';
import { accountFor } from '../../assemble/account';
import type { MergedStep } from '../../assemble/merge';
import { withoutSuperseded } from '../../evals/regrading';
import { signalsOf } from '../../failures/signals';
import { searchableText } from '../../filter/search';
import { isPresent } from '../../model/collections';
import { relativeTo } from '../../model/paths';
import type { RawRecord, RunDetail, StepDetail, StepView } from '../../model/reports';
import { type Content, MAIN_THREAD } from '../../model/step';
import { loadAttempt } from '../attempts';
import type { Db } from '../db';
import { loadRun, repeatedCalls, type StoredPart, type StoredRun } from '../parts';
import { pricerOf } from '../prices';
import { bodiesOfPart, loadBody, sourceBytes } from './bodies';
import { violationsOfRun } from './contracts';
import { diagnosisOfRun } from './failures';
import { notesOfRun } from './notes';
import { findRun, summaryOf } from './runs';

export function getRun(db: Db, id: string): RunDetail | null {
  const row = findRun(db, id);
  const run = row && loadRun(db, row.uid);
  if (!row || !run) return null;
  const attempt = row.resultId === null ? null : loadAttempt(db, row.resultId);
  const repeated = repeatedCalls(db, row.id);
  const { tokensFrom, unattributed } = accountFor(run, { repeated, result: attempt, pricer: pricerOf(db) });
  const diagnosis = diagnosisOfRun(db, row, run);
  const stepsOf = new Map<string | null, [number, number]>();
  for (const [index, { call }] of run.steps.entries())
    stepsOf.set(call, [stepsOf.get(call)?.[0] ?? index + 1, index + 1]);
  return {
    ...summaryOf(row),
    cwd: run.cwd?.toWellFormed() ?? null,
    agent: run.agent,
    permissionMode: run.permissionMode,
    focusStep: diagnosis?.step ?? null,
    diagnosis,
    violations: violationsOfRun(db, row.id),
    signals: signalsOf(run),
    notes: notesOfRun(db, row.uid),
    resultId: db.get<{ uid: string } | undefined>(sql`select uid from results where id = ${row.resultId}`)?.uid ?? null,
    hasPassingTwin: Boolean(
      db.get(
        sql`select 1 from runs where "case" = ${row.case} and suite is ${row.suite} and +status = 'passed' and id <> ${row.id} limit 1`,
      ),
    ),
    family: run.parts[0]?.family ?? '',
    threads: run.threads
      .toSorted((a, b) => Number(b.id === MAIN_THREAD) - Number(a.id === MAIN_THREAD))
      .map(({ id, name, parentStep }) => ({
        id,
        parentStep,
        name: name?.toWellFormed() ?? (id === MAIN_THREAD ? 'Main' : 'Subagent'),
      })),
    steps: run.steps.map((step, index) => viewOf(step, index + 1, run.cwd, repeated)),
    calls: run.calls.map(({ id, thread, model, startedAt, endedAt, tokens, outputIsFloor }) => ({
      outputIsFloor,
      thread,
      model,
      startedAt,
      endedAt,
      tokens,
      steps: stepsOf.get(id) ?? null,
    })),
    grades: withoutSuperseded(attempt?.grades ?? []).map(
      ({ grader, verdict, score, scores, reason, error, costUsd, details }) => ({
        details,
        costUsd,
        grader,
        verdict,
        score,
        scores,
        reason,
        error,
      }),
    ),
    tokensFrom,
    unattributed,
    sources: [...new Map(run.parts.map(({ source }) => [source.uid, { id: source.uid, name: source.name }])).values()],
  };
}

function viewOf(step: MergedStep, number: number, cwd: string | null, repeated: Set<string>): StepView {
  const { id, kind, thread, startedAt, endedAt } = step;
  const view: StepView = { id, number, kind, thread, startedAt, endedAt, summary: relativeTo(cwd, step.summary) };
  if (repeated.has(step.call ?? '')) view.repeated = true;
  if (step.kind === 'event') return { ...view, event: step.event, isError: step.isError };
  if (step.kind !== 'tool') return view;
  const { tool, toolKind, outcome, refusedBy, allowed, path, lines, errorLine } = step;
  return {
    ...view,
    tool,
    toolKind,
    outcome,
    ...(refusedBy && { refusedBy }),
    ...(allowed && { allowed }),
    ...(path && { path: relativeTo(cwd, path) }),
    ...(lines && { lines }),
    ...(errorLine && { errorLine: relativeTo(cwd, errorLine) }),
  };
}

function runById(db: Db, id: string): StoredRun | null {
  const row = findRun(db, id);
  return row ? loadRun(db, row.uid) : null;
}

/** A step by its id or by its number, with where its text is kept. */
function locate(
  db: Db,
  runId: string,
  stepId: string,
): { part: StoredPart; input: Content | null; output: Content | null } | null {
  const run = runById(db, runId);
  const step = run?.steps.find(({ id }) => id === stepId) ?? run?.steps[Number(stepId) - 1];
  const part = step && run?.parts[step.part];
  return step && part ? { part, input: step.content, output: step.kind === 'tool' ? step.result : null } : null;
}

export function getStep(db: Db, runId: string, stepId: string): StepDetail | null {
  const found = locate(db, runId, stepId);
  const load = (content: Content | null) => found && content && loadBody(db, found.part, content.body);
  return found && { input: load(found.input), output: load(found.output) };
}

/** The records that a step was read from, as the file has them. */
export function getRawStep(db: Db, runId: string, stepId: string): RawRecord[] | null {
  const found = locate(db, runId, stepId);
  if (!found) return null;
  const { source } = found.part;
  return [found.input, found.output].filter(isPresent).map(({ line, offset, length }) => ({
    source: source.name,
    line,
    text: sourceBytes(db, source.contentId, offset, length).toString().trimEnd(),
  }));
}

/** The ids of the steps that hold a text, in any letter case, in order. */
export function findInRun(db: Db, runId: string, text: string): string[] | null {
  const run = runById(db, runId);
  if (!run) return null;
  const wanted = text.toLowerCase();
  const holds = (candidate: string) => candidate.toLowerCase().includes(wanted);
  const found = new Set<string>();
  for (const part of run.parts)
    for (const [step, body] of bodiesOfPart(db, part)) if (holds(searchableText(body))) found.add(step);
  return run.steps
    .filter((step) => found.has(step.id) || holds(step.summary) || (step.kind === 'tool' && holds(step.tool)))
    .map(({ id }) => id);
}
