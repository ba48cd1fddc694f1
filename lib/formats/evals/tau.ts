import { digest } from '../../digest';
import { type GradeDetails, verdictOfScore } from '../../model/result';
import type { Ending } from '../../model/run';
import { Conversation } from '../chat/conversation';
import type { Format, Output } from '../format';
import { asAmount, asFields, asList, asName, asText, type Fields, isFields } from '../text/fields';
import { type JsonRecord, readJsonRecords } from '../text/json-records';
import { asTime } from '../text/time';
import { textOf } from '../tools/content';
import { RunBuilder } from '../tools/run-builder';
import { readDocuments } from './documents';
import { asNumber, labelOf, namedNumbers, newGrade, secondsToMs } from './grade';

type Criteria = NonNullable<GradeDetails['criteria']>;

const check = (name: string, passed: boolean, reasoning?: unknown): Criteria[number] => ({
  name: labelOf(name, 200),
  score: Number(passed),
  passed,
  reasoning: asText(reasoning) ?? undefined,
});

const unmet = (criteria: Criteria): string | null =>
  criteria.flatMap(({ name, passed }) => (passed ? [] : `Not met: ${name}`)).join('; ') || null;

const lastWord = (messages: Fields[]): string =>
  textOf(messages.findLast(({ role, content }) => role === 'assistant' && content)?.content);

const trialOf = ({ trial }: Fields): number | undefined =>
  Number.isInteger(trial) ? (asAmount(trial) ?? undefined) : undefined;

const DATABASE_CHECK = 'the database ends as expected';

const isEpisode = (record: Fields): boolean => 'task_id' in record && 'reward' in record && Array.isArray(record.traj);

/** Task numbers repeat across domains, and only the policy's title names the domain. */
function suiteOf([first]: Fields[]): string | undefined {
  const domain = /^\s*# (\w+) agent policy/i.exec(textOf(first?.content))?.[1];
  return domain && `tau-bench-${domain.toLowerCase()}`;
}

function readEpisode(record: JsonRecord, suite: string | undefined, output: Output, threshold?: number): void {
  const { value: episode, line } = record;
  const messages = asList(episode.traj).filter(isFields);
  const info = asFields(episode.info);
  const labels = { suite, case: asName(episode.task_id) ?? String(line), trial: trialOf(episode) };
  const error = asText(info.error);
  const externalId = messages.length ? digest([JSON.stringify(episode)]) : null;
  // With no `reward_info` the conversation never reached its end.
  const isCutOff = info.reward_info === null;
  if (externalId) {
    const run = new RunBuilder(output, { family: 'tau-bench', externalId, labels, agent: 'tau-bench' });
    const conversation = new Conversation(run);
    for (const message of messages)
      conversation.add(message, record, { isError: /^Error: /.test(asText(message.content) ?? '') });
    run.end(error ? 'error' : isCutOff ? 'max_turns' : 'completed', error);
    run.finish();
  }
  const graded = asFields(asFields(info.reward_info).info);
  const criteria = [
    ...('r_actions' in graded ? [check(DATABASE_CHECK, Number(graded.r_actions) === 1)] : []),
    ...Object.entries(asFields(graded.outputs)).map(([text, said]) => check(`tells the user "${text}"`, said === true)),
  ];
  const score = error ? null : asNumber(episode.reward);
  const verdict = error ? 'errored' : score === null ? 'unscored' : verdictOfScore(score, threshold);
  output.addGrade(
    newGrade({
      line,
      labels,
      grader: 'tau-bench',
      verdict,
      score,
      reason: verdict === 'failed' ? unmet(criteria) : null,
      output: lastWord(messages),
      error,
      sessionId: externalId,
      details: criteria.length ? { criteria } : undefined,
    }),
  );
}

export const tauBench: Format = {
  id: 'tau-bench',
  description: 'tau-bench and tau2 results',
  detect: ({ records }) => records.slice(0, 2).some(isEpisode),
  async read(file, output) {
    // An episode that crashed has no messages, and may come first.
    let suite: string | undefined;
    for await (const records of readJsonRecords(file.open(), { warn() {} })) {
      suite = records.map(({ value }) => suiteOf(asList(value.traj).filter(isFields))).find(Boolean);
      if (suite) break;
    }
    for await (const records of readJsonRecords(file.open(), output)) {
      for (const record of records) {
        const own = suiteOf(asList(record.value.traj).filter(isFields)) ?? suite;
        if (isEpisode(record.value)) readEpisode(record, own, output, file.options.threshold);
        else output.warn(record.line, 'an entry with no task_id, reward or traj, skipped');
      }
    }
  },
};

const ENDINGS = new Map<unknown, Ending>([
  ['user_stop', 'completed'],
  ['agent_stop', 'completed'],
  ['max_steps', 'max_turns'],
]);

const isTau2 = ({ info }: Fields): boolean => isFields(asFields(info).agent_info) && isFields(asFields(info).user_info);

function criteriaOf(reward: Fields): Criteria {
  const each = (key: string) => asList(reward[key]).map(asFields);
  return [
    ...(isFields(reward.db_check) ? [check(DATABASE_CHECK, reward.db_check.db_match === true)] : []),
    ...each('env_assertions').map((one) => check(`${asText(asFields(one.env_assertion).func_name)}`, one.met === true)),
    ...each('action_checks').map(({ action, action_match: met }) =>
      check(`calls ${asText(asFields(action).name)}`, met === true, JSON.stringify(asFields(action).arguments)),
    ),
    ...each('communicate_checks').map((one) =>
      check(`tells the user "${asName(one.info)}"`, one.met === true, one.justification),
    ),
    ...each('nl_assertions').map((one) => check(asText(one.nl_assertion) ?? '', one.met === true, one.justification)),
  ];
}

function readMessages(run: RunBuilder, messages: Fields[], record: JsonRecord): void {
  // tau2 withholds its total when some message has no cost. The rest would pass for the whole, so all are estimated.
  const isCosted = asAmount(record.value.agent_cost) !== null;
  const conversation = new Conversation(run);
  const userCalls = new Set<unknown>();
  let previous: number | null = null;
  for (const message of messages.flatMap((one) => asList(one.tool_messages ?? [one]).filter(isFields))) {
    const place = { ...record, at: asTime(message.timestamp) };
    const isUsersResult = message.role === 'tool' && (message.requestor === 'user' || userCalls.has(message.id));
    // The simulated user has tools of its own, and what it spends is not the agent's.
    for (const call of message.role === 'user' ? asList(message.tool_calls).map(asFields) : []) {
      userCalls.add(call.id);
      run.event(place, 'notice', `The user calls ${asText(call.name)}`, { body: { json: call.arguments } });
    }
    if (isUsersResult)
      run.event(place, 'notice', "Result of the user's call", { body: { text: textOf(message.content) } });
    // The greeting is scripted: no model was asked for it.
    else if (message === messages[0] && message.role === 'assistant' && !message.usage && !message.tool_calls)
      run.text(place, 'message', message.content);
    else {
      const facts = {
        isError: message.error === true,
        costUsd: isCosted ? asAmount(message.cost) : null,
        startedAt: previous,
      };
      conversation.add({ tool_call_id: message.id, ...message }, place, facts);
    }
    previous = place.at;
  }
}

function readSimulation(record: JsonRecord, info: Fields, output: Output, threshold?: number): void {
  const { value: simulation, line } = record;
  const task = asName(simulation.task_id);
  if (task === null) {
    output.warn(line, 'a simulation with no task_id, skipped');
    return;
  }
  const agent = asFields(info.agent_info);
  const domain = asName(asFields(info.environment_info).domain_name);
  const implementation = asName(agent.implementation);
  const labels = {
    suite: domain ? `tau2-${domain}` : undefined,
    case: domain ? `${domain}/${task}` : task,
    model: asName(agent.llm) ?? undefined,
    variant: implementation === 'llm_agent' ? undefined : (implementation ?? undefined),
    batch: asName(info.timestamp) ?? undefined,
    trial: trialOf(simulation),
  };
  const externalId = digest([asName(simulation.id), JSON.stringify([labels, simulation.start_time])]);
  const model = labels.model ?? null;
  const run = new RunBuilder(output, { family: 'tau2', externalId, labels, model, agent: implementation });
  const messages = asList(simulation.messages).filter(isFields);
  readMessages(run, messages, record);
  const stopped = asText(simulation.termination_reason);
  const ending = ENDINGS.get(stopped) ?? (stopped ? 'error' : 'unknown');
  const error = ending === 'error' ? `Stopped by ${stopped?.replaceAll('_', ' ')}` : null;
  run.end(ending, error);
  run.finish();
  const reward = asFields(simulation.reward_info);
  const score = asNumber(reward.reward);
  const verdict = score === null ? (error ? 'errored' : 'unscored') : verdictOfScore(score, threshold);
  const criteria = criteriaOf(reward);
  const isModelGraded = asList(reward.reward_basis).includes('NL_ASSERTION') || undefined;
  output.addGrade(
    newGrade({
      line,
      labels,
      grader: 'tau2',
      verdict,
      score,
      scores: namedNumbers(reward.reward_breakdown),
      reason: verdict === 'failed' ? (unmet(criteria) ?? asText(asFields(reward.info).note)) : null,
      output: lastWord(messages),
      error,
      latencyMs: secondsToMs(simulation.duration),
      costUsd: asAmount(simulation.agent_cost) || null,
      startedAt: asTime(simulation.start_time),
      sessionId: externalId,
      details: criteria.length ? { criteria, isModelGraded } : undefined,
    }),
  );
}

export const tau2: Format = {
  id: 'tau2',
  detect: ({ records }) => records.slice(0, 2).some(isTau2),
  async read(file, output) {
    let count = 0;
    const infoOf = (document: Fields) =>
      isTau2(document) ? { ...asFields(document.info), timestamp: document.timestamp } : null;
    await readDocuments(file, ['simulations'], output, infoOf, (record, info) => {
      count++;
      readSimulation(record, info, output, file.options.threshold);
    });
    if (count === 0) output.warn(null, 'the file holds no simulations');
  },
};
