import { open as openFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { type Entry, open, type ZipFile } from 'yauzl';
import { naturalOrder } from '../model/collections';
import { messageOf, UserError } from '../model/errors';
import type { Input } from './find';

export async function isZip({ file }: Input): Promise<boolean> {
  const handle = file === undefined ? null : await openFile(file).catch(() => null);
  if (!handle) return false;
  try {
    const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0);
    return buffer.toString('latin1') === 'PK\x03\x04';
  } finally {
    await handle.close();
  }
}

/** Lends the members of a zip archive as inputs. They are streamed, never unpacked to disk. */
export async function withZipMembers<T>(archive: Input, work: (members: Input[]) => Promise<T>): Promise<T> {
  const { zip, entries } = await listZip(archive.file ?? '').catch((error: unknown) => {
    throw new UserError(`the zip archive is damaged (${messageOf(error)})`);
  });
  async function* read(entry: Entry): AsyncGenerator<Buffer> {
    if (entry.isEncrypted()) throw new UserError('it is encrypted');
    yield* await new Promise<Readable>((resolve, reject) =>
      zip.openReadStream(entry, (error, stream) => (error ? reject(error) : resolve(stream))),
    );
  }
  try {
    const members = entries
      .filter(({ fileName }) => !fileName.endsWith('/') && !fileName.startsWith('__MACOSX/'))
      .sort((a, b) => naturalOrder(a.fileName, b.fileName))
      .map((entry) => ({
        name: `${archive.name}/${entry.fileName}`,
        path: `${archive.path}/${entry.fileName}`,
        origin: archive.origin,
        isFound: true,
        open: () => read(entry),
      }));
    return await work(members);
  } finally {
    zip.close();
  }
}

function listZip(file: string): Promise<{ zip: ZipFile; entries: Entry[] }> {
  return new Promise((resolve, reject) => {
    open(file, { autoClose: false }, (error, zip) => {
      if (error) return reject(error);
      const entries: Entry[] = [];
      zip.on('entry', (entry: Entry) => entries.push(entry));
      zip.on('end', () => resolve({ zip, entries }));
      zip.on('error', (fault) => {
        zip.close();
        reject(fault);
      });
    });
  });
}
