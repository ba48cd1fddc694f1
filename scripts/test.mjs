// Runs both suites at once, since browser tests spend much of their time waiting.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ensureChromium } from './chromium.mjs';
import { ensureBuilt, root } from './setup.mjs';

/** True if it passes. Unless `isLive`, its report is printed whole at its end, so that the two do not mix. */
async function runSuite(script, args, isLive) {
  const stdio = isLive ? 'inherit' : 'pipe';
  const child = spawn(process.execPath, [join(root, 'node_modules', script), ...args], { cwd: root, stdio });
  const report = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => report.push(chunk));
  const [code] = await once(child, 'close');
  process.stdout.write(Buffer.concat(report));
  return code === 0;
}

ensureBuilt();
await ensureChromium();
const [unit, browser] = await Promise.all([
  // On half the cores it lasts about as long as the other, so that no core is idle at the end.
  runSuite('vitest/vitest.mjs', ['run', '--maxWorkers=50%'], false),
  runSuite('@playwright/test/cli.js', ['test'], true),
]);
console.log(`Unit tests ${unit ? 'passed' : 'FAILED'}, and browser tests ${browser ? 'passed' : 'FAILED'}.`);
process.exitCode = unit && browser ? 0 : 1;
