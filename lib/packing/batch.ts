// A piece of a source as the store takes it: compressed already, so that this can be done in another thread.
import { digest } from '../digest';
import type { Grade } from '../model/result';
import type { RunPart } from '../model/run';
import { pack } from './compress';

export interface PackedPart {
  ordinal: number;
  /** Null where the run is known only by its place in its source. */
  runUid: string | null;
  family: string;
  endedAt: number | null;
  outline: Buffer;
}

export interface Batch {
  bytes: { start: number; data: Buffer }[];
  bodies: { part: number; first: number; data: Buffer }[];
  parts: PackedPart[];
  grades: { row: number; grade: Grade }[];
}

export const emptyBatch = (): Batch => ({ bytes: [], bodies: [], parts: [], grades: [] });

export function packPart(ordinal: number, part: RunPart): PackedPart {
  const { family, externalId, idIsUnique, endedAt } = part;
  return { ordinal, runUid: idIsUnique ? digest([family, externalId]) : null, family, endedAt, outline: pack(part) };
}

export const runUidOf = ({ runUid, family, ordinal }: PackedPart, sourceUid: string): string =>
  runUid ?? digest([family, sourceUid, ordinal]);
