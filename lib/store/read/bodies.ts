// Text that is loaded on demand: step bodies and a source's own bytes.
import { sql } from 'drizzle-orm';
import { openBodies, type StoredBody, unpackBodies } from '../../derive/packing/bodies';
import type { Body } from '../../model/step';
import { decompress } from '../../util/compress';
import type { Db } from '../db';
import type { StoredFragment } from '../fragments';
import { bodyBlocks, sourceBlocks } from '../schema';
import { selectOne, selectValues } from '../select';

type Part = Pick<StoredFragment, 'ordinal' | 'source'>;

const blocksOf = (part: Part) => sql`from body_blocks where source_id = ${part.source.id} and part = ${part.ordinal}`;

/** Unpacks the block that holds one body, and gives any body of that block by its number. */
export function openBlock(db: Db, part: Part, number: number): (number: number) => Body | null {
  const holding = sql`${blocksOf(part)} and first <= ${number} order by first desc limit 1`;
  const block = selectOne(db, { first: bodyBlocks.first, data: bodyBlocks.data }, holding);
  if (!block) return () => null;
  const getBody = openBodies(block.data);
  return (wanted) => getBody(wanted - block.first);
}

export const loadBody = (db: Db, part: Part, number: number): Body | null => openBlock(db, part, number)(number);

export const loadBlockBodies = (db: Db, id: number): StoredBody[] =>
  selectValues(db, bodyBlocks.data, sql`from body_blocks where id = ${id}`).flatMap((data) => unpackBodies(data));

export function* loadFragmentBodies(db: Db, part: Part): Generator<StoredBody> {
  for (const id of selectValues(db, bodyBlocks.id, blocksOf(part))) yield* loadBlockBodies(db, id);
}

/** The stored bytes from `offset` to the end of the block that holds it; empty past the end. */
export function sourceBytesFrom(db: Db, contentId: number, offset: number): Buffer {
  const holding = sql`from source_blocks where content_id = ${contentId} and start <= ${offset} order by start desc limit 1`;
  const block = selectOne(db, { start: sourceBlocks.start, data: sourceBlocks.data }, holding);
  return block ? decompress(block.data).subarray(offset - block.start) : Buffer.alloc(0);
}

export function sourceBytes(db: Db, contentId: number, offset: number, length: number): Buffer {
  const pieces: Buffer[] = [];
  for (let have = 0; have < length; ) {
    const piece = sourceBytesFrom(db, contentId, offset + have);
    if (piece.length === 0) break;
    pieces.push(piece);
    have += piece.length;
  }
  return Buffer.concat(pieces).subarray(0, length);
}
