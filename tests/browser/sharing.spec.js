import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';
import { jsonl, simpleRun } from '../support/lines';

const HOSTILE = `"'></pre></title><script>document.title='ran'</script><img src="http://127.0.0.1:1/x" onerror="alert(1)">`;

/** Opens a file from disk, and gives the list of all that its page asks for. */
async function openFromDisk(context, path) {
  const page = await context.newPage();
  const events = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  await page.goto(pathToFileURL(path).href);
  return { report: page, events };
}

async function save(page, name, path) {
  await page.getByRole('button', { name: 'Share' }).click();
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('menuitem', { name }).click()]);
  await download.saveAs(path);
  await expect(page.getByRole('menu')).toHaveCount(0);
}

test('the menu follows the filter, and its report opens from disk with no request', async ({
  page,
  context,
  demo,
}, info) => {
  const stats = await demo.get('stats?filter=status:failed');
  const [html, csv] = [info.outputPath('report.html'), info.outputPath('runs.csv')];
  await visit(page, `${demo.url}/runs?filter=status:failed`);
  await save(page, /^CSV/, csv);
  expect(readFileSync(csv, 'utf8').match(/^\w+,run,/gm)).toHaveLength(stats.runs);
  await save(page, /^Report/, html);

  const { report, events } = await openFromDisk(context, html);
  await expect(report.locator('.figures dd').first()).toHaveText(String(stats.runs));
  await expect(report.locator('article pre').first()).toBeVisible();
  await report.emulateMedia({ colorScheme: 'dark' });
  await expect(report.locator('body')).toHaveCSS('background-color', 'rgb(18, 19, 23)');
  await report.emulateMedia({ media: 'print' });
  await expect(report.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  expect(events).toEqual([pathToFileURL(html).href]);
  expect((await axeOn(report).analyze()).violations).toEqual([]);
});

test('hostile text stays text in the report, and bad requests are refused', async ({ context, app }) => {
  const labels = { suite: HOSTILE, case: HOSTILE, model: HOSTILE, variant: HOSTILE, batch: HOSTILE };
  await app.upload('a.jsonl', simpleRun('run-a', { command: HOSTILE, output: HOSTILE, isError: true }));
  await app.upload('rows.jsonl', jsonl([{ ...labels, passed: false, reason: HOSTILE, session_id: 'run-a' }]));
  const path = join(app.home, 'report.html');
  writeFileSync(path, await (await fetch(`${app.url}/api/v1/report?title=${encodeURIComponent(HOSTILE)}`)).text());
  const { report, events } = await openFromDisk(context, path);
  await expect(report).toHaveTitle(HOSTILE);
  await expect(report.locator('#models h3')).toContainText(HOSTILE);
  await expect(report.locator('article pre').first()).toHaveText(HOSTILE);
  await expect(report.locator('script, img, [onerror]')).toHaveCount(0);
  expect(events).toHaveLength(1);
  for (const query of ['export?format=xml', 'export?filter=cost>lots', 'report?policy=package.json'])
    expect((await fetch(`${app.url}/api/v1/${query}`)).status).toBe(400);
});

test('a report takes a summary, which is never lost, and the findings that are ticked', async ({ page, app }) => {
  await app.upload('a.jsonl', simpleRun('run-a', { cost: 0.5 }));
  const rows = ['Too wordy', 'Too wordy', 'Off topic'].map((reason, index) => ({ case: index, passed: false, reason }));
  await app.upload('rows.jsonl', jsonl(rows));
  const note = { step: null, text: 'Worth a second look', tags: [] };
  await page.request.put(`${app.url}/api/ui/runs/run-a/note`, { data: note });
  const dialog = page.getByRole('dialog', { name: 'Write a report' });
  const summary = dialog.getByRole('textbox', { name: 'Your summary' });
  async function write() {
    await page.getByRole('button', { name: 'Share' }).click();
    await page.getByRole('menuitem', { name: 'Write a report' }).click();
  }
  await visit(page, `${app.url}/failures`);
  await write();
  await summary.fill('Hold the release.');
  await dialog.getByRole('checkbox', { name: 'Off topic' }).uncheck();
  await page.reload();
  await expect(summary).toHaveValue('Hold the release.');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await write();
  await dialog.getByRole('checkbox', { name: 'Cost' }).uncheck();
  await dialog.getByRole('checkbox', { name: note.text }).check();
  const saved = page.waitForEvent('download');
  await summary.press('Control+Enter');
  const html = readFileSync(await (await saved).path(), 'utf8');
  for (const text of ['<p>Hold the release.</p>', 'Too wordy', note.text, 'The author left out: What it cost.'])
    expect(html).toContain(text);
  expect(html).not.toContain('Off topic');
  await write();
  await expect(summary).toHaveValue('Hold the release.');
  await page.keyboard.press('Escape');

  await visit(page, `${app.url}/explore?from=warehouse&filter=store:team+status:failed`);
  await write();
  await expect(summary, 'a summary belongs to its filter').toHaveValue('');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(page.getByRole('menu')).toContainText('this store alone, not all stores');
  await expect(page.getByRole('menuitem', { name: /^CSV/ })).toHaveAttribute('href', /filter=status:failed&/);
});
