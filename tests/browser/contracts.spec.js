import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { serve, test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';
import { simpleRun } from '../support/lines';

test('the grid follows spoor.yaml, and leads to the runs and the step at fault', async ({ page }) => {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-contracts-'));
  const config = join(folder, 'spoor.yaml');
  writeFileSync(config, '');
  const app = await serve('--config', config);
  try {
    await app.upload(
      'a.jsonl',
      simpleRun('run-a', { command: 'git push', labels: { case: 'pushes', variant: 'bold' } }),
    );
    await app.upload('b.jsonl', simpleRun('run-b', { labels: { case: 'tests', variant: 'careful' } }));
    await visit(page, `${app.url}/permissions/contracts`);
    await expect(page.getByTestId('lead')).toHaveText('No contracts are set.');

    writeFileSync(config, 'contracts:\n  blockedCommands: [git push]\n');
    await expect.poll(async () => (await app.get('stats')).failedRuns).toBe(1);
    await visit(page, `${app.url}/permissions/contracts`);
    await expect(page.getByTestId('lead')).toHaveText('1 of 2 runs broke a contract: blockedCommands.');
    expect((await axeOn(page).include('main').analyze()).violations).toEqual([]);

    await page.getByRole('link', { name: '1 held' }).click();
    await expect(page.getByRole('link', { name: 'tests', exact: true })).toBeVisible();
    await expect(page.getByRole('link', { name: 'pushes', exact: true })).toHaveCount(0);
    await page.goBack();
    await page.getByRole('table', { name: 'Latest violations' }).getByRole('link', { name: 'pushes' }).click();
    await expect(page).toHaveURL(/\/runs\/\w+\?step=\w+/);
    await expect(page.getByText(/is blocked/).first()).toBeVisible();

    writeFileSync(config, 'contracts:\n  blockedComands: [git push]\n');
    await visit(page, `${app.url}/permissions/contracts`);
    const files = page.getByRole('list', { name: 'Configuration files' });
    await expect(files).toContainText('spoor.yaml1 contract for 2 sources');
    await expect(files.getByRole('alert')).toContainText('spoor.yaml:2: unknown key "blockedComands"');
    await files.getByRole('button', { name: 'Clear' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Clear' }).click();
    await expect(page.getByTestId('lead')).toHaveText('No contracts are set.');
    expect((await app.get('stats')).failedRuns).toBe(0);
  } finally {
    await page.close();
    await app.stop();
    rmSync(folder, { recursive: true });
  }
});
