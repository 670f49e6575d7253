import { readFileSync } from 'node:fs';
import { Quota } from '@tazza/natives';
import { expect, test } from 'vitest';
import { describeFaces, readCharacters } from '../src/fonts/catalog/installed-face.ts';
import { unlessBroken } from '../src/fonts/font-error.ts';
import { HarfBuzz } from '../src/fonts/harfbuzz.ts';
import { kerningOf } from '../src/fonts/kerning.ts';
import { openFace, openType1Face } from '../src/fonts/open-face.ts';
import { directoryAt, readTables } from '../src/fonts/sfnt.ts';
import { Strike } from '../src/fonts/strike.ts';
import { parseGlyphList } from '../src/fonts/type1/glyph-names.ts';
import { asset, CFF, INDIC, recordsOf, tableOf, TRUETYPE, TYPE1, without } from './fonts/files.js';

const newHarfBuzz = (quota = new Quota()) => new HarfBuzz(() => readFileSync(asset('harfbuzz.wasm')), quota);
const harfBuzz = newHarfBuzz();
const glyphList = parseGlyphList(readFileSync(asset('aglfn.json')));

function readFrom(font, reading) {
  let step = reading.next();
  while (!step.done) step = reading.next(font.subarray(step.value.offset, step.value.offset + step.value.length));
  return step.value;
}

function strikeOf(face, size, rendering = 'grey', isBold = false) {
  return Strike.of(face, {
    transform: [size, 0, 0, size],
    rendering,
    hasFractionalMetrics: false,
    isBold,
    isItalic: false,
  });
}

function shape(library, font) {
  const text = Uint16Array.from([0x915, 0x94d, 0x937, 0x93f, 0x66, 0x69, 0x301]);
  const answers = { glyphOf: (character) => (character % 400) + 1, advanceOf: () => 10 };
  const run = { text, start: 0, length: text.length, script: 'Deva', isRightToLeft: false, scale: 1000, ...answers };
  return library.shape(font, { ...run, features: { kern: true, liga: true } });
}

const ROUNDS = Number(process.env.FONT_FUZZ_ROUNDS ?? (process.env.ALL_MODES ? 1000 : 10));
const SAMPLES = {
  hinted: () => readFileSync(asset('DejaVuSerif.ttf')),
  unhinted: () => without(asset('DejaVuSerif.ttf'), 'fpgm', 'prep', 'GPOS'),
  indic: () => readFileSync(INDIC),
  cff: () => readFileSync(CFF),
  type1: () => readFileSync(TYPE1),
};

test.each(Object.keys(SAMPLES))(
  'a damaged %s font gives glyphs or nothing',
  (kind) => {
    let seed = 17;
    const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
    const sound = SAMPLES[kind]();
    let drawn = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const font = Buffer.from(sound);
      const parts =
        kind === 'type1'
          ? [font]
          : [font.subarray(0, 300), ...[...recordsOf(font).keys()].map((tag) => tableOf(font, tag))];
      for (const part of parts.filter(() => below(3) === 0)) {
        const length = Math.min(part.length, [64, 16_000, Infinity][below(3)]);
        for (let count = 1 + below(length / 80); count > 0; count--)
          part[below(length)] = [0, 255, 128, below(256)][below(4)];
      }
      const face = unlessBroken(
        () => readFrom(font, kind === 'type1' ? openType1Face(glyphList) : openFace(0, harfBuzz)),
        undefined,
      );
      const rendering = ['monochrome', 'grey', 'horizontalLcd', 'verticalLcd'][below(4)];
      const strike = face && strikeOf(face, 6 + below(40), rendering, below(4) === 0);
      for (let i = 0; strike && i < 12; i++) {
        const glyph = below(220);
        const image = strike.image(glyph);
        if (image) expect(image.pixels.length).toBe(image.rowBytes * image.height);
        expect(
          [...strike.advance(glyph), ...Object.values(strike.outline(glyph).bounds())].every(Number.isFinite),
        ).toBe(true);
        drawn += Number(image?.pixels.some(Boolean) ?? 0);
      }
      face?.dispose?.();
      if (kind === 'type1') continue;
      unlessBroken(
        () => readFrom(font, describeFaces('')).map((each) => readFrom(font, readCharacters(each))),
        undefined,
      );
      const tables = unlessBroken(
        () => readFrom(font, readTables(readFrom(font, directoryAt(0)), ['head', 'kern', 'GPOS'])),
        new Map(),
      );
      const shaped = unlessBroken(() => shape(harfBuzz, font), []);
      kerningOf(tables)?.(shaped, 1000);
      harfBuzz.forget(font);
    }
    expect(drawn).toBeGreaterThan(ROUNDS);
  },
  600_000,
);

test.each([
  ['jumps back for ever', [0xb8, 0xff, 0xfd, 0x1c]],
  ['calls itself', [0xb0, 1, 0x2c, 0xb0, 1, 0x2b, 0x2d, 0xb0, 1, 0x2b]],
  ['loops two billion times', [0xb0, 1, 0x2c, 0x2d, 0xba, 0x7f, 0xff, 0x7f, 0xff, 0x10, 0, 0x63, 0x63, 0xb0, 1, 0x2a]],
  ['fills its stack', [0xb0, 1, 0xb8, 0xff, 0xfb, 0x1c]],
])('a font whose program %s has blank images, and keeps its outlines', (_, program) => {
  const font = readFileSync(TRUETYPE);
  tableOf(font, 'prep').fill(0x18).set(program);
  const strike = strikeOf(readFrom(font, openFace(0, harfBuzz)), 12);
  expect(strike.image(36)).toBeUndefined();
  expect(strike.outline(36).ends).toHaveLength(2);
});

test('a glyph that is made of itself is blank', () => {
  const font = readFileSync(TRUETYPE);
  const composite = tableOf(font, 'glyf').subarray(tableOf(font, 'loca').readUInt32BE(4 * 171));
  expect(composite.readInt16BE(0)).toBe(-1);
  composite.writeUInt16BE(171, 12);
  const strike = strikeOf(readFrom(font, openFace(0, harfBuzz)), 12);
  expect([strike.image(171), strike.image(68).width]).toEqual([undefined, 6]);
});

test('HarfBuzz keeps to its quota, and starts afresh after a failure', () => {
  const quota = new Quota(1 << 20);
  const library = newHarfBuzz(quota);
  const before = shape(library, readFileSync(INDIC));
  expect(() => shape(library, new Uint8Array(8 << 20))).toThrow('no memory left');
  expect(quota.free).toBe(1 << 20);
  expect(shape(library, readFileSync(INDIC))).toEqual(before);
});
