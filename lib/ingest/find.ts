import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { naturalOrder } from '../model/collections';
import { UserError } from '../model/errors';
import { NEVER_LOGS, stemOf } from '../model/paths';

/** Something to import. */
export interface Input {
  /** As the user knows it. */
  name: string;
  /** Where it lies, as far as is known. Results find their runs by it. */
  path: string;
  /** The name of the file or folder that the user gave, which names the suite if nothing else does. */
  origin: string;
  /** Found in a folder or an archive, where a file of no known format is skipped and not an error. */
  isFound: boolean;
  /** A file on disk that holds it, if there is one. */
  file?: string;
  open(): AsyncIterable<Buffer>;
}

const CHUNK_BYTES = 1024 * 1024;

export function fileInput(file: string, about: Omit<Input, 'file' | 'open'>): Input {
  return { ...about, file, open: () => createReadStream(file, { highWaterMark: CHUNK_BYTES }) };
}

/** An input that can't be had. It fails when opened, so it is reported in its turn and the others still import. */
function failedInput(about: Omit<Input, 'file' | 'open'>, error: unknown): Input {
  return {
    ...about,
    open() {
      throw error;
    },
  };
}

/** The files at or under the given paths, in a stable order. `spool` saves a pipe, which can be read only once. */
export async function findInputs(
  paths: string[],
  spool: (chunks: AsyncIterable<Buffer>) => Promise<string>,
): Promise<Input[]> {
  const inputs: Input[] = [];
  const visited = new Set<string>();

  async function visit(name: string, origin: string | null): Promise<void> {
    const path = resolve(name);
    const about = { name, path, origin: origin ?? stemOf(path), isFound: origin !== null };
    try {
      const info = await stat(path);
      if (!info.isFile() && !info.isDirectory()) {
        if (!about.isFound) inputs.push(fileInput(await spool(createReadStream(path)), about));
        return;
      }
      const real = await realpath(path);
      if (visited.has(real)) return;
      visited.add(real);
      if (info.isFile()) return void inputs.push(fileInput(path, about));
      for (const child of (await readdir(path)).sort(naturalOrder)) {
        if (!NEVER_LOGS.has(child)) await visit(join(name, child), origin ?? basename(path));
      }
    } catch (error) {
      inputs.push(failedInput(about, error));
    }
  }

  for (const path of paths) {
    if (path !== '-') await visit(path, null);
    else if (process.stdin.isTTY) throw new UserError('"-" reads standard input, but nothing is piped in.');
    else
      inputs.push(
        fileInput(await spool(process.stdin), { name: 'stdin', path: 'stdin', origin: 'stdin', isFound: false }),
      );
  }
  return inputs;
}
