// A server to measure, and how long its pages take.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { SPOOR } from './measure.mjs';

export async function withServer(database, home, work) {
  const child = spawn(process.execPath, [SPOOR, 'serve', '--db', database, '--port', '0', '--no-open'], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, TZ: 'UTC' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  try {
    const [told] = await Promise.race([once(child.stdout, 'data'), exited]);
    const url = /http\S+/.exec(told)?.[0];
    if (!url) throw new Error('spoor serve did not start. Has `npm run build` been run?');
    return await work(url);
  } finally {
    child.kill();
    await exited;
  }
}

/** In milliseconds, to the last byte of the page. */
export async function timePage(url) {
  const began = performance.now();
  const response = await fetch(url);
  const html = await response.text();
  if (!response.ok || html.includes('data-dgst')) throw new Error(`${url} did not render.`);
  return performance.now() - began;
}
