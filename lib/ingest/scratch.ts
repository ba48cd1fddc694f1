import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

export type Spool = (chunks: AsyncIterable<Uint8Array>) => Promise<string>;

/** Lends a way to save streams as private temporary files, and removes them afterwards. */
export async function withSpool<T>(work: (spool: Spool) => Promise<T>): Promise<T> {
  const folders: string[] = [];
  try {
    return await work(async (chunks) => {
      const folder = await mkdtemp(join(tmpdir(), 'spoor-'));
      folders.push(folder);
      const file = join(folder, 'input');
      await pipeline(chunks, createWriteStream(file));
      return file;
    });
  } finally {
    for (const folder of folders) await rm(folder, { recursive: true, force: true });
  }
}
