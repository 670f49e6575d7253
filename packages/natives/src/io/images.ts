// Java 2D has general loops in Java for most of its drawing, which rest on one native: blending ARGB pixels.
import { langError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nonNull, nothingToDo } from '../core/common.ts';

/** Their `initIDs` only tells C where fields are. */
const IMAGE_CLASSES = [
  ...['Color', 'Dimension', 'Event', 'Font', 'FontMetrics', 'Insets', 'Rectangle', 'Toolkit'].map(
    (name) => `java/awt/${name}`,
  ),
  ...[
    'BufferedImage',
    'ColorModel',
    'IndexColorModel',
    'Kernel',
    'Raster',
    'SampleModel',
    'SinglePixelPackedSampleModel',
  ].map((name) => `java/awt/image/${name}`),
  ...['ByteComponentRaster', 'BytePackedRaster', 'IntegerComponentRaster', 'ShortComponentRaster'].map(
    (name) => `sun/awt/image/${name}`,
  ),
  ...['Disposer', 'SurfaceData', 'pipe/Region', 'pipe/SpanClipRenderer'].map((name) => `sun/java2d/${name}`),
];

const LOOPS = 'sun/java2d/loops';

type Factor = (otherAlpha: number) => number;
const none: Factor = () => 0;
const all: Factor = () => 255;
const inside: Factor = (alpha) => alpha;
const outside: Factor = (alpha) => 255 - alpha;

/** How much of the source and of the destination each of Porter and Duff's rules keeps, by `AlphaComposite.rule`. */
const RULES: Readonly<Record<number, readonly [Factor, Factor]>> = {
  1: [none, none],
  2: [all, none],
  3: [all, outside],
  4: [outside, all],
  5: [inside, none],
  6: [none, inside],
  7: [outside, none],
  8: [none, outside],
  9: [none, all],
  10: [inside, outside],
  11: [outside, inside],
  12: [outside, outside],
};

function multiply(a: number, b: number): number {
  return Math.round((a * b) / 255);
}

/** By a reciprocal with 24 bits of fraction, which decides halves as the JDK's own loops do. */
function divide(a: number, b: number): number {
  return Math.round((a * Math.round((255 * 2 ** 24) / b)) / 2 ** 24);
}

/** Colours are not premultiplied. `coverage` says how much of the pixel the shape covers. */
function blend(source: number, target: number, rule: number, extraAlpha: number, coverage: number): number {
  const sourceAlpha = multiply(extraAlpha, source >>> 24);
  const targetAlpha = target >>> 24;
  const [ofSource, ofTarget] = RULES[rule];
  const targetFactor = 255 - coverage + multiply(coverage, ofTarget(sourceAlpha));
  const sourceShare = multiply(multiply(coverage, ofSource(targetAlpha)), sourceAlpha);
  if (sourceShare === 0 && targetFactor === 255) return target;
  const targetShare = multiply(targetFactor, targetAlpha);
  const alpha = Math.min(sourceShare + targetShare, 255);
  let pixel = alpha << 24;
  for (let shift = 0; shift < 24 && alpha > 0; shift += 8) {
    const sum = multiply(sourceShare, (source >>> shift) & 255) + multiply(targetShare, (target >>> shift) & 255);
    pixel |= Math.min(divide(sum, alpha), 255) << shift;
  }
  return pixel;
}

interface Surface {
  readonly pixels: Int32Array;
  readonly stride: number;
  readonly width: number;
  readonly height: number;
}

function surfaceOf({ objects }: Runtime, data: number): Surface {
  const raster = objects.get(objects.get(nonNull(data), 'bufImg'), 'raster');
  const [stride, width, height] = ['scanlineStride', 'width', 'height'].map((name) => objects.get(raster, name));
  const offset = objects.ints(objects.get(raster, 'dataOffsets'))[0];
  return { pixels: objects.ints(objects.get(raster, 'data')).subarray(offset), stride, width, height };
}

/** Of a clip, only the bounds count here, as on HotSpot: the callers put its shape in the mask. */
function maskBlit(
  vm: Runtime,
  _loop: number,
  from: number,
  to: number,
  composite: number,
  clip: number,
  ...rest: number[]
): void {
  const { objects } = vm;
  const [fromX, fromY, toX, toY, width, height, maskArray, maskOffset, maskStride] = rest;
  const [source, target] = [surfaceOf(vm, from), surfaceOf(vm, to)];
  const rule = objects.get(nonNull(composite), 'rule');
  if (!(rule in RULES)) throw langError('InternalError', `no composite has the rule ${rule}`);
  const extraAlpha = Math.round(objects.get(composite, 'extraAlpha') * 255);
  const mask = maskArray === 0 ? undefined : objects.bytes(maskArray);
  const edge = (name: string, otherwise: number): number => (clip === 0 ? otherwise : objects.get(clip, name));
  const left = Math.max(0, -fromX, -toX, edge('lox', 0) - toX);
  const top = Math.max(0, -fromY, -toY, edge('loy', 0) - toY);
  const right = Math.min(width, source.width - fromX, target.width - toX, edge('hix', Infinity) - toX);
  const bottom = Math.min(height, source.height - fromY, target.height - toY, edge('hiy', Infinity) - toY);
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const at = (toY + y) * target.stride + toX + x;
      const pixel = source.pixels[(fromY + y) * source.stride + fromX + x];
      const coverage = mask ? mask[maskOffset + y * maskStride + x] : 255;
      target.pixels[at] = blend(pixel, target.pixels[at], rule, extraAlpha, coverage);
    }
  }
}

function* registerLoops(vm: Runtime): Task {
  const { classes, objects } = vm;
  const [surfaces, composites] = [classes.boot(`${LOOPS}/SurfaceType`), classes.boot(`${LOOPS}/CompositeType`)];
  yield* vm.initialize(surfaces);
  yield* vm.initialize(composites);
  const descriptor = `(JL${surfaces.name};L${composites.name};L${surfaces.name};)V`;
  const arrayType = `[L${LOOPS}/GraphicsPrimitive;`;
  const register = vm.method(`${LOOPS}/GraphicsPrimitiveMgr`, 'register', `(${arrayType})V`);
  // There is no native for the second. Scaling an image then fails by that name, and not on a null.
  for (const [name, source, rule, target] of [
    ['MaskBlit', 'IntArgb', 'AnyAlpha', 'IntArgb'],
    ['TransformHelper', 'Any', 'SrcNoEa', 'IntArgbPre'],
  ]) {
    const [from, to] = [source, target].map((surface) => objects.getStatic(surfaces, surface));
    const composite = objects.getStatic(composites, rule);
    const loop = yield* vm.construct(classes.boot(`${LOOPS}/${name}`), descriptor, 1n, from, composite, to);
    yield* vm.call(register, objects.arrayOf(arrayType, [loop]));
  }
}

export const imageNatives: NativeTable = {
  ...Object.fromEntries(IMAGE_CLASSES.map((name) => [name, { initIDs: nothingToDo }])),
  [`${LOOPS}/GraphicsPrimitiveMgr`]: { initIDs: nothingToDo, registerNativeLoops: registerLoops },
  [`${LOOPS}/MaskBlit`]: { MaskBlit: maskBlit },
  'sun/awt/image/BufImgSurfaceData': { initIDs: nothingToDo, initRaster: nothingToDo },
};
