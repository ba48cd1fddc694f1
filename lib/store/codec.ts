import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Tokens } from '../model/tokens';

/** zlib allocates a whole chunk for each call, however little comes out. */
const chunkFor = (expectedBytes: number): number => Math.max(Math.ceil(expectedBytes), 1024);

/** Brotli at level 1 is quicker than deflate and smaller too. Node 20 has no zstd. */
export function compress(data: Buffer): Buffer {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_SIZE_HINT]: data.length };
  return brotliCompressSync(data, { params, chunkSize: chunkFor(data.length / 3) });
}

export const decompress = (data: Buffer): Buffer =>
  brotliDecompressSync(data, { chunkSize: chunkFor(data.length * 6) });

export const pack = (value: unknown): Buffer => compress(Buffer.from(JSON.stringify(value)));

/** Only for what `pack` wrote, which is why the type can be trusted. */
export const unpack = <T>(data: Buffer): T => JSON.parse(decompress(data).toString());

const NANOS = 1e9;

export const toNanos = (usd: number | null): number | null => (usd === null ? null : Math.round(usd * NANOS));

export const toUsd = (nanos: number | null): number | null => (nanos === null ? null : nanos / NANOS);

export const tokensOfRow = ({ input, output, cacheRead, cacheWrite }: Tokens): Tokens => ({
  input,
  output,
  cacheRead,
  cacheWrite,
});

export const toIso = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());
