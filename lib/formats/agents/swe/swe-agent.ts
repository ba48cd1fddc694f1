import type { Format, Output } from '../../format';
import { asAmount, asFields, asList, asName, asText, type Fields, isFields } from '../../text/fields';
import { type JsonRecord, readJsonRecords } from '../../text/json-records';
import { contentToText } from '../../tools/content';
import { tryParseJson } from '../../tools/describe';
import { RunBuilder } from '../../tools/run-builder';
import { splitPrompt } from '../../tools/tokens';
import { buildAttemptId, classifyEnding, findGrade, getCaseFromFile } from '../attempt';
import { type Cursors, parseAction, readCursors } from './actions';

/** The file has no error flags or exit codes. These are the harness's own words for an action that it did not carry out. */
const NOT_DONE =
  /^(?:Your proposed edit has introduced new syntax error|Your edit was not applied|No replacement was performed|The command '[\s\S]*' was cancelled because it took more than|EXECUTION TIMED OUT|Your bash command contained syntax errors)/;

const isTrajectory = ({ trajectory, history, info }: Fields): boolean =>
  Array.isArray(trajectory) &&
  (trajectory.length
    ? 'action' in asFields(trajectory[0]) && 'observation' in asFields(trajectory[0])
    : Array.isArray(history) && isFields(info));

export const sweAgent: Format = {
  id: 'swe-agent',
  description: 'SWE-agent trajectories',
  keys: ['trajectory', 'history', 'info'],
  detect: ({ records }) => records.some(isTrajectory),
  async read(file, output) {
    for await (const records of readJsonRecords(file.open(), output)) {
      for (const record of records) {
        if (isTrajectory(record.value)) readTrajectory(record, output, file.path);
        else output.warn(record.line, 'not a SWE-agent trajectory, skipped');
      }
    }
  },
};

function readTrajectory(record: JsonRecord, output: Output, path: string): void {
  const document = record.value;
  const info = asFields(document.info);
  const stats = asFields(info.model_stats);
  const config = asFields(tryParseJson(document.replay_config));
  const name = asName(document.instance_id ?? asFields(config.problem_statement).id);
  const model = asText(asFields(asFields(config.agent).model).name);
  const steps = asList(document.trajectory).map(asFields);
  const history = asList(document.history)
    .map(asFields)
    .filter(({ is_demo }) => !is_demo);
  const task = history.find(({ role }) => role === 'user')?.content;
  const content = [
    model,
    task,
    stats,
    steps.map((step) => [step.response, step.action, step.observation, step.execution_time]),
  ];
  const run = new RunBuilder(output, {
    family: 'swe-agent',
    agent: 'SWE-agent',
    agentVersion: asText(info.swe_agent_version),
    externalId: buildAttemptId(name, content),
    labels: { case: name ?? (path.endsWith('.traj') ? getCaseFromFile(path) : undefined) },
    model,
  });
  const system = contentToText(history.find(({ role }) => role === 'system')?.content);
  if (system) run.event(record, 'context', 'System prompt', { body: { text: system } });
  run.text(record, 'prompt', task);
  let cursors: Cursors = null;
  for (const step of steps) {
    readStep(run, record, step, cursors);
    const observation = contentToText(step.observation);
    if (!NOT_DONE.test(observation) && observation.includes('[File: ')) cursors = readCursors(observation);
  }
  run.state({
    tokens: splitPrompt({ prompt: stats.tokens_sent, output: stats.tokens_received }),
    costUsd: asAmount(stats.instance_cost),
  });
  const status = asText(info.exit_status);
  // The status says only that there was an error. The harness's last step says which.
  const error = /^Exit due to [\w ]*error: (.+)/.exec(contentToText(steps.at(-1)?.thought))?.[1];
  if (!status) run.end('incomplete', 'The trajectory has no exit status');
  else run.end(classifyEnding(status), status === 'submitted' ? null : (error ?? `Exit status: ${status}`));
  run.finish();
  const about = { line: record.line, name: name ?? getCaseFromFile(path), output: asText(info.submission) };
  const grade = findGrade([info.report, document.report, info, document], run.part, about);
  if (grade) output.addGrade(grade);
}

function readStep(run: RunBuilder, record: JsonRecord, step: Fields, cursors: Cursors): void {
  const action = asText(step.action)?.trim();
  const observation = contentToText(step.observation);
  const state = asFields(tryParseJson(step.state));
  run.part.cwd ??= asText(state.working_dir);
  if (!action) {
    // The harness's own last step, which says why it stopped.
    const note = contentToText(step.thought) || contentToText(step.response) || observation;
    if (note) run.event(record, 'notice', note, { body: { text: [note, observation].join('\n\n').trim() } });
    return;
  }
  const place = { ...record, call: run.modelCall(record, { model: run.part.model }) };
  run.text(place, 'message', step.thought);
  const { replaces, ...request } = parseAction(
    action,
    state.open_file === 'n/a' ? null : asText(state.open_file),
    cursors,
  );
  const call = run.toolCall(place, request);
  if (replaces && call.lines) call.lines.removed = replaces.lines;
  const hunks = replaces && [replaces.hunk];
  run.toolResult(place, call, { content: observation, isError: NOT_DONE.test(observation), hunks });
}
