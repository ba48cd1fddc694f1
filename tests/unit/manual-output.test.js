// The manual's `console` blocks show commands with their output, where `…` stands for what is left out.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { inProcess } from '../support/in-process.js';

const WALKTHROUGH = 'docs/walkthrough.md';

function readExamples(page) {
  const blocks = [...readFileSync(page, 'utf8').matchAll(/^```console\n(.*?)^```/gms)];
  return blocks.flatMap(([, block]) => [...block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)]);
}

const squeeze = (text) => text.replace(/\s+/g, ' ').trim();
const toPattern = (shown) =>
  new RegExp(
    shown
      .split('…')
      .map((piece) => squeeze(piece).replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
      .join('.*'),
  );

const folder = mkdtempSync(join(tmpdir(), 'spoor-manual-'));
for (const name of ['examples', 'tests']) symlinkSync(resolve(name), join(folder, name));
afterAll(() => rmSync(folder, { recursive: true }));

async function runLine(line, database) {
  const [command, file] = line.split(' > ');
  const [, ...args] = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  const { stdout, stderr } = await inProcess(args, { folder, env: { HOME: folder, SPOOR_DB: join(folder, database) } });
  if (file) writeFileSync(join(folder, file), stdout);
  return file ? stderr : stderr + stdout;
}

async function follow(page, database) {
  for (const [, line, shown] of readExamples(page))
    expect.soft(squeeze(await runLine(line, database)), `${page}: ${line}`).toMatch(toPattern(shown));
}

test('the walkthrough prints what it shows, and so does each other page on the database that it leaves', async () => {
  expect(readExamples(WALKTHROUGH).length).toBeGreaterThan(5);
  await follow(WALKTHROUGH, 'sample.db');
  const others = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];
  for (const [index, page] of others.entries()) {
    if (!page.endsWith('.md') || page === WALKTHROUGH || !readExamples(page).length) continue;
    cpSync(join(folder, 'sample.db'), join(folder, `${index}.db`));
    await follow(page, `${index}.db`);
  }
}, 180_000);

test('the sample is never written into a folder that holds something', async () => {
  expect(await runLine('spoor sample .', 'unused.db')).toBe('error: . is not empty. Name a new folder.\n');
});
