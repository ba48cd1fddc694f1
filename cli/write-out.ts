import { createWriteStream, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getErrorCode, getErrorMessage, UserError } from '../lib/util/errors';
import { makeFolder } from '../lib/util/make-folder';
import { plural } from '../lib/util/numbers';
import { type CommonFlags, databasePath } from './context';
import { print, respond } from './output';

export interface OutFlags extends CommonFlags {
  out?: string;
}

type Pieces = Iterable<string> | AsyncIterable<string | Uint8Array>;

const isStandardOutput = (out?: string): out is undefined | '-' => out === undefined || out === '-';

/** Writes to a temporary file and renames it, so a failure leaves an existing file, such as a baseline, intact. */
export async function writeOut(flags: OutFlags, pieces: Pieces): Promise<void> {
  const { out } = flags;
  if (isStandardOutput(out)) {
    if (flags.json) throw new UserError('--json describes what was written, so it needs --out FILE.');
    if (process.stdout.isTTY) {
      // `print` strips control characters, so that exported text cannot send terminal escapes.
      for await (const piece of pieces) print(String(piece).replace(/\r?\n$/, ''));
      return;
    }
    return pipeline(pieces, process.stdout, { end: false }).catch((error: unknown) => {
      if (getErrorCode(error) !== 'EPIPE') throw error;
    });
  }
  if (resolve(out) === databasePath(flags)) throw new UserError(`${out} is the database. Choose another --out.`);
  const draft = `${out}.${process.pid}.part`;
  let hasDraft = false;
  try {
    // A device or a pipe can't be replaced.
    if (statSync(out, { throwIfNoEntry: false })?.isFile() === false)
      return await pipeline(pieces, createWriteStream(out));
    makeFolder(dirname(out));
    hasDraft = true;
    await pipeline(pieces, createWriteStream(draft));
    renameSync(draft, out);
  } catch (error) {
    if (hasDraft) rmSync(draft, { force: true });
    throw /^E[A-Z]+$/.test(getErrorCode(error) ?? '')
      ? new UserError(`${out}: cannot be written: ${getErrorMessage(error)}`)
      : error;
  }
}

export function reportWritten({ out, json }: OutFlags, { runs, results }: { runs: number; results: number }): void {
  if (isStandardOutput(out)) return;
  const held = [(runs > 0 || results === 0) && plural(runs, 'run'), plural(results, 'result')].filter(Boolean);
  respond({ file: out, runs, results }, json, () => `Wrote ${out}: ${held.join(', ')}.`);
}
