// The manual's `console` blocks show commands with their output, where `…` stands for what is left out.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { BIN } from '../support/workspace.js';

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

function follow(page, database) {
  const env = { PATH: process.env.PATH, HOME: folder, SPOOR_DB: join(folder, database), TZ: 'UTC' };
  for (const [, command, shown] of readExamples(page)) {
    const script = `exec 2>&1; spoor() { "${process.execPath}" "${BIN}" "$@"; }; ${command}`;
    const { stdout } = spawnSync('sh', ['-c', script], { cwd: folder, env, encoding: 'utf8' });
    expect.soft(squeeze(stdout), `${page}: ${command}`).toMatch(toPattern(shown));
  }
}

test('the walkthrough prints what it shows, and so does each other page on the database that it leaves', () => {
  expect(readExamples(WALKTHROUGH).length).toBeGreaterThan(5);
  follow(WALKTHROUGH, 'sample.db');
  const others = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];
  for (const [index, page] of others.entries()) {
    if (!page.endsWith('.md') || page === WALKTHROUGH || !readExamples(page).length) continue;
    cpSync(join(folder, 'sample.db'), join(folder, `${index}.db`));
    follow(page, `${index}.db`);
  }
}, 180_000);

test('the sample is never written into a folder that holds something', () => {
  const { status, stderr } = spawnSync(process.execPath, [BIN, 'sample', folder], { env: { HOME: folder } });
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('is not empty')]);
});
