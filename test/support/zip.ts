import { crc32, deflateRawSync } from "node:zlib";

const numbers = (...fields) =>
  Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );

/** A zstd frame with one block that is stored as it is. */
const frame = (bytes) =>
  Buffer.concat([numbers([4, 0xfd2fb528], [1, 0], [1, 0x38], [3, (bytes.length << 3) | 1]), bytes]);

const PACKERS = {
  0: (bytes) => bytes,
  8: (bytes) => deflateRawSync(bytes),
  93: (bytes) => Buffer.concat([frame(bytes.subarray(0, 10)), frame(bytes.subarray(10))]),
};

/** A ZIP archive that no library would write: names may repeat, and `stated` overrides a size or checksum. */
export function zipOf(entries, method = 8) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [text, content, stated = {}] of entries) {
    const [name, bytes] = [Buffer.from(text), Buffer.from(content)];
    const packed = PACKERS[method](bytes);
    const { size = bytes.length, checksum = crc32(bytes) } = stated;
    const common = numbers(
      [2, 20],
      [2, 0],
      [2, method],
      [4, 0],
      [4, checksum],
      [4, packed.length],
      [4, size],
      [2, name.length],
      [2, 0],
    );
    bodies.push(Buffer.concat([numbers([4, 0x04034b50]), common, name, packed]));
    directory.push(
      Buffer.concat([numbers([4, 0x02014b50], [2, 20]), common, numbers([6, 0], [4, 0], [4, offset]), name]),
    );
    offset += bodies.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, entries.length],
    [2, entries.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, listing, end]);
}
