import { request as httpRequest } from 'node:http';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { serve, test } from '../support/app';
import { jsonl, simpleRun } from '../support/lines';

/** fetch will not send a Host header of the caller's choosing. */
const statusOf = (url, options) =>
  new Promise((answered, failed) =>
    httpRequest(url, options, (response) => answered(response.resume().statusCode))
      .on('error', failed)
      .end(),
  );

test('every route refuses another Host or Origin', async ({ app }) => {
  const routes = [
    ['GET', '/'],
    ['GET', '/icon.svg'],
    ['GET', '/api/v1/stats'],
    ['POST', '/api/v1/reindex'],
    ['POST', '/api/ui/sample'],
  ];
  const foreign = [
    { host: 'site.invalid' },
    { host: 'localhost.site.invalid' },
    { origin: 'http://site.invalid' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
  ];
  for (const [method, path] of routes)
    for (const headers of foreign) expect(await statusOf(app.url + path, { method, headers })).toBe(403);
  expect(await statusOf(`${app.url}/api/v1/reindex`, { method: 'POST', headers: { origin: app.url } })).toBe(200);
  expect((await app.get('stats')).runs).toBe(0);
});

test('pages send a policy that allows nothing from outside and no unmarked script', async ({ app }) => {
  const policy = (await fetch(app.url)).headers.get('content-security-policy');
  expect(policy).toMatch(/^default-src 'self'; script-src 'self' 'nonce-[^']+';/);
  expect(policy).not.toMatch(/https?:|\*/);
});

test('the API imports, reports and deletes', async ({ app }) => {
  const response = await app.upload('a.jsonl.gz', gzipSync(simpleRun('a', { cost: 0.25 })), '&tag=ci');
  expect(await response.json()).toMatchObject({
    files: [{ path: 'a.jsonl.gz', format: 'claude-sdk', runs: 1, error: null }],
  });
  await app.upload('rows', jsonl([{ id: 'x', fine: true, session_id: 'a' }]), '&map=passed=fine&suite=s');
  expect(await app.get('stats?filter=tag:ci')).toMatchObject({ runs: 1, reportedCostUsd: 0.25 });
  expect(await app.get('bench?max-cost-usd=1')).toMatchObject({ recommended: [{ suite: 's' }] });
  const { runs } = await app.get('runs?limit=1');
  expect(await app.get(`runs/${runs[0].id}`)).toMatchObject({
    externalId: 'a',
    status: 'passed',
    steps: [{ tool: 'Bash' }, {}, {}],
  });

  const remove = async (query) => (await fetch(`${app.url}/api/v1/delete?${query}`, { method: 'POST' })).json();
  expect(await remove('filter=suite:s')).toEqual({ runs: 1, results: 1, deleted: false });
  expect(await remove('filter=suite:s&yes')).toEqual({ runs: 1, results: 1, deleted: true });
  expect((await app.get('stats')).runs).toBe(0);
});

test('a wrong call gets its status and its cause', async ({ app }) => {
  const answers = [
    await fetch(`${app.url}/api/v1/stats?filter=modle:x`),
    await fetch(`${app.url}/api/v1/runs/none`),
    await app.upload('a.txt', 'hello'),
  ];
  expect(answers.map(({ status }) => status)).toEqual([400, 404, 422]);
  expect((await answers[0].json()).error).toContain('Did you mean "model"?');
  expect((await answers[2].json()).error).toContain('a.txt: not a known format');
  expect((await fetch(`${app.url}/api/v1/delete?filter=id:*&yes`)).status).toBe(405);
});

test('serve imports its paths first, and a busy port gets one line', async () => {
  const app = await serve(resolve('examples'));
  try {
    expect(await app.get('stats')).toMatchObject({ runs: 4, results: 4 });
    await expect(serve('--port', new URL(app.url).port)).rejects.toThrow(/Port \d+ is in use/);
  } finally {
    await app.stop();
  }
});
