import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { emptyDatabase } from './empty-database.js';

/** Starts the built `spoor serve` on a free port, with a home and a database of its own. */
export async function serve(...args) {
  const home = mkdtempSync(join(tmpdir(), 'spoor-app-'));
  const child = spawn(process.execPath, [resolve('dist/spoor.js'), 'serve', '--port', '0', '--no-open', ...args], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, TZ: 'UTC' },
  });
  const exited = once(child, 'exit');
  let output = '';
  const url = await new Promise((found, failed) => {
    const read = (chunk) => {
      output += chunk;
      const match = /running at (\S+)\n/.exec(output);
      if (match) found(match[1]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exited.then(() => failed(new Error(`spoor serve stopped:\n${output}`)));
  });
  return {
    url,
    home,
    isRunning: () => !child.killed && child.exitCode === null,
    getOutput: () => output,
    upload: (name, body, query = '') =>
      fetch(`${url}/api/v1/import?name=${encodeURIComponent(name)}${query}`, { method: 'POST', body }),
    get: async (path) => (await fetch(`${url}/api/v1/${path}`)).json(),
    async stop() {
      child.kill();
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}

// A page that outlived its data or its server would report lost requests.
const closePages = (browser) =>
  Promise.all(browser.contexts().flatMap((context) => context.pages().map((page) => page.close())));

/**
 * `app` is an empty Spoor, and `demo` a shared one with the sample data. Any page error or outside request fails a test.
 * Starting a server costs more than most tests do, so `app` is emptied and used again. It is replaced after a test that
 * stopped it or wrote to its home, since it may then be following a folder or a spoor.yaml.
 */
export const test = base.extend({
  spare: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const spare = [];
      await use(spare);
      await spare.pop()?.stop();
    },
    { scope: 'worker' },
  ],
  async app({ browser, spare }, use) {
    const app = spare.pop() ?? (await serve('--db', 'spoor.db'));
    await use(app);
    await closePages(browser);
    if (!app.isRunning() || readdirSync(app.home).some((name) => !name.startsWith('spoor.db'))) return app.stop();
    spare.push(app);
    emptyDatabase(join(app.home, 'spoor.db'));
  },
  demo: [
    async ({ browser }, use) => {
      const demo = await serve('--demo');
      await use(demo);
      await closePages(browser);
      await demo.stop();
    },
    { scope: 'worker' },
  ],
  async page({ page }, use) {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    // 422 is how an upload is told that its columns are uncertain, and some tests stop the server under an open page.
    page.on(
      'console',
      (message) =>
        message.type() === 'error' &&
        !/status of 422|CONNECTION_(?:REFUSED|RESET)|EMPTY_RESPONSE|INCOMPLETE_CHUNKED/.test(message.text()) &&
        faults.push(`${message.text()} ${message.location().url}`),
    );
    page.on(
      'request',
      (request) => !/^(?:http:\/\/127\.0\.0\.1:|data:)/.test(request.url()) && faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function visit(page, url) {
  await page.goto(url);
  const heading = page.locator('main h1');
  await heading.waitFor();
  // React marks an element once it has taken it over from the server's HTML; keys and drops work from then on.
  await expect
    .poll(() => heading.evaluate((element) => Object.keys(element).some((key) => key.startsWith('__reactFiber'))))
    .toBe(true);
  await page.evaluate(() => new Promise((idle) => requestIdleCallback(idle)));
}

export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, content] of entries) transfer.items.add(new File([content], name));
    return transfer;
  }, Object.entries(files));
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

export async function applyFilter(page, filter) {
  await page.getByRole('combobox', { name: 'Filter' }).fill(filter);
  await page.keyboard.press('Enter');
}

export const goTo = (page, name) => page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();
