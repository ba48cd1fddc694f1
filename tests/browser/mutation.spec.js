import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { jsonl, simpleRun } from '../support/lines';

test('an unguarded instruction is named, a kill leads to its run, and the run downloads as a fixture', async ({
  page,
  app,
}) => {
  const row = (variant, passed, change) => ({
    ...{ suite: 'review', case: 'sql', model: 'claude-haiku-4-5', batch: 'night', variant, passed },
    session_id: `run-${variant}-1`,
    ...(change && { tags: ['mutant'], details: { mutant: { of: 'current', change } } }),
  });
  const rows = [
    row('current', true),
    row('drop-1', false, 'Dropping “Find flaws.”'),
    row('drop-2', true, 'Dropping “Be brief.”'),
  ];
  await app.upload('runs.jsonl', rows.map(({ session_id }) => simpleRun(session_id)).join(''));
  await app.upload('results.jsonl', jsonl(rows));

  await visit(page, `${app.url}/benchmarks`);
  await expect(page.getByText('Mutation score 50%: 1 of 2 harmful mutants killed.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Unguarded instructions' })).toHaveText(
    'No case notices: Dropping “Be brief.”',
  );
  const kill = page.getByRole('table', { name: 'Mutants against cases' }).getByRole('link', { name: 'kills' });
  const { runs } = await app.get((await kill.getAttribute('href')).slice(1));
  expect(runs).toMatchObject([{ externalId: 'run-drop-1-1' }]);

  await visit(page, `${app.url}/runs/${runs[0].id}`);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: /fixture/i }).click(),
  ]);
  expect(download.suggestedFilename()).toBe('sql.jsonl');
  expect(readFileSync(await download.path(), 'utf8')).toContain('"command":"npm test"');
});
