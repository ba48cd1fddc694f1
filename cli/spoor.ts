#!/usr/bin/env node
// Each command's code is loaded only when it runs, so that none pays for another's imports.
import { CommanderError } from 'commander';
import { codeOf, isUserError } from '../lib/model/errors';
import { defineBenchmarkCommands } from './definitions/benchmarks';
import { defineDataCommands } from './definitions/data';
import { program } from './definitions/shared';
import { tell } from './output';

defineDataCommands();
defineBenchmarkCommands();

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
