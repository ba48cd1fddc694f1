import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { generateSampleFolder } from '../lib/sample/generate';
import { UserError } from '../lib/util/errors';
import { print } from './output';

export function run(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).length)
    throw new UserError(`${folder} is not empty. Name a new folder.`);
  const files = generateSampleFolder(Date.now());
  for (const { name, text } of files) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  print(`Wrote ${files.length} files of made-up data to ${folder}.`);
}
