// `ImageRepresentation`: stores the indexed pixels that an `ImageProducer` delivers.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';

const PALETTE_SIZE = 256;

/** Rows of indices in a `byte[]`, and the rectangle of the image that they are for. */
interface Delivery {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly pixels: ObjectReference;
  readonly offset: number;
  readonly scan: number;
}

/** Stores `table[index]` for each pixel. False if the delivery does not fit its array or the raster. */
function store(
  vm: Runtime,
  delivery: Delivery,
  table: ArrayLike<number>,
  raster: ObjectReference,
  first: number,
  to: Uint8Array | Int32Array,
): boolean {
  const { objects } = vm;
  const { x, y, width, height, offset, scan } = delivery;
  const [rowStride, stride] = ['scanlineStride', 'pixelStride'].map((field) => objects.get(raster, field));
  const from = objects.bytes(delivery.pixels);
  const start = first + y * rowStride + x * stride;
  const within = ({ length }: ArrayLike<number>, ...indices: number[]): boolean =>
    indices.every((index) => index >= 0 && index < length);
  const lastRow = offset + (height - 1) * scan;
  if (
    x < 0 ||
    y < 0 ||
    width < 1 ||
    height < 1 ||
    !within(from, offset, offset + width - 1, lastRow, lastRow + width - 1)
  )
    return false;
  if (!within(to, start, start + (height - 1) * rowStride + (width - 1) * stride)) return false;
  for (let row = 0; row < height; row++) {
    for (let i = 0; i < width; i++) to[start + row * rowStride + i * stride] = table[from[offset + row * scan + i]];
  }
  vm.fuel.spend(width * height);
  return true;
}

/** Adds to the image's palette what it lacks of another. Gives the new index of each colour, or undefined if they do not fit. */
function merge(
  { objects }: Runtime,
  self: ObjectReference,
  palette: Int32Array,
  size: number,
  clear: number,
  other: Int32Array,
): number[] | undefined {
  const indices = Array.from({ length: PALETTE_SIZE }, (_, index) => index);
  for (const [index, color] of other.entries()) {
    if (index < size && palette[index] === color) continue;
    const isClear = color >>> 24 === 0;
    indices[index] = isClear ? clear : palette.subarray(0, size).indexOf(color);
    if (indices[index] >= 0) continue;
    if (size === PALETTE_SIZE) return undefined;
    // As on HotSpot, a first clear colour keeps its index, and still takes up a place.
    if (isClear) indices[index] = clear = index;
    else palette[(indices[index] = size)] = color;
    size++;
  }
  objects.set(self, 'numSrcLUT', size);
  objects.set(self, 'srcLUTtransIndex', clear);
  return indices;
}

export const representationMethods = libraryClass('sun/awt/image/ImageRepresentation', {
  'setICMpixels(IIII[I[BIILsun/awt/image/IntegerComponentRaster;)Z': {
    throws(vm, _self, x, y, width, height, palette, pixels, offset, scan, raster) {
      if (palette === 0 || pixels === 0 || raster === 0) throw langError('NullPointerException');
      const [offsets, data] = ['dataOffsets', 'data'].map((field) =>
        vm.objects.ints(vm.objects.getReference(raster, field)),
      );
      return store(
        vm,
        { x, y, width, height, pixels, offset, scan },
        vm.objects.ints(palette),
        raster,
        offsets[0],
        data,
      );
    },
  },
  'setDiffICM(IIII[IIILjava/awt/image/IndexColorModel;[BIILsun/awt/image/ByteComponentRaster;I)Z': {
    throws(vm, self, x, y, width, height, palette, clear, size, model, pixels, offset, scan, raster, first) {
      const { objects } = vm;
      if (palette === 0 || pixels === 0 || raster === 0 || model === 0) throw langError('NullPointerException');
      const other = objects.ints(objects.getReference(model, 'rgb')).subarray(0, objects.get(model, 'map_size'));
      if (size < 0 || Math.max(size, other.length) > PALETTE_SIZE) return false;
      const indices = merge(vm, self, objects.ints(palette), size, clear, other);
      const data = objects.bytes(objects.getReference(raster, 'data'));
      return (
        indices !== undefined && store(vm, { x, y, width, height, pixels, offset, scan }, indices, raster, first, data)
      );
    },
  },
});
