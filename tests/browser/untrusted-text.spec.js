import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { expect } from '@playwright/test';
import { term } from '../../lib/filter/edit';
import { fixture } from '../support/agent-files';
import { test, visit } from '../support/app';
import { hostileFiles } from '../support/hostile';

const spoil = (place) =>
  `${place}"'><img data-injected src=//images.invalid/a onerror=window.ran=1></script><script>window.ran=1</script>![](https://images.invalid/b)[x](javascript:window.ran=1)%zz`;

const ROUTES = readdirSync('app', { recursive: true })
  .filter((path) => path.endsWith('page.tsx'))
  .map((path) => `/${path.replace(/\/?page\.tsx$/, '')}`);

test('on every page, text from files stays text and asks for nothing outside', async ({ page, app }) => {
  const outside = [];
  await page.route(
    (url) => url.origin !== new URL(app.url).origin,
    (route) => {
      outside.push(route.request().url());
      return route.abort();
    },
  );
  for (const [name, content] of Object.entries(hostileFiles(spoil)))
    expect((await app.upload(`<img data-injected src=x>${name}`, content)).status).toBe(200);
  const [a, b] = (await app.get('runs?filter=has:run+status:failed')).runs;
  const queries = {
    '/runs': { filter: term('suite', spoil('suite')) },
    '/runs/compare': { a: a.id, b: b.id },
    '/benchmarks/[suite]/case': { name: spoil('case1') },
    '/benchmarks/[suite]/compare': {
      baseline: term('model', spoil('modela')),
      candidate: term('model', spoil('modelb')),
    },
    '/permissions/suggest': { failed: 'true' },
  };
  const expectInert = async (place) => {
    await expect(page.locator('[aria-busy=true]'), place).toHaveCount(0);
    const live = 'img[data-injected], [onerror], [src*=".invalid"], [href^="javascript:" i]';
    await expect(page.locator(live), place).toHaveCount(0);
    expect(await page.evaluate(() => window.ran), place).toBeUndefined();
  };

  const showingNone = [];
  for (const route of ROUTES) {
    const path = route.replace('[id]', a.id).replace('[suite]', encodeURIComponent(spoil('suite')));
    await visit(page, `${app.url}${path}?${new URLSearchParams(queries[route])}`);
    await expectInert(route);
    if (!(await page.locator('main').textContent()).includes('<img data-injected')) showingNone.push(route);
  }
  // These show what the user wrote, and there is none of that here.
  expect(
    showingNone.filter((route) => !/^\/permissions\/(?:policies|contracts|what-if|coverage)$/.test(route)),
  ).toEqual([]);

  for (const { id } of (await app.get(`runs/${a.id}`)).steps.filter(({ kind }) => kind !== 'event')) {
    await visit(page, `${app.url}/runs/${a.id}?step=${id}`);
    await expectInert(`step ${id}`);
  }
  await visit(page, `${app.url}/runs?filter=onerror`);
  await expect(page.locator('main mark').first()).toHaveText('onerror');
  await expectInert('a search');
  expect(outside).toEqual([]);
});

test('an upload that is said to be too large gets 413 before it is sent', async ({ app }) => {
  for (const path of ['/api/v1/import?name=huge.jsonl', '/v1/traces']) {
    const headers = { 'content-length': 5 * 1024 ** 3, 'content-type': 'application/json' };
    const upload = request(app.url + path, { method: 'POST', headers });
    const response = await new Promise((answered, failed) =>
      upload.on('response', answered).on('error', failed).write('{'),
    );
    expect(response.statusCode).toBe(413);
    expect((await response.toArray()).join('')).toMatch(/huge.jsonl: an upload may be up to 4 GB|more than 64 MB/);
    upload.destroy();
  }
  expect((await app.get('stats')).runs).toBe(0);
});

test("two models' SWE-bench reports count twice, though they are the same bytes and come singly", async ({ app }) => {
  for (const model of ['heron-3.5', 'wren-1'])
    await app.upload(`run/${model}/shop__cart-17/report.json`, fixture('swe-bench/report.json'), '&in-folder=true');
  expect((await app.get('bench')).arms.map(({ model }) => model).sort()).toEqual(['heron-3.5', 'wren-1']);
});
