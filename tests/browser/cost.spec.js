import { expect } from '@playwright/test';
import { test, visit } from '../support/app';
import { reading, running, session } from '../support/priced';

test('a saving leads to its step, a line to its runs, and a run shows its own', async ({ page, app }) => {
  const opening = [
    { prompt: 15_000, tools: [reading('cart.js', 'a'.repeat(40_000))] },
    { prompt: 25_000, tools: [running('npm test')] },
    { prompt: 25_050, tools: [running('git status')] },
  ];
  await app.upload('a.jsonl', session('a', [...opening, { prompt: 25_100, read: 0, pauseMinutes: 20 }]));
  await app.upload('b.jsonl', session('b', opening));
  const { costUsd, parts } = await app.get('cost');
  expect(costUsd).toBe((await app.get('stats')).costUsd);
  expect(parts.reduce((sum, part) => sum + part.costUsd, 0)).toBeCloseTo(costUsd, 9);

  await visit(page, `${app.url}/usage`);
  const savings = page.getByRole('list', { name: 'Largest savings' });
  await expect(savings.getByRole('heading')).toHaveText([
    'Tool results beyond 2k tokens',
    'Cache rewrites after idle gaps',
  ]);
  const tools = page.getByRole('table', { name: 'Tools' });
  await expect(tools.getByRole('rowheader')).toHaveText(['Bash', 'Read']);
  await tools.getByRole('button', { name: 'Cost' }).click();
  await expect(tools.getByRole('rowheader')).toHaveText(['Read', 'Bash']);

  await page.getByRole('table', { name: 'Cost by file' }).getByRole('link', { name: 'cart.js' }).click();
  await expect(page.getByTestId('lead')).toHaveText('cart.js: ~$0.040 in 2 runs.');
  const exported = await (await fetch(`${app.url}/api/ui/tables/cost-runs?view=file&name=cart.js`)).json();
  expect(exported.map((row) => row.at(-1))).toEqual(['Costliest steps', 'step 2', 'step 2']);
  await page.goBack();
  await savings.getByRole('link', { name: 'step 6' }).click();
  await expect(page).toHaveURL(/\/runs\/\w+\?step=6$/);

  await page.getByRole('button', { name: 'Where the money went' }).click();
  await page.reload();
  const sheet = page.getByRole('dialog', { name: 'Where the money went' });
  await expect(sheet).toContainText('The cache had expired after 1 pause');
  await sheet.getByRole('table', { name: 'Cost by command' }).getByRole('button', { name: 'Step 3' }).click();
  await expect(sheet).toBeHidden();
  await expect(page).toHaveURL(/\?step=3$/);
});
