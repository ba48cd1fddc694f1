// Brings a checkout up to date: installs and builds only what is missing or stale. It needs nothing but Node and npm.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const BUILD_INPUTS = [
  'app',
  'cli',
  'components',
  'lib',
  'scripts',
  'next.config.mjs',
  'postcss.config.mjs',
  'package-lock.json',
];

export function stop(message) {
  console.error(`spoor: ${message}`);
  process.exit(2);
}

/** Runs a program in the project's folder. Its output goes to standard error unless `stdio` says otherwise. */
export function run(program, args, options = {}) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === 'win32' && program === 'npm';
  return spawnSync(program, args, { cwd: root, env, shell, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

export const runTool = (script, args, options) =>
  run(process.execPath, [join(root, 'node_modules', script), ...args], options);

function fingerprint(paths) {
  const hash = createHash('sha256');
  const add = (path) => {
    if (!statSync(join(root, path)).isDirectory()) return hash.update(path).update(readFileSync(join(root, path)));
    for (const name of readdirSync(join(root, path)).sort()) add(join(path, name));
  };
  for (const path of paths) add(path);
  return hash.digest('hex');
}

const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : null);

/** True if what npm last installed is what the lockfile lists, and SQLite's addon loads in this Node. */
function isInstalled() {
  const installed = JSON.parse(read('node_modules/.package-lock.json') ?? '{}').packages ?? {};
  const wanted = Object.entries(JSON.parse(read('package-lock.json')).packages).filter(
    ([path, { optional }]) => path && !optional,
  );
  if (!wanted.every(([path, { version }]) => installed[path]?.version === version)) return false;
  return run(process.execPath, ['-e', "new (require('better-sqlite3'))(':memory:')"], { stdio: 'ignore' });
}

export function ensureInstalled() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    stop(`Node 20.19 or newer is needed; this is ${process.versions.node}.`);
  if (isInstalled()) return;
  console.error('spoor: installing and building. This takes two minutes, or four if SQLite has to be compiled…');
  if (!run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'])) stop('the install failed; see above.');
}

export function build() {
  const stamp = fingerprint(BUILD_INPUTS);
  const steps = [['scripts/build-cli.mjs'], ['node_modules/next/dist/bin/next', 'build'], ['scripts/bundle-next.mjs']];
  if (!steps.every((args) => run(process.execPath, args))) stop('the build failed; see above.');
  writeFileSync(join(root, 'dist', '.stamp'), stamp);
}

export function ensureBuilt() {
  ensureInstalled();
  buildIfStale();
}

export function buildIfStale() {
  if (read('.next/BUILD_ID') && read('dist/.stamp') === fingerprint(BUILD_INPUTS)) return;
  console.error('spoor: building the app. This takes about a minute…');
  build();
}
