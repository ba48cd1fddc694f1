// A source is its content: this finds the stored sources that some bytes repeat, extend or are the start of.
import { createHash } from 'node:crypto';
import { headOf } from '../formats/text/head';
import type { Store, StoredSource } from '../store';
import { upTo } from './decode';

const HEAD_BYTES = 256;

export interface Identity {
  hash: string;
  size: number;
  head: Buffer;
  /** Stored sources of which one is a prefix of the other; compare sizes to tell which. */
  related: StoredSource[];
}

export const newHash = () => createHash('sha256');

export async function identify(store: Store, open: () => AsyncIterable<Buffer>): Promise<Identity> {
  const head = Buffer.from(await headOf(open(), HEAD_BYTES));
  const candidates = head.length ? await store.sourcesLike(head) : [];
  const { hash, size, prefixes } = await hashOf(
    open(),
    candidates.map((source) => source.size),
  );
  const related: StoredSource[] = [];
  for (const source of candidates) {
    const isRelated =
      source.size <= size
        ? prefixes.get(source.size) === source.hash
        : (await hashOf(upTo(keptBytes(store, source), size), [])).hash === hash;
    if (isRelated) related.push(source);
  }
  return { hash, size, head, related };
}

/** One pass gives the hash of the whole and of each wanted prefix. */
async function hashOf(chunks: AsyncIterable<Buffer>, prefixSizes: number[]) {
  const hash = newHash();
  const prefixes = new Map<number, string>();
  const stops = prefixSizes.toSorted((a, b) => b - a);
  let size = 0;
  for await (const chunk of chunks) {
    let done = 0;
    for (let stop = stops.at(-1); stop !== undefined && stop <= size + chunk.length; stop = stops.at(-1)) {
      hash.update(chunk.subarray(done, stop - size));
      done = stop - size;
      prefixes.set(stop, hash.copy().digest('hex'));
      stops.pop();
    }
    hash.update(chunk.subarray(done));
    size += chunk.length;
  }
  return { hash: hash.digest('hex'), size, prefixes };
}

export async function* keptBytes(store: Store, { contentId, size, name }: StoredSource): AsyncGenerator<Buffer> {
  for (let offset = 0; offset < size; ) {
    const piece = await store.sourceBytesFrom(contentId, offset);
    if (piece.length === 0) throw new Error(`the kept copy of ${name} ends after ${offset} of ${size} bytes`);
    offset += piece.length;
    yield piece;
  }
}
