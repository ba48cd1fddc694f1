import { deflateRawSync } from 'node:zlib';

const words = (...fields) =>
  Buffer.concat(
    fields.map(([size, value]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );

/** The least of a zip archive that a reader needs; it has no checksums. */
export function zip(files) {
  const [members, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), deflateRawSync(content)];
    const shared = words(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, 0],
      [4, data.length],
      [4, Buffer.byteLength(content)],
      [2, name.length],
      [2, 0],
    );
    const member = Buffer.concat([words([4, 0x04034b50]), shared, name, data]);
    directory.push(words([4, 0x02014b50], [2, 20]), shared, words([2, 0], [2, 0], [2, 0], [4, 0], [4, offset]), name);
    members.push(member);
    offset += member.length;
  }
  const listing = Buffer.concat(directory);
  const end = words(
    [4, 0x06054b50],
    [4, 0],
    [2, members.length],
    [2, members.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...members, listing, end]);
}
