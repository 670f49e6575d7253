import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adler32, Crc32 } from '../src/java/util/zip/checksums.ts';

const crc = new Crc32();

test("both checksums are zlib's, however the bytes are split", () => {
  const check = (bytes, cut) => {
    const [head, tail] = [bytes.subarray(0, cut), bytes.subarray(cut)];
    expect(crc.update(crc.update(0, head), tail)).toBe(gzipSync(bytes).subarray(-8).readInt32LE());
    expect(adler32(adler32(1, head), tail)).toBe(deflateSync(bytes).subarray(-4).readInt32BE());
  };
  fc.assert(fc.property(fc.uint8Array({ maxLength: 300, size: 'max' }), fc.nat(300), check), { seed: 1 });
  // The largest bytes make the largest sums.
  check(new Uint8Array(1_000_000).fill(255), 70_001);
});
