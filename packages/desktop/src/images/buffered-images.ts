// Gives two `BufferedImage`s as planes that a filter can work between. Which pairs are converted, and which are refused,
// is as on HotSpot, even where that mixes up the channels of two different types.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import type { Handle, Runtime } from '@tazza/runtime';
import { eachRow, Plane } from './planes.ts';
import {
  type BitField,
  isInstanceOf,
  moveFields,
  planeOver,
  type RasterInfo,
  readRaster,
  type Staged,
} from './rasters.ts';

/** Some types of `BufferedImage`. */
const Type = { intRgb: 1, intArgb: 2, intArgbPre: 3, intBgr: 4, bgr: 5, abgr: 6, abgrPre: 7 } as const;
const Space = { rgb: 5, gray: 6 } as const;

/** For those types, the channels of red, green, blue and alpha. */
const ORDERS: readonly (readonly number[] | undefined)[] = [
  undefined,
  [2, 1, 0],
  [2, 1, 0, 3],
  [2, 1, 0, 3],
  [0, 1, 2],
  [2, 1, 0],
  [3, 2, 1, 0],
  [3, 2, 1, 0],
];

export interface ImageInfo {
  readonly object: Handle;
  readonly raster: RasterInfo;
  readonly type: number;
  readonly space: number;
  readonly components: number;
  readonly hasAlpha: boolean;
  /** For an image with a palette, the index of its clear colour, or else 0. */
  readonly clearIndex?: number;
  /** Whether a pixel is four bytes of RGB. */
  readonly isFourBytes: boolean;
  /** The channel of each component. Without this, the image's own memory is no plane. */
  readonly order?: readonly number[];
  /** For components in bit fields: alpha, if there is any, and then the colours. */
  readonly fields?: readonly (BitField | undefined)[];
}

export function readImage(vm: Runtime, object: ObjectReference): ImageInfo | undefined {
  const { objects } = vm;
  if (object === 0) throw langError('NullPointerException', 'null BufferedImage object');
  const raster = readRaster(vm, objects.getReference(object, 'raster'));
  if (!raster) return undefined;
  const model = objects.getReference(object, 'colorModel');
  const type = objects.get(object, 'imageType');
  const [space, components, alpha] = ['colorSpaceType', 'numComponents', 'supportsAlpha'].map((field) =>
    objects.get(model, field),
  );
  const info = {
    object: vm.handle(object),
    raster,
    type,
    space,
    components,
    hasAlpha: alpha !== 0,
    isFourBytes: false,
  };
  const { offsets, fields } = raster;
  if (isInstanceOf(vm, model, 'java/awt/image/IndexColorModel')) {
    const colors = objects.ints(objects.getReference(model, 'rgb')).subarray(0, objects.get(model, 'map_size'));
    const named = objects.get(model, 'transparent_index');
    const clearIndex =
      named >= 0
        ? named
        : Math.max(
            colors.findIndex((color) => color >>> 24 === 0),
            0,
          );
    return { ...info, clearIndex, order: offsets.length > 0 ? [0] : undefined };
  }
  if (components !== raster.bands) return undefined;
  if (ORDERS[type]) return { ...info, order: ORDERS[type], isFourBytes: type !== Type.bgr };
  if (fields && isInstanceOf(vm, model, 'java/awt/image/DirectColorModel'))
    return { ...info, fields: [fields[3], ...fields.slice(0, 3)] };
  if (!isInstanceOf(vm, model, 'java/awt/image/ComponentColorModel') || raster.elementBytes === 4) return undefined;
  const order = offsets.map((_, channel) => offsets.indexOf(Math.min(...offsets) + channel));
  return order.length > 0 && !order.includes(-1) ? { ...info, order } : undefined;
}

/** The image's own memory. */
export function ownPlane(vm: Runtime, { raster, order, isFourBytes }: ImageInfo): Plane | undefined {
  if (!order) return undefined;
  const sampleBytes = raster.elementBytes === 2 ? 2 : 1;
  return planeOver(vm, raster, isFourBytes ? 4 : order.length, sampleBytes, Math.min(...raster.offsets));
}

function* moveArgb(
  vm: Runtime,
  { object }: ImageInfo,
  { width, height, array }: Plane,
  isReading: boolean,
): Task<boolean> {
  const method = vm.method(
    'java/awt/image/BufferedImage',
    isReading ? 'getRGB' : 'setRGB',
    `(IIII[III)${isReading ? '[I' : 'V'}`,
  );
  yield* vm.callVirtual(method, object.object, 0, 0, width, height, array.object, 0, width);
  return true;
}

function fourBytesFor(vm: Runtime, { raster: { width, height } }: ImageInfo): Task<Plane> {
  return Plane.create(vm, { width, height, channels: 4, sampleBytes: 1 });
}

/** The image in four bytes a pixel. Those of a `DirectColorModel` are alpha first, and all others are an `int` of ARGB. */
function* expanded(vm: Runtime, image: ImageInfo): Task<Plane | undefined> {
  const plane = yield* fourBytesFor(vm, image);
  const { raster } = image;
  const fields =
    image.fields ??
    (image.order && raster.fields && image.clearIndex === undefined
      ? [raster.fields[3], ...raster.fields.slice(0, 3)]
      : undefined);
  return (yield* fields ? moveFields(vm, raster, fields, plane, true) : moveArgb(vm, image, plane, true))
    ? plane
    : undefined;
}

function* madeOpaque(vm: Runtime, image: ImageInfo): Task<Plane | undefined> {
  const own = ownPlane(vm, image);
  if (!own) return undefined;
  const plane = yield* fourBytesFor(vm, image);
  yield* eachRow(vm, 0, own.height, 2 * own.width, (y) => {
    const row = plane.row(y);
    row.set(own.row(y));
    for (let at = 3; at < row.length; at += 4) row[at] = 255;
  });
  return plane;
}

function* storeExpanded(vm: Runtime, image: ImageInfo, plane: Plane): Task<boolean> {
  const { raster, fields, order } = image;
  if (fields) return yield* moveFields(vm, raster, fields, plane, false);
  if (image.clearIndex !== undefined) return !order && (yield* moveArgb(vm, image, plane, false));
  const own = ownPlane(vm, image);
  if (own?.sampleBytes !== 1) return yield* moveArgb(vm, image, plane, false);
  const count = own.width * image.components;
  yield* eachRow(vm, 0, own.height, count, (y) => own.row(y).set(plane.row(y).subarray(0, count)));
  return true;
}

function areSpacesCompatible(source: ImageInfo, target: ImageInfo): boolean {
  return source.space === target.space || (source.space === Space.gray && target.space === Space.rgb);
}

/** Which of the two go through four bytes a pixel, and whether the source only gains an opaque alpha. */
function planOf(
  source: ImageInfo,
  target: ImageInfo,
  keepsIndices: boolean,
): { source?: 'expanded' | 'opaque'; expandsTarget: boolean } {
  const isIndexed = source.clearIndex !== undefined;
  if (source.space !== target.space || !source.order || (isIndexed && !keepsIndices))
    return { source: 'expanded', expandsTarget: source.type === target.type || target.type !== Type.intArgb };
  const gainsAlpha = !source.hasAlpha && target.hasAlpha;
  let [from, to] = [source.type, target.type];
  let way: 'expanded' | 'opaque' | undefined;
  if (source.isFourBytes && target.isFourBytes) {
    if (gainsAlpha) way = 'opaque';
    if (source.order.some((channel, i) => channel !== target.order?.[i])) {
      if (from !== Type.intArgb) way = 'expanded';
      from = to = Type.intArgb;
    }
  } else if (gainsAlpha && !isIndexed) {
    [from, way] = [Type.intArgb, 'expanded'];
  }
  const isWidened =
    (from === Type.intRgb && (to === Type.intArgb || to === Type.intArgbPre)) ||
    (from === Type.intBgr && (to === Type.abgr || to === Type.abgrPre));
  return { source: way, expandsTarget: from !== to && !isWidened };
}

/** Undefined if they cannot be filtered. With `keepsIndices`, two images with palettes are filtered by their indices. */
export function* stageImages(
  vm: Runtime,
  source: ImageInfo,
  target: ImageInfo,
  keepsIndices: boolean,
): Task<[Plane, Staged] | undefined> {
  if (!areSpacesCompatible(source, target)) return undefined;
  const plan = planOf(source, target, keepsIndices && target.clearIndex !== undefined && target.order !== undefined);
  const from = plan.source
    ? yield* (plan.source === 'opaque' ? madeOpaque : expanded)(vm, source)
    : ownPlane(vm, source);
  const own =
    target.fields && target.raster.elementBytes !== 2
      ? planeOver(vm, target.raster, target.components, 1, target.raster.offsets[0])
      : ownPlane(vm, target);
  const plane = plan.expandsTarget ? yield* fourBytesFor(vm, target) : own;
  return (
    from && plane && [from, { plane, store: plan.expandsTarget ? () => storeExpanded(vm, target, plane) : undefined }]
  );
}
