import { describe, expect, test } from 'vitest';
import { PRACTICES } from '../../lib/model/practices';
import { bash, edit, gradedRuns, read, times, twoCoders } from '../support/habits';
import { jsonl } from '../support/lines';
import { workspace } from '../support/workspace';

async function open(files) {
  const space = await workspace();
  await space.add(files);
  return space;
}

const listLines = (behaviours) => behaviours.flatMap((one) => [one, ...one.alike]);
const outline = ({ term, baseline, candidate }) => [term, baseline.count, candidate.count];

/** Every figure's filter lists as many runs, and as many passes, as the figure says. */
async function expectExactLinks({ runs }, { behaviours, behaviourBasis }) {
  const halves = listLines(behaviours).flatMap((one) => [one, one.baseline, one.candidate]);
  const groups = [
    behaviourBasis.baseline,
    behaviourBasis.candidate,
    ...halves.flatMap((one) => [one.with, one.without]),
  ];
  expect(groups.length).toBeGreaterThan(2);
  for (const { filter, ...figures } of groups) {
    const listed = await runs(filter);
    const passed = listed.filter(({ status }) => status === 'passed').length;
    expect({ runs: listed.length, passed }, filter).toEqual({ runs: figures.runs, passed: figures.passed });
  }
}

describe('what B does differently', () => {
  test('planted habits come largest first, on the shared cases, with their scores and exact links', async () => {
    const space = await open(twoCoders());
    const found = await space.store.compare({ baseline: 'model:wren', candidate: 'model:heron' });
    expect(found.behaviours.map(outline)).toEqual([
      ['did:test-last', 2, 16],
      ['tool:WebSearch', 12, 0],
      ['tool:Grep', 8, 20],
    ]);
    const [tests] = found.behaviours;
    expect(tests).toMatchObject({
      description: 'Runs tests after its last edit',
      // 14 cases differ, all one way.
      p: 2 / 2 ** 14,
      baseline: { runs: 20, rate: 0.1, with: { passed: 1 } },
      candidate: { runs: 20, rate: 0.8, with: { passed: 15 } },
      with: { runs: 18, passed: 16 },
      without: { runs: 22, passed: 0 },
    });
    expect(tests.alike.map(({ term }) => term).sort()).toEqual(['command:"npm test"', 'did:run-last', 'did:test']);
    expect(found.behaviourBasis.notes.join(' ')).toMatch(
      /paired on 20 cases.*1 result with no recorded steps; 3 runs of cases that the other side lacks.*association/,
    );
    await expectExactLinks(space, found);

    const same = await space.store.compare({ baseline: 'model:heron', candidate: 'model:heron' });
    expect(same.behaviours).toEqual([]);

    const text = (await space.cli(['compare', 'model:wren', 'model:heron'])).stdout;
    expect(text).toContain('What B does differently: B more often runs tests after its last edit (80% against 10%)');
    expect(text).toMatch(/last edit +2 of 20 \(10%\) +16 of 20 \(80%\) +89% of 18 +0% of 22 +did:test-last/);
    const report = (await space.cli(['report', '--out', '-'])).stdout;
    expect(report).toContain('What B does differently in shop');
    expect(report).toMatch(/Calls <code>WebSearch<\/code>.*?12 of 20 \(60%\).*?0 of 20 \(0%\)/);
  });

  test('a difference on three cases is not proved by repeating them', async () => {
    const attempts = ['wren', 'heron'].flatMap((model) =>
      times(30, (index) => ({
        model,
        case: `fix-${index % 3}`,
        trial: Math.floor(index / 3) + 1,
        passed: true,
        calls: [bash(model === 'heron' ? 'make' : 'ls')],
      })),
    );
    const found = await (await open(gradedRuns(attempts))).store.compare({
      baseline: 'model:wren',
      candidate: 'model:heron',
    });
    expect(found.behaviours).toEqual([]);
    expect(found.behaviourBasis.sentence).toBe('With 3 cases, no habit can be told from chance.');
  });

  test('links keep to the counted batch of each arm, across suites and nights', async () => {
    const night = (batch, day, models, command) =>
      models.flatMap((model) =>
        times(8, (index) => ({
          model,
          batch,
          suite: index % 2 ? 'shop' : 'desk',
          case: `fix-${index >> 1}`,
          timestamp: `2026-03-0${day}T10:00:00Z`,
          passed: index > 2,
          calls: [bash(command)],
        })),
      );
    const space = await open(
      gradedRuns([
        ...night('night-1', 1, ['wren', 'heron', 'ibis'], 'python3 app.py'),
        ...night('night-2', 2, ['wren', 'heron'], 'python app.py'),
        ...night('night-3', 3, ['heron'], 'cargo build'),
      ]),
    );
    const latest = await space.store.compare({ baseline: 'model:ibis,wren', candidate: 'model:heron' });
    expect(latest.behaviours.map(outline).sort()).toEqual([
      ['command:"cargo build"', 0, 8],
      ['command:python,python3', 16, 0],
    ]);
    await expectExactLinks(space, latest);
    const nights = await space.store.compare({
      filter: 'model:heron',
      baseline: 'batch:previous',
      candidate: 'batch:latest',
    });
    expect(nights.behaviourBasis).toMatchObject({ cases: 8, baseline: { runs: 8 }, candidate: { runs: 8 } });
    await expectExactLinks(space, nights);
  });

  test('results with scores and no verdicts are contrasted by score, and results with no runs not at all', async () => {
    const rated = (model, score, command) =>
      times(8, (index) => ({ model, case: `essay-${index}`, score, calls: [bash(command)] }));
    const rows = ['ibis', 'kite'].map((model) => ({ suite: 'quiz', model, case: 'a', passed: true }));
    const space = await open({
      ...gradedRuns([...rated('wren', 3, 'ls'), ...rated('heron', 7, 'aspell')]),
      'quiz.jsonl': jsonl(rows),
    });
    const found = await space.store.compare({ baseline: 'model:wren', candidate: 'model:heron' });
    expect(found.behaviours[0]).toMatchObject({
      name: 'aspell',
      with: { passRate: null, meanScore: 7 },
      without: { meanScore: 3 },
    });
    const bare = await space.store.compare({ baseline: 'model:ibis', candidate: 'model:kite' });
    expect(bare).toMatchObject({ behaviours: [], behaviourBasis: { recorded: 0 } });
  });
});

/** A tau2 file in which the user runs `tool` on each of 16 tasks, and the first `failures` leave out a reset. */
function phoneSupport(model, tool, failures, more = 0) {
  const reset = { action_id: 'reset', requestor: 'assistant', name: 'reset_line', arguments: {} };
  const simulations = times(16, (index) => {
    const isFailed = index < failures + more;
    const resets = index >= failures;
    return {
      id: `${model}-${index}`,
      task_id: `task-${index}`,
      trial: 0,
      termination_reason: 'user_stop',
      reward_info: {
        reward: isFailed ? 0 : 1,
        reward_basis: ['DB', 'ACTION'],
        db_check: { db_match: !isFailed, db_reward: isFailed ? 0 : 1 },
        action_checks: [{ action: reset, action_match: resets, action_reward: resets ? 1 : 0 }],
      },
      messages: [
        { role: 'user', content: `No signal on line ${index}.` },
        { role: 'assistant', content: 'Please look at your phone.' },
        { role: 'user', tool_calls: [{ id: 'u1', name: tool, arguments: {}, requestor: 'user' }] },
        { role: 'tool', id: 'u1', requestor: 'user', content: 'No service' },
        { role: 'assistant', tool_calls: [{ id: 'a1', name: resets ? 'reset_line' : 'get_line', arguments: {} }] },
        { role: 'tool', id: 'a1', requestor: 'assistant', content: 'Done' },
        { role: 'user', content: '###STOP###' },
      ],
    };
  });
  const info = { agent_info: { llm: model }, user_info: {}, environment_info: { domain_name: 'phones' } };
  return JSON.stringify({ timestamp: '2026-03-01T10:00:00', info, tasks: [], simulations });
}

test("a user's tools are marked as such, and a check that every failure misses is left out", async () => {
  const space = await open({
    'a.json': phoneSupport('wren', 'check_bars', 12, 2),
    'b.json': phoneSupport('heron', 'check_network', 0, 2),
  });
  const found = await space.store.compare({ baseline: 'model:wren', candidate: 'model:heron' });
  expect(found.behaviours.slice(0, 2).map((one) => [one.kind, one.description, ...outline(one)])).toEqual([
    ['user-tool', 'Has the user run `check_network`', 'user_tool:check_network', 0, 16],
    ['user-tool', 'Has the user run `check_bars`', 'user_tool:check_bars', 16, 0],
  ]);
  const lines = listLines(found.behaviours);
  expect(lines.filter(({ kind }) => kind === 'check').map(outline)).toEqual([['missed:reset_line', 12, 0]]);
  expect(lines.filter(({ kind }) => kind === 'cause').map(({ baseline }) => baseline.count)).toEqual([12]);
  expect(await space.runs('missed:"the database*"')).toHaveLength(16);
  expect(await space.results('missed:reset_line')).toHaveLength(12);
  expect(await space.runs('tool:check_network')).toEqual([]);
  await expectExactLinks(space, found);

  const [wren] = (await space.store.habits({ filter: 'model:wren' })).arms;
  expect(
    listLines([...wren.behaviours, ...wren.leads]).filter(({ kind }) => kind === 'check' || kind === 'cause'),
  ).toEqual([]);
});

describe('what failed runs do differently', () => {
  test('with one trial a case, failed cases are set against passing ones', async () => {
    const space = await open(twoCoders());
    const [heron, wren] = (await space.store.habits({ filter: 'status:failed' })).arms;
    expect(heron.behaviours.map(outline)).toEqual([['did:test-last', 15, 1]]);
    expect(heron.behaviourBasis).toMatchObject({ design: 'cases', baseline: { runs: 15 }, candidate: { runs: 8 } });
    await expectExactLinks(space, heron);
    expect(wren.behaviours).toEqual([]);
    expect(wren.behaviourBasis.sentence).toContain('With only 1 passing run');

    for (const [baseline, candidate] of [
      ['status:passed', 'status:failed'],
      ['status:failed', 'status:passed'],
    ]) {
      const { behaviours } = await space.store.compare({ filter: 'model:heron', baseline, candidate });
      expect(behaviours.map(outline)).toEqual([['did:test-last', 15, 1]]);
    }
    expect((await space.cli(['habits'])).stdout).toContain(
      'shop, heron: A failed run less often runs tests after its last edit (13% against 100%).',
    );
  });

  test('with repeated trials, a habit of the hard cases is not blamed, and one of the failing trials is', async () => {
    // Ten hard cases need `docker` and pass one trial in three. Ten easy ones always pass.
    const attempts = times(60, (index) => {
      const [name, trial] = [index % 20, Math.floor(index / 20) + 1];
      const passed = name >= 10 || trial === 1;
      const calls = [bash(name < 10 ? 'docker ps' : 'ls'), bash(passed ? 'git diff' : 'git stash')];
      return { model: 'heron', case: `fix-${name}`, trial, passed, calls };
    });
    const space = await open(gradedRuns(attempts));
    const [heron] = (await space.store.habits()).arms;
    expect(heron.behaviourBasis).toMatchObject({ design: 'trials', cases: 10 });
    expect(heron.behaviours.map(outline).sort()).toEqual([
      ['command:"git diff"', 10, 0],
      ['command:"git stash"', 0, 20],
    ]);
    await expectExactLinks(space, heron);
  });
});

test('ways of working are read from the order of calls', async () => {
  const write = (name, text = 'x = 1') => bash(`cat > ${name} <<'EOF'\n${text}\nEOF`);
  const fixer = write('fix.py', "open('app.py', 'w').write('x')");
  const runs = {
    careful: [
      [bash('pytest'), read('app.py'), edit('app.py'), bash('pytest')],
      'edit run-first run-last test test-first test-last',
    ],
    hasty: [[bash('pytest'), edit('app.py')], 'edit edit-unread run-first test test-first'],
    'in one line': [[bash('cat app.py'), bash("sed -i 's/a/b/' app.py && pytest")], 'edit run-last test test-last'],
    'tidies up': [
      [read('app.py'), edit('app.py'), bash('pytest'), bash('git diff > change.txt'), read('NEWS.md'), edit('NEWS.md')],
      'edit run-last test test-last',
    ],
    'by script': [
      [bash('cat app.py'), bash('pytest'), fixer, bash('python fix.py'), bash('rm fix.py')],
      'edit run-first test test-first',
    ],
    'only probes': [[write('reproduce.py'), bash('python reproduce.py'), write('try.py'), bash('rm try.py')], ''],
    'a file named debug': [[read('debug.py'), ...times(4, () => edit('debug.py'))], 'edit edit-again'],
    'writes a test': [[write('tests/test_app.py')], 'edit edit-tests'],
    books: [
      [
        ['book_seat', { seat: 1 }],
        ['get_seat', { seat: 1 }],
      ],
      'write-first',
    ],
    'looks first': [
      [
        ['get_seat', { seat: 1 }],
        ['book_seat', { seat: 1 }],
      ],
      '',
    ],
  };
  const space = await open(
    gradedRuns(Object.entries(runs).map(([name, [calls]]) => ({ model: 'wren', case: name, passed: true, calls }))),
  );
  const found = Object.fromEntries(Object.keys(runs).map((name) => [name, []]));
  for (const practice of Object.keys(PRACTICES).sort())
    for (const run of await space.runs(`did:${practice}`)) found[run.case].push(practice);
  for (const [name, [, expected]] of Object.entries(runs)) expect(found[name].join(' '), name).toBe(expected);
});
