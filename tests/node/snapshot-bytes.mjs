// Lays out snapshots from docs/snapshots.md alone, without the library.
import { crc32 } from 'node:zlib';

export const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
export const singles = (...values) => Buffer.from(new Float32Array(values.flat(2)).buffer);

/** Puts the signature, version, checksum and length before `body`, which starts with the number of instances. */
export function withHeader(version, body) {
  const checked = Buffer.concat([words(body.length + 20), body]);
  return Buffer.concat([Buffer.from('MYRIAD\r\n'), words(version, crc32(checked)), checked]);
}
