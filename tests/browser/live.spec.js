import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { goTo, test, visit } from '../support/app.js';
import { jsonl, stream } from '../support/lines.js';

test('a log folder is read only when asked, and its run grows on an open page that keeps its place', async ({
  app,
  page,
}) => {
  const say = stream('cccccccc-2222-4333-8444-555555555555', { start: Date.now() - 600_000 });
  const calls = (count) => Array.from({ length: count }, (_, n) => say.call('Bash', { command: `make part-${n}` }));
  const folder = join(app.home, '.claude', 'projects', 'shop');
  const file = join(folder, 'run.jsonl');
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, jsonl([say.init(), say.prompt('Build it all'), calls(80)]));

  await visit(page, `${app.url}/runs`);
  await expect(page.getByRole('listitem').filter({ hasText: 'Codex' })).toContainText('Not found');
  expect((await app.get('stats')).runs).toBe(0);
  await page.getByRole('button', { name: 'Read and follow Claude Code' }).click();
  await expect(page.getByRole('table', { name: 'Runs' })).toContainText('Running');

  await page.getByRole('link', { name: 'Build it all' }).click();
  const steps = page.getByRole('listbox', { name: 'Steps' });
  await steps.getByRole('option', { name: /part-3 / }).click();
  await expect(page).toHaveURL(/step=/);
  await steps.evaluate((list) => list.scrollTo(0, 56));
  const more = jsonl([calls(5), say.result()]);
  appendFileSync(file, more.slice(0, 100));
  appendFileSync(file, more.slice(100));
  await expect(page.getByTestId('run-figures')).toContainText('85 calls');
  await expect(page.locator('main header').first()).toContainText('Completed');
  await expect(steps.getByRole('option', { selected: true })).toContainText('make part-3');
  expect(await steps.evaluate((list) => list.scrollTop)).toBe(56);
  await expect(page).toHaveURL(/step=/);

  await goTo(page, 'Sources');
  await expect(page.getByRole('listitem').filter({ hasText: 'Claude Code' })).toContainText('Following');
});
