// A block of bodies: their searchable text as plain UTF-8, a newline, then one line of JSON with all else. Most of a
// body is its `text`, which is thus neither escaped on the way in nor parsed on the way to the index.
import { collectJsonText, searchableText } from '../../filter/search';
import type { Body } from '../../model/step';
import { memoize } from '../../util/collections';
import { compress, decompress } from '../../util/compress';
import { stripAnsi } from '../../util/text';

export type StoredBody = [step: string, body: Body];

/** Has a byte range if the body's `text` is in the block's plain-text section. */
type Entry = [step: string, body: Body, start?: number, end?: number];

/** Separates bodies in the index, so that no phrase runs from one into the next. */
export const BODY_SEPARATOR = '\n\ue000\n';
const SEPARATOR_BYTES = Buffer.from(BODY_SEPARATOR);
const NEWLINE = 0x0a;
const SCRATCH_BYTES = 1024 * 1024;

const scratch = Buffer.allocUnsafeSlow(SCRATCH_BYTES);

export function packBodies(bodies: StoredBody[]): Buffer {
  let room = scratch;
  let size = 0;
  const append = (text: string) => {
    // Three bytes a character is the most that UTF-8 takes; counting them is a pass of its own.
    if (size + text.length * 3 + SEPARATOR_BYTES.length > room.length)
      room = Buffer.concat([room.subarray(0, size)], size * 2 + Buffer.byteLength(text) + SCRATCH_BYTES);
    size += room.write(text, size);
  };
  const entries = bodies.map(([step, body]): Entry => {
    const start = size;
    const plain = stripAnsi(body.text ?? '');
    append(plain);
    const end = size;
    const beside = collectJsonText(body);
    if (beside.length) append(stripAnsi(`\n${beside.join('\n')}`));
    size += SEPARATOR_BYTES.copy(room, size);
    return plain && plain === body.text ? [step, { ...body, text: undefined }, start, end] : [step, body];
  });
  append(JSON.stringify(entries));
  return compress(room.subarray(0, size));
}

/** A lone surrogate parses as JSON, then breaks whatever encodes it. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}

/** A block of the first format is the JSON alone, and so has no newline. */
function openEntries(data: Buffer): { entries: Entry[]; toBody(entry: Entry): Body } {
  const block = decompress(data);
  const json = block.toString('utf8', block.lastIndexOf(NEWLINE) + 1);
  return {
    entries: json.includes('\\ud') ? JSON.parse(json, wellFormed) : JSON.parse(json),
    toBody: ([, body, start, end]) =>
      end === undefined ? body : { text: block.toString('utf8', start, end), ...body },
  };
}

export function unpackBodies(data: Buffer): StoredBody[] {
  const { entries, toBody } = openEntries(data);
  return entries.map((entry) => [entry[0], toBody(entry)]);
}

/** Gives a block's bodies by their place in it, and decodes only those that are asked for. */
export function openBodies(data: Buffer): (index: number) => Body | null {
  const { entries, toBody } = openEntries(data);
  const decode = memoize(toBody);
  return (index) => (entries[index] ? decode(entries[index]) : null);
}

/** The text of a block that goes into the search index. */
export function extractIndexText(data: Buffer): Buffer {
  const block = decompress(data);
  const end = block.lastIndexOf(NEWLINE);
  if (end >= 0) return block.subarray(0, end);
  const texts = unpackBodies(data).map(([, body]) => searchableText(body));
  return Buffer.from(texts.join(BODY_SEPARATOR));
}
