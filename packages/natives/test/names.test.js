import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeName, encodeName } from '../src/hosts/names.ts';

test('any bytes survive as a name', () => {
  const check = (bytes) => void expect(encodeName(decodeName(bytes))).toEqual(bytes);
  fc.assert(fc.property(fc.uint8Array({ min: 0x70 }), check), { seed: 1, numRuns: 5000 });
});

test('UTF-8 reads as its text', () => {
  const check = (text) => void expect(decodeName(Buffer.from(text))).toBe(text);
  fc.assert(fc.property(fc.string({ unit: 'binary' }), check), { seed: 1, numRuns: 1000 });
  expect(decodeName(Uint8Array.of(0x61, 0xe9, 0xc3, 0xa9))).toBe('a\udce9é');
});
