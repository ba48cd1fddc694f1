/** The first bytes of a stream, which is then closed. */
export async function headOf(chunks: AsyncIterable<Buffer>, bytes = 256 * 1024): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size >= bytes) break;
  }
  return Buffer.concat(parts).subarray(0, bytes);
}
