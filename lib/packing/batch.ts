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
  origin?: RunPart['origin'];
}

export interface Batch {
  bytes: { start: number; data: Buffer }[];
  bodies: { part: number; first: number; data: Buffer }[];
  parts: PackedPart[];
  grades: { row: number; grade: Grade }[];
}

export const emptyBatch = (): Batch => ({ bytes: [], bodies: [], parts: [], grades: [] });

export const uniqueUidOf = ({ family, externalId, idIsUnique, origin }: RunPart): string | null =>
  origin?.runId ?? (idIsUnique ? digest([family, externalId]) : null);

export function packPart(ordinal: number, part: RunPart): PackedPart {
  const { family, endedAt, origin } = part;
  return { ordinal, runUid: uniqueUidOf(part), family, endedAt, origin, outline: pack(part) };
}

export const runUidOf = (part: Pick<PackedPart, 'runUid' | 'family' | 'ordinal'>, sourceUid: string): string =>
  part.runUid ?? digest([part.family, sourceUid, part.ordinal]);
