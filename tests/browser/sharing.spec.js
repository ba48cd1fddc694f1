import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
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
  expect((await new AxeBuilder({ page: report }).analyze()).violations).toEqual([]);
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
