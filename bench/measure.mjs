// Timing a program from outside, its start-up included.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const SPOOR = fileURLToPath(new URL('../dist/spoor.js', import.meta.url));
const REPORT_USAGE = new URL('./report-usage.mjs', import.meta.url).href;

/**
 * Runs it in `home` with a bare environment, so that it finds none of the user's logs or settings. `lastToldS` is when
 * it last wrote to standard error.
 */
export async function measure(command, args, home, env = {}) {
  const began = performance.now();
  const seconds = () => (performance.now() - began) / 1000;
  const child = spawn(command, args, {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [output, usage] = [[], []];
  let [told, lastToldS] = ['', 0];
  child.stdout.on('data', (chunk) => output.push(chunk));
  child.stdio[3].on('data', (chunk) => usage.push(chunk));
  child.stderr.on('data', (chunk) => {
    [told, lastToldS] = [(told + chunk).slice(-2000), seconds()];
  });
  const [code] = await once(child, 'close');
  const wallS = seconds();
  if (code !== 0) throw new Error(`${[command, ...args].join(' ')} ended with ${code}:\n${told}`);
  return {
    wallS,
    lastToldS,
    output: Buffer.concat(output).toString(),
    ...JSON.parse(Buffer.concat(usage).toString() || '{}'),
  };
}

/** Also gives `cpuS` and `peakMb`, of all its threads. */
export const measureNode = (script, args, home) =>
  measure(process.execPath, ['--import', REPORT_USAGE, script, ...args], home);

export const spoor = (args, database, home) => measureNode(SPOOR, [...args, '--db', database], home);

export const databaseBytes = (database) =>
  statSync(database).size + (statSync(`${database}-wal`, { throwIfNoEntry: false })?.size ?? 0);
