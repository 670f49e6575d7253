// Gives the samples of a `Raster` as a plane, and takes them back.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import type { Handle, Runtime } from '@tazza/runtime';
import { eachRow, Plane } from './planes.ts';

/** The kinds of raster that matter here, as `IntegerComponentRaster` numbers them. */
const Kind = { bytes: 1, shorts: 2, packedBytes: 7, packedInts: 9, bytesInInts: 10 } as const;
const ELEMENT_BYTES = {
  IntegerComponentRaster: 4,
  ShortComponentRaster: 2,
  ByteComponentRaster: 1,
  BytePackedRaster: 1,
};
const PIXELS = '(IIII[ILjava/awt/image/DataBuffer;)';

/** Where a band lies in an element that holds a whole pixel. */
export interface BitField {
  readonly mask: number;
  /** How far left of the byte that stands for it. */
  readonly shift: number;
}

export interface RasterInfo {
  readonly object: Handle;
  readonly data: Handle;
  readonly kind: number;
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  readonly elementBytes: number;
  /** These count elements. A raster of under a byte for a pixel has no offsets. */
  readonly offsets: readonly number[];
  readonly pixelStride: number;
  readonly scan: number;
  readonly fields?: readonly BitField[];
}

/** A plane that stands for a raster or an image. If it is a copy, `store` writes it back and says whether it could. */
export interface Staged {
  readonly plane: Plane;
  readonly store?: () => Task<boolean>;
}

export function isInstanceOf({ objects, classes }: Runtime, object: ObjectReference, className: string): boolean {
  return objects.isInstance(object, classes.boot(className));
}

/** Undefined for a raster that the filters do not take, or that does not fit its data. */
export function readRaster(vm: Runtime, object: ObjectReference): RasterInfo | undefined {
  const { objects } = vm;
  if (object === 0) throw langError('NullPointerException', 'null Raster object');
  const [name, elementBytes] =
    Object.entries(ELEMENT_BYTES).find(([name]) => isInstanceOf(vm, object, `sun/awt/image/${name}`)) ?? [];
  if (!elementBytes) return undefined;
  const ints = (from: ObjectReference, field: string): number[] => [...objects.ints(objects.getReference(from, field))];
  const [kind, width, height, bands, scan] = ['type', 'width', 'height', 'numBands', 'scanlineStride'].map((field) =>
    objects.get(object, field),
  );
  const data = objects.getReference(object, 'data');
  const [offsets, pixelStride] =
    name === 'BytePackedRaster' ? [[], 1] : [ints(object, 'dataOffsets'), objects.get(object, 'pixelStride')];
  const last = (height - 1) * scan + (width - 1) * pixelStride;
  if (Math.min(width, height, bands, scan, pixelStride) <= 0) return undefined;
  if (offsets.some((offset) => offset < 0 || offset + last >= objects.length(data))) return undefined;
  const model = objects.getReference(object, 'sampleModel');
  let fields;
  if (isInstanceOf(vm, model, 'java/awt/image/SinglePixelPackedSampleModel')) {
    const [masks, starts, sizes] = ['bitMasks', 'bitOffsets', 'bitSizes'].map((field) => ints(model, field));
    fields = masks.map((mask, band) => ({ mask, shift: starts[band] + sizes[band] - 8 }));
  }
  return {
    object: vm.handle(object),
    data: vm.handle(data),
    kind,
    width,
    height,
    bands,
    elementBytes,
    offsets,
    pixelStride,
    scan,
    fields,
  };
}

/** The raster's own memory, from that element on. */
export function planeOver(
  vm: Runtime,
  raster: RasterInfo,
  channels: number,
  sampleBytes: number,
  offset: number,
): Plane | undefined {
  const { width, height, elementBytes, scan, data } = raster;
  return Plane.over(
    vm,
    { width, height, channels, sampleBytes },
    data.object,
    offset * elementBytes,
    scan * elementBytes,
  );
}

/**
 * Moves bit fields to the channels of a plane, at the top of each byte, or back. A channel with no field is full. On the way
 * back the bits are added to those that are there, as on HotSpot.
 */
export function* moveFields(
  vm: Runtime,
  raster: RasterInfo,
  fields: readonly (BitField | undefined)[],
  plane: Plane,
  isReading: boolean,
): Task<boolean> {
  const { u8, u16, i32 } = vm.memory;
  const { width, elementBytes } = raster;
  const packed = planeOver(vm, raster, elementBytes, 1, raster.offsets[0]);
  if (!packed || plane.sampleBytes !== 1 || plane.channels < fields.length) return false;
  const elements = elementBytes === 1 ? u8 : elementBytes === 2 ? u16 : i32;
  yield* eachRow(vm, 0, raster.height, 4 * width * fields.length, (y) => {
    const first = packed.at(0, y) / elementBytes;
    fields.forEach((field, channel) => {
      const { mask = 0, shift = 0 } = field ?? {};
      const [left, right] = [Math.max(shift, 0), Math.max(-shift, 0)];
      for (let x = 0, at = plane.at(0, y) + channel; x < width; x++, at += plane.channels) {
        if (isReading) u8[at] = field ? ((elements[first + x] & mask) >>> left) << right : 255;
        else elements[first + x] |= ((u8[at] << left) >>> right) & mask;
      }
    });
  });
  return true;
}

/** The slow way, through the raster's `SampleModel`. */
function* moveSamples(
  vm: Runtime,
  { object, width, height, bands }: RasterInfo,
  plane: Plane,
  isReading: boolean,
): Task<boolean> {
  const { objects } = vm;
  const method = vm.method(
    'java/awt/image/SampleModel',
    isReading ? 'getPixels' : 'setPixels',
    PIXELS + (isReading ? '[I' : 'V'),
  );
  const samples = vm.handle(yield* objects.allocateArray('[I', width * bands));
  for (let y = 0; y < height; y++) {
    if (!isReading) objects.ints(samples.object).set(plane.row(y));
    const [model, buffer] = ['sampleModel', 'dataBuffer'].map((field) => objects.getReference(object.object, field));
    yield* vm.callVirtual(method, model, 0, y, width, 1, samples.object, buffer);
    if (isReading) plane.row(y).set(objects.ints(samples.object));
  }
  return true;
}

export function* stageRaster(vm: Runtime, raster: RasterInfo, isSource: boolean): Task<Staged | undefined> {
  const { kind, width, height, bands, elementBytes, offsets, fields } = raster;
  if (bands > 4) return undefined;
  if (kind === Kind.bytes || kind === Kind.shorts || kind === Kind.bytesInInts) {
    const isInts = kind === Kind.bytesInInts;
    const plane = planeOver(vm, raster, isInts ? 4 : bands, isInts ? 1 : elementBytes, offsets[0]);
    return plane && { plane };
  }
  const fitsByte = ({ mask, shift }: BitField): boolean => shift <= 0 || (mask & ((1 << shift) - 1)) === 0;
  const isPacked = kind >= Kind.packedBytes && kind <= Kind.packedInts && fields?.every(fitsByte);
  if (!isPacked && elementBytes === 4) return undefined;
  const plane = yield* Plane.create(vm, { width, height, channels: bands, sampleBytes: isPacked ? 1 : elementBytes });
  const move = (isReading: boolean): Task<boolean> =>
    isPacked && fields ? moveFields(vm, raster, fields, plane, isReading) : moveSamples(vm, raster, plane, isReading);
  return !isSource || (yield* move(true)) ? { plane, store: () => move(false) } : undefined;
}
