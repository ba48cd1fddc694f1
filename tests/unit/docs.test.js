import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig } from '../../lib/config/config';
import { ALL_FIELDS } from '../../lib/filter/fields';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (path) => readFileSync(path, 'utf8');
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

test.each(PAGES)('the links and paths in %s exist', (page) => {
  const links = matches(read(page), /\]\(([^)]+)\)/g).map((link) => join(dirname(page), link.replace(/#.*/, '')));
  const paths = matches(read(page), /`((?:lib|app|cli|components|tests|bench)\/[\w./-]*)`/g);
  expect([...links, ...paths].filter((path) => !existsSync(path))).toEqual([]);
});

test('every filter field and every folder of lib is documented', () => {
  expect(Object.keys(ALL_FIELDS).filter((field) => !read('docs/filters.md').includes(`\`${field}\``))).toEqual([]);
  const folders = readdirSync('lib').filter((name) => !name.includes('.'));
  expect(folders.filter((folder) => !read('docs/architecture.md').includes(`lib/${folder}/`))).toEqual([]);
});

test('the configurations that the docs show are valid', () => {
  const shown = [...matches(read('docs/counting.md'), /```yaml\n([^`]+)```/g), read('examples/spoor.yaml')];
  expect(shown.map((text) => parseConfig(text, 'spoor.yaml').prices['my-fine-tune'].output)).toEqual([15, 15]);
});
