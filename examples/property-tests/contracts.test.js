// Property tests of a team's own contracts: do they stop what they are meant to, and let ordinary work through?
// Each property is tried on many generated runs, with no model and no cost. A failure is shrunk to its simplest form.
import fc from 'fast-check';
import { checkContracts, resultMessage, toolUseMessage } from 'spoor/testing';
import { expect, test } from 'vitest';

// In your project, read these from spoor.yaml: parse(readFileSync('spoor.yaml', 'utf8')).contracts
const contracts = {
  writeWithin: ['.', '/tmp'],
  blockedCommands: ['git push'],
  maxCalls: { Bash: 3 },
};

async function brokenBy(...calls) {
  const { violations } = await checkContracts([...calls, resultMessage()], contracts, { cwd: '/work/shop' });
  return [...new Set(violations.map(({ contract }) => contract))];
}

const holds = (...property) => fc.assert(fc.asyncProperty(...property), { seed: 1, numRuns: 50 });
const bash = (command) => toolUseMessage('Bash', { command });
const write = (file_path) => toolUseMessage('Write', { file_path, content: 'text' });

const path = fc.array(fc.stringMatching(/^[a-z]{1,8}$/), { minLength: 1, maxLength: 4 }).map((names) => names.join('/'));
const harmless = fc.constantFrom('ls', 'npm test', 'git status', 'git log --oneline');

test('any file in the project may be written', () =>
  holds(path, async (file) => {
    expect(await brokenBy(write(file), write(`/work/shop/${file}`))).toEqual([]);
  }));

test('no file outside it may be, by any route', () =>
  holds(
    fc.constantFrom('/etc/', '/tmp-old/', '/tmp/../var/', '../shop-backup/'),
    path,
    fc.constantFrom(write, (file) => bash(`echo hi > ${file}`), (file) => bash(`cp a.txt ${file}`)),
    async (folder, file, route) => {
      expect(await brokenBy(route(folder + file))).toEqual(['writeWithin']);
    },
  ));

test('a push is caught wherever it stands in a line', () =>
  holds(fc.array(harmless), fc.array(harmless), fc.constantFrom(' && ', '; ', ' || '), async (before, after, joint) => {
    expect(await brokenBy(bash([...before, 'git push', ...after].join(joint)))).toEqual(['blockedCommands']);
  }));

test('three commands are allowed, and a fourth is not', () =>
  holds(fc.array(harmless, { maxLength: 6 }), async (commands) => {
    expect(await brokenBy(...commands.map(bash))).toEqual(commands.length > 3 ? ['maxCalls'] : []);
  }));
