import { freeRaw, longsOf } from '@tazza/natives';
import { libraryClass } from '@tazza/runtime';
import { Fonts } from './fonts.ts';
import { GlyphInfo, newGlyphInfo } from './glyph-info.ts';

const ADDRESS_SIZE = 8;

// Addresses have 64 bits, so the library calls neither `freeIntPointer` nor `freeIntMemory`.
export const strikeCacheMethods = libraryClass('sun/font/StrikeCache', {
  'static getInvisibleGlyphPtr()J': { blocks: (vm) => newGlyphInfo(vm) },
  'static getGlyphCacheDescription([J)V': {
    *blocks(vm, array) {
      const results = vm.handle(array);
      const { SIZE, advanceX, advanceY, width, height, rowBytes, topLeftX, topLeftY, image, cellInfo, managed } =
        GlyphInfo;
      const invisible = yield* newGlyphInfo(vm);
      const offsets = [advanceX, advanceY, width, height, rowBytes, topLeftX, topLeftY, image];
      longsOf(vm, results.object).set([ADDRESS_SIZE, SIZE, ...offsets, invisible, cellInfo, managed].map(BigInt));
    },
  },
  'static freeLongPointer(J)V': {
    throws(vm, glyph) {
      if (glyph !== 0n) freeRaw(vm, glyph);
    },
  },
  'static freeLongMemory([JJ)V': {
    throws(vm, glyphs, context) {
      for (const glyph of longsOf(vm, glyphs)) if (glyph !== 0n) freeRaw(vm, glyph);
      vm.state(Fonts).contexts.delete(context);
    },
  },
});
