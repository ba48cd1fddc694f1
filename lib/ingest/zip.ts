import { open as openFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { Decompress } from 'fzstd';
import { type Entry, open, type ZipFile } from 'yauzl';
import { inspectLogIn } from '../formats/evals/inspect/archive';
import { naturalOrder, sumOf } from '../model/collections';
import { messageOf, UserError } from '../model/errors';
import type { Input } from './find';
import { withSpool } from './scratch';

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

const ZSTANDARD = 93;
/** An archive may unpack to this size, or to this many times its own. Real logs shrink some 10 to 100 times. */
const ALWAYS_UNPACKED_BYTES = 1024 ** 3;
const MOST_EXPANSION = 1000;

/**
 * Lends the members of a zip archive as inputs. They are streamed, never unpacked to disk.
 * An Inspect `.eval` is one log in many members, and is lent as one input.
 */
export async function withZipMembers<T>(archive: Input, work: (members: Input[]) => Promise<T>): Promise<T> {
  const { zip, entries } = await listZip(archive.file ?? '').catch((error: unknown) => {
    throw new UserError(`the zip archive is damaged or cut short (${messageOf(error)})`);
  });
  try {
    const size = sumOf(entries, ({ uncompressedSize }) => uncompressedSize);
    if (size > Math.max(ALWAYS_UNPACKED_BYTES, zip.fileSize * MOST_EXPANSION)) {
      const gigabytes = (size / 1024 ** 3).toFixed(1);
      throw new UserError(
        `it would unpack to ${gigabytes} GB, over ${MOST_EXPANSION} times its size, so it is not read`,
      );
    }
    // Of members with one name, the last is the current one.
    const files = new Map(entries.map((entry) => [entry.fileName, () => readMember(zip, entry)]));
    const log = inspectLogIn(files);
    if (log) return await work([{ ...archive, file: undefined, open: log }]);
    return await withSpool(async (spool) => {
      const members: Input[] = [];
      for (const [name, open] of [...files].sort(([a], [b]) => naturalOrder(a, b))) {
        if (name.endsWith('/') || name.startsWith('__MACOSX/')) continue;
        const place = { name: `${archive.name}/${name}`, path: `${archive.path}/${name}` };
        // A zipped folder of logs holds archives, and an archive is read from its end, so from a file.
        const isNestedLog = name.endsWith('.eval') && !archive.name.endsWith('.eval');
        const file = isNestedLog ? await spool(open()).catch(() => undefined) : undefined;
        members.push({ ...place, origin: archive.origin, isFound: true, file, open });
      }
      return work(members);
    });
  } finally {
    zip.close();
  }
}

async function* readMember(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw new UserError('it is encrypted');
  const isZstandard = entry.compressionMethod === ZSTANDARD;
  try {
    const stream = await new Promise<Readable>((resolve, reject) =>
      zip.openReadStream(entry, isZstandard ? { decodeFileData: false } : {}, (error, opened) =>
        error ? reject(error) : resolve(opened),
      ),
    );
    yield* isZstandard ? unzstd(stream, entry.uncompressedSize) : stream;
  } catch (error) {
    throw new UserError(`the archive's ${entry.fileName} can't be unpacked (${messageOf(error)})`);
  }
}

/** Four bytes can stand for 128 KB, so little is fed at a time. */
const ZSTANDARD_SLICE = 2048;

/** Node 20's zlib has no Zstandard. */
async function* unzstd(chunks: AsyncIterable<Buffer>, statedSize: number): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = [];
  let size = 0;
  const decoder = new Decompress((block) => {
    size += block.length;
    if (size > statedSize) throw new Error('it is larger than the archive says');
    if (block.length) blocks.push(Buffer.from(block));
  });
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTANDARD_SLICE) {
      decoder.push(chunk.subarray(at, at + ZSTANDARD_SLICE));
      yield* blocks.splice(0);
    }
  }
  if (size < statedSize) decoder.push(new Uint8Array(), true);
  yield* blocks;
  if (size < statedSize) throw new Error('it is cut short');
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
