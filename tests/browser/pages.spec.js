import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';

/** Read from the folder, so that a new page can't be missed. */
const ROUTES = readdirSync('app', { recursive: true })
  .filter((file) => basename(file) === 'page.tsx')
  .map((file) => `/${dirname(file).replaceAll(sep, '/')}`.replace('/.', '/'));

function addressOf(route, run) {
  const query = { '/runs/compare': `?a=${run.id}`, '/benchmarks/[suite]/case': `?name=${run.case}` }[route] ?? '';
  const path = route.replace('[id]', run.id).replace('[suite]', run.suite);
  expect(path, 'a new kind of address needs an example here').not.toContain('[');
  return path + query;
}

async function seriousFindings(axe) {
  const { violations } = await axe.analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

// The `page` fixture fails a test on any console error.
for (const route of ROUTES) {
  test(`${route} is accessible and fits, wide and light, narrow and dark`, async ({ page, demo }) => {
    const [run] = (await demo.get('runs?filter=ending:max_turns suite:bug-fixes')).runs;
    const scrollsSideways = () => page.locator('main').evaluate((main) => main.scrollWidth > main.clientWidth);
    await visit(page, demo.url + addressOf(route, run));
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    await expect(page.locator('main h1')).not.toHaveText(/can't be shown|could not be loaded|nothing here/);
    expect(await seriousFindings(axeOn(page))).toEqual([]);
    expect(await scrollsSideways()).toBe(false);

    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 768, height: 900 });
    await expect.poll(scrollsSideways).toBe(false);
    // The rules that a theme or a width can break.
    const rules = ['color-contrast', 'link-in-text-block', 'scrollable-region-focusable', 'link-name', 'button-name'];
    expect(await seriousFindings(axeOn(page).withRules(rules))).toEqual([]);
  });
}

test('with nothing imported, every page says how to begin', async ({ app }) => {
  // Policies can be added before any run.
  for (const route of ROUTES.filter((route) => route !== '/permissions/policies')) {
    const response = await fetch(app.url + addressOf(route, { id: 'none', suite: 'none', case: 'none' }));
    expect(await response.text(), route).toContain('Load sample data');
  }
});

test('a clipped text shows whole in a tooltip', async ({ page, app }) => {
  const suite = 'a-suite-whose-name-is-far-too-long-for-its-column';
  await app.upload('results.jsonl', JSON.stringify({ suite, case: 'a', model: 'm', passed: true }));
  await visit(page, `${app.url}/results`);
  const cell = page.getByRole('cell', { name: suite });
  await cell.hover();
  await expect(cell).toHaveAttribute('title', suite);
});

test('the run list and a case export every row', async ({ page, demo }) => {
  async function exportedRows(address) {
    await visit(page, demo.url + address);
    await page.getByRole('button', { name: 'Export the table' }).click();
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'Save as Markdown' }).click(),
    ]);
    return readFileSync(await file.path(), 'utf8')
      .trim()
      .split('\n')
      .slice(2);
  }
  const { total, runs } = await demo.get('runs?filter=suite:bug-fixes');
  expect(total).toBeGreaterThan(50);
  expect(await exportedRows('/runs?filter=suite:bug-fixes')).toHaveLength(total);

  const attempts = await exportedRows(addressOf('/benchmarks/[suite]/case', runs[0]));
  expect(attempts).toHaveLength(await page.getByRole('article').count());
  for (const row of attempts) expect(row).toContain(runs[0].case);
});

test('a bar leads to the runs behind it', async ({ page, demo }) => {
  await visit(page, `${demo.url}/usage?filter=suite:bug-fixes`);
  await page.getByLabel('Cost over time').locator('.recharts-bar-rectangle path').first().hover();
  await expect(page.locator('.recharts-tooltip-wrapper:visible')).toContainText('heron-3');
  await page.mouse.down();
  await page.mouse.up();
  await expect(page.getByTestId('lead')).toContainText('60 runs match.');
});

test('the chosen theme outlasts a reload', async ({ page, demo }) => {
  await visit(page, demo.url);
  await page.getByRole('button', { name: 'Switch theme' }).click();
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(18, 19, 23)');
});

test('a long read shows how far it has come, over the page, until it ends', async ({ page, demo }) => {
  expect(await (await page.request.get(`${demo.url}/api/ui/progress`)).json()).toBeInstanceOf(Array);
  let json = [{ seconds: 3, progress: { task: 'Replaying runs', done: 40_000, total: 100_000 } }];
  await page.route('**/api/ui/progress', (route) => route.fulfill({ json }));
  await visit(page, `${demo.url}/sources`);
  await expect(page.getByTestId('work')).toContainText('Replaying runs: 40,000 of 100,000');
  await expect(page.getByRole('progressbar', { name: 'Work in progress' })).toHaveAttribute('value', '40000');
  json = [];
  await expect(page.getByTestId('work')).toHaveCount(0);
});
