import { expect } from '@playwright/test';
import { goTo, test, visit } from '../support/app';
import { jsonl, text, transcript } from '../support/lines';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

function everyKindOfStep() {
  const log = transcript('kinds');
  return jsonl([
    log.prompt([text('See this'), { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } }]),
    log.reply(
      'A **bold** plan <script>document.title = "ran"</script> <img src="x"> ![chart](https://images.invalid/a.png) [go](javascript:void(0))',
    ),
    log.call('Bash', { command: 'npm test' }, '\u001b[31mFAIL\u001b[0m <b>sum</b>\n10%\r100%', { isError: true }),
    log.call('Read', { file_path: '/home/dev/shop/sum.js' }, '41\tconst needle = 1;'),
    log.call('Edit', { file_path: '/home/dev/shop/sum.js', old_string: 'same\na - b', new_string: 'same\na + b' }),
    log.call('mcp__db__query', { where: { id: 7 } }, '{"rows":[{"name":"needle"}]}', { isError: true }),
    log.prompt('Back after lunch', { timestamp: '2026-03-02T12:00:00Z' }),
  ]);
}

async function open(page, app, content, query = '') {
  await app.upload('run.jsonl', content);
  await visit(page, `${app.url}/runs/${(await app.get('runs')).runs[0].id}${query}`);
  return {
    detail: page.getByRole('region', { name: 'Step detail' }),
    selected: page.getByRole('option', { selected: true }),
  };
}

test('each kind of step has its own form, and text stays text', async ({ page, app }) => {
  const { detail } = await open(page, app, everyKindOfStep());
  await expect(detail.getByRole('img')).toHaveJSProperty('naturalWidth', 1);

  await page.keyboard.press('j');
  await expect(detail.locator('strong')).toHaveText('bold');
  await expect(detail).toContainText('<script>document.title = "ran"</script>');
  await expect(detail.locator('script, img, a')).toHaveCount(0);

  await page.keyboard.press('j');
  await expect(detail.locator('.ansi-red-fg')).toHaveText('FAIL');
  await expect(detail.locator('pre').last()).toHaveText('FAIL <b>sum</b>\n100%');

  await page.keyboard.press('j');
  await expect(detail.locator('.token.keyword')).toHaveText('const');
  await expect(detail).toContainText('41const needle');

  await page.keyboard.press('j');
  await expect(detail.getByTestId('diff')).toHaveText('same−a - b+a + b');

  await page.keyboard.press('j');
  await expect(detail.getByTestId('json-tree')).toContainText(['id: 7', 'name: needle']);
  await detail.getByRole('button', { name: 'Raw' }).click();
  await expect(detail).toContainText('run.jsonl, line 10');
  await expect(detail).toContainText('"tool_use_id":"toolu_kinds_8"');
});

test('find, next error and the timeline choose steps, and the URL keeps the view', async ({ page, app }) => {
  const { selected } = await open(page, app, everyKindOfStep());
  for (const tool of ['Bash', 'mcp__db__query', 'Bash']) {
    await page.getByRole('button', { name: 'Next error' }).click();
    await expect(selected).toContainText(tool);
  }
  await page.getByLabel('Find in the run').fill('NEEDLE');
  await expect(page.getByRole('status')).toHaveText('1 of 2');
  await expect(selected).toContainText('Read');
  await page.keyboard.press('Enter');
  await expect(selected).toContainText('mcp__db__query');

  await expect(page.getByTestId('fold')).toHaveCount(1);
  const bar = page.locator('[data-tone=ok] rect').last();
  const box = await bar.boundingBox();
  await page.mouse.click(box.x + box.width / 2, box.y + 5);
  await expect(selected).toContainText('Edit');
  await page.mouse.move(box.x - 20, box.y + 5);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width + 20, box.y + 5, { steps: 3 });
  await page.mouse.up();
  await expect(page).toHaveURL(/zoom=/);

  await page.reload();
  await expect(selected).toContainText('Edit');
  await expect.poll(async () => (await bar.boundingBox())?.width).toBeGreaterThan(box.width * 3);
});

test('choosing a step does not cancel a slow navigation, and Back returns to the step', async ({ page, app }) => {
  const { selected } = await open(page, app, everyKindOfStep());
  await page.route('**/usage*', async (route) => {
    await expect(page).toHaveURL(/step=/);
    await route.continue();
  });
  await goTo(page, 'Usage');
  await page.getByRole('option', { name: /Edit/ }).click();
  await expect(page.getByTestId('figure-Cost')).toBeVisible();
  await page.goBack();
  await expect(selected).toContainText('Edit');
});

test('a long run renders only the steps in view, and a huge output a portion at a time', async ({ page, app }) => {
  const log = transcript('long');
  const calls = Array.from({ length: 3000 }, (_, n) =>
    log.call('Bash', { command: `echo ${n + 1}` }, n === 2499 ? 'a line\n'.repeat(300_000) : 'ok'),
  );
  const { detail, selected } = await open(page, app, jsonl(calls), '?step=2500');
  await expect(selected).toContainText('echo 2500');
  await expect(selected).toBeInViewport();
  expect(await page.getByRole('option').count()).toBeLessThan(100);
  await expect(detail.getByRole('button', { name: 'Show more' })).toBeAttached();
});
