// Packs Spoor, installs the tarball in another folder, weighs it, and there runs the checks of tests/package.
import { cpSync, lstatSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureBuilt, root, run, stop } from './setup.mjs';

const ADDON = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
/** docs/data.md promises this. */
const MAX_INSTALL_MB = 50;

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

const weigh = (paths) => paths.reduce((sum, path) => sum + lstatSync(join(folder, path)).size, 0) / 1e6;
const installed = weigh(
  readdirSync(join(folder, 'node_modules'), { recursive: true }).map((path) => join('node_modules', path)),
);
console.log(`${tarball}: ${weigh([tarball]).toFixed(1)} MB, and ${installed.toFixed(1)} MB installed.`);
if (installed > MAX_INSTALL_MB)
  stop(`an install may take ${MAX_INSTALL_MB} MB. A library that the build bundles belongs in devDependencies.`);

// Imported only now, since it needs what `ensureBuilt` installs.
const { checkInstall } = await import('../tests/package/check.js');
await checkInstall(folder);
