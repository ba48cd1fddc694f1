import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { COMMAND_CHECKS } from './commands.js';
import { server } from './server.js';

function notices({ cwd }) {
  const read = (folder) => readFileSync(join(cwd, 'node_modules/spoor', folder, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  const held = { dist: ['pg', 'openai', 'yaml'], '.next': ['next', 'react', 'recharts', '@fontsource-variable/inter'] };
  for (const [folder, names] of Object.entries(held))
    for (const name of names) assert.match(read(folder), new RegExp(`^${name} \\d`, 'm'));
}

/** Uses the Spoor that is installed in `cwd`, which is also its home. */
export async function checkInstall(cwd, node = process.execPath) {
  const bin = join(cwd, 'node_modules', '.bin', 'spoor');
  const env = { PATH: process.env.PATH, HOME: cwd };
  async function run(args, { input, env: more } = {}) {
    const running = promisify(execFile)(node, args, { cwd, env: { ...env, ...more } });
    running.child.stdin.end(input);
    return (await running).stdout;
  }
  const install = { node, bin, cwd, env, run, spoor: (args, options) => run([bin, ...args], options) };
  for (const check of [notices, ...COMMAND_CHECKS, server]) {
    await check(install);
    console.log(`✓ ${check.name}`);
  }
}
