import { readFileSync } from 'node:fs';
import { getErrorMessage, UserError } from '../lib/util/errors';
import { withStore } from './context';
import { loadInput } from './permissions';
import { type OutFlags, reportWritten, writeOut } from './write-out';

function readSummary(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new UserError(`${file}: cannot be read: ${getErrorMessage(error)}`);
  }
}

/** Commander gives `--no-mask` as a `mask` of false. */
export async function run(flags: OutFlags & { mask: boolean; summary?: string; summaryFile?: string }): Promise<void> {
  const summary = flags.summaryFile === undefined ? flags.summary : readSummary(flags.summaryFile);
  const report = await withStore(flags, async (store) =>
    store.makeReport({ ...(await loadInput(store, flags)), summary, noMask: !flags.mask }),
  );
  await writeOut(flags, [report.html]);
  reportWritten(flags, report);
}
