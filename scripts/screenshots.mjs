// Retakes the pictures of the walkthrough and the README, from the folder that the walkthrough starts with.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { serve, visit } from '../tests/support/app.js';
import { ensureChromium } from './chromium.mjs';
import { ensureBuilt, root } from './setup.mjs';

ensureBuilt();
const folder = mkdtempSync(join(tmpdir(), 'spoor-pictures-'));
execFileSync(process.execPath, [join(root, 'dist', 'spoor.js'), 'sample', folder]);
const browser = await chromium.launch({ executablePath: await ensureChromium() });
const app = await serve(folder);
try {
  const { runs } = await app.get('runs?filter=batch:latest+case:retry-backoff+kind:wrong-value');
  const { groups } = await app.get('failures?filter=batch:latest');
  const findGroup = (title) => groups.find((group) => group.title === title).id;
  const run = `/runs/${runs[0].id}?filter=batch:latest&review=${findGroup('A result was not the expected one')}`;
  const pictures = {
    failures: `/failures?filter=batch:latest&group=${findGroup('A connection was refused')}`,
    run: `${run}&view=conversation`,
    review: `${run}&view=changes`,
    benchmarks:
      '/benchmarks/bug-fixes/compare?filter=batch:*&baseline=model:wren-1+-variant:*&candidate=model:heron-3+-variant:*',
    permissions: '/permissions/suggest?filter=batch:*',
  };
  const page = await browser.newPage({
    viewport: { width: 1440, height: 860 },
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
  });
  for (const [name, path] of Object.entries(pictures)) {
    await visit(page, app.url + path);
    await page.locator('[aria-busy=true]').waitFor({ state: 'detached' });
    if (name === 'review') await page.keyboard.press('c');
    await page.screenshot({ path: join(root, 'docs', 'images', `${name}.png`) });
  }
} finally {
  await browser.close();
  await app.stop();
  rmSync(folder, { recursive: true });
}
