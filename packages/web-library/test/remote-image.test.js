import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RemoteImage } from '../src/remote-image.ts';
import { Claims, deal, joined } from '../src/node/ranges.ts';

const SIZE = 250;
const PART_SIZE = 64;
const image = Uint8Array.from({ length: SIZE }, (_, i) => i);
const range = fc.tuple(fc.nat(SIZE), fc.nat(40)).map(([start, length]) => [start, start + length]);

test('any range reads the same from bundles and parts, and a recorded one needs no part', () => {
  const property = fc.property(fc.array(range), fc.array(range), (recorded, others) => {
    const files = new Map(
      [0, 1, 2, 3].map((n) => [`modules/${n}.bin`, image.slice(n * PART_SIZE, (n + 1) * PART_SIZE)]),
    );
    const bundles = deal(new Claims(SIZE).take(recorded), 30)
      .map(joined)
      .map((ranges, n) => {
        files.set(`bundle ${n}`, Uint8Array.from(ranges.flatMap(([start, end]) => [...image.subarray(start, end)])));
        return { file: `bundle ${n}`, ranges: ranges.flatMap(([start, end]) => [start, end - start]) };
      });
    const asked = [];
    const manifest = { size: SIZE, partSize: PART_SIZE, parts: [], bundles };
    const remote = new RemoteImage(manifest, ({ file }) => (asked.push(file), files.get(file)));
    const check = ([start, end]) => expect(remote.read(start, end - start)).toEqual(image.subarray(start, end));
    recorded.forEach(check);
    expect(asked.filter((file) => file.startsWith('modules'))).toEqual([]);
    others.forEach(check);
  });
  fc.assert(property, { seed: 1 });
});

test("the desktop's bundles are used from the first read of its module that no other bundle has", () => {
  const files = {
    start: image.slice(100, 110),
    'desktop/0.bin': Buffer.from('[[5, 10, 120, 10]]'),
    'desktop/1.bin': Uint8Array.of(...image.subarray(5, 15), ...image.subarray(120, 130)),
    'modules/0.bin': image,
  };
  const bundles = [{ file: 'start', ranges: [100, 10] }];
  const manifest = { size: SIZE, partSize: SIZE, parts: [], bundles, desktop: { span: [100, 200], sizes: [1, 1] } };
  const asked = [];
  const remote = new RemoteImage(manifest, ({ file }) => (asked.push(file), files[file]));
  for (const at of [100, 5, 120, 5, 150]) expect(remote.read(at, 10)).toEqual(image.subarray(at, at + 10));
  expect(asked.join(' ')).toBe('start modules/0.bin desktop/0.bin desktop/1.bin desktop/1.bin modules/0.bin');
});
