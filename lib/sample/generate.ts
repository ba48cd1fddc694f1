import { SAMPLE_POLICY } from '../features/permissions/sample-policy';
import type { Labels } from '../model/labels';
import { DAY_MS } from '../util/calendar';
import { CASES, type SampleCase } from './cases';
import { writeDeskResults } from './desk';
import { Project } from './project';
import { Random } from './random';
import { Recorder, type SampleModel } from './recorder';
import { type Scenario, ScenarioPlayer } from './story';

const WREN: SampleModel = { name: 'wren-1', skill: 0.55, replyMs: 1100, price: 0.8 };
const MODELS: SampleModel[] = [
  { name: 'heron-3', skill: 0.95, replyMs: 3600, price: 6 },
  { name: 'kestrel-2', skill: 0.85, replyMs: 2100, price: 2.5 },
  WREN,
];
const BATCHES = ['nightly-41', 'nightly-42', 'nightly-43'];
const TRIALS = [1, 2];
const SUITE = 'bug-fixes';
const DESK_SUITE = 'support-desk';
/** On the last night its grader's image lacks the test runner. */
const UNGRADABLE_CASE = 'yaml-load';
const SEED = 43;

interface SampleFile {
  name: string;
  text: string;
  /** What a user would give as flags, since the file does not say. */
  labels?: Labels;
}

/** Files in the real formats. The seed fixes all but the dates, which are the three nights before `now`. */
export function generateSample(now: number): SampleFile[] {
  const random = new Random(SEED);
  const lastNight = Math.floor((now - DAY_MS / 4) / DAY_MS) * DAY_MS + DAY_MS / 24;
  const nights = BATCHES.flatMap((batch, night) => {
    const rows: string[] = [];
    const began = lastNight - (BATCHES.length - 1 - night) * DAY_MS;
    const streams = MODELS.map((model) => {
      const lines = CASES.flatMap((task, index) =>
        TRIALS.flatMap((trial) => {
          const labels = { suite: SUITE, case: task.name, batch, trial };
          const project = new Project(task, `/tmp/eval-${random.hex(6)}/shop`);
          const startedAt = began + (index * TRIALS.length + trial) * 200_000 + random.between(0, 90_000);
          const prompt = `${task.task} Fix \`${task.symbol}\` and make sure that the tests pass.`;
          const run = new Recorder(random, model, WREN, startedAt, project.cwd, { ...labels, prompt });
          const grading = new ScenarioPlayer(run, project, random).play(
            pickScenario(random, model, task, batch === BATCHES.at(-1)),
          );
          rows.push(
            JSON.stringify({
              ...labels,
              model: model.name,
              ...grading,
              cost_usd: run.costUsd,
              session_id: run.sessionId,
            }),
          );
          return run.lines;
        }),
      );
      return { name: `${batch}/${model.name}.jsonl`, text: `${lines.join('\n')}\n` };
    });
    return [...streams, { name: `${batch}/results.jsonl`, text: `${rows.join('\n')}\n` }];
  });
  const routing = { name: 'ticket-routing.csv', text: buildRoutingTable(random, lastNight) };
  const desk = MODELS.map((model) => ({
    name: `${DESK_SUITE}/${model.name}.json`,
    text: writeDeskResults(random, model, lastNight),
    labels: { suite: DESK_SUITE, batch: BATCHES.at(-1) },
  }));
  return [...nights, routing, ...desk];
}

/** What a nightly job would leave on disk: a folder for each night of the bug fixes, and the agent's settings. */
export function generateSampleFolder(now: number): SampleFile[] {
  const nights = generateSample(now).filter(({ name }) => BATCHES.some((batch) => name.startsWith(`${batch}/`)));
  const settings = JSON.stringify({ permissions: SAMPLE_POLICY.permissions }, null, 2);
  return [...nights, { name: 'settings.json', text: `${settings}\n` }];
}

function pickScenario(random: Random, model: SampleModel, task: SampleCase, isLastNight: boolean): Scenario {
  // The last night has two troubles more, one fewer and two that grow, so that there is a change to explain.
  if (isLastNight && task.snag === 'database' && random.chance(0.75)) return 'database-down';
  if (!isLastNight && task.file.startsWith('reports/') && random.chance(0.15)) return 'disk-full';
  if (random.chance(isLastNight ? 0.05 : 0.012)) return 'overloaded';
  if (random.chance(0.012)) return 'killed';
  if (task.snag === 'dependency' && random.chance(isLastNight ? 0.75 : 0.3)) return 'install-denied';
  if (random.chance(1 / (1 + Math.exp(7 * (task.difficulty - model.skill - 0.05)))))
    return isLastNight && task.name === UNGRADABLE_CASE ? 'grader-broke' : 'solved';
  if (task.snag === 'imports') return 'import-loop';
  return model === WREN && random.chance(0.4) ? 'edit-loop' : 'wrong-fix';
}

/** A second suite, as another team's script would write it: a table with its own column names, and no runs. */
function buildRoutingTable(random: Random, began: number): string {
  const rows = Array.from({ length: 60 }, (_, ticket) => ({ ticket, difficulty: random.next() })).flatMap(
    ({ ticket, difficulty }) =>
      MODELS.flatMap((model) =>
        ['zero-shot', 'few-shot'].map((condition) => {
          const hasExamples = condition === 'few-shot';
          const isCorrect =
            difficulty * 0.9 + random.next() * 0.3 < 0.62 + model.skill * 0.36 + (hasExamples ? 0.12 : 0);
          const [input, output] = [random.around(hasExamples ? 1900 : 420, 0.1), random.around(40)];
          const cost = ((model.price * (input + 5 * output)) / 1e6).toFixed(6);
          const time = new Date(began + ticket * 20_000).toISOString();
          return [
            'ticket-routing',
            BATCHES.at(-1),
            `ticket-${1001 + ticket}`,
            model.name,
            condition,
            isCorrect,
            random.around(model.replyMs / 2),
            input,
            output,
            cost,
            time,
          ];
        }),
      ),
  );
  const header =
    'benchmark,job_id,task_id,model,condition,is_correct,latency_ms,input_tokens,output_tokens,cost_usd,timestamp';
  return `${[header, ...rows].join('\n')}\n`;
}
