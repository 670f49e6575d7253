import { Header, type ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import type { Face, Rendering } from '../face.ts';
import { Outline } from '../outline.ts';
import { Strike } from '../strike.ts';
import { faceOf } from './font-file.ts';
import { Fonts, NULL_CONTEXT, type Scaler } from './fonts.ts';
import { newPath, newPoint, newRectangle } from './geometry.ts';
import { newGlyphInfo } from './glyph-info.ts';

const TYPE1_FONT = 2;
// The values of SunHints.
const ANTIALIASING: Record<number, Rendering> = { 1: 'monochrome', 2: 'grey', 4: 'horizontalLcd', 5: 'horizontalLcd' };
const FRACTIONAL_METRICS_ON = 2;
/** The fuel for one glyph. */
const GLYPH_COST = 100_000;

function scalerOf(vm: Runtime, id: bigint): Scaler | undefined {
  return vm.state(Fonts).scalers.get(id);
}

/** A strike that can load glyphs until the next `yield`. */
function* strikeOf(vm: Runtime, font: ObjectReference, context: bigint, scaler: bigint): Task<Strike | undefined> {
  vm.fuel.spend(GLYPH_COST);
  return (yield* faceOf(vm, font, scalerOf(vm, scaler))) && vm.state(Fonts).contexts.get(context)?.strike;
}

function* outlineOf(vm: Runtime, font: ObjectReference, context: bigint, scaler: bigint, glyph: number): Task<Outline> {
  return (yield* strikeOf(vm, font, context, scaler))?.outline(glyph) ?? new Outline();
}

export const scalerMethods = libraryClass('sun/font/FreetypeFontScaler', {
  'static initIDs(Ljava/lang/Class;)V': NOTHING_TO_DO,
  'initNativeScaler(Lsun/font/Font2D;IIZI)J': {
    *blocks(vm, _, font, type, index, _supportsCjk, fileSize) {
      const fonts = vm.state(Fonts);
      const scaler: Scaler = { isType1: type === TYPE1_FONT, index, fileSize, release: (face) => face.dispose?.() };
      scaler.metrics = (yield* faceOf(vm, font, scaler))?.metrics;
      // With no scaler, the library leaves the font's glyphs blank.
      return scaler.metrics ? fonts.add(fonts.scalers, scaler) : 0n;
    },
  },
  'disposeNativeScaler(Lsun/font/Font2D;J)V': {
    writes: (vm, _, _font, id) => vm.state(Fonts).remove(vm.state(Fonts).scalers, id),
  },
  'createScalerContextNative(J[DIIFF)J': {
    writes(vm, _, id, matrix, antialiasing, fractionalMetrics, boldness, italic) {
      const [fonts, scaler] = [vm.state(Fonts), scalerOf(vm, id)];
      if (!scaler?.metrics) return 0n;
      // A strike must not keep alive a face that the cache has dropped.
      const face: Face = { metrics: scaler.metrics, load: (...request) => scaler.value!.load(...request) };
      const strike = Strike.of(face, {
        transform: [...new Float64Array(vm.memory.u8.buffer, matrix + Header.elements, 4)],
        rendering: ANTIALIASING[antialiasing] ?? 'verticalLcd',
        hasFractionalMetrics: fractionalMetrics === FRACTIONAL_METRICS_ON,
        isBold: boldness !== 1,
        isItalic: italic !== 0,
      });
      return strike ? fonts.add(fonts.contexts, { strike, advances: new Map() }) : 0n;
    },
  },

  'getNumGlyphsNative(J)I': { reads: (vm, _, id) => scalerOf(vm, id)?.metrics?.glyphCount ?? 1 },
  'getMissingGlyphCodeNative(J)I': { pure: () => 0 },
  'getUnitsPerEMNative(J)J': { reads: (vm, _, id) => BigInt(scalerOf(vm, id)?.metrics?.unitsPerEm ?? 2048) },
  'getGlyphCodeNative(Lsun/font/Font2D;JC)I': {
    *blocks(vm, _, font, id, character) {
      return (yield* faceOf(vm, font, scalerOf(vm, id)))?.glyphOf?.(character) ?? 0;
    },
  },
  'getFontMetricsNative(Lsun/font/Font2D;JJ)Lsun/font/StrikeMetrics;': {
    callsJava(vm, _, _font, context) {
      const metrics = vm.state(Fonts).contexts.get(context)?.strike.metrics().flat() ?? new Array<number>(10).fill(0);
      return vm.construct(vm.classes.boot('sun/font/StrikeMetrics'), '(FFFFFFFFFF)V', ...metrics);
    },
  },

  'getGlyphAdvanceNative(Lsun/font/Font2D;JJI)F': {
    *blocks(vm, _, font, context, scaler, glyph) {
      return Math.fround((yield* strikeOf(vm, font, context, scaler))?.advance(glyph)[0] ?? 0);
    },
  },
  'getGlyphMetricsNative(Lsun/font/Font2D;JJILjava/awt/geom/Point2D$Float;)V': {
    *blocks(vm, _, font, context, scaler, glyph, result) {
      const point = vm.handle(result);
      const [x, y] = (yield* strikeOf(vm, font, context, scaler))?.advance(glyph) ?? [0, 0];
      vm.objects.set(point.object, 'x', x);
      vm.objects.set(point.object, 'y', y);
    },
  },
  'getGlyphImageNative(Lsun/font/Font2D;JJI)J': {
    *blocks(vm, _, font, context, scaler, glyph) {
      return yield* newGlyphInfo(vm, (yield* strikeOf(vm, font, context, scaler))?.image(glyph));
    },
  },
  'getGlyphOutlineBoundsNative(Lsun/font/Font2D;JJI)Ljava/awt/geom/Rectangle2D$Float;': {
    *blocks(vm, _, font, context, scaler, glyph) {
      return yield* newRectangle(vm, yield* outlineOf(vm, font, context, scaler, glyph));
    },
  },
  'getGlyphOutlineNative(Lsun/font/Font2D;JJIFF)Ljava/awt/geom/GeneralPath;': {
    *blocks(vm, _, font, context, scaler, glyph, x, y) {
      return yield* newPath(vm, [yield* outlineOf(vm, font, context, scaler, glyph)], x, y);
    },
  },
  'getGlyphVectorOutlineNative(Lsun/font/Font2D;JJ[IIFF)Ljava/awt/geom/GeneralPath;': {
    *blocks(vm, _, font, context, scaler, array, count, x, y) {
      const glyphs = Array.from(vm.objects.ints(array).subarray(0, count));
      const strike = yield* strikeOf(vm, font, context, scaler);
      return yield* newPath(vm, strike ? glyphs.map((glyph) => strike.outline(glyph)) : [], x, y);
    },
  },
  'getGlyphPointNative(Lsun/font/Font2D;JJII)Ljava/awt/geom/Point2D$Float;': {
    *blocks(vm, _, font, context, scaler, glyph, point) {
      return yield* newPoint(vm, yield* outlineOf(vm, font, context, scaler, glyph), point);
    },
  },
});

export const nullScalerMethods = libraryClass('sun/font/NullFontScaler', {
  'static getNullScalerContext()J': { pure: () => NULL_CONTEXT },
  'getGlyphImage(JI)J': { blocks: (vm) => newGlyphInfo(vm) },
});
