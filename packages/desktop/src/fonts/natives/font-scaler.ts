import { Header, type ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { type Handle, libraryClass, NOTHING_TO_DO, type Runtime, Thrown } from '@tazza/runtime';
import { assetsOf } from '../../assets.ts';
import { type Face, type Rendering, unlessBroken } from '../face.ts';
import { openFace, openType1Face } from '../open-face.ts';
import { Outline } from '../outline.ts';
import type { Reading } from '../sfnt.ts';
import { Strike } from '../strike.ts';
import { parseGlyphList } from '../type1/glyph-names.ts';
import { Fonts, NULL_CONTEXT, reserve } from './fonts.ts';
import { newPath, newPoint, newRectangle } from './geometry.ts';
import { newGlyphInfo } from './glyph-info.ts';

const TYPE1_FONT = 2;
// The values of SunHints.
const ANTIALIASING: Record<number, Rendering> = { 1: 'monochrome', 2: 'grey', 4: 'horizontalLcd', 5: 'horizontalLcd' };
const FRACTIONAL_METRICS_ON = 2;
/** A table passes through the heap in pieces of this size. */
const PIECE = 256 << 10;
/** The fuel for one glyph. */
const GLYPH_COST = 50_000;

/** Fills `bytes` from a font's file through the library, which has that open. Gives the part that could be read. */
function* read(vm: Runtime, font: Handle, type: number, offset: number, bytes: Uint8Array): Task<Uint8Array> {
  const readBlock = vm.method('sun/font/TrueTypeFont', 'readBlock', '(II)Ljava/nio/ByteBuffer;');
  for (let at = 0; at < bytes.length;) {
    const buffer = yield* type === TYPE1_FONT
      ? vm.call<ObjectReference>(vm.method('sun/font/Type1Font', 'getBuffer'), font.object)
      : vm.call<ObjectReference>(readBlock, font.object, offset + at, Math.min(bytes.length - at, PIECE));
    const count = buffer && Math.min(vm.objects.get(buffer, 'limit'), bytes.length - at);
    if (count === 0) return bytes.subarray(0, at);
    bytes.set(vm.objects.bytes(vm.objects.getReference(buffer, 'hb'), 0, count), at);
    at += count;
  }
  return bytes;
}

/** Gives 0 for a font that cannot be scaled, whose glyphs the library then leaves blank. */
function* openScaler(vm: Runtime, font: Handle, type: number, index: number, fileSize: number): Task<bigint> {
  const fonts = vm.state(Fonts);
  const reading: Reading<Face> =
    type === TYPE1_FONT
      ? openType1Face(parseGlyphList(assetsOf(vm).read('aglfn.json')))
      : openFace(index, fonts.harfBuzz);
  let size = 0;
  try {
    for (let bytes: Uint8Array = new Uint8Array(); ;) {
      const step = unlessBroken(() => reading.next(bytes), undefined);
      if (!step) return 0n;
      if (step.done) {
        const scaler = fonts.add(fonts.scalers, { face: step.value, size });
        size = 0;
        return scaler;
      }
      const { offset } = step.value;
      const length = Math.max(Math.min(step.value.length, fileSize - offset), 0);
      yield* reserve(vm, length);
      size += length;
      bytes = yield* read(vm, font, type, offset, new Uint8Array(length));
    }
  } catch (error) {
    // A Type 1 file that has gone.
    if (error instanceof Thrown && vm.objects.classOf(error.object).name === 'java/awt/FontFormatException') return 0n;
    throw error;
  } finally {
    fonts.quota.give(size);
  }
}

function faceOf(vm: Runtime, scaler: bigint): Face | undefined {
  return vm.state(Fonts).scalers.get(scaler)?.face;
}

function strikeOf(vm: Runtime, context: bigint): Strike | undefined {
  vm.fuel.spend(GLYPH_COST);
  return vm.state(Fonts).contexts.get(context)?.strike;
}

function outlineOf(vm: Runtime, context: bigint, glyph: number): Outline {
  return strikeOf(vm, context)?.outline(glyph) ?? new Outline();
}

export const scalerMethods = libraryClass('sun/font/FreetypeFontScaler', {
  'static initIDs(Ljava/lang/Class;)V': NOTHING_TO_DO,
  'initNativeScaler(Lsun/font/Font2D;IIZI)J': {
    blocks: (vm, _, font, type, index, _supportsCjk, fileSize) =>
      openScaler(vm, vm.handle(font), type, index, fileSize),
  },
  'disposeNativeScaler(Lsun/font/Font2D;J)V': {
    writes(vm, _, _font, id) {
      const { scalers, quota } = vm.state(Fonts);
      const scaler = scalers.get(id);
      scalers.delete(id);
      scaler?.face.dispose?.();
      quota.give(scaler?.size ?? 0);
    },
  },
  'createScalerContextNative(J[DIIFF)J': {
    writes(vm, _, scaler, matrix, antialiasing, fractionalMetrics, boldness, italic) {
      const [fonts, face] = [vm.state(Fonts), faceOf(vm, scaler)];
      const style = {
        transform: [...new Float64Array(vm.memory.u8.buffer, matrix + Header.elements, 4)],
        rendering: ANTIALIASING[antialiasing] ?? 'verticalLcd',
        hasFractionalMetrics: fractionalMetrics === FRACTIONAL_METRICS_ON,
        isBold: boldness !== 1,
        isItalic: italic !== 0,
      };
      const strike = face && Strike.of(face, style);
      return strike ? fonts.add(fonts.contexts, { strike, advances: new Map() }) : 0n;
    },
  },

  'getNumGlyphsNative(J)I': { reads: (vm, _, scaler) => faceOf(vm, scaler)?.metrics.glyphCount ?? 1 },
  'getMissingGlyphCodeNative(J)I': { pure: () => 0 },
  'getUnitsPerEMNative(J)J': { reads: (vm, _, scaler) => BigInt(faceOf(vm, scaler)?.metrics.unitsPerEm ?? 2048) },
  'getGlyphCodeNative(Lsun/font/Font2D;JC)I': {
    reads: (vm, _, _font, scaler, character) => faceOf(vm, scaler)?.glyphOf?.(character) ?? 0,
  },
  'getFontMetricsNative(Lsun/font/Font2D;JJ)Lsun/font/StrikeMetrics;': {
    callsJava(vm, _, _font, context) {
      const metrics = strikeOf(vm, context)?.metrics().flat() ?? new Array<number>(10).fill(0);
      return vm.construct(vm.classes.boot('sun/font/StrikeMetrics'), '(FFFFFFFFFF)V', ...metrics);
    },
  },

  'getGlyphAdvanceNative(Lsun/font/Font2D;JJI)F': {
    throws: (vm, _, _font, context, _scaler, glyph) => Math.fround(strikeOf(vm, context)?.advance(glyph)[0] ?? 0),
  },
  'getGlyphMetricsNative(Lsun/font/Font2D;JJILjava/awt/geom/Point2D$Float;)V': {
    throws(vm, _, _font, context, _scaler, glyph, point) {
      const [x, y] = strikeOf(vm, context)?.advance(glyph) ?? [0, 0];
      vm.objects.set(point, 'x', x);
      vm.objects.set(point, 'y', y);
    },
  },
  'getGlyphImageNative(Lsun/font/Font2D;JJI)J': {
    blocks: (vm, _, _font, context, _scaler, glyph) => newGlyphInfo(vm, strikeOf(vm, context)?.image(glyph)),
  },
  'getGlyphOutlineBoundsNative(Lsun/font/Font2D;JJI)Ljava/awt/geom/Rectangle2D$Float;': {
    callsJava: (vm, _, _font, context, _scaler, glyph) => newRectangle(vm, outlineOf(vm, context, glyph)),
  },
  'getGlyphOutlineNative(Lsun/font/Font2D;JJIFF)Ljava/awt/geom/GeneralPath;': {
    callsJava: (vm, _, _font, context, _scaler, glyph, x, y) => newPath(vm, [outlineOf(vm, context, glyph)], x, y),
  },
  'getGlyphVectorOutlineNative(Lsun/font/Font2D;JJ[IIFF)Ljava/awt/geom/GeneralPath;': {
    callsJava(vm, _, _font, context, _scaler, glyphs, count, x, y) {
      const outlines = Array.from(vm.objects.ints(glyphs).subarray(0, count), (glyph) => outlineOf(vm, context, glyph));
      return newPath(vm, outlines, x, y);
    },
  },
  'getGlyphPointNative(Lsun/font/Font2D;JJII)Ljava/awt/geom/Point2D$Float;': {
    callsJava: (vm, _, _font, context, _scaler, glyph, point) => newPoint(vm, outlineOf(vm, context, glyph), point),
  },
});

export const nullScalerMethods = libraryClass('sun/font/NullFontScaler', {
  'static getNullScalerContext()J': { pure: () => NULL_CONTEXT },
  'getGlyphImage(JI)J': { blocks: (vm) => newGlyphInfo(vm) },
});
