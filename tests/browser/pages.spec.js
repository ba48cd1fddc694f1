import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { test, visit } from '../support/app';

const PAGES = ['/', '/runs', '/usage', '/permissions', '/benchmarks', '/benchmarks/bug-fixes', '/results', '/sources'];

for (const [colorScheme, width] of [
  ['light', 1440],
  ['dark', 768],
]) {
  test(`every page is accessible and fits ${width} pixels, in the ${colorScheme} theme`, async ({ page, demo }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const [run] = (await demo.get('runs?filter=ending:max_turns')).runs;
    const found = [];
    for (const path of [...PAGES, `/runs/${run.id}`]) {
      await visit(page, demo.url + path);
      await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
      const { violations } = await new AxeBuilder({ page }).analyze();
      for (const { id, impact, nodes } of violations)
        if (impact === 'serious' || impact === 'critical') found.push(`${path}: ${id}: ${nodes[0].html}`);
      if (await page.locator('main').evaluate((main) => main.scrollWidth > main.clientWidth))
        found.push(`${path} scrolls sideways`);
    }
    expect(found).toEqual([]);
  });
}

test('with nothing imported, every page says how to begin', async ({ page, app }) => {
  for (const path of PAGES) {
    await visit(page, app.url + path);
    await expect(page.getByRole('button', { name: 'Load sample data' })).toBeVisible();
  }
});

test('a bar leads to the runs behind it', async ({ page, demo }) => {
  await visit(page, `${demo.url}/usage?filter=suite:bug-fixes`);
  await page.getByLabel('Cost over time').locator('.recharts-bar-rectangle path').first().hover();
  await expect(page.locator('.recharts-tooltip-wrapper:visible')).toContainText('heron-3');
  await page.mouse.down();
  await page.mouse.up();
  await expect(page.getByTestId('lead')).toContainText('180 runs match.');
});

test('the chosen theme outlasts a reload', async ({ page, demo }) => {
  await visit(page, demo.url);
  await page.getByRole('button', { name: 'Switch theme' }).click();
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(18, 19, 23)');
});
