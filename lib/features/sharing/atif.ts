// A run as an ATIF document. An ATIF step is a whole reply, so the steps of one model call become one.

import { type Fields, isFields } from '../../formats/text/fields';
import { joinNotes } from '../../model/notes';
import type { ModelCall } from '../../model/run';
import { type Body, isToolError, MAIN_THREAD, type ToolStep } from '../../model/step';
import { promptTokens, type Tokens } from '../../model/tokens';
import { distinct, getOrAdd, groupBy } from '../../util/collections';
import type { FullStep, WholeRun } from './types';

const SCHEMA_VERSION = 'ATIF-v1.7';

/** ATIF leaves out what is unknown. */
const omitUnknown = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));

const toIsoTime = (time: number | null | undefined) => (typeof time === 'number' ? new Date(time).toISOString() : null);

function toText(body: Body | null): string {
  const json = body?.json === undefined ? '' : JSON.stringify(body.json);
  const images = body?.images?.map(({ mediaType }) => `[${mediaType} left out]`) ?? [];
  return [body?.text || json, ...images].filter(Boolean).join('\n');
}

function toArguments(step: ToolStep, input: Body | null): Fields {
  if (isFields(input?.json)) return input.json;
  return omitUnknown({
    command: input?.command,
    path: step.path,
    input: input?.json ?? input?.text,
    edits: input?.edits,
  });
}

function toUsage(tokens: Tokens, costUsd: number | null, prefix = ''): Fields {
  return omitUnknown({
    [`${prefix}prompt_tokens`]: promptTokens(tokens),
    [`${prefix}completion_tokens`]: tokens.output,
    [`${prefix}cached_tokens`]: tokens.cacheRead,
    [`${prefix}cost_usd`]: costUsd,
    extra: tokens.cacheWrite ? { [`${prefix}cache_creation_input_tokens`]: tokens.cacheWrite } : null,
  });
}

/** The id of the trajectory that a step started, by the step's id. */
type Subagents = Map<string | null | undefined, string>;

function buildReply(steps: FullStep[], call: ModelCall | undefined, subagents: Subagents): Fields {
  const said = (kind: string) =>
    steps.flatMap(({ step, input }) => (step.kind === kind ? toText(input) : [])).join('\n\n');
  const tools = steps.flatMap(({ step, input, output }) => (step.kind === 'tool' ? { step, input, output } : []));
  const results = tools.flatMap(({ step, output }) => {
    const subagent = subagents.get(step.id);
    if (step.outcome === 'unanswered') return [];
    return omitUnknown({
      source_call_id: step.id,
      content: toText(output),
      subagent_trajectory_ref: subagent && [{ trajectory_id: subagent }],
      extra: isToolError(step.outcome) ? omitUnknown({ is_error: true, denied_by: step.refusedBy }) : null,
    });
  });
  const metrics = call ? toUsage(call.tokens, call.reportedCostUsd) : {};
  return {
    timestamp: toIsoTime(steps[0]?.step.startedAt ?? call?.startedAt),
    source: 'agent',
    model_name: call?.model,
    message: said('message'),
    reasoning_content: said('thought') || null,
    tool_calls: tools.length
      ? tools.map(({ step, input }) => ({
          tool_call_id: step.id,
          function_name: step.tool,
          arguments: toArguments(step, input),
        }))
      : null,
    observation: results.length ? { results } : null,
    metrics: Object.keys(metrics).length ? metrics : null,
  };
}

const isReply = ({ step }: FullStep): boolean => step.kind !== 'prompt' && step.kind !== 'event';

function buildSteps(run: WholeRun, thread: string, own: FullStep[], subagents: Subagents): Fields[] {
  const calls = new Map(run.calls.map((call) => [call.id, call]));
  const repeated = new Set(run.repeatedCalls);
  const groups = new Map<string | FullStep, FullStep[]>();
  for (const one of own) getOrAdd(groups, (isReply(one) && one.step.call) || one, () => []).push(one);
  // A call that left no step still used tokens.
  for (const call of run.calls) if (call.thread === thread) getOrAdd(groups, call.id, () => []);
  const steps = [...groups].map(([key, group]): Fields => {
    if (typeof key === 'string') {
      const call = calls.get(key);
      const reply = buildReply(group, call?.thread === thread ? call : undefined, subagents);
      return { ...reply, is_copied_context: repeated.has(key) || null };
    }
    if (isReply(key)) return buildReply(group, undefined, subagents);
    const { step, input } = key;
    return {
      timestamp: toIsoTime(step.startedAt),
      source: step.kind === 'prompt' ? 'user' : 'system',
      message: toText(input) || step.summary,
      extra: step.kind === 'event' ? { event: step.event } : null,
    };
  });
  // A trajectory must have a step.
  if (steps.length === 0) steps.push({ source: 'system', message: '' });
  return steps.map((step, index) => omitUnknown({ step_id: index + 1, ...step }));
}

export function toAtif(run: WholeRun): Fields {
  const { line } = run;
  const session = run.sessionId ?? line.id;
  const byThread = groupBy(run.steps, ({ step }) => step.thread);
  const used = distinct([...byThread.keys(), ...run.calls.map(({ thread }) => thread)]);
  const others = used.filter((id) => id !== MAIN_THREAD);
  const threads = new Map(run.threads.map((thread) => [thread.id, thread]));
  const toTrajectoryId = (thread: string) => `${session}:${thread}`;
  const started = new Map(others.map((id) => [threads.get(id)?.parentStep, toTrajectoryId(id)]));
  const steps = (thread: string) => buildSteps(run, thread, byThread.get(thread) ?? [], started);
  const version = run.agentVersion ?? 'unknown';
  const main = steps(MAIN_THREAD);
  const { id, suite, variant, batch, trial, status, verdict, score, ending, tags, notes } = line;
  const facts = { id, suite, case: line.case, variant, batch, trial, status, verdict, score, ending, tags };
  return omitUnknown({
    schema_version: SCHEMA_VERSION,
    session_id: session,
    trajectory_id: line.id,
    agent: omitUnknown({
      name: run.agent ?? 'unknown',
      version,
      model_name: line.model,
      tool_definitions: run.offeredTools?.map((name) => ({ type: 'function', function: { name } })),
      extra: run.cwd ? { cwd: run.cwd } : null,
    }),
    steps: main,
    notes: joinNotes(notes) || null,
    // An estimated cost is left out, since ATIF readers would take it as reported.
    final_metrics: {
      ...toUsage(line.tokens, line.costIsEstimate ? null : line.costUsd, 'total_'),
      total_steps: main.length,
    },
    subagent_trajectories: others.length
      ? others.map((thread) => ({
          schema_version: SCHEMA_VERSION,
          session_id: session,
          trajectory_id: toTrajectoryId(thread),
          agent: { name: threads.get(thread)?.name ?? 'subagent', version },
          steps: steps(thread),
        }))
      : null,
    extra: { spoor: omitUnknown(facts) },
  });
}
