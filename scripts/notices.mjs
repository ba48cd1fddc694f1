import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const readText = (...path) => readFileSync(join(...path), 'utf8').trim();

function writeNotice(folder) {
  const { name, version, license, author } = JSON.parse(readText(folder, 'package.json'));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readText(folder, file));
  // A package may only name its licence. The build fails unless that text is kept here.
  if (texts.length === 0)
    texts.push(
      `Copyright the authors of ${name}${author ? `: ${author.name ?? author}` : ''}`,
      readText(`scripts/licences/${license}.txt`),
    );
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The licence of each package that one of these bundled files comes from. */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...folders].sort().map(writeNotice);
  return `${['The files in this folder hold copies of these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
