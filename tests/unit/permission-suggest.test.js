import { describe, expect, test } from 'vitest';
import { decide } from '../../lib/features/permissions/decide';
import { RuleSet } from '../../lib/features/permissions/rule-set';
import { jsonl } from '../support/lines';
import { BY_RULE, runOf, UNAPPROVED } from '../support/permissions';
import { imported } from '../support/workspace';

const BY_PERSON = "The user doesn't want to proceed with this tool use.";
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const load = (runs) =>
  imported({ 'runs.jsonl': runs.map(([made, options], index) => runOf(`r${index}`, made, options)).join('') });
const decisionOf = (permissions, tool, target) =>
  decide(new RuleSet(permissions), { tool, target }, { cwd: '/home/ann/shop', mode: 'default' }).decision;

/** Ten sessions that share four habits, each with five commands of its own. */
const SESSIONS = times(10, (run) => [
  [
    ...times(6, (file) => ['Edit', `@/pkg/part${run}/file${file}.go`]),
    ...times(4, () => 'mise run lint'),
    ...times(2, (index) => `go test -run Test${index}`),
    'git push origin fix',
    'git -C @ log',
    `gh api repos/o/r/pulls/${1000 + run}/comments`,
    ...times(5, (index) => `tool${run}${'abcde'[index]}`),
  ],
]);

describe('for everyday sessions', () => {
  test('the habits are allowed, and the curve leads to the replay', async () => {
    const { store } = await load(SESSIONS);
    const { permissions, curve, totals, stoppedShare, passingRuns, filter } = await store.suggestPolicy();
    expect(permissions.allow).toEqual(['Bash(go test:*)', 'Bash(mise run lint:*)', 'Edit(./**/*.go)']);
    expect(curve.slice(0, 5).map(({ seen }) => seen)).toEqual([200, 140, 100, 80, 79]);
    // A rule for one session's own command helps no other session.
    expect(curve.at(-1).unseen).toBe(80);
    expect([stoppedShare, passingRuns]).toEqual([{ unseen: 0.4, seen: 0.4, before: 1 }, 0]);
    expect(decisionOf(permissions, 'Edit', '.github/actions/check/main.go')).toBe('ask');
    const { findings } = await store.measureCoverage({ policy: { name: 'file', layers: [], permissions } });
    expect(findings.filter(({ kind }) => kind === 'shadowed' || kind === 'never-matches')).toEqual([]);
    expect(await store.replayPolicy({ filter, policy: { name: 'file', layers: [], permissions } })).toMatchObject(
      totals,
    );
  });

  test('every point of the curve is what a replay of that many rules gives, though a later rule overlaps', async () => {
    const edit = (name) => ['Edit', `@/services-of-billing/${name}`];
    const { store } = await load(
      SESSIONS.map(([made], run) => [
        [...made, edit('a.go'), edit('b.go'), ...(run ? [] : [edit('Makefile'), edit('Makefile')])],
      ]),
    );
    const { curve, stoppedShare } = await store.suggestPolicy();
    expect(stoppedShare).toMatchObject({ seen: 82 / 222, unseen: 82 / 222 });
    const { permissions } = await store.suggestPolicy({ maxRules: curve.length });
    expect(permissions.allow).toContain('Edit(./services-of-billing/**)');
    for (const { rules, seen } of curve.slice(1, 5))
      expect((await store.suggestPolicy({ maxRules: rules })).totals.ask).toBe(seen);
  });

  test('the command takes a limit, ticks and unticks, and the estimate follows', async () => {
    const { cli } = await load(SESSIONS);
    const suggest = (...flags) => cli(['permissions', 'suggest', ...flags]);
    const flags = ['--max-rules', '2', '--tick', 'Bash(git push:*)', '--untick', 'Edit(./**/*.go)'];
    expect(JSON.parse((await suggest(...flags, '--json')).stdout)).toMatchObject({
      permissions: { allow: ['Bash(git push:*)', 'Bash(mise run lint:*)'] },
      stoppedShare: { unseen: 0.75, seen: 0.75 },
    });
    expect((await suggest()).stdout).toMatch(/^With 3 allow rules, about 40(\.0)?% of calls in a new session/);
    expect(await suggest('--tick', 'Bash(')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('never closed'),
    });
  }, 30_000);

  test('a wider rule of the user’s replaces those that it covers', async () => {
    const { store } = await load([[['go test ./...', 'go vet']]]);
    const { permissions, grants } = await store.suggestPolicy({ edits: '+allow Bash(go:*)' });
    expect(permissions.allow).toEqual(['Bash(go:*)']);
    expect(grants.map(({ coveredBy, hazard }) => coveredBy ?? hazard.class)).toEqual([
      'Bash(go:*)',
      'Bash(go:*)',
      'arbitrary-code',
    ]);
  });
});

test('a person’s refusal is weighed against approvals, and can be overruled', async () => {
  const refused = (command) => ['Bash', command, BY_PERSON];
  const { store } = await load([[['npm test', 'npm test', refused('npm test'), 'make docs', refused('make docs')]]]);
  const { permissions, grants } = await store.suggestPolicy();
  expect(permissions.allow).toEqual(['Bash(npm test:*)']);
  expect(grants.at(-1)).toMatchObject({ rule: 'Bash(make docs:*)', isTicked: false, calls: 1, declined: 1 });
  expect((await store.suggestPolicy({ edits: '+allow Bash(make docs:*)' })).totals).toMatchObject({ allow: 5, ask: 0 });
});

test('what a rule denied stays denied, even where it would need no rule', async () => {
  const denied = [
    ['Bash', 'cat .env'],
    ['Read', '.env'],
    ['Read', 'private/plan.md'],
    ['Bash', 'git log -p'],
  ];
  const { store } = await load([[['npm test']], [denied.map((call) => [...call, BY_RULE]), { failed: true }]]);
  const { permissions, ruleDenials } = await store.suggestPolicy();
  expect(denied.map((call) => decisionOf(permissions, ...call))).toEqual(['deny', 'deny', 'deny', 'deny']);
  expect(ruleDenials).toEqual({ calls: 4, lifted: 0 });
  expect((await store.suggestPolicy({ edits: '-deny Read(./.env)' })).ruleDenials.lifted).toBe(2);
});

test('checkouts and worktrees are one project, and an unrelated folder is another', async () => {
  const work = [['Edit', '@/src/cart.ts'], ['Read', '@/src/price.ts'], 'npm test'];
  const { store } = await load([
    [work, { cwd: '/home/ann/shop' }],
    [['npm run lint'], { cwd: '/home/ann/shop/.worktrees/fix-1' }],
    [work, { cwd: '/Users/bo/code/shop-copy' }],
    [[['Edit', '@/src/index.ts'], 'cargo test'], { cwd: '/home/ann/blog' }],
  ]);
  const shop = await store.suggestPolicy();
  expect(shop.projects).toEqual([
    { name: 'shop', runs: 3, folders: 2 },
    { name: 'blog', runs: 1, folders: 1 },
  ]);
  expect(shop.permissions.allow).toEqual(['Bash(npm run lint:*)', 'Bash(npm test:*)', 'Edit(./src/**)']);
  expect((await store.replayPolicy({ filter: shop.filter })).runs).toBe(3);
  expect((await store.suggestPolicy({ project: 'blog' })).permissions.allow).toEqual([
    'Bash(cargo test:*)',
    'Edit(./src/**)',
  ]);
  await expect(store.suggestPolicy({ project: 'nope' })).rejects.toThrow('They have shop, blog');
});

test('graded runs get all that the passing ones did, however many rules that takes', async () => {
  const runs = [
    [true, [...times(45, (index) => `tool${index}`), ['Read', '@/.env']]],
    [true, ['rm -rf build']],
    [false, ['make other', ['Bash', 'tool1', UNAPPROVED]]],
    [null, ['make unjudged']],
  ];
  const toRun = ([, made], index) =>
    runOf(`r${index}`, made, { cwd: `/tmp/eval-${index}/work`, labels: { suite: 'tasks' } });
  const toResult = ([passed], index) => ({
    suite: 'tasks',
    case: `c${index}`,
    model: 'm',
    passed,
    session_id: `r${index}`,
  });
  const { store } = await imported({
    'runs.jsonl': runs.map(toRun).join(''),
    'graded.jsonl': jsonl(runs.slice(0, 3).map(toResult)),
  });
  const suggestion = await store.suggestPolicy();
  expect(suggestion).toMatchObject({
    isGraded: true,
    runs: 2,
    stoppedRunCount: 1,
    leftOut: { failed: 1, noVerdict: 1 },
  });
  expect(suggestion.permissions.allow).toHaveLength(45);
  expect(await store.suggestPolicy({ allowRisky: true })).toMatchObject({ stoppedRunCount: 0, check: { allow: 47 } });
});

test('a garbled command gets no rule', async () => {
  const { store } = await load([[[':) done', ':The end', ', then', 'coqc a.v']]]);
  expect((await store.suggestPolicy()).permissions.allow).toEqual(['Bash(coqc:*)']);
});
