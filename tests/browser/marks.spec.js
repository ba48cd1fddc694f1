// What holds on every page, tried on a store of awkward names and times.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { expect } from '@playwright/test';
import { suiteUrl, url } from '../../components/ui/urls';
import { applyFilter, serve, test, visit } from '../support/app';
import { AWKWARD_CONFIG, awkwardFiles, LONG_CASES, ODD_NAMES, SONNET } from '../support/awkward';
import { collectLinks } from '../support/marks/collect';
import { collectExports, findExportFaults } from '../support/marks/exports';
import { createWalk } from '../support/marks/walk';

/** Read from the folder, so that a new page can't be missed. A run's own pages, where a review leads, are left out. */
const PAGES = readdirSync('app', { recursive: true })
  .filter((file) => basename(file) === 'page.tsx')
  .map((file) => `/${dirname(file).replaceAll(sep, '/')}`.replace('/.', '/'))
  .filter((route) => !route.startsWith('/runs/') && route !== '/failures/review')
  .map((route) => url(route.replace('[suite]', 'shop'), route.endsWith('/case') ? { name: LONG_CASES[0] } : {}));

const CHART_VIEWS = ['/usage?split=project&interval=day&tz=Asia/Kolkata', '/benchmarks/shared'];
const OTHER_VIEWS = [
  ...['scored', 'scored/compare', 'shared/compare', 'sho*'].map((path) => `/benchmarks/${path}`),
  '/benchmarks/shop/compare?baseline=batch:night-1&candidate=batch==latest',
  '/benchmarks?filter=after:2026-03-03',
  '/usage?split=suite&filter=-has:run',
  '/runs?filter=tool:bash',
  ...['tool', 'case', 'day', 'cause', 'meta:area', 'batch'].map((by) => `/explore?by=${by}`),
  '/explore?by=suite&by=model&chart=heat',
  '/explore?by=model&chart=bars&measure=cost',
  '/permissions?by=case&open=all',
  '/failures?kind=grader',
];

/** A dash, or what a program prints for a missing value, among words. */
const UNKNOWN_IN_WORDS = /\b(?:NaN|undefined|null|Infinity)\b|(?:^|[\s(])–(?:[).,;]| \p{L})|\p{L} –$/u;

let folder;
let app;
test.describe.configure({ mode: 'default' });
test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'spoor-marks-'));
  writeFileSync(join(folder, 'spoor.yaml'), AWKWARD_CONFIG);
  app = await serve('--db', join(folder, 'awkward.db'), '--config', join(folder, 'spoor.yaml'));
  for (const [name, text] of Object.entries(awkwardFiles())) expect((await app.upload(name, text)).status).toBe(200);
});
test.afterAll(async () => {
  await app.stop();
  rmSync(folder, { recursive: true, force: true });
});

/** Runs in the browser: the names in each table that are cut off, or that read alike though they differ. */
const findAlikeNames = (names) =>
  [...document.querySelectorAll('main table')].flatMap((table) => {
    const shown = [...table.querySelectorAll('span[title]')].filter(({ title }) => names.includes(title));
    const isAlike = (one) => shown.some((other) => other.title !== one.title && other.textContent === one.textContent);
    const isCut = (one) => [one, one.closest('th, td')].some((box) => box.scrollWidth > box.clientWidth + 1);
    const faulty = shown.some(({ title }) => title !== shown[0].title)
      ? shown.filter((one) => isAlike(one) || isCut(one))
      : [];
    return faulty.map(({ textContent }) => `${table.ariaLabel}: ${textContent}`);
  });

test('on every page, each mark opens its own list, each table exports, and all fits a phone', async ({ page }) => {
  test.slow();
  const walk = createWalk(app.url, join(folder, 'awkward.db'));
  const [faults, charts, tables] = [[], new Set(), new Set()];
  async function check(address, found) {
    await walk.check(address, found);
    for (const { chart } of found.links) if (chart) charts.add(chart);
    faults.push(...found.sentences.filter((text) => UNKNOWN_IN_WORDS.test(text)).map((text) => `${address}: ${text}`));
    faults.push(...found.cells.filter((text) => /NaN|undefined/.test(text)).map((text) => `${address}: ${text}`));
  }
  for (const address of [...PAGES, ...CHART_VIEWS]) {
    await page.setViewportSize({ width: 1440, height: 900 });
    await visit(page, app.url + address);
    await expect(page.locator('[aria-busy=true], .recharts-wrapper:not(:has(svg a))')).toHaveCount(0);
    await expect(page.getByText(/^Assessing/)).toHaveCount(0);
    await check(address, await page.evaluate(collectLinks));
    if (!PAGES.includes(address)) continue;
    for (const file of await page.evaluate(collectExports)) {
      tables.add(file.label);
      faults.push(...findExportFaults(file));
    }
    await page.setViewportSize({ width: 390, height: 800 });
    const overflow = () =>
      page.locator('main').evaluate((main) => Math.max(main.scrollWidth, document.body.scrollWidth));
    await expect.soft.poll(overflow, address).toBe(390);
    faults.push(...(await page.evaluate(findAlikeNames, LONG_CASES)));
  }
  for (const address of OTHER_VIEWS) await check(address, await page.evaluate(collectLinks, address));

  expect([...walk.faults, ...new Set(faults)]).toEqual([]);
  expect(walk.checked).toBeGreaterThan(1000);
  expect(tables.size).toBeGreaterThan(25);
  expect(charts.size).toBe(8);
});

test('a segment opens one model on one day, a latency one spelling, and Enter a whole column', async ({ page }) => {
  const listed = () => page.getByRole('table', { name: 'Runs' }).getByRole('link', { name: /^Go on with/ });
  const usage = `${app.url}/usage?interval=day&filter=project:app*`;
  await visit(page, usage);
  const chart = page.getByLabel('Cost over time');
  await chart.getByLabel(/^4 Mar.* · haiku-4-5/).click();
  await expect(listed()).toHaveText(['Go on with long']);

  await page.goBack();
  await page
    .getByRole('table', { name: 'Tools' })
    .getByRole('row', { name: /^bash / })
    .getByRole('link', { name: '1.00 s' })
    .last()
    .click();
  await expect(listed()).toHaveText(['Go on with lower']);

  // The long session began the day before and ended days later.
  await visit(page, usage);
  await chart.focus();
  await chart.press('ArrowRight');
  await expect(page.locator('.recharts-tooltip-wrapper:visible')).toContainText('3 Mar');
  await chart.press('Enter');
  await expect(listed()).toHaveText(['Go on with lower']);
});

test('the name shown for a model finds it, and an undated run comes last in either order', async ({ page }) => {
  await visit(page, `${app.url}/runs?filter=suite:shop`);
  await expect(page.getByTitle(SONNET, { exact: true }).last()).toHaveText('sonnet-4-6');
  await applyFilter(page, 'suite:shop model:sonnet-4-6');
  await expect(page.getByTestId('lead')).toContainText('16 runs match.');

  await applyFilter(page, 'suite:shared');
  const models = page.getByRole('table', { name: 'Runs' }).getByTitle(/^m\*?$/);
  await expect(models).toHaveText(['m', 'm*']);
  await page.getByRole('link', { name: 'Started' }).click();
  await expect(page.getByRole('columnheader', { name: 'Started' })).toHaveAttribute('aria-sort', 'ascending');
  await expect(models).toHaveText(['m', 'm*']);
});

test('a suite or a case of any name has working links', async ({ page }) => {
  await visit(page, `${app.url}/benchmarks`);
  const fetchPage = (address) => page.evaluate(async (to) => (await fetch(to)).text(), address);
  for (const name of ODD_NAMES) {
    const href = await page.getByRole('heading', { name, exact: true }).getByRole('link').getAttribute('href');
    expect(href).toBe(/^~*\.+$/.test(name) ? `/benchmarks/~${name}` : `/benchmarks/${encodeURIComponent(name)}`);
    const { links } = await page.evaluate(collectLinks, `${href}/cases`);
    const toCase = links.find((link) => link.heading === name).href;
    expect(await fetchPage(toCase), name).toContain(`Case ${name} passed 0 of 1 attempt.`);
  }
  await page.locator(`a[href="${suiteUrl('..')}/cases"]`).click();
  await page.getByRole('rowheader').getByRole('link', { name: '..' }).click();
  await expect(page.getByTestId('lead')).toHaveText('Case .. passed 0 of 1 attempt.');
});

/** Runs in the browser: each model's swatch, as its colour in Oklab and its pattern. */
const readSwatches = () =>
  [...document.querySelectorAll('main span[title] > span[aria-hidden]:first-child')].map((swatch) => {
    const probe = document.body.appendChild(document.createElement('i'));
    probe.style.color = `oklab(from ${/var\([^)]*\)/.exec(swatch.getAttribute('style'))[0]} l a b)`;
    const colour = getComputedStyle(probe)
      .color.match(/-?[\d.]+/g)
      .map(Number);
    probe.remove();
    return [swatch.parentElement.title, { colour, stripes: /\d+deg/.exec(swatch.getAttribute('style'))?.[0] }];
  });

test('any two models look different, in light and dark, and each looks the same on every page', async ({ page }) => {
  await visit(page, `${app.url}/usage`);
  const onUsage = await page.evaluate(readSwatches);
  await visit(page, `${app.url}/explore?by=model`);
  const looks = Object.fromEntries(await page.evaluate(readSwatches));
  expect(Object.keys(looks)).toHaveLength(13);
  expect(onUsage.length).toBeGreaterThan(10);
  for (const [model, look] of onUsage) expect(look, model).toEqual(looks[model]);

  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const swatches = await page.evaluate(readSwatches);
    const isAlike = (a, b) =>
      a.stripes === b.stripes && Math.hypot(...a.colour.map((value, axis) => value - b.colour[axis])) < 0.16;
    const alike = swatches.flatMap(([model, look], index) =>
      swatches.slice(0, index).flatMap(([other, own]) => (isAlike(look, own) ? `${model} and ${other}` : [])),
    );
    expect(alike).toEqual([]);
  }
});
