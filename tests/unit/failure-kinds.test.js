import { describe, expect, test } from 'vitest';
import { adviseOnUnexplained } from '../../lib/features/failures/groups/unexplained';
import { describeFailures, describeLargest, nameAmongSiblings } from '../../lib/features/failures/words';
import { jsonl, simpleRun } from '../support/lines';
import { imported } from '../support/workspace';

/** `size` results of one arm, of which the first fail as given. */
const arm = (labels, size, failures) =>
  Array.from({ length: size }, (_, index) => ({
    ...{ suite: 's', case: `c${index}`, passed: index >= failures.length },
    ...labels,
    ...failures[index],
  }));
const [RUDE, VAGUE, DOWN, SILENT] = [
  { reason: 'rude' },
  { reason: 'vague' },
  { error: 'API Error: 529 overloaded' },
  {},
];
const night = (...arms) => imported({ 'rows.jsonl': jsonl(arms) });
const ratesOf = ({ arms }) => arms.map(({ model, count, graded, rate }) => [model, count, graded, rate]);

test('kinds add up their groups, and each opens exactly its failures', async () => {
  const space = await night(arm({ model: 'heron' }, 10, [RUDE, RUDE, VAGUE, DOWN, DOWN, SILENT]));
  const { kinds, groups } = await space.store.reportFailures();
  expect(kinds.map(({ kind, fault, count, groups: ids }) => [kind, fault, count, ids.length])).toEqual([
    ['grader', 'agent', 3, 2],
    ['api', 'environment', 2, 1],
    ['unexplained', 'unknown', 1, 1],
  ]);
  for (const { kind, fault, count } of kinds) {
    expect(await space.results(`kind:${kind}`)).toHaveLength(count);
    expect(await space.results(`fault:${fault}`)).toHaveLength(count);
  }
  for (const { id, count } of groups) expect(await space.results(`group:${id}`)).toHaveLength(count);
  const { stdout } = await space.cli(['failures']);
  expect(stdout).toMatch(/^grader +3 +50% +30% .*Rejected by the grader\n {2}\w{10} +2 +33% +20% .* rude$/m);
  expect(stdout).toContain('To explain them, import a `reason`');
});

test('a rate is of the arm’s graded attempts in the suites concerned, whatever verdict the filter asks for', async () => {
  const { store } = await night(
    arm({ model: 'heron' }, 10, [RUDE, RUDE, VAGUE]),
    arm({ model: 'wren' }, 4, [VAGUE]),
    arm({ model: 'heron', suite: 'other' }, 30, []),
    arm({ model: 'owl', suite: 'other' }, 5, []),
    { suite: 's', case: 'left out', model: 'heron', passed: 'skipped' },
  );
  for (const filter of ['', 'status:failed', 'verdict:failed', 'kind:grader', '-status:passed fault:agent']) {
    const { kinds, groups } = await store.groupFailures({ filter });
    expect(ratesOf(kinds[0])).toEqual([
      ['heron', 3, 10, 0.3],
      ['wren', 1, 4, 0.25],
    ]);
    expect(ratesOf(groups.find(({ title }) => title === 'rude'))).toEqual([
      ['heron', 2, 10, 0.2],
      ['wren', 0, 4, 0],
    ]);
  }
});

test('runs with no verdict have no rate', async () => {
  const { store } = await imported({
    'a.jsonl': simpleRun('a', { result: { subtype: 'error_max_turns', is_error: true } }),
  });
  expect((await store.groupFailures()).groups[0].arms).toMatchObject([{ count: 1, graded: 0, rate: null }]);
});

// biome-ignore format: a table reads best a row a line
test.each([
  [[SILENT], '1 result failed, for no known reason.', ''],
  [[DOWN, DOWN], '2 results failed, both by a fault of the environment.', ''],
  [[RUDE, RUDE, VAGUE], '3 results failed, all by the agent’s own mistake.', ''],
  [[RUDE, DOWN, SILENT, SILENT], '4 results failed: 1 by the agent’s own mistake, 1 by a fault of the environment and 2 for no known reason.', ''],
  [[RUDE, DOWN, DOWN], '3 results failed: 1 by the agent’s own mistake and 2 by a fault of the environment.', expect.stringMatching(/^The most common known cause, with 2, is “.*overloaded.*”\.$/)],
])('the opening sentence holds on lopsided data (%#)', async (failures, lead, largest) => {
  const summary = await (await night(arm({}, 5, failures))).store.groupFailures();
  expect([describeFailures(summary), describeLargest(summary)]).toEqual([lead, largest]);
});

test('the unexplained are told which file would explain them, unless it is there', () => {
  expect(
    adviseOnUnexplained([
      { grader: 'harbor', count: 3, hasEvidence: false },
      { grader: 'harbor', count: 2, hasEvidence: true },
    ]),
  ).toEqual([
    expect.stringMatching(/^3 of these: .*verifier\/test-stdout\.txt/),
    expect.stringMatching(/^2 of these: .*is on file/),
  ]);
});

test('a general group comes last and says that it holds the others', async () => {
  const modules = ['yaml', 'yaml', 'yaml', 'zod', 'lxml', 'chalk', 'rich'];
  const { store } = await imported({
    'runs.jsonl': modules
      .map((name, n) => simpleRun(`run-${n}`, { command: 'make', output: `No module named '${name}'`, isError: true }))
      .join(''),
    'rows.jsonl': jsonl(modules.map((_, n) => ({ case: `c${n}`, passed: false, session_id: `run-${n}` }))),
  });
  const { kinds, groups } = await store.groupFailures();
  expect(
    kinds[0].groups.map((id) =>
      nameAmongSiblings(
        groups.find((group) => group.id === id),
        groups,
      ),
    ),
  ).toEqual(["No module named 'yaml'", 'Others: A module was not found']);
});

describe('suspects', () => {
  const attempt = (name, model, missed, trial = 1) => ({
    ...{ suite: 's', case: name, model, trial, passed: missed.length === 0 },
    checks: ['total', 'tax'].map((check) => ({
      name: check,
      passed: !missed.includes(check),
      expected: 40,
      found: missed.includes(check) ? 120 : 40,
    })),
  });

  test('a case is suspect only if every attempt of two arms or more misses one check', async () => {
    const space = await night(
      [
        attempt('same', 'heron', ['total', 'tax']),
        attempt('same', 'heron', ['total'], 2),
        attempt('same', 'wren', ['total']),
      ],
      [attempt('different', 'heron', ['total']), attempt('different', 'wren', ['tax'])],
      [
        attempt('one pass', 'heron', ['total']),
        attempt('one pass', 'wren', ['total']),
        attempt('one pass', 'wren', [], 2),
      ],
      [attempt('one arm', 'heron', ['total']), attempt('one arm', 'heron', ['total'], 2)],
    );
    const sentence = 'Both arms failed `total`, in all 3 attempts.';
    for (const filter of ['', 'status:failed'])
      expect((await space.store.reportFailures({ filter })).suspectCases).toMatchObject([
        { case: 'same', kind: 'same-check', checks: ['total'], count: 3, arms: 2, sentence },
      ]);
    expect((await space.cli(['failures'])).stdout).toContain(`Suspect cases\ns  same  ${sentence}`);
    const { html } = await space.store.makeReport();
    expect(html).toContain('Both arms failed <code>total</code>');
    expect(html).toMatch(/<code>(?:total|tax)<\/code><\/td><td class="text">40<\/td><td class="text">120</);
    expect((await space.store.groupFailures()).groups.map(({ inPassingRuns }) => inPassingRuns)).not.toContain(0);
  });

  test('a case whose grader broke is suspect with one arm', async () => {
    const { store } = await night(
      arm({}, 3, [{ passed: undefined, error: 'RewardFileNotFoundError: No reward file found' }]),
    );
    expect((await store.reportFailures()).suspectCases).toMatchObject([
      { case: 'c0', kind: 'broken-grader', count: 1 },
    ]);
  });

  test('a suspect pass is listed when nothing failed', async () => {
    const space = await imported({
      'run.jsonl': simpleRun('lucky', { command: 'echo 1 > /logs/verifier/reward.txt' }),
      'rows.jsonl': jsonl([{ case: 'sweep', passed: true, session_id: 'lucky' }]),
    });
    expect((await space.store.reportFailures()).suspectPasses).toMatchObject([
      { externalId: 'lucky', case: 'sweep', kind: 'wrote-reward' },
    ]);
    expect((await space.cli(['failures'])).stdout).toMatch(
      /^Nothing failed\. 1 pass is suspect\.\n\nSuspect passes\n.*Wrote the reward file/,
    );
    expect((await space.store.makeReport()).html).toContain('Wrote the reward file');
    expect((await space.store.reportFailures({ filter: 'case:other' })).suspectPasses).toEqual([]);
  });
});
