import Database from 'better-sqlite3';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findEscape } from '../../lib/features/permissions/arbitrary-code';
import { decide } from '../../lib/features/permissions/decide';
import { NO_RULES } from '../../lib/features/permissions/policy';
import { RuleSet } from '../../lib/features/permissions/rule-set';
import { reindex } from '../../lib/ingest/reread';
import { loadSample } from '../../lib/sample/load';
import { jsonl, transcript } from '../support/lines';
import { BY_RULE, callsWithFolder, policies, runOf, UNAPPROVED } from '../support/permissions';
import { imported, workspace } from '../support/workspace';

const named = (permissions) => ({ name: 'test', layers: [], permissions: { ...NO_RULES, ...permissions } });
const layered = (permissions) => ({
  name: 'test',
  layers: [{ name: 'settings.json', scope: 'project', text: JSON.stringify({ permissions }) }],
});
const counts = ({ ran, errored, denied }) => [ran, errored, denied];

const CODEX = jsonl([
  { type: 'thread.started', thread_id: '0199a213-81c0-7800-8aa1-bbab2a035a53' },
  { type: 'turn.started' },
  {
    type: 'item.completed',
    item: {
      id: 'item_0',
      type: 'command_execution',
      command: "bash -lc 'cargo test && ls'",
      aggregated_output: 'ok',
      exit_code: 0,
      status: 'completed',
    },
  },
  { type: 'turn.completed', usage: { input_tokens: 10, cached_input_tokens: 0, output_tokens: 5 } },
]);

describe('the matrix', () => {
  test('a column that made a call comes before larger ones that made none', async () => {
    const idle = (id) => runOf(id, [], { model: 'idle' });
    const { store } = await imported({ a: idle('a'), b: idle('b'), c: runOf('c', ['make'], { model: 'busy' }) });
    expect((await store.countToolUse()).columns.map(({ value }) => value)).toEqual(['busy', 'idle']);
  });

  test('tells never used from not offered from unknown, and says who refused', async () => {
    const { store } = await imported({
      a: runOf(
        'a',
        [
          ['Bash', 'make', UNAPPROVED],
          ['Bash', 'git push', BY_RULE],
        ],
        { model: 'a' },
      ),
      b: runOf('b', [], { model: 'b', tools: ['Read'] }),
      c: jsonl([transcript('c').reply('hi', { model: 'c' })]),
    });
    const { rows, columns, refusals } = await store.countToolUse();
    expect(columns.map(({ value }) => value)).toEqual(['a', 'b', 'c']);
    expect(rows.map(({ risk, name, cells }) => [risk, name, ...cells.map(({ state }) => state)])).toEqual([
      ['read', 'Read', 'unused', 'unused', 'unknown'],
      ['write', 'Write', 'unused', 'not-offered', 'unknown'],
      ['execute', 'Bash', 'used', 'not-offered', 'unknown'],
    ]);
    expect(rows[2].cells[0]).toMatchObject({ ran: 0, denied: 2, refusals: { approval: 1, rule: 1 } });
    expect(refusals).toEqual([
      { by: 'rule', calls: 1 },
      { by: 'approval', calls: 1 },
    ]);
  });

  test('expands to programs, places, domains and MCP tools, and a cell lists its calls', async () => {
    const made = [
      'git -C src status && timeout 9 npm test | head',
      ['Bash', 'npm test', 'Exit code 1'],
      ...['@/a.ts', '/etc/hosts', '@/.env', '@/.git/config', '../b.ts'].map((path) => ['Read', path]),
      ['WebFetch', 'https://Docs.example.com/a'],
      ['mcp__db__query'],
    ];
    const tools = ['mcp__db__query', 'mcp__db__drop'];
    const { store } = await imported({
      a: runOf('a', made, { tools, labels: { variant: 'v1' } }),
      b: runOf('b', ['npm test'], { tools, permissionMode: 'plan' }),
    });
    const { rows, columns } = await store.countToolUse({ open: 'all', by: 'variant' });
    const uses = Object.fromEntries(
      rows.map((row) => [row.name, Object.fromEntries(row.uses.map((use) => [use.name, counts(use.total)]))]),
    );
    expect(uses).toEqual({
      Read: {
        'outside the project': [2, 0, 0],
        'in the project': [1, 0, 0],
        protected: [1, 0, 0],
        'secret-looking': [1, 0, 0],
      },
      Bash: { 'npm test': [2, 1, 0], 'git status': [1, 0, 0], head: [1, 0, 0] },
      WebFetch: { 'docs.example.com': [1, 0, 0] },
      mcp__db: { query: [1, 0, 0], drop: [0, 0, 0] },
    });
    expect(columns).toEqual([
      { value: 'v1', runs: 1 },
      { value: null, runs: 1 },
    ]);
    expect((await store.countToolUse({ by: 'mode' })).columns.map(({ value }) => value)).toEqual(['default', 'plan']);

    const list = await store.listPermissionCalls({
      filter: 'variant:v1',
      tool: 'Bash',
      use: 'npm test',
      outcome: 'error',
    });
    expect(list).toMatchObject({ calls: 1, runs: 1, items: [{ text: 'npm test', predicted: null }] });
    const [{ runId, step }] = list.items;
    expect((await store.getRun({ id: runId })).steps[step - 1]).toMatchObject({ tool: 'Bash', outcome: 'error' });
  });

  test('shows other agents, whom a replay leaves out', async () => {
    const { store } = await imported({ 'codex.jsonl': CODEX });
    const [row] = (await store.countToolUse()).rows;
    expect([row.risk, ...row.uses.map(({ name }) => name)]).toEqual(['execute', 'cargo test', 'ls']);
    expect(await store.replayPolicy()).toMatchObject({ runs: 0, calls: 0, otherAgentRuns: 1 });
  });
});

describe('replay', () => {
  test('a call is stored and judged once for all folders, and goes with its last run', async () => {
    const long = `echo ${'x'.repeat(900)}`;
    const files = ['a', 'b', 'c'].map((id) => [
      id,
      runOf(id, ['cd @ && make', ['Edit', '@/a.ts'], `make ${id}`, long], {
        cwd: `/tmp/eval-${id}`,
        labels: { policy: { allowedTools: ['Edit'] } },
      }),
    ]);
    const { store, database } = await imported(Object.fromEntries(files));
    const db = new Database(database, { readonly: true });
    const stored = () =>
      ['distinct_calls', 'recorded_policies'].map((table) => db.prepare(`select count(*) from ${table}`).pluck().get());
    expect(await store.replayPolicy()).toMatchObject({ calls: 12, distinctCalls: 6, allow: 6, ask: 6 });
    await reindex(store);
    await store.remove({ filter: 'id:a' });
    expect(stored()).toEqual([5, 1]);
    await store.remove({ filter: 'id:b,c' });
    expect(stored()).toEqual([0, 0]);
    db.close();
  });

  test('a run is judged by its own policy and mode unless another is named', async () => {
    const { store } = await imported({
      a: runOf('a', ['make', ['Write', '@/a']], {
        labels: { policy: { allowedTools: ['Bash(make)'] } },
        permissionMode: 'acceptEdits',
      }),
      b: runOf('b', ['make']),
    });
    expect(await store.replayPolicy()).toMatchObject({ allow: 2, ask: 1, runsWithoutPolicy: 1, disagreements: [] });
    await store.savePolicy(layered({ deny: ['Bash(make:*)'], defaultMode: 'default' }));
    expect(await store.replayPolicy({ policy: 'test' })).toMatchObject({
      deny: 2,
      ask: 1,
      runsWithoutPolicy: 0,
      stoppedRunCount: 2,
    });
    await expect(store.replayPolicy({ policy: 'tset' })).rejects.toThrow(
      'no stored policy called "tset". Did you mean "test"?',
    );
  });

  test('a malformed rule that a run recorded is a finding', async () => {
    const { store } = await imported({ a: runOf('a', ['make'], { labels: { policy: { allow: ['Bash(make'] } } }) });
    expect(await store.measureCoverage()).toMatchObject({
      ask: 1,
      findings: [{ rule: 'Bash(make', message: 'allow[0] is malformed: its bracket is never closed.' }],
    });
  });

  test('coverage counts hits, and finds what is unused, untested, slipped past and at odds with the record', async () => {
    const { store } = await imported({
      a: runOf('a', ['npm test', 'npm test && ruff check', 'git -C /r push', 'rm -fr build', 'ruff format'], {
        model: 'a',
      }),
      b: runOf('b', ['npm test', ['Bash', 'npm test -u', BY_RULE], 'bash -c "cat .env"', 'git log push'], {
        model: 'b',
      }),
    });
    const allow = ['Bash(npm test:*)', 'Bash(git -C:*)', 'Bash(rm:*)', 'Bash(make)'];
    const policy = named({ allow, ask: ['Bash(git push*)'], deny: ['Bash(rm -rf *)', 'Read(.env)', 'WebFetch'] });
    const coverage = await store.measureCoverage({ policy });
    expect(coverage).toMatchObject({ calls: 9, allow: 6, ask: 3, ruleShare: 3 / 8, unpromptedShare: 6 / 9 });
    expect(coverage.rules[0]).toEqual({ list: 'allow', rule: allow[0], calls: 4, runs: 2, cells: [2, 2] });
    expect(coverage.findings.map(({ kind, rule, slips }) => [kind, rule, slips?.map(({ text }) => text)])).toEqual([
      ['risky', 'Bash(rm:*)', undefined],
      ['slipped', 'Bash(git push*)', ['git -C /r push']],
      ['slipped', 'Bash(rm -rf *)', ['rm -fr build']],
      ['slipped', 'Read(.env)', ['bash -c "cat .env"']],
      ['unused', 'Bash(make)', undefined],
      ['untested', 'WebFetch', undefined],
    ]);
    expect(coverage.prompts[0]).toMatchObject({ calls: 2, runs: 1, rules: ['Bash(ruff:*)'] });
    expect((await store.listPermissionCalls({ policy, prompt: coverage.prompts[0].id })).calls).toBe(2);
    expect(coverage.disagreements.filter(({ recorded }) => recorded !== 'ran')).toMatchObject([
      { text: 'npm test -u', decision: 'allow', recorded: 'rule' },
    ]);
  });

  test('what-if names the passing runs that an edit stops, and no others', async () => {
    const { store } = await imported({
      a: runOf('a', ['npm test', 'npm install', 'npm install']),
      b: runOf('b', ['npm test']),
      c: runOf('c', ['npm install'], { failed: true }),
      d: runOf('d', [['Bash', 'npm install', UNAPPROVED], 'make']),
    });
    const edits = '-allow Bash(npm:*)\n+allow Bash(npm test:*)';
    expect(await store.tryPolicyEdits({ policy: named({ allow: ['Bash(npm:*)'] }), edits })).toMatchObject({
      passingRuns: 3,
      changedCalls: 4,
      changes: [{ text: 'npm install', calls: 4, runs: 3, before: { decision: 'allow' }, after: { decision: 'ask' } }],
      stoppedRuns: [{ externalId: 'a', stoppedCalls: 2, call: { text: 'npm install' } }],
      alreadyStoppedRuns: 1,
      hits: { 'allow Bash(npm test:*)': 2 },
    });
  });

  test('what-if follows a change of policy, of filter and of the runs', async () => {
    const space = await imported({ a: runOf('a', ['npm test']), b: runOf('b', ['make'], { failed: true }) });
    const allowed = async (allow, filter) =>
      (await space.store.tryPolicyEdits({ policy: named({ allow }), filter, edits: '+deny Bash' })).before.allow;
    expect(await allowed(['Bash(npm:*)'])).toBe(1);
    expect(await allowed(['Bash'])).toBe(2);
    expect(await allowed(['Bash'], 'status:failed')).toBe(1);
    await space.add({ c: runOf('c', ['make'], { failed: true }) });
    expect(await allowed(['Bash'], 'status:failed')).toBe(2);
  });
});

describe('suggest', () => {
  test('generalises to subcommand and folder, and never to an interpreter', async () => {
    const made = [
      'ls && npm run build -- --watch',
      'timeout 9 python3 -m pytest -q > reports/out.txt',
      'uv run python tools/gen.py 1',
      'python3 -c "print(1)"',
      'cat x | sh',
      'git push origin main',
      'sed -i s/a/b/ src/a/x.ts',
      ...['src/a/x.ts', 'src/b/x.ts', 'src/c/d/x.ts', 'app/[id]/x.ts', 'README.md', '.git/config'].map((path) => [
        'Edit',
        `@/${path}`,
      ]),
      ['Read', '/home/dev/notes/a.md'],
      ['WebFetch', 'https://example.com/a'],
      ['mcp__db__get_row'],
    ];
    const { store } = await imported({ a: runOf('a', made), b: runOf('b', ['make'], { failed: true }) });
    const policy = named({ allow: ['Bash'], deny: ['Read(./.env)'] });
    const { permissions, grants, unallowed, diff, check } = await store.suggestPolicy({ policy });
    expect(permissions.allow).toEqual([
      'Bash(npm run build:*)',
      'Bash(python3 -m pytest:*)',
      'Bash(uv run python tools/gen.py:*)',
      'Edit(./app/\\[id\\]/**)',
      'Edit(./README.md)',
      'Edit(./reports/**)',
      'Edit(./src/**)',
      'mcp__db__get_row',
      'WebFetch(domain:example.com)',
    ]);
    const risky = ['Bash(git push:*)', 'Bash(python3 -c "print(1)")', 'Bash(sed:*)'];
    expect(grants.filter(({ risk }) => risk).map(({ rule }) => rule)).toEqual(risky);
    expect(unallowed.map(({ text }) => text)).toEqual(expect.arrayContaining(['.git/config', 'cat x | sh']));
    expect([diff[0], check]).toMatchObject([
      { isAdded: false, rule: 'Bash' },
      { calls: 16, allow: 10 },
    ]);
    expect((await store.suggestPolicy({ askRisky: true })).permissions.ask).toEqual(expect.arrayContaining(risky));
    expect((await store.suggestPolicy({ allowRisky: true })).check.allow).toBe(13);
    expect((await store.suggestPolicy({ includeFailed: true })).permissions.allow).toContain('Bash(make)');
  });

  test('does not grant what only slipped past a deny rule', async () => {
    const { store } = await imported({ a: runOf('a', ['git -C lib push', 'git -C lib commit -m x']) });
    const { permissions, unallowed } = await store.suggestPolicy({ policy: named({ deny: ['Bash(git push:*)'] }) });
    expect(permissions.allow).toEqual(['Bash(git -C lib commit:*)']);
    expect(unallowed).toMatchObject([{ text: 'git -C lib push', reason: expect.stringContaining('means to stop') }]);
  });

  test('keeps an additional directory that was used, unless something in it was denied', async () => {
    const made = [
      ['Read', '/srv/a/1'],
      ['Read', '/srv/b/1'],
      ['Read', '/srv/b/2', BY_RULE],
    ];
    const { store } = await imported({ a: runOf('a', made) });
    const policy = named({ additionalDirectories: ['/srv/a', '/srv/b', '/srv/c'] });
    expect((await store.suggestPolicy({ policy, allowRisky: true })).permissions).toMatchObject({
      allow: ['Read(//srv/b/1)'],
      additionalDirectories: ['/srv/a'],
    });
  });

  test('narrows around what was denied, even in a failed run, and keeps secrets out', async () => {
    const token = `ghp_${'aB3dE5fG7hJ9'.repeat(3)}`;
    const { store } = await imported({
      a: runOf('a', ['git push origin fix', 'make deploy', `curl -H "Authorization: token ${token}" https://a.com`]),
      b: runOf(
        'b',
        [
          ['Bash', 'git push --force', BY_RULE],
          ['Bash', 'make deploy', UNAPPROVED],
        ],
        { failed: true },
      ),
    });
    const suggestion = await store.suggestPolicy({ allowRisky: true });
    expect(suggestion.permissions.allow).toEqual(['Bash(git push origin fix)']);
    expect(suggestion.unallowed.find(({ text }) => text === 'make deploy').reason).toContain('a call that was denied');
    expect(JSON.stringify(suggestion)).not.toContain(token);
  });
});

test('on generated runs, a replay equals deciding each call, and a suggestion allows every call that it claims to', async () => {
  const FOLDERS = ['/home/dev/shop', '/tmp/eval-1/shop', '/tmp/out/shop'];
  const madeCalls = fc.array(fc.tuple(callsWithFolder, fc.nat(7)), { minLength: 8, maxLength: 14 });
  const suites = fc.sample(fc.tuple(policies, fc.tuple(madeCalls, madeCalls, madeCalls)), { seed: 7, numRuns: 30 });
  const { store, add } = await workspace();
  const text = suites.flatMap(([, runs], suite) =>
    runs.map((made, index) =>
      runOf(
        `s${suite}r${index}`,
        made.map(([{ tool, target }, luck]) => [tool, target, luck ? undefined : BY_RULE]),
        { cwd: FOLDERS[index], labels: { suite: `s${suite}` } },
      ),
    ),
  );
  await add({ 'runs.jsonl': text.join('') });

  for (const [suite, [policy, runs]] of suites.entries()) {
    const all = runs.flatMap((made, index) =>
      made.map(([call, luck]) => ({ ...call, cwd: FOLDERS[index], isDenied: !luck })),
    );
    const allowedBy = (permissions, among, wanted = 'allow') => {
      const rules = new RuleSet(permissions);
      const decisionOf = ({ tool, target, cwd }) =>
        decide(rules, { tool, target: target?.replaceAll('@', cwd) }, { cwd, mode: 'default' }).decision;
      return among.filter((call) => decisionOf(call) === wanted);
    };
    const query = { filter: `suite:s${suite}`, policy: named(policy) };
    const replay = await store.replayPolicy(query);
    for (const decision of ['allow', 'ask', 'deny'])
      expect(replay[decision]).toBe(allowedBy(policy, all, decision).length);

    const { permissions, check, unallowed, totals, curve, ruleLimit } = await store.suggestPolicy(query);
    expect(curve[ruleLimit].seen).toBe(totals.ask + totals.deny);
    const [ran, denied] = [false, true].map((isDenied) => all.filter((call) => call.isDenied === isDenied));
    expect(allowedBy(permissions, ran).length).toBe(check.allow);
    expect(unallowed.reduce((sum, { calls }) => sum + calls, check.allow)).toBe(ran.length);
    expect(allowedBy(permissions, denied, 'deny')).toEqual(denied);
    expect(permissions.deny).toEqual(expect.arrayContaining(policy.deny));
    expect(
      permissions.allow.filter(
        (rule) => rule === 'Bash' || (rule.startsWith('Bash(') && findEscape(rule.slice(5, -1))),
      ),
    ).toEqual([]);
  }
});

test('the sample brings its policy and takes it away, and leaves the user’s own', async () => {
  const { store } = await workspace();
  const names = async () => (await store.listPolicies()).map(({ name }) => name);
  await store.savePolicy(layered({ allow: ['Read'] }));
  await expect(store.savePolicy(layered({}))).rejects.toThrow('already a policy called "test"');
  await loadSample(store);
  expect(await names()).toEqual(['test', 'sample-too-wide']);
  await store.remove({ sample: true });
  expect(await names()).toEqual(['test']);
});

test('the commands take files, lists and stored names, and refuse a malformed rule', async () => {
  const { cli, spoor, write } = await imported({ a: runOf('a', ['npm test', 'git push']) });
  const json = async (...args) => JSON.parse((await cli(['permissions', ...args, '--json'])).stdout);
  write('a.json', JSON.stringify({ permissions: { allow: ['Bash(npm test:*)'] } }));
  await json('save', 'ci', '--policy', 'a.json', '--disallowed-tools', 'Bash(git push:*)');
  expect(await json('replay', '--policy', 'ci')).toMatchObject({ calls: 2, allow: 1, ask: 0, deny: 1, unknown: 0 });
  expect((await cli(['permissions', 'report', '--policy', 'ci'])).stdout).toContain('2 of 2 rules exercised');
  expect(
    JSON.parse((await cli(['permissions', 'suggest', '--policy', 'ci', '--format', 'settings'])).stdout),
  ).toMatchObject({
    permissions: { allow: ['Bash(npm test:*)'], deny: expect.arrayContaining(['Bash(git push:*)']) },
  });
  write('bad.json', '{\n"allowedTools": ["Bash("]}');
  expect(await cli(['permissions', 'replay', '--policy', 'bad.json'])).toMatchObject({
    status: 2,
    stderr: 'error: bad.json:2: allowedTools[0] is "Bash(": its bracket is never closed.\n',
  });

  const question = {
    id: 1,
    cwd: '/p',
    permissions: { deny: ['Bash(rm:*)'] },
    tool: 'Bash',
    input: { command: 'ls; rm a' },
  };
  const decided = spoor(['permissions', 'decide'], jsonl(['{oops', question]));
  expect([decided.status, ...decided.stdout.trim().split('\n').map(JSON.parse)]).toMatchObject([
    2,
    { id: null, decision: 'unknown' },
    { id: 1, decision: 'deny', rule: 'Bash(rm:*)', reason: 'The deny rule Bash(rm:*) covers `rm a`.' },
  ]);
}, 30_000);
