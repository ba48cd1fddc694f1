// `spoor/testing` as it is built and published.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  assistantMessage,
  checkContracts,
  record,
  recordResult,
  replay,
  resultMessage,
  tempProject,
  textMessage,
  toolResultMessage,
  toolUseMessage,
} from 'spoor/testing';
import { expect, test } from 'vitest';
import { buildReplayFixture } from '../../lib/features/evals/replay-fixture';
import { jsonl, simpleRun, toolUse, transcript } from '../support/lines';
import { imported, workspace } from '../support/workspace';
import '../../examples/property-tests/contracts.test';

async function collect(messages, all = []) {
  for await (const message of messages) all.push(message);
  return all;
}

const linesOf = (text) => text.trim().split('\n').map(JSON.parse);

function mocked() {
  const call = toolUseMessage('Bash', { command: 'npm test' });
  const answer = assistantMessage(['Fixed.'], { model: 'claude-haiku-4-5' });
  return [
    call,
    toolResultMessage(call, 'Error: 1 failed', { isError: true }),
    answer,
    resultMessage({ result: 'Fixed.', total_cost_usd: 0.25 }),
  ];
}

test('what is recorded passes through, imports with its result, and replays', async () => {
  const { folder, importNames, results, store } = await workspace();
  const messages = mocked();
  const options = { allowedTools: ['Read'], permissionMode: 'dontAsk', env: { KEY: 'not-to-be-saved' } };
  for (const trial of [1, 2, 2]) {
    const file = join(folder, `runs/fix-${trial}.jsonl`);
    const labels = { suite: 'fixes', case: 'fix', variant: 'v2', trial, prompt: 'Fix it', policy: options };
    expect(await collect(record(replay(messages)(), file, labels))).toEqual(messages);
    recordResult(file, { passed: trial === 1, metadata: { tier: 'unit' } });
    expect(await collect(replay(file))).toEqual(messages);
    expect(readFileSync(file, 'utf8')).not.toContain('not-to-be-saved');
  }
  expect((await importNames(['runs'])).flatMap(({ warnings }) => warnings)).toEqual([]);
  const [failed, passed, ...others] = await results('meta:tier=unit');
  expect([failed, passed, ...others]).toMatchObject([
    { suite: 'fixes', case: 'fix', variant: 'v2', trial: 2, verdict: 'failed', costUsd: 0.25, output: 'Fixed.' },
    { trial: 1, verdict: 'passed' },
  ]);
  expect(await store.stats()).toMatchObject({ runs: 2, failedRuns: 1, toolErrors: 2 });
  expect(await store.getRunRecords({ id: failed.runId })).toMatchObject({
    prompt: 'Fix it',
    policy: { permissions: { allow: ['Read'], defaultMode: 'dontAsk' } },
  });
});

test("a recorded query keeps its methods, and what came before the SDK's throw is saved", async () => {
  const file = join((await workspace()).folder, 'a.jsonl');
  const query = replay('examples/sdk-runs/max-turns.jsonl');
  const seen = [];
  await expect(collect(record(query({ prompt: 'Go' }), file), seen)).rejects.toThrow('returned an error result');
  expect(seen.at(-1).subtype).toBe('error_max_turns');
  expect(linesOf(readFileSync(file, 'utf8')).slice(1)).toEqual(seen);
  expect(query.calls).toEqual([{ prompt: 'Go' }]);

  const stopped = record(query(), file);
  await stopped.next();
  await stopped.interrupt();
  expect(await collect(stopped)).toEqual([]);
  const abortController = new AbortController();
  abortController.abort();
  await expect(collect(query({ options: { abortController } }))).rejects.toMatchObject({ name: 'AbortError' });
});

test('contracts are checked on messages, a file or a query; a typo or an empty run is an error', async () => {
  const messages = [toolUseMessage('Write', { file_path: '/srv/a.txt', content: '' }), textMessage('{"a": 1}')];
  const rules = { writeWithin: ['.'], mustFinish: true, output: { schema: { type: 'object', required: ['a'] } } };
  expect(await checkContracts(messages, rules)).toMatchObject({
    violations: [{ contract: 'mustFinish' }],
    unchecked: ['writeWithin'],
  });
  expect(await checkContracts([...messages, resultMessage()], rules, { cwd: '/srv' })).toEqual({
    passed: true,
    violations: [],
    unchecked: [],
  });
  for (const run of ['examples/sdk-runs/max-turns.jsonl', replay('examples/sdk-runs/max-turns.jsonl')])
    expect(await checkContracts(run, { mustFinish: 'completed' })).toMatchObject({ passed: false });
  await expect(checkContracts(messages, { maxCall: 1 })).rejects.toThrow('maxCall');
  await expect(checkContracts([], rules)).rejects.toThrow('nothing to check');
});

test('a temporary project is a copy, and no write to it reaches the original', async () => {
  const { folder, write } = await workspace();
  const original = write('fixture/a.txt', 'old');
  symlinkSync(original, join(folder, 'fixture/link.txt'));
  symlinkSync(folder, join(folder, 'fixture/linked'));
  const project = tempProject({ from: join(folder, 'fixture'), files: { 'link.txt': 'new', 'src/b.txt': 'b' } });
  expect(['a.txt', 'link.txt', 'src/b.txt'].map(project.read)).toEqual(['old', 'new', 'b']);
  expect(readFileSync(original, 'utf8')).toBe('old');
  expect(() => project.write('../c.txt', '')).toThrow('not inside');
  expect(() => project.write('linked/new/c.txt', '')).toThrow('leaves the project');
  project.remove();
  expect(project.exists('a.txt')).toBe(false);
});

test('it loads as CommonJS without Next or SQLite, and its types fit the SDK’s from both kinds of module', async () => {
  const { folder, write } = await workspace();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/spoor'));
  for (const scope of ['@anthropic-ai', '@types'])
    symlinkSync(resolve('node_modules', scope), join(folder, 'node_modules', scope));
  const node = (...args) => execFileSync(process.execPath, args, { cwd: folder, env: {}, encoding: 'utf8' });
  const loaded = node('-p', `typeof require('spoor/testing').replay + Object.keys(require.cache).length`);
  expect(loaded.trim()).toBe('function1');

  const usage = `
    import { checkContracts, record, replay, textMessage } from 'spoor/testing';
    // @ts-expect-error: no such contract
    checkContracts([textMessage('a')], { maxCall: 1 });
    export const text: string = textMessage('a').message.model;`;
  write('a.cts', usage);
  write(
    'b.mts',
    `${usage}
    import type { query } from '@anthropic-ai/claude-agent-sdk';
    const mock: typeof query = replay('a.jsonl');
    await record(mock({ prompt: 'a' }), 'b.jsonl').supportedModels();`,
  );
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node a.cts b.mts';
  expect(node(resolve('node_modules/typescript/bin/tsc'), ...flags.split(' '))).toBe('');
});

test('the licences of the packages that are built in ship with them', () => {
  const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const name of ['zod', 'unbash', 'yaml', 'commander', 'openai', '@pydantic/genai-prices']) {
    const licence = readdirSync(`node_modules/${name}`).find((file) => /^license/i.test(file));
    expect(notices).toContain(readFileSync(`node_modules/${name}/${licence}`, 'utf8').trim());
  }
  expect(notices).toMatch(/drizzle-orm .*\s+Copyright Drizzle Team\s+Apache License/);
});

const fixtureOf = async ({ store }, id) => buildReplayFixture(await store.getRunRecords({ id }));

test.each(readdirSync('examples/sdk-runs'))('the stream %s downloads whole', async (name) => {
  const text = readFileSync(`examples/sdk-runs/${name}`, 'utf8');
  const space = await imported({ [name]: text });
  const withoutOpening = (lines) => linesOf(lines).filter(({ type }) => type !== 'spoor');
  expect(withoutOpening(await fixtureOf(space, space.run.id))).toEqual(withoutOpening(text));
});

test('a transcript downloads as a stream, with its subagent and its totals', async () => {
  const [main, helper] = [transcript('run-a1'), transcript('run-a1', { agentId: 'x1' })];
  const space = await imported({
    'run-a1.jsonl': jsonl([
      main.prompt('Fix it'),
      main.reply([
        toolUse('toolu_read0001', 'Read', { file_path: 'a' }),
        toolUse('toolu_agent0001', 'Agent', { prompt: 'Look' }),
      ]),
      main.answer('toolu_read0001', 'Not today', { isError: true, permissionDecision: { decision: 'reject' } }),
      main.answer('toolu_agent0001', 'Seen', { toolUseResult: { agentId: 'x1' } }),
      main.reply('Fixed.'),
    ]),
    'run-a1/subagents/agent-x1.jsonl': jsonl([helper.prompt('Look'), helper.call('Bash', { command: 'ls' })]),
  });
  const fixture = await fixtureOf(space, space.run.id);
  const messages = await collect(replay(space.write('fixture.jsonl', fixture)));
  expect(messages.map(({ type, parent_tool_use_id: parent }) => (parent ? `${type} in ${parent}` : type))).toEqual([
    ...['system', 'assistant'],
    ...['user', 'assistant', 'user'].map((type) => `${type} in toolu_agent0001`),
    ...['user', 'user', 'assistant', 'result'],
  ]);
  expect(messages.at(-1)).toMatchObject({ subtype: 'success', result: 'Fixed.' });
  const { tokens, costUsd, toolCalls, title } = space.run;
  expect((await imported({ 'b.jsonl': fixture })).run).toMatchObject({
    tokens,
    costUsd,
    toolCalls,
    title,
    deniedCalls: 1,
  });
});

test('a run that shares its file downloads alone, even once the other is deleted', async () => {
  const space = await imported({ 'both.jsonl': simpleRun('run-a1') + simpleRun('run-b1', { command: 'pwd' }) });
  const [{ id }] = await space.runs('id:run-b1');
  const fixture = await fixtureOf(space, id);
  expect(linesOf(fixture).map(({ type }) => type)).toEqual([
    'spoor',
    'system',
    'assistant',
    'user',
    'assistant',
    'result',
  ]);
  expect(fixture).not.toContain('run-a1');
  await space.store.remove({ filter: 'id:run-a1' });
  expect(await fixtureOf(space, id)).toBe(fixture);
});

const PYTHON_AGENT = `
import asyncio
from dataclasses import make_dataclass
from spoor_recorder import Recorder

def make(name, /, **fields):
    return make_dataclass(name, fields)(**fields)

async def query(session):
    yield make("SystemMessage", subtype="init", data={"session_id": session, "cwd": "/shop", "tools": ["Bash"]})
    yield make("AssistantMessage", model="claude-haiku-4-5", content=[make("ToolUseBlock", id="t1", name="Bash", input={"command": "ls"})])
    yield make("UserMessage", content=[make("ToolResultBlock", tool_use_id="t1", content="naïve", is_error=True)])
    yield make("AssistantMessage", model="claude-haiku-4-5", content=[make("TextBlock", text="Fixed.")])
    yield make("ResultMessage", subtype="success", is_error=False, session_id=session, total_cost_usd=0.25, result="Fixed.",
               usage={"input_tokens": 9, "output_tokens": 4})

async def main():
    recorder = Recorder("runs", "fixes", "test_fix[a/b]")
    options = make("ClaudeAgentOptions", allowed_tools=["Bash"], env={"KEY": "not-to-be-saved"})
    for session in ("run-a1", "run-b1"):
        assert len([one async for one in recorder.record(query(session), prompt="Fix it", policy=options)]) == 5
    recorder.result(score=0.5, reason="half")
    recorder.finish(passed=True)

asyncio.run(main())
`;

test('what the Python recorder writes imports as linked runs and results', async () => {
  const { folder, importNames, results, store } = await workspace();
  const env = { PATH: process.env.PATH, HOME: folder, PYTHONPATH: resolve('examples/python') };
  execFileSync('python3', ['-B', '-S', '-c', PYTHON_AGENT], { cwd: folder, env });
  expect((await importNames(['runs'])).flatMap(({ warnings, error }) => error ?? warnings)).toEqual([]);
  const all = await results();
  expect(all).toMatchObject([
    { suite: 'fixes', case: 'test_fix[a/b]', model: 'claude-haiku-4-5', trial: 2, verdict: 'failed', reason: 'half' },
    { trial: 1, verdict: 'passed', costUsd: 0.25, output: 'Fixed.' },
  ]);
  expect(await store.stats()).toMatchObject({ runs: 2, toolErrors: 2, tokens: { input: 18, output: 8 } });
  const run = await store.getRunRecords({ id: all[0].runId });
  expect(run).toMatchObject({ prompt: 'Fix it', cwd: '/shop', policy: { permissions: { allow: ['Bash'] } } });
  expect(buildReplayFixture(run)).not.toContain('not-to-be-saved');
});
