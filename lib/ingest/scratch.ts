import { createWriteStream, rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

export type Spool = (chunks: AsyncIterable<Uint8Array>) => Promise<string>;

const folders = new Set<string>();

function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  folders.delete(folder);
}

process.once('exit', () => folders.forEach(removeFolder));

/** Lends a way to name private temporary files, and removes them afterwards. */
export async function withScratch<T>(work: (newFile: () => Promise<string>) => Promise<T>): Promise<T> {
  const own: string[] = [];
  try {
    return await work(async () => {
      const folder = await mkdtemp(join(tmpdir(), 'spoor-'));
      own.push(folder);
      folders.add(folder);
      return join(folder, 'input');
    });
  } finally {
    own.forEach(removeFolder);
  }
}

/** Lends a way to save streams as such files. */
export const withSpool = <T>(work: (spool: Spool) => Promise<T>): Promise<T> =>
  withScratch((newFile) =>
    work(async (chunks) => {
      const file = await newFile();
      await pipeline(chunks, createWriteStream(file));
      return file;
    }),
  );
