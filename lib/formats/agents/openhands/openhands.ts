import { SUBMITTED_PATCH } from '../../../model/file-event';
import type { Format, Output } from '../../format';
import { asAmount, asFields, asList, asName, asText, type Fields, isFields } from '../../text/fields';
import { type JsonRecord, readJsonRecords } from '../../text/json-records';
import { RunBuilder } from '../../tools/run-builder';
import { readOpenAiTokens } from '../../tools/tokens';
import { buildAttemptId, classifyEnding, findGrade } from '../attempt';
import { Events } from './events';

const isEvent = (event: Fields): boolean =>
  'source' in event &&
  ((typeof event.action === 'string' && isFields(event.args)) ||
    (typeof event.observation === 'string' && 'extras' in event) ||
    /^(?:SystemPrompt|Message|Action|Observation)Event$/.test(asText(event.kind) ?? ''));

/** In 2024 a history was a list of pairs, each an action and its observation. */
const readHistory = (line: Fields): Fields[] =>
  asList(line.history ?? line.events ?? line.trajectory)
    .flat()
    .filter(isFields);

/** An attempt that failed before it began has no history. */
const isAttempt = (line: Fields): boolean =>
  readHistory(line).some(isEvent) || ('test_result' in line && 'history' in line);

export const openHands: Format = {
  id: 'openhands',
  description: 'OpenHands trajectories and evaluation output',
  keys: ['source', 'action', 'args'],
  // A file with a single event is one entry of a conversation's event store, not a run.
  detect: ({ records }) => records.some(isAttempt) || records.filter(isEvent).length > 1,
  async read(file, output) {
    let bare: { run: RunBuilder; events: Events } | null = null;
    let metadata: Fields = {};
    for await (const records of readJsonRecords(file.open(), output)) {
      for (const record of records) {
        if (isAttempt(record.value) || 'instance_id' in record.value) {
          // A file is one evaluation, though not every line of it says which.
          if (isFields(record.value.metadata)) metadata = record.value.metadata;
          readAttempt(record, metadata, output);
        } else {
          bare ??= begin(output, buildAttemptId(null, record.value));
          bare.events.add(record);
        }
      }
    }
    if (!bare) return;
    recordTotals(bare.run, bare.events.metrics);
    bare.run.finish(bare.run.part.startedAt !== null);
  },
};

function begin(output: Output, externalId: string) {
  const run = new RunBuilder(output, { family: 'openhands', agent: 'OpenHands', externalId, ending: 'unknown' });
  return { run, events: new Events(run, output) };
}

/** One line of an evaluation's `output.jsonl`. */
function readAttempt(record: JsonRecord, metadata: Fields, output: Output): void {
  const line = record.value;
  const history = readHistory(line);
  const name = asName(line.instance_id ?? line.id);
  const model = asText(asFields(metadata.llm_config ?? metadata.llm).model ?? metadata.model_name);
  const error = asText(line.error);
  const { run, events } = begin(output, buildAttemptId(name, [model, history, error]));
  run.part.model = model;
  // A local dataset is named by its whole path, with `__` for each slash.
  run.part.labels = { case: name ?? undefined, suite: asName(metadata.dataset)?.replace(/^__.*__/, '') || undefined };
  if (!history.some(({ source }) => source === 'user')) run.text(record, 'prompt', line.instruction);
  for (const value of history) events.add({ ...record, value });
  recordTotals(run, isFields(line.metrics) ? line.metrics : events.metrics);
  if (error) run.end(classifyEnding(error), error);
  const result = isFields(line.test_result) ? line.test_result : { result: line.test_result };
  const patch = asText(result.git_patch ?? line.git_patch);
  if (patch?.trim()) run.event(record, 'notice', SUBMITTED_PATCH, { body: { text: patch } });
  run.finish();

  const about = { line: record.line, name: name ?? String(record.line), output: patch ?? asText(line.final_message) };
  const grade = findGrade([line.report, result.report, result.result, result, line], run.part, about);
  if (grade) output.addGrade(grade);
}

function recordTotals(run: RunBuilder, metrics: Fields): void {
  const { calls } = run.part;
  const usage = asFields(metrics.accumulated_token_usage);
  // Only a reply that calls a tool names its model.
  const stated = run.part.model ?? (usage.model === 'default' ? null : asText(usage.model));
  const model = calls.find((call) => call.model)?.model ?? stated;
  for (const call of calls) call.model ??= model;
  run.state({ model, tokens: readOpenAiTokens(usage), costUsd: asAmount(metrics.accumulated_cost) });
}
