// Each check makes an installed Spoor load a library that it does not load at its start.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { tar, workbook } from '../support/containers.js';
import { jsonl, simpleRun, transcript, usage } from '../support/lines.js';
import { messagesApi } from '../support/messages-api.js';

const ask = async ({ spoor }, ...args) => JSON.parse(await spoor([...args, '--json']));
const write = ({ cwd }, name, content) => writeFileSync(join(cwd, name), content);

async function imports(install) {
  cpSync('examples/sdk-runs', join(install.cwd, 'runs'), { recursive: true });
  cpSync('examples/results.jsonl', join(install.cwd, 'runs/results.jsonl'));
  const { files } = await ask(install, 'import', 'runs');
  assert.equal(files.filter(({ status }) => status === 'imported').length, 5);
}

async function containers(install) {
  const rows = [
    ['Case', 'Passed'],
    ['a', true],
    ['b', false],
  ];
  write(install, 'sheet.xlsx', workbook({ Sheet1: rows }));
  write(install, 'night.tar', await tar({ 'run.jsonl': simpleRun('run-in-a-tar') }));
  cpSync('tests/fixtures/formats/inspect/pantry-zstd.eval', join(install.cwd, 'zstd.eval'));
  const names = ['sheet.xlsx', 'night.tar', 'zstd.eval'];
  const { files } = await ask(install, 'import', ...names, '--db', 'containers.db');
  for (const name of names)
    assert(
      files.some(({ path, runs, results }) => path.startsWith(name) && runs + results > 0),
      `${name} was not read`,
    );
}

async function parquet(install) {
  await install.spoor(['export', '--table', 'results', '--out', 'results.parquet']);
  const { files } = await ask(install, 'import', 'results.parquet', '--map', 'passed=verdict', '--db', 'parquet.db');
  assert.equal(files[0].results, 4);
}

async function prices(install) {
  write(install, 'unpriced.jsonl', jsonl([transcript('a').reply('hi', { tokens: usage(0, 100_000) })]));
  await install.spoor(['import', 'unpriced.jsonl', '--db', 'prices.db']);
  // Haiku 4.5 costs $5 for a million output tokens.
  assert.equal((await ask(install, 'stats', '--db', 'prices.db')).costUsd, 0.5);
}

async function statistics(install) {
  const rows = [0.1, 0.5, 0.6].flatMap((score, n) => [
    { suite: 'sums', case: `c${n}`, model: 'a', passed: false, score: 0, cost_usd: 1 },
    { suite: 'sums', case: `c${n}`, model: 'b', passed: true, score, cost_usd: 1 + score },
  ]);
  write(install, 'sums.jsonl', jsonl(rows));
  await install.spoor(['import', 'sums.jsonl']);
  const { p, costUsd } = await ask(install, 'compare', 'model:a', 'model:b');
  // The sign test gives 2 × 0.5³. The costs rise by 0.4 ± 4.303 × 0.1528.
  assert.deepEqual(
    [p, costUsd.interval[1]].map((figure) => figure.toFixed(3)),
    ['0.250', '1.057'],
  );
}

async function sql(install) {
  assert.deepEqual((await ask(install, 'sql', 'select count(*) from runs')).rows, [[4]]);
}

async function mcp({ node, bin, cwd, env }) {
  const client = new Client({ name: 'check', version: '1' });
  await client.connect(new StdioClientTransport({ command: node, args: [bin, 'mcp'], cwd, env }));
  const reply = client.callTool({ name: 'sql', arguments: { query: 'select count(*) from runs' } });
  assert.match((await reply.finally(() => client.close())).content[0].text, /^\[4\]$/m);
}

async function hook(install) {
  write(install, 'hook.yaml', 'contracts: { blockedCommands: [git push] }');
  const call = { hook_event_name: 'PreToolUse', session_id: 's', cwd: install.cwd, tool_name: 'Bash' };
  const input = JSON.stringify({ ...call, tool_input: { command: 'ls && git push' } });
  const { hookSpecificOutput } = JSON.parse(await install.spoor(['hook', '--config', 'hook.yaml'], { input }));
  assert.match(hookSpecificOutput.permissionDecisionReason, /git push/);
}

async function schemas(install) {
  const drafts = ['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'];
  const contracts = drafts.map(($schema) => ({ output: { schema: { $schema, required: ['sum'] } } }));
  write(install, 'schemas.yaml', JSON.stringify({ contracts }));
  write(install, 'answer.jsonl', simpleRun('run-with-json', { result: { result: '{"total":3}' } }));
  await assert.rejects(install.spoor(['check', 'answer.jsonl', '--config', 'schemas.yaml']), {
    code: 1,
    stdout: /must have required property 'sum'/,
  });
}

async function modelClients(install) {
  const api = await messagesApi(
    () => '{"criteria":[{"number":1,"reasoning":"a","score":1}],"reasoning":"a","score":1}',
  );
  const judge = ['judge', '--filter', 'case:success', '--criterion', 'Is brief'];
  try {
    await install.spoor(judge, { env: api.env });
    await install.spoor([...judge, '--model', 'local', '--base-url', `${api.env.ANTHROPIC_BASE_URL}/v1`]);
  } finally {
    api.close();
  }
  assert.deepEqual(
    api.requests.map(({ body }) => body.model),
    ['claude-haiku-4-5', 'local'],
  );
}

async function postgres(install) {
  let greeting = '';
  const server = createServer((socket) =>
    socket.once('data', (bytes) => {
      greeting = String(bytes);
      socket.end();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const push = install.spoor(['push', `postgres://tester@127.0.0.1:${server.address().port}/evals`]);
  await assert.rejects(
    push.finally(() => server.close()),
    { stderr: /cannot connect/ },
  );
  assert.match(greeting, /tester/);
}

async function testing({ run }) {
  const use = "console.log((await replay('runs/success.jsonl')({ prompt: 'a' }).next()).value.type)";
  for (const load of ["require('spoor/testing')", "await import('spoor/testing')"])
    assert.equal(await run(['-e', `(async () => { const { replay } = ${load}; ${use} })()`]), 'system\n');
}

/** In order, since the later ones read what the first imported. */
export const COMMAND_CHECKS = [
  imports,
  containers,
  parquet,
  prices,
  sql,
  mcp,
  statistics,
  hook,
  schemas,
  modelClients,
  postgres,
  testing,
];
