import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HprofWriter, RecordTag } from '../src/hprof-writer.ts';

const HEADER_BYTES = 31;

function written(write) {
  const chunks = [];
  const out = new HprofWriter((bytes) => chunks.push(Buffer.from(bytes)), 2 ** 32 + 5);
  write(out);
  out.flush();
  return Buffer.concat(chunks);
}

function recordsOf(file) {
  const records = [];
  let at = HEADER_BYTES;
  while (at < file.length) {
    const end = at + 9 + file.readUInt32BE(at + 5);
    records.push({ tag: file[at], body: file.subarray(at + 9, end) });
    at = end;
  }
  expect(at).toBe(file.length);
  return records;
}

test('starts with the format, the size of identifiers and the time', () => {
  expect(written(() => {}).toString('latin1')).toBe('JAVA PROFILE 1.0.2\0\0\0\0\x04\0\0\0\x01\0\0\0\x05');
});

test('writes a name once, and values big-endian', () => {
  const file = written((out) => {
    expect([out.name('é'), out.name('é')]).toEqual([1, 1]);
    out.item(7, 4).values(Uint8Array.of(1, 2, 3, 4), 0, 2, 2);
  });
  expect(recordsOf(file).map(({ tag, body }) => [tag, ...body])).toEqual([
    [RecordTag.Utf8, 0, 0, 0, 1, 0xc3, 0xa9],
    [RecordTag.HeapSegment, 7, 2, 1, 4, 3],
  ]);
});

test('no item lies across two segments, whatever the sizes', () => {
  const sizes = fc.array(fc.oneof(fc.nat(40), fc.nat(80_000), fc.integer({ min: 65_500, max: 65_540 })), {
    maxLength: 12,
  });
  const property = fc.property(sizes, (lengths) => {
    const file = written((out) => {
      for (const length of lengths)
        out
          .item(7, 4 + length)
          .u4(length)
          .values(new Uint8Array(length), 0, 1, length);
    });
    const found = [];
    for (const { body } of recordsOf(file)) {
      let at = 0;
      for (; at < body.length; at += 5 + found.at(-1)) found.push(body.readUInt32BE(at + 1));
      expect(at).toBe(body.length);
    }
    expect(found).toEqual(lengths);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
