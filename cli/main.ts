// Each command's code is loaded only when it runs, to keep start-up fast.

import { CommanderError } from 'commander';
import { getErrorCode, isUserError } from '../lib/util/errors';
import { describeSystemError } from '../lib/util/system-errors';
import { program } from './definitions';
import { log } from './output';

// A reader such as `head` may close the pipe early. Unhandled, that error would be logged to the same pipe for ever.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error) => {
    if (getErrorCode(error) !== 'EPIPE') throw error;
  });

try {
  await program.parseAsync();
} catch (error) {
  // Exit code 1 is kept for a gate that failed.
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  const isExpected = isUserError(error) || getErrorCode(error)?.startsWith('SQLITE_');
  const detail = error instanceof Error ? (isExpected ? error.message : error.stack) : error;
  if (!(error instanceof CommanderError)) log(`error: ${describeSystemError(error) ?? detail}`);
}
