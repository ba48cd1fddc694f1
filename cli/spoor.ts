#!/usr/bin/env node
// Each command's code is loaded only when it runs, so that none pays for another's imports.
import { existsSync } from 'node:fs';
import { Command, CommanderError, Option } from 'commander';
import { codeOf, isUserError, UserError } from '../lib/model/errors';
import { RUN_SORTS } from '../lib/model/sorting';
import { nearest } from '../lib/model/text';
import { parseNumber, type Range } from '../lib/server/params';
import { version } from '../package.json';
import { tell } from './output';

const program = new Command('spoor')
  .description('Why did these runs fail, is model B better than A, and which permissions does the agent need?')
  .version(version)
  .exitOverride();

const number = (name: string, range?: Range) => (text: string) => parseNumber(name, text, range);
const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function command(usage: string, description: string, example: string, options = {}): Command {
  return program
    .command(usage, options)
    .description(description)
    .option('--db <file>', 'the database (default: $SPOOR_DB, else in your data folder)')
    .option('--config <file>', 'the configuration (default: spoor.yaml, if there)')
    .addHelpText('after', `\nExample:\n  ${example}`);
}

const withJson = (target: Command) => target.option('--json', 'print JSON');
const reporting = (target: Command) =>
  withJson(target).option('--filter <terms>', 'such as "status:failed model:claude-* cost>0.5"');

const importing = (target: Command) =>
  target
    .option('--suite <name>', 'label everything with this suite')
    .option('--model <name>', '… this model')
    .option('--variant <name>', '… this variant')
    .option('--batch <name>', '… this batch')
    .option('--case <name>', '… this case')
    .option('--tag <name>', '… this tag (repeatable)', collect)
    .option('--map <field=column>', 'say which column of a results file holds a field (repeatable)', collect)
    .option(
      '--threshold <score>',
      'the lowest score that passes, for rows with no verdict',
      number('--threshold', { max: 1 }),
    )
    .option(
      '--cases <n>',
      'how many cases the suite has; recorded with the source',
      number('--cases', { min: 1, isWhole: true }),
    );

importing(
  command(
    'serve [paths...]',
    'import the paths, then start the web app (the default)',
    'spoor serve ./runs --port 8080',
    { isDefault: true },
  ),
)
  .option(
    '--port <n>',
    'the port (default: 4747, or the next free one)',
    number('--port', { max: 65_535, isWhole: true }),
  )
  .option('--host <address>', 'a loopback address', '127.0.0.1')
  .option('--demo', 'serve made-up sample data from a throw-away database')
  .option('--no-open', 'do not open a browser')
  .addOption(new Option('--dev').hideHelp())
  .action(async (paths: string[], flags) => {
    const [first] = paths;
    if (first && /^[a-z]+$/.test(first) && !existsSync(first) && !process.argv.includes('serve')) {
      const names = program.commands.map((one) => one.name());
      throw new UserError(`"${first}" is neither a command nor a file. Did you mean ${nearest(first, names)}?`);
    }
    await (await import('./serve')).run(paths, flags);
  });

importing(
  withJson(
    command(
      'import <paths...>',
      'import files, folders, archives, or - for standard input',
      'spoor import ./runs --suite review --batch nightly-41',
    ),
  ),
).action(async (paths, flags) => (await import('./import')).run(paths, flags));

reporting(command('stats', 'totals: runs, tool calls, tokens and cost', 'spoor stats --filter "after:7d"')).action(
  async (flags) => (await import('./stats')).run(flags),
);

reporting(command('runs', 'list runs, newest first', 'spoor runs --filter "status:failed" --sort cost'))
  .option('--limit <n>', 'how many (default: 50)', number('--limit', { isWhole: true }))
  .addOption(new Option('--sort <by>', 'what to sort by').choices(RUN_SORTS))
  .addOption(new Option('--order <way>', 'which way').choices(['desc', 'asc']))
  .option('--after <cursor>', "go on from an earlier page's `next`")
  .action(async (flags) => (await import('./runs')).run(flags));

reporting(
  command('bench', 'pass rate, latency and cost by arm', 'spoor bench --max-latency-ms 3000 --max-cost-usd 0.005'),
)
  .option('--max-latency-ms <ms>', 'recommend within this mean latency (default: 5000)', number('--max-latency-ms'))
  .option('--max-cost-usd <usd>', '… this mean cost (default: 0.01)', number('--max-cost-usd'))
  .option('--min-pass-rate <share>', '… this pass rate (default: 0.9)', number('--min-pass-rate', { max: 1 }))
  .action(async (flags) => (await import('./bench')).run(flags));

reporting(
  command(
    'delete',
    'delete the runs and results that match a filter, or a source',
    'spoor delete --filter "batch:nightly-41" --yes',
  ),
)
  .option('--source <id>', "a source's id, from the Sources page or `import --json`")
  .option('--yes', 'do not ask')
  .action(async (flags) => (await import('./delete')).run(flags));

withJson(command('reindex', 'rebuild everything from the kept sources', 'spoor reindex')).action(async (flags) =>
  (await import('./reindex')).run(flags),
);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  // Exit code 1 is kept for a gate that failed.
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  const isExpected = isUserError(error) || codeOf(error)?.startsWith('SQLITE_');
  if (!(error instanceof CommanderError))
    tell(`error: ${error instanceof Error ? (isExpected ? error.message : error.stack) : error}`);
}
