import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { OPERATIONS } from '../../lib/operations';
import { UserError } from '../../lib/util/errors';
import { findClosest } from '../../lib/util/text';
import { command, fronting, importing, number, program, withJson } from './shared';

export function defineDataCommands(): void {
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
    .option('--watch', 'follow the paths, and show runs as they are written')
    .option('--host <address>', 'the address to listen on; beyond loopback it needs a token', '127.0.0.1')
    .option('--token <secret>', 'demand this token of everyone (default: $SPOOR_TOKEN)')
    .option('--upload-token <secret>', 'a second token that can only upload (default: $SPOOR_UPLOAD_TOKEN)')
    .option('--push [address]', 'keep this PostgreSQL warehouse current (default: $SPOOR_WAREHOUSE)')
    .option('--push-name <name>', "the store's name there (default: this machine's name)")
    .option('--push-url <address>', 'where others reach this server, for links back')
    .option('--push-text', 'push transcript text too')
    .option('--push-mask', 'mask secrets in what is pushed')
    .option('--warehouse [address]', "let Explore show this warehouse (default: --push's, else $SPOOR_WAREHOUSE)")
    .option('--demo', 'serve made-up sample data from a throw-away database')
    .option('--no-open', 'do not open a browser')
    .addOption(new Option('--dev').hideHelp())
    .action(async (paths: string[], flags) => {
      const [first] = paths;
      if (first && /^[a-z]+$/.test(first) && !existsSync(first) && !process.argv.includes('serve')) {
        const names = program.commands.map((one) => one.name());
        throw new UserError(`"${first}" is neither a command nor a file. Did you mean ${findClosest(first, names)}?`);
      }
      await (await import('../serve')).run(paths, flags);
    });

  importing(
    withJson(
      command(
        'import <paths...>',
        'import files, folders, archives, or - for standard input',
        'spoor import ./runs --suite review --batch nightly-41',
      ),
    ),
  )
    .option('--to <url>', "send the files to a team's Spoor server instead")
    .option('--token <secret>', "that server's token (default: $SPOOR_UPLOAD_TOKEN, else $SPOOR_TOKEN)")
    .action(async (paths, flags) =>
      (await (flags.to === undefined ? import('../import') : import('../send'))).run(paths, flags),
    );

  program
    .command('sample <folder>')
    .description('write three nights of a made-up eval job to a new folder, to try Spoor on')
    .addHelpText('after', '\nExample:\n  spoor sample ./sample')
    .action(async (folder: string) => (await import('../sample')).run(folder));

  fronting(OPERATIONS.stats, 'stats', 'spoor stats --filter "after:7d"').action(async (flags) =>
    (await import('../stats')).run(flags),
  );

  fronting(OPERATIONS.getCost, 'cost [id]', 'spoor cost --filter "after:7d"').action(async (id, flags) =>
    (await import('../cost')).run(id, flags),
  );

  fronting(OPERATIONS.listRuns, 'runs [id]', 'spoor runs --filter "status:failed" --sort cost', program, ['before'])
    .description('list runs, newest first, or show one with its checks')
    .action(async (id, flags) => (await import('../runs')).run(id, flags));

  fronting(OPERATIONS.deleteRuns, 'delete', 'spoor delete --filter "batch:nightly-41" --yes').action(async (flags) =>
    (await import('../delete')).run(flags),
  );

  withJson(command('backup <file>', 'copy the database, even while it is in use', 'spoor backup spoor-monday.db'))
    .option('--force', 'replace the file if it exists')
    .action(async (file, flags) => (await import('../backup')).run(file, flags));

  withJson(command('doctor', 'check the database, and rebuild a sound one if it is damaged', 'spoor doctor'))
    .option('--check', 'only check it')
    .option('--out <file>', 'rebuild into this file, damaged or not (default: beside the database)')
    .action(async (flags) => (await import('../doctor')).run(flags));

  fronting(OPERATIONS.reindex, 'reindex', 'spoor reindex').action(async (flags) =>
    (await import('../reindex')).run(flags),
  );
}
