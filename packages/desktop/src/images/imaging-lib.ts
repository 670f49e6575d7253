// `ImagingLib`: the filters of `java.awt.image`. Each gives 1, or 0 for what it does not take. Java then throws, or for a
// `LookupOp` does the work itself.
import { Header, type ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { TAPS } from '../loops/kernels/sampling.ts';
import { transform } from './affine.ts';
import { ownPlane, readImage, stageImages } from './buffered-images.ts';
import { convolve } from './convolution.ts';
import { eachRow, type Plane } from './planes.ts';
import { readRaster, type Staged, stageRaster } from './rasters.ts';

/** `ConvolveOp.EDGE_NO_OP` */
const KEEP_EDGES = 1;

/** Says whether it could. */
type Filter = (source: Plane, target: Plane) => Task<boolean>;

function* apply(filter: Filter, source: Plane | undefined, target: Staged | undefined): Task<number> {
  return Number(
    source !== undefined &&
      target !== undefined &&
      (yield* filter(source, target.plane)) &&
      (!target.store || (yield* target.store())),
  );
}

/** `filterFor` is given the number of bands. */
function* onRasters(
  vm: Runtime,
  from: ObjectReference,
  to: ObjectReference,
  filterFor: (bands: number[]) => Filter | undefined,
): Task<number> {
  const [source, target] = [readRaster(vm, from), readRaster(vm, to)];
  const filter = source && target && filterFor([source.bands, target.bands]);
  if (!filter) return 0;
  return yield* apply(filter, (yield* stageRaster(vm, source, true))?.plane, yield* stageRaster(vm, target, false));
}

/** `filterFor` is given the target's clear index, if it has a palette. */
function* onImages(
  vm: Runtime,
  from: ObjectReference,
  to: ObjectReference,
  keepsIndices: boolean,
  filterFor: (clearIndex?: number) => Filter | undefined,
): Task<number> {
  const [source, target] = [readImage(vm, from), readImage(vm, to)];
  const filter = source && target && filterFor(target.clearIndex);
  const staged = filter && (yield* stageImages(vm, source, target, keepsIndices));
  return staged ? yield* apply(filter, ...staged) : 0;
}

function convolution(vm: Runtime, kernel: ObjectReference, edges: number): Filter {
  const { objects, memory } = vm;
  const data = objects.getReference(kernel, 'data');
  const first = (data + Header.elements) >>> 2;
  const [width, height] = ['width', 'height'].map((field) => objects.get(kernel, field));
  const weights = [...memory.f32.subarray(first, first + objects.length(data))];
  const isWhole = width > 0 && height > 0 && width * height <= weights.length;
  return function* (source, target) {
    return isWhole && (yield* convolve(vm, source, target, { width, height, weights }, edges === KEEP_EDGES));
  };
}

/** As on HotSpot, `background` fills as many of the target's first bytes as it has pixels. */
function transformation(vm: Runtime, matrix: ObjectReference, type: number, background?: number): Filter | undefined {
  const taps = TAPS[type];
  if (!taps) throw langError('InternalError', 'Unknown interpolation type');
  const first = (matrix + Header.elements) >>> 3;
  const [a, c, b, d, tx, ty] = vm.memory.f64.subarray(first, first + vm.objects.length(matrix));
  if (![a, b, c, d, tx, ty].every(Number.isFinite)) return undefined;
  return function* (source, target) {
    const { width, height, scan, pixelBytes } = target;
    for (let y = 0, left = width * height; background !== undefined && left > 0; y++, left -= scan) {
      vm.memory.u8.fill(background, target.at(0, y), target.at(0, y) + Math.min(left, width * pixelBytes));
    }
    return yield* transform(vm, source, target, { a, b, c, d, tx, ty }, taps);
  };
}

/** Copies of the first `most` of them, unless one is too short. */
function tablesOf({ objects }: Runtime, array: ObjectReference, most: number): Uint8Array[] | undefined {
  const tables = objects.elements(array).slice(0, most);
  const areWhole = tables.length > 0 && tables.every((table) => table !== 0 && objects.length(table) >= 256);
  return areWhole ? tables.map((table) => objects.bytes(table).slice()) : undefined;
}

/** A channel with no table is copied. Shorts are looked up only from one channel into bytes: into shorts, nothing happens. */
function lookup(vm: Runtime, tables: readonly (Uint8Array | undefined)[]): Filter {
  return function* (source, target) {
    const { width, height, channels } = source;
    if (source.sampleBytes === 2 && target.sampleBytes === 2) return true;
    const isTaken =
      target.sampleBytes === 1 && target.channels === channels && (source.sampleBytes === 1 || channels === 1);
    if (!isTaken || width !== target.width || height !== target.height) return false;
    let isInRange = true;
    yield* eachRow(vm, 0, height, 2 * width * channels, (y) => {
      const [from, to] = [source.row(y), target.row(y)];
      for (let channel = 0; channel < channels; channel++) {
        const table = tables[channel];
        for (let at = channel; at < from.length; at += channels) {
          const sample = from[at] & 0xffff;
          if (table && sample >= table.length) isInRange = false;
          else to[at] = table ? table[sample] : sample;
        }
      }
    });
    return isInRange;
  };
}

function* lookUpImage(vm: Runtime, from: ObjectReference, to: ObjectReference, array: ObjectReference): Task<number> {
  const [source, target] = [readImage(vm, from), readImage(vm, to)];
  if (!source?.order || !target || source.space !== target.space) return 0;
  const tables = tablesOf(vm, array, source.order.length);
  const plane = ownPlane(vm, target);
  if (!tables || !plane) return 0;
  const byChannel: (Uint8Array | undefined)[] = [];
  const colors = source.components - Number(source.hasAlpha);
  source.order.forEach((channel, i) => (byChannel[channel] = tables[tables.length === 1 && i < colors ? 0 : i]));
  return yield* apply(lookup(vm, byChannel), ownPlane(vm, source), { plane });
}

function rasterLookup(vm: Runtime, array: ObjectReference, [bands, targetBands]: number[]): Filter | undefined {
  const tables = tablesOf(vm, array, bands);
  if (!tables || bands !== targetBands || (tables.length !== 1 && tables.length !== bands)) return undefined;
  return lookup(
    vm,
    Array.from({ length: bands }, (_, band) => tables[band] ?? tables[0]),
  );
}

export const imagingMethods = libraryClass('sun/awt/image/ImagingLib', {
  'static init()Z': { pure: () => true },
  'static convolveBI(Ljava/awt/image/BufferedImage;Ljava/awt/image/BufferedImage;Ljava/awt/image/Kernel;I)I': {
    callsJava: (vm, from, to, kernel, edges) => onImages(vm, from, to, false, () => convolution(vm, kernel, edges)),
  },
  'static convolveRaster(Ljava/awt/image/Raster;Ljava/awt/image/Raster;Ljava/awt/image/Kernel;I)I': {
    callsJava: (vm, from, to, kernel, edges) => onRasters(vm, from, to, () => convolution(vm, kernel, edges)),
  },
  'static transformBI(Ljava/awt/image/BufferedImage;Ljava/awt/image/BufferedImage;[DI)I': {
    callsJava: (vm, from, to, matrix, type) =>
      onImages(vm, from, to, true, (clearIndex) => transformation(vm, matrix, type, clearIndex)),
  },
  'static transformRaster(Ljava/awt/image/Raster;Ljava/awt/image/Raster;[DI)I': {
    callsJava: (vm, from, to, matrix, type) => onRasters(vm, from, to, () => transformation(vm, matrix, type, 0)),
  },
  'static lookupByteBI(Ljava/awt/image/BufferedImage;Ljava/awt/image/BufferedImage;[[B)I': { callsJava: lookUpImage },
  'static lookupByteRaster(Ljava/awt/image/Raster;Ljava/awt/image/Raster;[[B)I': {
    callsJava: (vm, from, to, tables) => onRasters(vm, from, to, (bands) => rasterLookup(vm, tables, bands)),
  },
});
