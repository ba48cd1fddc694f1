// Two seeded suites of runs that fail for known reasons. They share no agent, no cause's wording and no harmless error.
import { Random } from '../../lib/sample/random';
import { jsonl, stream, T0 } from './lines';

const ok = (tool, input, output = 'ok') => ({ tool, input, output });
const bad = (tool, input, output) => ({ tool, input, output, isError: true });
const repeat = (times, make) => Array.from({ length: times }, (_, index) => make(index)).flat();

/** Puts each group of steps somewhere among the others, keeping the group together. */
function scatter(random, steps, groups) {
  const all = steps.map((step) => [step]);
  for (const group of groups) all.splice(random.between(0, all.length), 0, group);
  return all.flat();
}

function plant({ seed, runs = 500, causes, tell, write }) {
  const random = new Random(seed);
  const plan = new Map();
  const [logs, rows] = [[], []];
  for (let index = 0; index < runs; index++) {
    const id = random.uuid();
    const cause = random.chance(0.35) ? random.pick(causes) : null;
    const cwd = `/srv/${random.hex(8)}/${random.pick(['app', 'repo', 'checkout'])}`;
    const { grade = {}, ...story } = tell(random, cause, cwd);
    if (cause) plan.set(id, cause);
    logs.push(write({ ...story, id, cwd, start: T0 + index * 60_000 }));
    const labels = { suite: 'planted', case: `task-${index % 50}`, model: `model-${index % 3}`, batch: 'night' };
    rows.push({ ...labels, trial: 1 + Math.floor(index / 50), session_id: id, passed: !cause, ...grade });
  }
  return { plan, logs, rows };
}

/** Claude streams, on a JavaScript project. */
export const plantClaudeRuns = (seed, runs) =>
  plant({
    seed,
    runs,
    causes: ['rate-limit', 'database', 'module', 'denied-install', 'edit-loop', 'missed', 'wrong'],
    tell: claudeStory,
    write({ id, cwd, start, steps, result }) {
      const run = stream(id, { start });
      const lines = [run.init({ cwd })];
      for (const { tool, input, output, isError } of steps) lines.push(run.call(tool, input, output, { isError }));
      return jsonl([lines, result ? [] : run.reply('Done.'), run.result({ total_cost_usd: 0.01, ...result })]);
    },
  });

function claudeStory(random, cause, cwd) {
  const file = () => `${cwd}/src/${random.pick(['cart', 'auth', 'mail', 'stock'])}/${random.hex(4)}.ts`;
  const test = { command: random.pick(['npm test', 'npx vitest run', `npx jest ${file()}`]) };
  const edit = (path) => ({ file_path: path, old_string: 'a', new_string: random.hex(6) });
  const target = file();
  const failing = (line) =>
    bad('Bash', test, `Exit code 1\n> test\n\n${line}\n    at ${file()}:${random.between(1, 90)}:7`);
  const harmless = [
    [bad('Read', { file_path: file() }, 'File does not exist.'), ok('Read', { file_path: file() })],
    [bad('Bash', { command: 'rg TODO' }, 'Exit code 127\nbash: rg: command not found')],
    [bad('Edit', edit(target), 'String to replace not found in file.'), ok('Edit', edit(target))],
  ].filter(() => random.chance(0.3));
  const work = scatter(
    random,
    [...repeat(random.between(1, 4), () => ok('Read', { file_path: file() })), ok('Edit', edit(target))],
    harmless,
  );
  const opening = random.chance(0.5)
    ? [failing(`AssertionError: expected ${random.between(1, 9)} to be 0`), ...work]
    : work;
  // Nobody gets past these, and they come last, where a cause would.
  const closing = [
    bad('Bash', { command: 'npm run lint' }, `Exit code 2\nError: no ESLint configuration in ${cwd}`),
    bad('Bash', { command: 'git push' }, 'Permission to use Bash with command git push has been denied.'),
  ].filter(() => random.chance(0.2));
  const story = (steps, rest) => ({ steps: [...opening, ...steps, ...closing], ...rest });
  const port = random.between(3000, 9000);
  switch (cause) {
    case 'rate-limit': {
      const result = random.pick([
        `API Error: 429 {"type":"error","error":{"type":"rate_limit_error","message":"Slow down"},"request_id":"req_${random.hex(12)}"}`,
        `API Error: Rate limit reached; try again in ${random.between(2, 50)}s`,
      ]);
      return { steps: opening, result: { is_error: true, terminal_reason: 'api_error', result } };
    }
    case 'database': {
      const line = random.pick([
        `Error: connect ECONNREFUSED 127.0.0.1:${port}`,
        `ConnectionError: connection refused (db-${port}.internal)`,
      ]);
      return story(repeat(random.between(1, 4), () => failing(line)));
    }
    case 'module': {
      const name = random.pick(['zod', 'zod/v4', 'zod/lib/types.js']);
      const line = random.pick([
        `Error: Cannot find module '${name}'`,
        `Error [ERR_MODULE_NOT_FOUND]: Cannot find package '${name}' imported from ${file()}`,
      ]);
      return story(
        repeat(random.between(1, 3), () => failing(line)),
        { grade: { reason: `${random.between(1, 5)} tests failed` } },
      );
    }
    case 'denied-install': {
      const command = random.pick(['npm install zod', 'pnpm add dayjs', `cd ${cwd} && npm i -D vitest`]);
      const refusal = random.pick([
        'This command requires approval',
        `Permission to use Bash with command ${command} has been denied.`,
      ]);
      return story([
        bad('Bash', { command }, refusal),
        ...repeat(random.between(0, 2), () => ok('Read', { file_path: file() })),
      ]);
    }
    case 'edit-loop': {
      const round = [
        bad('Edit', edit(target), 'String to replace not found in file.'),
        ok('Read', { file_path: target }),
      ];
      const cycle = round.slice(0, random.between(1, 2));
      const result = { subtype: 'error_max_turns', is_error: true };
      return { steps: [...opening, ...repeat(random.between(3, 7), () => cycle)], result };
    }
    case 'missed': {
      const phrase = random.pick(['race condition', 'Race condition']);
      const reason = random.pick([`missed: ${phrase}`, `The answer does not mention "${phrase}"`]);
      return story([ok('Bash', test)], { grade: { reason } });
    }
    default:
      return story([ok('Bash', test)]);
  }
}

/** Codex streams, on Python and Go projects. Several of its errors belong to no family that Spoor knows. */
export const plantCodexRuns = (seed, runs) =>
  plant({
    seed,
    runs,
    causes: ['context', 'killed', 'migration', 'lock', 'forbidden', 'polling', 'schema'],
    tell: codexStory,
    write({ id, steps, end = { type: 'turn.completed', usage: { input_tokens: 9, output_tokens: 9 } } }) {
      const items = steps.map(({ tool, input, output, isError }, index) => ({
        type: output === null ? 'item.started' : 'item.completed',
        item: {
          id: `item_${index}`,
          type: tool,
          ...input,
          aggregated_output: output,
          status: output === null ? 'in_progress' : isError ? 'failed' : 'completed',
        },
      }));
      return jsonl([{ type: 'thread.started', thread_id: id }, { type: 'turn.started' }, items, end ?? []]);
    },
  });

function codexStory(random, cause, cwd) {
  const sh = (make, line, output) => make('command_execution', { command: `bash -lc '${line}'` }, output);
  const name = () => random.pick(['orders', 'ledger', 'people', 'billing']);
  const file = () => `${random.pick([`${cwd}/`, './', ''])}${name()}_${random.hex(3)}.py`;
  const clock = () => new Date(T0 + random.between(0, 1e9)).toISOString();
  const traceback = (line) =>
    `Traceback (most recent call last):\n  File "${file()}", line ${random.between(1, 400)}, in run\n    raise Failure("error: gave up")\n${line}`;
  const change = () => ok('file_change', { changes: [{ path: file(), kind: 'update' }] });
  const script = file();
  const work = repeat(random.between(2, 6), () =>
    random.pick([change(), sh(ok, `cat ${file()}`), sh(ok, `black ${file()}`)]),
  );
  const harmless = [
    [sh(bad, `python ${script}`, 'sh: 1: python: not found'), sh(ok, `python3 ${script}`)],
    [sh(bad, `grep -rn ${name()} .`, '')],
    [
      sh(bad, 'go mod download', `dial tcp 10.0.0.${random.between(2, 99)}:443: i/o timeout`),
      sh(ok, 'go mod download'),
    ],
    [sh(bad, 'mypy .', `${file()}:${random.between(1, 80)}: error: Library stubs not installed for "${name()}"`)],
    [sh(bad, 'git commit -m wip', 'Author identity unknown\n\nfatal: unable to auto-detect email address')],
  ].filter(() => random.chance(0.25));
  const around = (steps) => scatter(random, [...work, ...steps, ...work.slice(0, random.between(0, 3))], harmless);
  const tries = (line, output) => repeat(random.between(1, 3), () => sh(bad, line, output()));
  switch (cause) {
    case 'context': {
      const message = random.pick([
        `This model's maximum context length is 200000 tokens, and you sent ${random.between(200_001, 260_000)}.`,
        'Codex ran out of room in the model’s context window. Start a new conversation.',
      ]);
      return { steps: around([]), end: { type: 'turn.failed', error: { message } } };
    }
    case 'killed':
      return { steps: [...around([]), ...(random.chance(0.5) ? [sh(ok, `python ${file()}`, null)] : [])], end: null };
    case 'migration': {
      const output = () =>
        traceback(`alembic.util.exc.CommandError: Can't locate revision identified by '${random.hex(12)}'`);
      return { steps: around(tries(random.pick(['alembic upgrade head', 'make migrate']), output)) };
    }
    case 'lock': {
      const output = () =>
        `${clock()} starting\n${clock()} FATAL worker ${random.between(1, 64)} gave up on lease ${random.uuid()} after ${random.pick(['1 attempt', '12 attempts'])} (${random.pick(['950ms', '2.5 s', '3 minutes'])})\n${clock()} shutting down\n${clock()} bye`;
      return { steps: around(tries(`go run ./cmd/${name()}`, output)), grade: { reason: 'Output file is empty' } };
    }
    case 'forbidden': {
      const output = () =>
        traceback(
          `requests.exceptions.HTTPError: 403 Client Error: Forbidden for url: https://${name()}.example.com/v${random.between(1, 3)}/${random.hex(6)}`,
        );
      return { steps: around(tries(`python ${file()}`, output)) };
    }
    case 'polling': {
      const round = [sh(ok, `sleep ${random.between(1, 9)}`, ''), sh(ok, `kubectl get job ${name()}`, 'Pending')];
      return { steps: [...around([]), ...repeat(random.between(4, 9), () => round)] };
    }
    case 'schema':
      return {
        steps: around([]),
        grade: { reason: `Row ${random.between(1, 900)} of ${file()} breaks the schema (report #${random.hex(5)})` },
      };
    default:
      return { steps: around([]) };
  }
}

/** Over pairs of failures: of those put together, how many belong together, and the reverse. */
export function pairwiseF1(plan, groups) {
  const pairs = (labels) => {
    const sizes = new Map();
    for (const label of labels) sizes.set(label, (sizes.get(label) ?? 0) + 1);
    return [...sizes.values()].reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);
  };
  const found = groups.flatMap(({ id, runs }) => runs.map(({ externalId }) => [id, plan.get(externalId)]));
  const agreed = pairs(found.map((both) => both.join(' ')));
  return (2 * agreed) / (pairs(found.map(([id]) => id)) + pairs(plan.values()));
}
