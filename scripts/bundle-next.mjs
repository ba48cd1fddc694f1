// After `next build`: puts the part of Next that serves the app into .next, so that an install need not fetch Next.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatNotices, listNotices, listNoticesInNext } from './notices.mjs';

// Only the built pages look here. In .next itself, the development server's pages would find it too.
const MODULES = '.next/server/node_modules';
// Next traces sharp for its image optimiser, which is switched off.
const SHARP = /node_modules[\\/](?:sharp|@img|detect-libc|semver)$/;
/** They ship as styles and fonts, which have no source maps. */
const STYLES = ['tailwindcss', '@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'];

/** The server renders every component too, so its maps also name what the browser's code holds. */
function listBundledFiles() {
  const maps = readdirSync('.next/server', { recursive: true }).filter((path) => path.endsWith('.map'));
  return maps.flatMap((path) => {
    const map = JSON.parse(readFileSync(join('.next/server', path), 'utf8'));
    const parts = [map, ...(map.sections ?? []).map((section) => section.map)];
    return parts.flatMap(({ sources = [] }) => sources.map(decodeURIComponent));
  });
}

const bundled = listBundledFiles();
cpSync('.next/standalone/node_modules', MODULES, { recursive: true, filter: (path) => !SHARP.test(path) });
rmSync('.next/standalone', { recursive: true });

const traced = readdirSync(MODULES, { recursive: true }).filter((path) => path.endsWith('package.json'));
const copied = [...traced, ...STYLES].map((path) => `node_modules/${path.replaceAll('\\', '/')}`);
const notices = [...listNotices([...bundled, ...copied]), ...listNoticesInNext()];
writeFileSync('.next/THIRD-PARTY-NOTICES.txt', formatNotices(notices));
