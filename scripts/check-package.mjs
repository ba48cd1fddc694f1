// Packs Spoor, installs the tarball in another folder, and there imports files and loads every page.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureBuilt, root, run, stop } from './setup.mjs';

const ADDON = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';

ensureBuilt();
const folder = mkdtempSync(join(tmpdir(), 'spoor-package-'));
process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
const npm = (cwd, ...args) =>
  run('npm', [...args, '--ignore-scripts', '--loglevel=error'], { cwd }) || stop(`npm ${args[0]} failed.`);

npm(root, 'pack', '--pack-destination', folder);
const [tarball] = readdirSync(folder);
writeFileSync(join(folder, 'package.json'), '{"private":true}');
npm(folder, 'install', `./${tarball}`, '--prefer-offline', '--no-audit', '--no-fund');
// Compiling SQLite a second time would take minutes, and would check nothing of Spoor's.
cpSync(join(root, ADDON), join(folder, ADDON));
cpSync(join(root, 'examples', 'sdk-runs'), join(folder, 'runs'), { recursive: true });
cpSync(join(root, 'examples', 'results.jsonl'), join(folder, 'runs', 'results.jsonl'));

const place = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder } };
const bin = join(folder, 'node_modules', '.bin', 'spoor');
const { files } = JSON.parse(execFileSync(bin, ['import', 'runs', '--json'], place));
assert.equal(files.filter(({ status }) => status === 'imported').length, 5);
for (const load of [
  "require('spoor/testing').replay.name",
  "import('spoor/testing').then((testing) => testing.replay.name)",
])
  execFileSync(process.execPath, ['-e', load], place);

const server = spawn(bin, ['serve', '--port', '0', '--no-open'], { ...place, stdio: ['ignore', 'pipe', 'inherit'] });
try {
  const [url] = /http\S+/.exec((await once(server.stdout, 'data', { signal: AbortSignal.timeout(60_000) }))[0]);
  const { runs } = await (await fetch(`${url}/api/v1/runs`)).json();
  const [{ id, suite, case: name }, other] = runs;
  const values = { id, suite, case: name };
  const pages = readdirSync(join(root, 'app'), { recursive: true })
    .filter((path) => path.endsWith('page.tsx'))
    .map((path) => `/${path}`.replace(/\/page\.tsx$/, '').replace(/\[(\w+)\]/g, (_, param) => values[param]) || '/');
  const assets = new Set();
  for (const page of pages) {
    const response = await fetch(`${url}${page}?a=${id}&b=${other.id}`);
    const html = await response.text();
    // A page that fails while it streams still answers 200, and marks the fault with a digest.
    assert(response.ok && html.includes('<h1') && !html.includes('data-dgst'), `${page} did not render`);
    for (const [asset] of html.matchAll(/\/_next\/static\/[\w./~-]+/g)) assets.add(asset);
  }
  for (const asset of assets) assert((await fetch(url + asset)).ok, `${asset} is not in the package`);
  console.log(`${tarball}: imported ${files.length} files, served ${pages.length} pages and ${assets.size} assets.`);
} finally {
  server.kill();
  await once(server, 'exit');
}
