import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join, resolve } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { serve } from '../support/app.js';
import { axeOn } from '../support/axe.js';
import { simpleRun } from '../support/lines.js';

const [TOKEN, UPLOAD] = ['the-main-token-of-a-test', 'the-upload-token-of-a-test'];
const ROWS = '{"case":"a","passed":true}\n{"case":"b","passed":false}\n';

const test = base.extend({
  team: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const app = await serve('--token', TOKEN, '--upload-token', UPLOAD);
      await use(app);
      await app.stop();
    },
    { scope: 'worker' },
  ],
});

const ask = (app, path, token, init = {}) =>
  fetch(app.url + path, { ...init, redirect: 'manual', headers: token ? { authorization: `Bearer ${token}` } : {} });

const spoor = (app, ...args) =>
  new Promise((done) =>
    execFile(
      process.execPath,
      [resolve('dist/spoor.js'), ...args],
      { cwd: app.home, env: { HOME: app.home } },
      (error, stdout, stderr) => done({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

test('nothing is served without the token, and the upload token only uploads', async ({ team }) => {
  const post = { method: 'POST', body: ROWS };
  for (const path of ['/', '/api/v1/stats', '/api/ui/revision', '/icon.svg']) {
    const statuses = [null, 'a-wrong-token-of-some-length', UPLOAD, TOKEN].map(
      async (token) => (await ask(team, path, token)).status,
    );
    expect(await Promise.all(statuses), path).toEqual([401, 401, 403, 200]);
  }
  expect((await ask(team, '/api/v1/import?name=rows.jsonl', null, post)).status).toBe(401);
  expect((await ask(team, '/api/v1/import?name=rows.jsonl', UPLOAD, post)).status).toBe(200);
  for (const path of ['/v1/traces', '/v1/logs', '/v1/metrics']) {
    const statuses = ['none', UPLOAD].map(async (token) => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      return (await fetch(team.url + path, { method: 'POST', headers, body: '{}' })).status;
    });
    expect(await Promise.all(statuses), path).toEqual([401, 200]);
  }
  expect((await ask(team, '/api/v1/delete?filter=case:a&yes', UPLOAD, post)).status).toBe(403);
});

test('the upload token neither relabels a stored file nor learns its name', async ({ team }) => {
  const body = simpleRun('private');
  await ask(team, '/api/v1/import?name=secret-project/a.jsonl&suite=own', TOKEN, { method: 'POST', body });
  const guess = '/api/v1/import?name=x.jsonl&suite=defaced&is-upload-only=false';
  for (const sent of [body, body.split('\n')[0]]) {
    const answer = await (await ask(team, guess, UPLOAD, { method: 'POST', body: sent })).json();
    expect(answer.files).toMatchObject([{ status: 'unchanged', runs: 0, sourceId: null }]);
    expect(JSON.stringify(answer)).not.toContain('secret-project');
  }
  const getSuite = async () => (await (await ask(team, '/api/v1/runs/private', TOKEN)).json()).suite;
  expect(await getSuite()).toBe('own');
  await ask(team, guess, TOKEN, { method: 'POST', body });
  expect(await getSuite()).toBe('defaced');
});

test('a browser signs in, and lands on the page that it asked for', async ({ team, page }) => {
  await page.goto(`${team.url}/runs?filter=status:failed`);
  expect((await axeOn(page).analyze()).violations).toEqual([]);
  await page.getByLabel('Token').fill(UPLOAD);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('That token does not open this server.');
  await page.getByLabel('Token').fill(TOKEN);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('combobox', { name: 'Filter' })).toHaveValue('status:failed');
  const session = (await page.context().cookies()).find(({ name }) => name.startsWith('spoor-session'));
  expect(session.httpOnly).toBe(true);
  expect(session.value).not.toContain(TOKEN);
  const extended = `${session.name}=9${session.value}`;
  expect((await fetch(`${team.url}/api/v1/stats`, { headers: { cookie: extended } })).status).toBe(401);
});

test('signing in never leads to another site', async ({ team }) => {
  for (const next of ['//site.invalid', '/\\site.invalid', 'https://site.invalid']) {
    const response = await ask(team, `/sign-in?next=${encodeURIComponent(next)}`, null, {
      method: 'POST',
      body: `token=${TOKEN}`,
    });
    expect(response.headers.get('location')).toBe('/');
  }
});

test('import --to sends a folder through an outage, and backup works while serving', async ({ team }) => {
  mkdirSync(join(team.home, 'night'));
  writeFileSync(join(team.home, 'night', 'small.jsonl'), '{"case":"x","passed":true}\n');
  writeFileSync(join(team.home, 'night', 'notes.txt'), 'not a log');
  let outages = 1;
  const proxy = createServer((incoming, outgoing) => {
    if (outages-- > 0) return void outgoing.writeHead(503).end('<h1>Down</h1>');
    const { method, headers } = incoming;
    incoming.pipe(
      request(team.url + incoming.url, { method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode)),
      ),
    );
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const to = `http://127.0.0.1:${proxy.address().port}`;
  const sent = await spoor(
    team,
    'import',
    'night',
    'gone.jsonl',
    '--to',
    to,
    '--token',
    UPLOAD,
    '--batch',
    'n7',
    '--json',
  );
  const refused = await spoor(team, 'import', 'night', '--to', to);
  proxy.close();

  expect(sent.stderr).toContain('HTTP 503; trying again');
  expect(JSON.parse(sent.stdout).files.map(({ path, status }) => [path, status])).toEqual([
    ['night/notes.txt', 'skipped'],
    ['night/small.jsonl', 'imported'],
    ['gone.jsonl', 'failed'],
  ]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('needs its token') });

  expect((await spoor(team, 'backup', 'copy.db')).status).toBe(0);
  expect(existsSync(join(team.home, 'copy.db'))).toBe(true);
  expect((await spoor(team, 'backup', 'copy.db')).stderr).toContain('--force');
  const { arms } = JSON.parse((await spoor(team, 'bench', '--db', 'copy.db', '--filter', 'batch:n7', '--json')).stdout);
  expect(arms).toMatchObject([{ suite: 'night', model: 'small', batch: 'n7', passed: 1 }]);
});
