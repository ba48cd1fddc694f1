import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /(?:\/?node_modules\/(?:@[^/]+\/)?[^/]+)+/;
const LICENCE_FILE = /^(?:licen[cs]e|notice|copying)/i;

const readText = (...path) => readFileSync(join(...path), 'utf8').trim();

const readLicences = (folder) =>
  readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map((file) => readText(folder, file));

function readNotice(folder) {
  const { name, version, license, author } = JSON.parse(readText(folder, 'package.json'));
  const texts = readLicences(folder);
  // A package may only name its licence. The build fails unless that text is kept here.
  if (texts.length === 0)
    texts.push(
      `Copyright ${author?.name ?? author ?? `the authors of ${name}`}`,
      readText(`scripts/licences/${license}.txt`),
    );
  return { title: `${name} ${version} (${license})`, text: texts.join('\n\n') };
}

/** The notice of each package that one of these files comes from. */
export function listNotices(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0].replace(/^\//, '') ?? []));
  // A library's own source map may name folders that it was built from.
  return [...folders].filter(existsSync).sort().map(readNotice);
}

/** Next holds copies of React and of many other packages, each with its licence. */
export function listNoticesInNext() {
  const compiled = 'node_modules/next/dist/compiled';
  return readdirSync(compiled, { recursive: true })
    .filter((path) => /[\\/]LICENSE$/.test(path))
    .sort()
    .map((path) => ({ title: `${path.slice(0, -'/LICENSE'.length)}, within next`, text: readText(compiled, path) }));
}

/** Packages whose licences are the same text share one copy of it. */
export function formatNotices(notices) {
  const titles = new Map();
  for (const { title, text } of notices) titles.set(text, [...(titles.get(text) ?? []), title]);
  const sections = [...titles].map(([text, own]) => `${own.join('\n')}\n\n${text}`);
  return `${['The files in this folder hold copies of these packages.', ...sections].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
