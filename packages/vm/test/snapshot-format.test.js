import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeSnapshot, encodeSnapshot } from '../src/snapshot-format.ts';

const runs = fc.array(fc.tuple(fc.constantFrom(0, 1, 510, 511, 512, 513, 3000), fc.array(fc.nat(), { maxLength: 5 })));

test('any memory and heap come back as they were', () => {
  const comeBack = (parts, heap) => {
    const words = Uint32Array.from(parts.flatMap(([zeros, values]) => [...new Array(zeros).fill(0), ...values]));
    const snapshot = decodeSnapshot(encodeSnapshot(new Uint8Array(words.buffer), heap));
    const memory = Buffer.alloc(words.byteLength);
    snapshot.copyNative(memory);
    expect([memory.equals(Buffer.from(words.buffer)), snapshot.heap]).toEqual([true, heap]);
  };
  fc.assert(fc.property(runs, fc.uint8Array(), comeBack), { seed: 1 });
});

test('long stretches of zeros take no room', () => {
  const native = new Uint8Array(2 ** 20);
  native[5] = native[2 ** 19] = 1;
  expect(encodeSnapshot(native, new Uint8Array()).length).toBe(28);
});
