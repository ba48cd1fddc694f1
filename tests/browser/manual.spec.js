// Runs the commands that the docs show, each in a fresh copy of a folder that holds the files they name.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import { test } from '../support/app.js';
import { jsonl, simpleRun } from '../support/lines.js';
import { zip } from '../support/zip.js';

const PAGES = [
  'README.md',
  'examples/README.md',
  'examples/code-review/README.md',
  ...readdirSync('docs').map((name) => `docs/${name}`),
];
const COMMANDS = PAGES.filter((page) => page.endsWith('.md')).flatMap((page) =>
  [
    ...readFileSync(page, 'utf8').matchAll(
      /^ {4}((?:spoor |curl |claude -p|npm start|node dist\/spoor).*?)(?: +# .*)?$/gm,
    ),
  ].map(([, line]) => line),
);

const MODELS = { review: ['claude-haiku-4-5', 'claude-sonnet-4-5'], 'bug-fixes': ['wren-1', 'heron-3'] };
const ROWS = Object.entries(MODELS).flatMap(([suite, models]) =>
  models.flatMap((model) =>
    ['nightly-40', 'nightly-41'].map((batch) => ({
      suite,
      model,
      batch,
      case: 'sql-1',
      passed: true,
      output: 'Done.',
      metadata: { severity: 'high' },
    })),
  ),
);
const RUN = simpleRun('dddddddd-2222-4333-8444-555555555555', { labels: { case: 'sql-1' } });
const POLICY = JSON.stringify({ permissions: { allow: ['Bash(npm test)'] } });
const FILES = {
  'bin/spoor': `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/spoor.js')}" "$@"\n`,
  'bin/claude': '#!/bin/sh\ncat run.jsonl\n',
  'spoor.yaml': `
gate: { minPassRate: 0.5 }
suites:
  review:
    dataset: cases.jsonl
    models: [claude-haiku-4-5]
    grade: { judge: { criteria: [Names the bug] } }
`,
  'run.jsonl': RUN,
  'runs/run.jsonl': RUN,
  'runs/graded.jsonl': jsonl(ROWS),
  'last-night.jsonl': jsonl(ROWS),
  'cases.jsonl': jsonl([{ id: 'sql-1', input: 'Review it', expected_issues: ['done'] }]),
  'outputs.jsonl': jsonl([{ id: 'sql-1', output: 'Done.' }]),
  'results.csv': 'case,passed\nsql-1,true\n',
  'grades.csv': 'case,is_good,temperature,score\nsql-1,yes,0.2,7\n',
  'ratings.csv': 'case,score\nsql-1,5\nsql-2,2\n',
  'metrics.csv': 'case,bleu,rouge\nsql-1,0.4,0.6\n',
  'answers.jsonl': jsonl([{ case: 'sql-1', label: 'Refusal' }]),
  'results.json': JSON.stringify({ resolved: ['acme__shop-1'], no_generation: [], no_logs: [] }),
  'nightly.zip': zip({ 'run.jsonl': RUN }),
  'tight.json': POLICY,
  '.claude/settings.json': POLICY,
  '.claude/projects/shop/run.jsonl': RUN,
  'eval-output/run.jsonl': RUN,
};

/** Nothing here spends money, opens a browser or listens beyond loopback. */
function harmless(line, app) {
  const command = line
    .replace(/^npm start(?: --)?/, 'spoor serve')
    .replace('node dist/spoor.js', 'spoor')
    .replace('http://127.0.0.1:4747', app.url)
    .replace(/ --host \S+| --port \d+/g, '');
  if (command.startsWith('spoor serve')) return `exec ${command} --port 0 --no-open`;
  return /^spoor (?:run|judge|scan) /.test(command)
    ? `${command} --dry-run`
    : command.replace(/^curl /, 'curl --fail ');
}

async function run(command, cwd, app) {
  const env = {
    PATH: join(cwd, 'bin') + delimiter + process.env.PATH,
    HOME: cwd,
    SPOOR_DB: join(cwd, 'nights.db'),
    SPOOR_URL: app.url,
    GITHUB_STEP_SUMMARY: join(cwd, 'summary.md'),
  };
  const child = spawn('sh', ['-c', command], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => {
      output += chunk;
      if (output.includes('Spoor is running at')) child.kill();
    });
  const [code] = await once(child, 'close');
  return { code: child.killed ? 0 : code, output };
}

test('every command in the docs runs', async ({ app }) => {
  test.setTimeout(300_000);
  const folder = mkdtempSync(join(tmpdir(), 'spoor-manual-'));
  const base = join(folder, 'base');
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(base, name)), { recursive: true });
    writeFileSync(join(base, name), content);
    if (name.startsWith('bin/')) chmodSync(join(base, name), 0o755);
  }
  cpSync('examples', join(base, 'examples'), { recursive: true });
  expect(await run('spoor import runs', base, app)).toMatchObject({ code: 0 });

  const faults = [];
  const waiting = [...new Set(COMMANDS)];
  expect(waiting.length).toBeGreaterThan(30);
  async function work(lane) {
    for (let line = waiting.pop(); line; line = waiting.pop()) {
      const copy = join(folder, `${lane}-${waiting.length}`);
      cpSync(base, copy, { recursive: true });
      const { code, output } = await run(harmless(line, app), copy, app);
      // A gate that fails has still run.
      if (code !== 0 && !(code === 1 && line.startsWith('spoor check'))) faults.push(`${line}\n${output}`);
    }
  }
  await Promise.all([work('a'), work('b')]);
  rmSync(folder, { recursive: true });
  expect(faults).toEqual([]);
});
