import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonl, simpleRun, stream, T0, usage } from '../support/lines';
import { RATES, reading, running, session, sessionLines } from '../support/priced';
import { imported, workspace } from '../support/workspace';

const { input, output, read, write } = RATES;
const nanos = (usd) => Math.round(usd * 1e9);
const sum = (lines) => lines.reduce((total, line) => total + nanos(line?.costUsd ?? 0), 0);
const find = (lines, name) => lines.find((line) => line.name === name);
const costOf = (lines, name) => find(lines, name)?.costUsd ?? 0;
const close = (usd) => expect.closeTo(usd, 7);
const long = (letter, tokens) => letter.repeat(tokens * 4);

async function attribute(turns, options) {
  const { store } = await imported({ 'a.jsonl': session('a', turns, options) });
  return store.getCost();
}

test('a step pays for every later call that carries it, by the recorded growth and not by its length', async () => {
  const report = await attribute([
    { prompt: 10_000, tools: [reading('a.js', long('a', 1000))] },
    { prompt: 13_000, tools: [running('cd src && timeout 60 npm test | tail', long('b', 1000))] },
    { prompt: 13_500, output: 10 },
  ]);
  expect(report.files.lines).toMatchObject([
    { name: 'a.js', tokens: 3000, costUsd: close(3000 * (write + read)), isEstimate: true, places: [{ steps: [2] }] },
  ]);
  expect(report.commands.lines).toMatchObject([{ name: 'npm test', tokens: 500, costUsd: close(500 * write) }]);
  expect(costOf(report.parts, 'start') + costOf(report.parts, 'prompts')).toEqual(close(10_000 * (write + 2 * read)));
  expect(costOf(report.parts, 'replies')).toEqual(close(10 * output));
  expect(find(report.parts, 'unattributed')).toBeUndefined();
});

test('parallel results share the growth by their length, and growth that no text explains is set apart', async () => {
  const report = await attribute([
    { prompt: 5000, tools: [reading('a.js', long('a', 9000)), reading('b.js', long('b', 3000))] },
    { prompt: 21_000, tools: [reading('c.js', 'tiny')] },
    { prompt: 41_000 },
  ]);
  const [a, b, c] = report.files.lines.map(({ tokens }) => tokens);
  expect([a + b, a / b]).toEqual([16_000, expect.closeTo(3, 0)]);
  expect(c).toBeLessThan(200);
  expect(find(report.parts, 'hidden-context').tokens).toBe(20_000 - c);
});

test('a compaction ends what a step pays, and a cut with no compaction drops the oldest result', async () => {
  const opening = [
    { prompt: 10_000, tools: [reading('old.js', long('a', 8000))] },
    { prompt: 18_000, tools: [reading('new.js', long('b', 6000))] },
    { prompt: 24_000 },
  ];
  const compacted = await attribute([...opening, { prompt: 11_000, read: 0, isCompacted: true }, { prompt: 11_000 }]);
  expect(costOf(compacted.files.lines, 'old.js')).toEqual(close(8000 * (write + read)));
  expect(find(compacted.parts, 'summaries').tokens).toBeCloseTo(1000, -2);
  expect(compacted.patterns.map(({ name }) => name)).toEqual(['large-results']);

  const cut = await attribute([...opening, { prompt: 16_000 }]);
  expect(costOf(cut.files.lines, 'old.js')).toBeCloseTo(8000 * (write + read), 5);
  expect(costOf(cut.files.lines, 'new.js')).toBeCloseTo(6000 * (write + read), 5);
});

test.each([
  ['after a pause', { pauseMinutes: 6 }, false, 'idle-cache', write],
  ['with no pause', {}, false, 'cache-misses', write],
  ['within the life of a one-hour cache', { pauseMinutes: 30 }, true, 'cache-misses', 2 * input],
  ['after a one-hour cache expired', { pauseMinutes: 61 }, true, 'idle-cache', 2 * input],
])('a cache rewrite %s costs its excess over a read', async (_, gap, isLongLived, name, rate) => {
  const turns = [{ prompt: 15_000 }, { prompt: 15_010, read: 5000, ...gap }, { prompt: 15_020 }];
  const { savings } = await attribute(turns.map((turn) => ({ ...turn, isLongLived })));
  expect(savings).toMatchObject([{ name, count: 1, tokens: 10_000, costUsd: close(10_000 * (rate - read)) }]);
  expect(savings[0].places[0].steps).toEqual([gap.pauseMinutes ? 4 : 3]);
});

test('a run with no cache is told what one would save', async () => {
  const { savings } = await attribute([{ prompt: 5000 }, { prompt: 5020 }, { prompt: 5040 }], { isCached: false });
  expect(savings).toMatchObject([{ name: 'no-cache', count: 2, costUsd: close(10_020 * (input - read)) }]);
});

test('a read is a repeat only while the context holds the same result', async () => {
  const [first, edited] = [reading('a.js', long('a', 500)), reading('a.js', long('b', 500))];
  const { patterns } = await attribute([
    { prompt: 3000, tools: [first] },
    { prompt: 3500, tools: [first] },
    { prompt: 4000, tools: [edited] },
    { prompt: 4500 },
    { prompt: 3200, isCompacted: true, tools: [edited] },
    { prompt: 3700 },
  ]);
  expect(patterns).toMatchObject([
    { name: 'repeated-reads', count: 1, costUsd: close(500 * (write + read)), places: [{ steps: [3] }] },
  ]);
});

test('a loop costs its later rounds, and carrying them, once', async () => {
  const poll = [running('gh run view', long('p', 100))];
  const rounds = [3000, 3100, 3200].map((prompt) => ({ prompt, tools: poll }));
  const { patterns } = await attribute([...rounds, { prompt: 3300 }]);
  const calls = (3000 + 3100) * read + 200 * write;
  expect(patterns).toMatchObject([{ name: 'loops', count: 1, costUsd: close(calls + 100 * read + 100 * write) }]);
});

test('the three largest savings lead, and each counts only what lies beyond its limit', async () => {
  const { savings, patterns } = await attribute([
    { prompt: 30_000, tools: [running('git diff', long('d', 80_000))] },
    { prompt: 110_000 },
    { prompt: 110_010, read: 100_000 },
    { prompt: 110_020, read: 30_000, pauseMinutes: 10 },
  ]);
  expect(savings.map(({ name }) => name)).toEqual(['large-results', 'idle-cache', 'long-context']);
  expect(savings[0].finding).toBe('1 tool result ran past 2k tokens: `git diff` 100%.');
  expect(savings[0].tokens).toBeCloseTo(78_000, -2);
  expect(savings[2].costUsd).toBeCloseTo(10_000 * (2 * write + read), 3);
  expect(costOf(patterns, 'large-start')).toBeCloseTo(10_000 * (write + 3 * read), 4);
});

test('a subagent has a context of its own', async () => {
  const { store } = await imported({
    'a.jsonl': session('a', [
      { prompt: 4000, tools: [['Task', { prompt: 'Go' }, 'Found.']] },
      { prompt: 4050 },
      { prompt: 4060 },
    ]),
    'a/subagents/agent-b.jsonl': session(
      'a',
      [{ prompt: 2000, tools: [reading('big.js', long('a', 900))] }, { prompt: 3000 }],
      { agentId: 'b', start: T0 + 2000 },
    ),
  });
  const { files, patterns, savings } = await store.getCost();
  expect(files.lines).toMatchObject([{ name: 'big.js', costUsd: close(1000 * write) }]);
  expect(patterns).toMatchObject([
    { name: 'subagents', costUsd: close(3000 * write + 2000 * read), places: [{ steps: [2] }] },
  ]);
  expect(savings).toEqual([]);
});

test('a resumed session pays for carrying what it copied, and not for the copied calls', async () => {
  const first = [{ prompt: 4000, tools: [reading('a.js', long('a', 900))] }, { prompt: 5000 }];
  const copied = first.map((turn) => ({ ...turn, of: 'a' }));
  const { store } = await imported({
    'a.jsonl': session('a', first),
    'b.jsonl': session('b', [...copied, { prompt: 5010 }], { start: T0 + 60_000 }),
  });
  const resumed = await store.getRunCost({ id: 'b' });
  expect(resumed.costUsd).toEqual(close(5000 * read + 10 * write));
  expect(resumed.tools).toMatchObject([{ name: 'Read', calls: 0, cost: { costUsd: close(1000 * read) } }]);
  const behind = await store.listCostRuns({ view: 'file', name: 'a.js' });
  expect(behind.runs.map(({ costUsd }) => costUsd)).toEqual([close(1000 * write), close(1000 * read)]);
  expect(await store.getRunCost({ id: 'c' })).toBeNull();
});

test('a cost with no usage by call is unattributed, and failures are set against the dearest pass', async () => {
  const bare = (id, cost) => {
    const say = stream(id);
    return jsonl([say.init(), say.reply('Done.', { tokens: {} }), say.result({ total_cost_usd: cost })]);
  };
  const costs = [...Array(10).fill(0.5), 2, 0.25];
  const rows = costs.map((_, index) => ({ case: `c${index}`, passed: index < 10, session_id: `s${index}` }));
  const { store } = await imported({
    ...Object.fromEntries(costs.map((cost, index) => [`s${index}.jsonl`, bare(`s${index}`, cost)])),
    'rows.jsonl': jsonl([...rows, { case: 'alone', passed: false, cost_usd: 1 }]),
  });
  const { parts, savings } = await store.getCost();
  expect(parts).toMatchObject([{ name: 'unattributed', costUsd: 8.25, share: 1, isEstimate: false }]);
  expect(savings).toMatchObject([{ name: 'failed-runs', costUsd: 3.25, count: 3, runs: 2, isEstimate: false }]);
  expect(savings[0].advice).toContain(
    'A budget of $0.50 a run, which no passing run exceeded, would have saved $1.50.',
  );
});

test('tools are ranked by their total time, with or without a cost', async () => {
  const say = stream('a');
  const slow = say.call('Bash', { command: 'make' });
  slow[1].timestamp = new Date(Date.parse(slow[0].timestamp) + 9000).toISOString();
  const lines = [
    slow,
    say.call('Read', { file_path: 'a' }),
    say.call('Read', { file_path: 'b' }, 'gone', { isError: true }),
  ];
  const { store } = await imported({
    'a.jsonl': jsonl([say.init(), lines]).replaceAll('claude-haiku-4-5', 'unlisted'),
  });
  expect(await store.getCost()).toMatchObject({
    costUsd: null,
    parts: [],
    tools: [
      { name: 'Bash', calls: 1, errors: 0, totalMs: 9000, maxMs: 9000, cost: null },
      { name: 'Read', calls: 2, errors: 1, totalMs: 2000, p50Ms: 1000, cost: null },
    ],
  });
});

test.each([
  ["sed -n '1,80p' ./src/a.py", 'sed', 'src/a.py'],
  ['cd /x && head -n 20 a.py', 'head', 'a.py'],
  ["cat > b.py <<'EOF'\nprint(1)\nEOF", 'cat', 'b.py'],
  ['cat a.py b.py', 'cat', undefined],
  ['CI=1 sudo git -C src log | head -5', 'git log', undefined],
  ['echo hi', 'echo', undefined],
])('%s is put down to %s and %s', async (line, command, file) => {
  const { commands, files } = await attribute([{ prompt: 2000, tools: [running(line)] }, { prompt: 2050 }]);
  expect([commands.lines[0].name, files.lines[0]?.name]).toEqual([command, file]);
});

const anyTurn = fc.record(
  {
    prompt: fc.integer({ min: 1, max: 250_000 }),
    read: fc.nat(250_000),
    output: fc.nat(9000),
    tools: fc.array(fc.constantFrom(reading('a.js', long('a', 3000)), reading('b.js'), running('ls'), running('')), {
      maxLength: 2,
    }),
    isCompacted: fc.constant(true),
    isLongLived: fc.boolean(),
    pauseMinutes: fc.nat(90),
    model: fc.constantFrom('claude-sonnet-4-5', 'claude-opus-4-5', 'unlisted'),
  },
  { requiredKeys: ['prompt'] },
);
const anyTurns = fc.array(anyTurn, { minLength: 1, maxLength: 8 });
const anyJob = fc.record({
  turns: anyTurns,
  forks: fc.array(fc.tuple(fc.nat(8), anyTurns), { maxLength: 2 }),
  subagent: anyTurns,
  reported: fc.double({ min: 0, max: 3, noNaN: true }),
});

function writeJob(name, { turns, forks, subagent, reported }) {
  const files = [
    session(name, turns),
    session(name, subagent, { agentId: 'sub' }),
    ...forks.map(([shared, own], index) =>
      session(`${name}f${index}`, [...turns.slice(0, shared).map((turn) => ({ ...turn, of: name })), ...own], {
        start: T0 + 1000,
      }),
    ),
    simpleRun(`${name}s`, { cost: reported, result: { usage: usage(7, 3) } }),
    jsonl(sessionLines(`${name}g`, subagent)),
    jsonl([
      { case: name, passed: false, session_id: `${name}g`, cost_usd: reported },
      { case: `${name}-alone`, passed: reported > 1, cost_usd: reported / 7 },
    ]),
  ];
  return Object.fromEntries(files.map((text, index) => [`${name}-${index}.jsonl`, text]));
}

test('for any filter, the parts add up to the total of stats, and the tools to their part', async () => {
  const { store, add, runs } = await workspace();
  const jobs = fc.sample(anyJob, { seed: 18, numRuns: 15 });
  await add(Object.assign({}, ...jobs.map((job, index) => writeJob(`job${index}x`, job))));
  const ids = (await runs()).map(({ id }) => `id:${id}`);
  expect(ids.length).toBeGreaterThan(45);
  for (const filter of ['', 'status:failed', 'has:compaction', 'tool:Bash', 'cost>1', 'model:none', ...ids]) {
    const [report, stats] = [await store.getCost({ filter, limit: 1 }), await store.stats({ filter })];
    const { parts, patterns, tools, commands, files } = report;
    expect(report.costUsd, filter).toBe(stats.costUsd);
    expect(sum(parts), filter).toBe(nanos(stats.costUsd ?? 0));
    expect(sum(tools.map(({ cost }) => cost)), filter).toBe(nanos(costOf(parts, 'tools')));
    for (const line of [...parts, ...patterns])
      expect([line.costUsd > 0, line.share < 1 + 1e-6], line.name).toEqual([true, true]);
    expect(sum([...commands.lines, commands.others, ...files.lines, files.others])).toBeLessThan(
      nanos(costOf(parts, 'tools')) + 200,
    );
    const failed = await store.stats({ filter: `${filter} status:failed` });
    expect(costOf(patterns, 'failed-runs'), filter).toBe(failed.costUsd ?? 0);
  }
  // Every call of a transcript has counts, so the sum must not be made up by the remainder.
  const { parts } = await store.getCost({ filter: '-has:result -id:*s' });
  expect(find(parts, 'unattributed')).toBeUndefined();
  expect(parts.length).toBeGreaterThan(4);
});

test('spoor cost prints the savings with their steps, and names a run that is not there', async () => {
  const turns = [{ prompt: 15_000 }, { prompt: 15_010, read: 0, pauseMinutes: 9 }];
  const { cli, run } = await imported({ 'a.jsonl': session('a', turns) });
  const { stdout } = await cli(['cost', 'a']);
  expect(stdout).toContain('1. Cache rewrites after idle gaps: ~$0.017 (46%)');
  expect(stdout).toContain(`run ${run.id}, step 4`);
  expect(await cli(['cost', 'b'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No run has the id "b"'),
  });
});
