import type { Format } from '../formats/format';
import { messageOf, UserError } from '../model/errors';
import type { PendingBatch, SourceDraft, Store } from '../store';
import { Collector } from './collector';
import { newHash } from './identify';

const BLOCK_BYTES = 512 * 1024;
const BLOCKS_A_BATCH = 16;
const PARTS_A_BATCH = 200;

/** Reads a source into the store. Nothing of it shows until all of it does. */
export async function writeSource(
  store: Store,
  draft: SourceDraft,
  format: Format,
  open: () => AsyncIterable<Buffer>,
): Promise<void> {
  const id = await store.beginSource(draft);
  const collector = new Collector(draft.name);
  const flush = async () => {
    const { parts, ...rest } = collector.take();
    await store.writePending(id, { ...rest, parts: parts.splice(0, PARTS_A_BATCH) });
    while (parts.length)
      await store.writePending(id, { bytes: [], bodies: [], grades: [], parts: parts.splice(0, PARTS_A_BATCH) });
  };
  // Writing between chunks keeps memory flat without the formats knowing of it.
  async function* openAndFlush(): AsyncGenerator<Buffer> {
    for await (const chunk of open()) {
      if (collector.isFull) await flush();
      yield chunk;
    }
  }
  try {
    await format.read({ path: draft.path, options: draft.options, open: openAndFlush }, collector);
    await flush();
    if (draft.contentId === null) await keepBytes(store, id, draft, open());
    await store.commitSource(id, collector.findings());
  } catch (error) {
    // If this fails too, as on a full disk, the source stays pending and a later import sweeps it up.
    await store.abandonSource(id).catch(() => {});
    const [warning] = collector.findings().warnings;
    if (error instanceof UserError && warning) error.message = `${messageOf(error)} (first warning: ${warning})`;
    throw error;
  }
}

async function keepBytes(store: Store, id: number, draft: SourceDraft, chunks: AsyncIterable<Buffer>): Promise<void> {
  const hash = newHash();
  const bytes: PendingBatch['bytes'] = [];
  const flush = () => store.writePending(id, { bytes: bytes.splice(0), bodies: [], parts: [], grades: [] });
  let start = 0;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    hash.update(chunk);
    rest = rest.length ? Buffer.concat([rest, chunk]) : chunk;
    for (; rest.length >= BLOCK_BYTES; start += BLOCK_BYTES) {
      bytes.push({ start, data: rest.subarray(0, BLOCK_BYTES) });
      rest = rest.subarray(BLOCK_BYTES);
    }
    if (bytes.length >= BLOCKS_A_BATCH) await flush();
  }
  if (rest.length) bytes.push({ start, data: rest });
  await flush();
  if (hash.digest('hex') !== draft.hash) throw new UserError('it was rewritten while being read; import it again');
}
