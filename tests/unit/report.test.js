import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COLOURS } from '../../lib/features/sharing/report/style';
import { jsonl, simpleRun } from '../support/lines';
import { sketch } from '../support/results';
import { imported } from '../support/workspace';

const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
const FILES = {
  'a.jsonl': simpleRun('run-a', {
    cost: 0.25,
    command: `git push ${TOKEN}`,
    output: 'fatal: no remote',
    isError: true,
  }),
  'b.jsonl': simpleRun('run-b', { cost: 0.5 }),
  'rows.jsonl': jsonl([
    ...sketch('large', 'PPPPPPPPPP'),
    ...sketch('small', 'PFFFFFFFFF', (index) => (index ? { reason: 'wrong total' } : {})),
  ]),
};

const wordsOf = ({ html }) =>
  html
    .replace(/<style>[^<]*|<[^>]*>/g, ' ')
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, ' ');

test('it gives causes with an example, the verdict, tools, contracts and cost', async () => {
  const { store } = await imported(FILES);
  await store.setContracts({ sets: [{ blockedCommands: ['git push'] }] });
  const words = wordsOf(await store.makeReport());
  for (const expected of [
    'Runs 2 Failed runs 1 50% Test results 20',
    '1 run and 9 other results failed',
    'Result fatal: no remote',
    (await store.bench()).suites[0].sentence,
    'large best 10 of 10 100%',
    'Bash Execute 1 1 0 0',
    'No permission policy was given',
    '1 of 2 runs broke a contract.',
    '$0.75+ in all, as reported, with gaps.',
    'only a lower bound for 20 of the runs and results',
  ])
    expect(words).toContain(expected);
});

test('it calls no arm best that is tied, and sets code as code', async () => {
  const rows = ['a', 'b'].flatMap((model) =>
    [1, 2, 3].map((id) => ({ case: id, model, passed: id > 1 || model === 'a' })),
  );
  const { store } = await imported({ ...FILES, close: jsonl(rows.map((row) => ({ ...row, suite: 'close' }))) });
  await store.setContracts({ sets: [{ blockedCommands: ['git push'] }] });
  const report = await store.makeReport();
  expect(wordsOf(report)).toContain('a tied 3 of 3');
  expect(report.html).toContain('<code>git push</code> is blocked');
});

test('it follows the filter, and says so when nothing matches', async () => {
  const { store } = await imported(FILES);
  expect(wordsOf(await store.makeReport({ filter: 'id:run-b' }))).toMatch(
    /match id:run-b .* Nothing failed.*\$0\.50 in all/,
  );
  expect(wordsOf(await store.makeReport({ filter: 'model:none' }))).toContain('There are no such runs or results.');
});

test('results with no run are shown with expected beside found, and with no word of runs', async () => {
  const rows = [
    { case: 'sum', model: 'm', passed: false, expected: '41', output: '42' },
    { case: 'product', model: 'm', passed: false, expected: '12', output: '7' },
    { case: 'half', model: 'm', passed: true, expected: '3', output: '3' },
  ];
  const { store } = await imported({ 'sums.jsonl': jsonl(rows) });
  const report = await store.makeReport();
  const words = wordsOf(report);
  expect(words).toContain('Test results 3 Failed 2 67%');
  expect(words).toContain('Example Expected Found product m 12 7 sum m 41 42');
  expect(words).not.toMatch(/\bruns?\b|tokens|cost|spent| – /i);
  expect(report.html.match(/(?<=<section id=")\w+/g)).toEqual(['failures', 'models']);
  expect((await store.getReportOutline()).sections).toEqual(['failures', 'suspects', 'changes', 'models']);
});

test('the largest group of a kind gets an example, even if it is the general one', async () => {
  const modules = [...'aaabbbcccdddeeefffghij'];
  const rows = modules.map((name, index) => ({
    case: index,
    passed: false,
    reason: `Traceback (most recent call last):\nModuleNotFoundError: No module named 'lib${name}'`,
  }));
  const { store } = await imported({ 'rows.jsonl': jsonl(rows) });
  const { groups } = await store.getReportOutline();
  expect(groups.map(({ count }) => count)).toEqual([4, 3, 3, 3, 3, 3, 3]);
  expect(groups.map(({ isPicked }) => isPicked)).toEqual([true, true, true, true, true, false, false]);
  expect(wordsOf(await store.makeReport())).toContain('2 more groups 6');
});

test('it takes the author’s summary, and only the sections, groups and notes that were chosen', async () => {
  const { store, results } = await imported(FILES);
  await store.setNote({ id: 'run-a', step: null, text: 'The remote was renamed.', tags: [], author: 'first' });
  await store.setNote({ id: 'run-b', step: null, text: 'Private doubts.', tags: [] });
  const [moved] = await results('status:failed');
  const { group } = await store.reviewFailure({ id: moved.id, name: 'Stale totals', fault: 'grader', author: 'first' });
  expect(wordsOf(await store.makeReport())).not.toMatch(/Summary|renamed|Private/);

  const summary = `Ship <b>large</b>.\nSoon.\n\n- Rotate ${TOKEN}\n- Fix \`sum\``;
  const report = await store.makeReport({ summary, section: ['failures'], group: [group], note: ['run-a'] });
  expect(report.html).toMatch(
    /<p>Ship &#60;b&#62;large&#60;\/b&#62;\.\nSoon\.<\/p><ul><li>Rotate \[redacted[^<]*<\/li><li>Fix <code>sum<\/code><\/li><\/ul>/,
  );
  expect(report.html.match(/(?<=<section id=")\w+/g)).toEqual(['failures', 'notes']);
  const words = wordsOf(report);
  for (const expected of [
    '9 results failed: 8 by the agent’s own mistake and 1 by a fault of the grader. 1 of 9 reviewed',
    'Rejected by the grader 8',
    'Moved to “Stale totals” by first; the rule said “wrong total”.',
    'by first The remote was renamed.',
    'The author left out: Which verdicts are in doubt; Which model is better;',
  ])
    expect(words).toContain(expected);
  expect(words).not.toMatch(/Private|\$0\.75/);
  expect(wordsOf(await store.makeReport({ note: ['all'] }))).toContain('Private doubts.');
  await expect(store.makeReport({ group: ['none'] })).rejects.toThrow('No failure in this filter belongs');
  await expect(store.makeReport({ filter: 'id:run-b', note: ['run-a'] })).rejects.toThrow('No note in this filter');
});

test('the command masks secrets unless told not to, and judges a policy', async () => {
  const { store, spoor, write, folder } = await imported(FILES);
  await store.setContracts({ sets: [{ blockedCommands: ['git push'] }] });
  write('policy.json', JSON.stringify({ permissions: { allow: ['Bash(npm test:*)', 'Bash(python:*)'] } }));
  expect(spoor(['report', '--policy', 'policy.json']).stdout).toBe('Wrote spoor-report.html: 2 runs, 20 results.\n');
  const words = wordsOf({ html: readFileSync(join(folder, 'spoor-report.html'), 'utf8') });
  expect(words).toContain('Of 2 calls, 1 would be allowed (50%), 1 would wait for approval');
  expect(words).toContain('Runs anything allow Bash(python:*)');
  expect(words).toContain('git push [redacted');
  expect(words).not.toContain(TOKEN.slice(0, 10));
  write('summary.txt', 'All is well.');
  const chosen = ['--summary-file', 'summary.txt', '--section', 'failures', '--section', 'cost'];
  const { stdout } = spoor(['report', '--no-mask', '--out', '-', ...chosen]);
  expect(stdout).toContain(TOKEN);
  expect(stdout.match(/(?<=id=")(?:summary|failures|models|cost)/g)).toEqual(['summary', 'failures', 'cost']);
}, 60_000);

test("its colours are the app's", () => {
  const theme = readFileSync('app/globals.css', 'utf8');
  for (const [name, [light, dark]] of Object.entries(COLOURS))
    expect(theme).toContain(`--color-${name}: light-dark(${light}, ${dark});`);
});
