import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run, runTool, stop } from './setup.mjs';

// The headless shell builds no window for each test, and so needs half the CPU.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));

export async function findChromium() {
  const { chromium } = await import('@playwright/test');
  return [process.env.CHROMIUM_PATH ?? '', ...NAMES.flatMap(onPath), ...USUAL_PLACES, chromium.executablePath()].find(
    existsSync,
  );
}

export async function ensureChromium() {
  const installers = [() => runTool('@playwright/test/cli.js', ['install', 'chromium', '--no-shell'])];
  // In a container the system's package also brings the libraries that a browser needs.
  if (process.getuid?.() === 0 && onPath('apt-get').some(existsSync)) {
    installers.unshift(() =>
      run('sh', [
        '-c',
        'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium-headless-shell >/dev/null',
      ]),
    );
  }
  for (const install of installers) {
    if (await findChromium()) break;
    console.error('spoor: installing Chromium for the browser tests…');
    install();
  }
  return (
    (await findChromium()) ?? stop('no Chromium was found or could be installed. Install one, or set CHROMIUM_PATH.')
  );
}
