import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { axeOn } from '../support/axe.js';
import { jsonl, simpleRun } from '../support/lines';

const REASON = 'The total is wrong';
const OTHER = `Timed out at /srv/${'a-very-long-folder-name-'.repeat(6)}`;

/** Cases a and b have runs, and c has none. All three fail for one reason, and d for another. */
async function upload(app) {
  await app.upload('runs.jsonl', ['a', 'b'].map((name) => simpleRun(`run-${name}`)).join(''));
  const row = (name, model, reason) => ({ suite: 's', case: name, model, passed: false, reason, cost_usd: 0.5 });
  const rows = [...'abc'].map((name) => ({ ...row(name, 'wren-1', REASON), session_id: `run-${name}` }));
  await app.upload('rows.jsonl', jsonl([...rows, row('d', 'heron-3-with-a-long-name-2026-01-01', OTHER)]));
}

test('a group is reviewed by keyboard, in an order that moves do not change', async ({ page, app }) => {
  await upload(app);
  await visit(page, `${app.url}/failures`);
  await page.getByRole('link', { name: REASON }).click();
  await expect(page.getByTestId('progress')).toHaveText('0 of 3 reviewed');
  await page.getByRole('link', { name: 'Review', exact: true }).click();

  const bar = page.getByRole('region', { name: 'Review', exact: true });
  async function expectPlace(position, done) {
    await expect(bar.getByRole('navigation')).toHaveText(`${position} of 3`);
    await expect(bar.getByRole('status')).toContainText(done === 3 ? 'All 3 reviewed' : `${done} of 3 reviewed`);
    await expect(bar).toHaveAttribute('aria-busy', 'false');
  }
  async function move(typed, option) {
    await page.keyboard.press('m');
    await page.getByRole('combobox', { name: 'Group' }).fill(typed);
    await expect(page.getByRole('listbox', { name: 'Groups' })).toHaveAttribute('aria-busy', 'false');
    await expect(page.getByRole('option').first()).toContainText(option);
    await page.keyboard.press('Enter');
  }
  await expectPlace(1, 0);
  await expect(page.getByRole('navigation', { name: 'Runs in the filter' })).toBeHidden();
  await move('Stale <b>fixture', 'New group “Stale <b>fixture”');
  await expectPlace(2, 1);
  await page.keyboard.down('y');
  await expectPlace(3, 2);
  // Held down, it confirms no more, as the undo below shows.
  await page.keyboard.down('y');
  await page.keyboard.up('y');
  await expect(page.locator('main')).toContainText('This result came with no run');
  const { violations } = await axeOn(page).include('main').analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);

  // The last decision can be undone after a reload too, and the undo returns to its run.
  await visit(page, page.url());
  await page.keyboard.press('u');
  await expectPlace(2, 1);
  await page.keyboard.press('[');
  await expectPlace(1, 1);
  await expect(page.getByTestId('review')).toHaveText(`Moved to “Stale <b>fixture” by you; the rule said “${REASON}”.`);
  await page.keyboard.press(']');
  await expectPlace(2, 1);
  await page.keyboard.press('y');
  await expectPlace(3, 2);
  await move('stale', 'Named in review · 1');
  await expectPlace(3, 3);

  await bar.getByRole('link', { name: 'Back to Failures' }).click();
  const pane = page.getByRole('region', { name: 'Chosen group' });
  await expect(pane.getByTestId('progress')).toHaveText('3 of 3 reviewed');
  await expect(page.getByRole('row', { name: /Stale <b>fixture/ })).toContainText('2 of 2 reviewed');
  await pane.getByRole('listitem').filter({ hasText: 'Moved out' }).getByRole('link', { name: '1 run' }).click();
  await expect(page).toHaveURL(/\/runs\?filter=moved_from:/);
  const { runs } = await app.get(`runs${new URL(page.url()).search}`);
  expect(runs.map(({ externalId }) => externalId)).toEqual(['run-a']);

  const named = { data: { name: 'Typos' }, headers: { 'x-spoor-name': 'second' } };
  await page.request.put(`${app.url}/api/ui/failures/run-a/review`, named);
  await page.goto(`${app.url}/benchmarks/s/case?name=a`);
  await expect(page.getByTestId('review')).toContainText('Moved to “Typos” by second;');
});

test('Failures and the review bar fit a phone', async ({ page, app }) => {
  await upload(app);
  await page.setViewportSize({ width: 390, height: 800 });
  /** Whatever sticks out of the window or has to be scrolled sideways, but for text that is cut on purpose. */
  const listMisfits = (selector) =>
    page.locator(selector).evaluate((root) =>
      [root, ...root.querySelectorAll('*')]
        .filter((one) => !one.closest('.truncate, .sr-only'))
        .filter(
          (one) =>
            one.getBoundingClientRect().right > innerWidth ||
            (getComputedStyle(one).overflowX === 'auto' && one.scrollWidth > one.clientWidth),
        )
        .map((one) => one.outerHTML.slice(0, 120)),
    );
  await visit(page, `${app.url}/failures`);
  expect(await listMisfits('main')).toEqual([]);
  await page.getByRole('link', { name: /^Timed out at/ }).click();
  const heading = page.getByRole('region', { name: 'Chosen group' }).getByRole('heading', { level: 2 }).first();
  await expect(heading).toContainText('Timed out at');
  await expect(heading).toBeInViewport();
  // It once had what the state's buttons left of the line, a letter or two.
  expect((await heading.boundingBox()).width).toBeGreaterThan(200);
  expect(await listMisfits('main')).toEqual([]);
  await page.getByRole('link', { name: 'Review', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Confirm' })).toBeInViewport();
  expect(await listMisfits('main')).toEqual([]);
});
