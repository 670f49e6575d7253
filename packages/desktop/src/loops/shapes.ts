// The primitives that draw and fill shapes in one colour.
import { Header, type ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { coverFrame, coverParallelogram } from './coverage.ts';
import { Job, type Steps } from './job.ts';
import { drawLine } from './lines.ts';
import { drawFrame, fillParallelogram, frameOf, isDegenerate, parallelogramOf } from './parallelograms.ts';
import { COORDINATES_OF_SEGMENT, type Flattener } from './paths/flattening.ts';
import { PathDrawer } from './paths/path-drawer.ts';
import { PathFiller } from './paths/path-filler.ts';
import { ScanConverter } from './paths/scan-converter.ts';
import { iteratorOf } from './paths/span-iterator.ts';

/** `SunHints.INTVAL_STROKE_PURE` */
const STROKE_PURE = 2;
/** What a segment of a path and a step of an edge cost, in pixels. */
const [SEGMENT_PIXELS, STEP_PIXELS] = [512, 8];

/** Fills the job's box, through a mask if there is one. Its first byte is for (x, y). */
function fillBox(job: Job, x: number, y: number, mask: ObjectReference = 0, offset = 0, scan = 0): Task | undefined {
  const { box } = job;
  const { left, top, right, bottom } = box;
  if (box.isEmpty || job.isInvisible) return undefined;
  const kernel = job.kernel(mask === 0 ? 0 : 1);
  const first = mask === 0 ? 0 : job.useMask(mask, offset, scan, x, y);
  if (!job.isBrief) {
    const fill = (row: number, rows: number): void =>
      job.paint(
        kernel,
        left,
        row,
        right - left,
        rows,
        left,
        row,
        0,
        0,
        0,
        job.array + first + (row - top) * scan,
        scan,
      );
    return job.run(job.inBands(box, fill));
  }
  // Antialiased shapes come here with each of their tiles.
  job.begin();
  job.paint(kernel, left, top, right - left, bottom - top, left, top, 0, 0, 0, mask + first, scan);
  job.finish();
  return undefined;
}

function* fillSpans(job: Job, spans: ScanConverter): Steps {
  while (spans.next()) {
    job.span(spans.left, spans.right, spans.y);
    job.spend(STEP_PIXELS * spans.steps);
    spans.steps = 0;
    if (job.isDue) yield;
  }
}

/** Each is [x1, y1, x2, y2], and whether its last pixel is left out. */
function* drawLines(job: Job, lines: Iterable<readonly [number, number, number, number, boolean?]>): Steps {
  for (const line of lines) {
    drawLine(job, ...line);
    if (job.isDue) yield;
  }
}

function sidesOf(x: number, y: number, width: number, height: number): [number, number, number, number][] {
  const [right, bottom] = [x + width, y + height];
  const sides: [number, number, number, number][] = [[x, y, right, y]];
  if (height > 0) sides.push([x, bottom, right, bottom]);
  if (height > 1) sides.push([x, y + 1, x, bottom - 1]);
  if (height > 1 && width > 0) sides.push([right, y + 1, right, bottom - 1]);
  return sides;
}

function* polygonSides(
  xs: Int32Array,
  ys: Int32Array,
  counts: Int32Array,
  isClosed: boolean,
): Generator<[number, number, number, number, boolean]> {
  let first = 0;
  for (const count of counts.filter((points) => points > 0)) {
    const last = first + count - 1;
    let isPoint = true;
    for (let i = first; i < last; i++) {
      isPoint &&= xs[i] === xs[i + 1] && ys[i] === ys[i + 1];
      yield [xs[i], ys[i], xs[i + 1], ys[i + 1], isClosed || i + 1 < last];
    }
    if (isClosed && count > 1) yield [xs[last], ys[last], xs[first], ys[first], !isPoint];
    first += count;
  }
}

/** It works on a copy of the path, which another thread could change meanwhile. */
function* flatten(
  job: Job,
  flattener: Flattener,
  graphics: ObjectReference,
  offsetX: number,
  offsetY: number,
  path: ObjectReference,
): Steps {
  const { objects, memory } = job.vm;
  const [typeArray, floats] = ['pointTypes', 'floatCoords'].map((name) => objects.getReference(path, name));
  const count = objects.get(path, 'numTypes');
  if (floats === 0 || typeArray === 0) throw langError('NullPointerException', 'coordinates array');
  if (count < 0 || objects.length(typeArray) < count) throw langError('ArrayIndexOutOfBoundsException', 'types array');
  const types = objects.bytes(typeArray, 0, count).filter((type) => type < COORDINATES_OF_SEGMENT.length);
  const needed = types.reduce((sum, type) => sum + COORDINATES_OF_SEGMENT[type], 0);
  if (objects.length(floats) < needed) throw langError('ArrayIndexOutOfBoundsException', 'coords array');
  const at = (floats + Header.elements) >>> 2;
  const toCentres = objects.get(graphics, 'strokeHint') === STROKE_PURE ? 0.5 : 0;
  const [x, y] = [offsetX, offsetY].map((offset) => Math.fround(Math.fround(offset) - toCentres));
  for (const steps = flattener.flatten(types, memory.f32.slice(at, at + needed), x, y); !steps.next().done;) {
    job.spend(SEGMENT_PIXELS);
    if (job.isDue) yield;
  }
}

function* fillPath(
  job: Job,
  graphics: ObjectReference,
  offsetX: number,
  offsetY: number,
  path: ObjectReference,
): Steps {
  const isEvenOdd = job.vm.objects.get(path, 'windingRule') === 0;
  const filler = new PathFiller(job.box);
  yield* flatten(job, filler, graphics, offsetX, offsetY, path);
  yield* fillSpans(job, new ScanConverter(filler.edges, isEvenOdd, job.box));
}

function drawPolygons(
  vm: Runtime,
  job: Job,
  xArray: ObjectReference,
  yArray: ObjectReference,
  countArray: ObjectReference,
  polygons: number,
  offsetX: number,
  offsetY: number,
  isClosed: number,
): Task | undefined {
  const { objects } = vm;
  if (xArray === 0 || yArray === 0) throw langError('NullPointerException', 'coordinate array');
  if (countArray === 0) throw langError('NullPointerException', 'polygon length array');
  if (objects.length(countArray) < polygons)
    throw langError('ArrayIndexOutOfBoundsException', 'polygon length array size');
  const counts = objects.ints(countArray).slice(0, Math.max(polygons, 0));
  const points = counts.reduce((sum, count) => sum + Math.max(count, 0), 0);
  if (Math.min(objects.length(xArray), objects.length(yArray)) < points)
    throw langError('ArrayIndexOutOfBoundsException', 'coordinate array length');
  const moved = (array: ObjectReference, offset: number): Int32Array =>
    objects
      .ints(array)
      .subarray(0, points)
      .map((value) => value + offset);
  return job.run(drawLines(job, polygonSides(moved(xArray, offsetX), moved(yArray, offsetY), counts, isClosed !== 0)));
}

export const shapeMethods = [
  libraryClass('sun/java2d/loops/FillRect', {
    'FillRect(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IIII)V': {
      pauses(vm, self, graphics, surface, x, y, width, height) {
        const job = Job.inColor(vm, self, graphics, surface);
        job.box.cut(x, y, x + width, y + height);
        return fillBox(job, x, y);
      },
    },
  }),
  libraryClass('sun/java2d/loops/FillSpans', {
    'FillSpans(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IJLsun/java2d/pipe/SpanIterator;)V': {
      pauses(vm, self, graphics, surface, _pixel, isNative, object) {
        if (isNative === 0n) throw langError('NullPointerException', 'native iterator not supplied');
        const job = Job.inColor(vm, self, graphics, surface);
        const iterator = iteratorOf(vm, object);
        const { left, top, right, bottom } = job.box.cut(...iterator.pathBox);
        iterator.box.cut(left, top, right, bottom);
        return job.run(fillSpans(job, iterator.spans()));
      },
    },
  }),
  libraryClass('sun/java2d/loops/FillPath', {
    'FillPath(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IILjava/awt/geom/Path2D$Float;)V': {
      pauses(vm, self, graphics, surface, offsetX, offsetY, path) {
        const job = Job.inColor(vm, self, graphics, surface);
        return job.run(fillPath(job, graphics, offsetX, offsetY, path));
      },
    },
  }),
  libraryClass('sun/java2d/loops/DrawPath', {
    'DrawPath(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IILjava/awt/geom/Path2D$Float;)V': {
      pauses(vm, self, graphics, surface, offsetX, offsetY, path) {
        const job = Job.inColor(vm, self, graphics, surface);
        return job.run(flatten(job, new PathDrawer(job), graphics, offsetX, offsetY, path));
      },
    },
  }),
  libraryClass('sun/java2d/loops/DrawLine', {
    'DrawLine(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IIII)V': {
      pauses(vm, self, graphics, surface, x1, y1, x2, y2) {
        const job = Job.inColor(vm, self, graphics, surface);
        return job.run(drawLines(job, [[x1, y1, x2, y2]]));
      },
    },
  }),
  libraryClass('sun/java2d/loops/DrawRect', {
    'DrawRect(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IIII)V': {
      pauses(vm, self, graphics, surface, x, y, width, height) {
        const job = Job.inColor(vm, self, graphics, surface);
        return width < 0 || height < 0 ? undefined : job.run(drawLines(job, sidesOf(x, y, width, height)));
      },
    },
  }),
  libraryClass('sun/java2d/loops/DrawPolygons', {
    'DrawPolygons(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;[I[I[IIIIZ)V': {
      pauses: (vm, self, graphics, surface, ...polygons) =>
        drawPolygons(vm, Job.inColor(vm, self, graphics, surface), ...polygons),
    },
  }),
  libraryClass('sun/java2d/loops/FillParallelogram', {
    'FillParallelogram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;DDDDDD)V': {
      pauses(vm, self, graphics, surface, ...sides) {
        const [job, shape] = [Job.inColor(vm, self, graphics, surface), parallelogramOf(...sides)];
        return isDegenerate(shape) ? undefined : job.run(fillParallelogram(job, shape));
      },
    },
  }),
  libraryClass('sun/java2d/loops/DrawParallelogram', {
    'DrawParallelogram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;DDDDDDDD)V': {
      pauses(vm, self, graphics, surface, x, y, dx1, dy1, dx2, dy2, share1, share2) {
        const job = Job.inColor(vm, self, graphics, surface);
        return job.run(drawFrame(job, frameOf(parallelogramOf(x, y, dx1, dy1, dx2, dy2), share1, share2)));
      },
    },
  }),
  libraryClass('sun/java2d/loops/MaskFill', {
    'MaskFill(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Ljava/awt/Composite;IIII[BII)V': {
      pauses(vm, self, graphics, surface, composite, x, y, width, height, mask, offset, scan) {
        const job = new Job(vm, self, surface, composite).takeColor(graphics);
        job.box.cut(x, y, x + width, y + height);
        return fillBox(job, x, y, mask, offset, scan);
      },
    },
    'FillAAPgram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Ljava/awt/Composite;DDDDDD)V': {
      pauses(vm, self, graphics, surface, composite, ...sides) {
        const job = Job.inColor(vm, self, graphics, surface, composite);
        return job.isInvisible ? undefined : job.run(coverParallelogram(job, parallelogramOf(...sides)));
      },
    },
    'DrawAAPgram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Ljava/awt/Composite;DDDDDDDD)V': {
      pauses(vm, self, graphics, surface, composite, x, y, dx1, dy1, dx2, dy2, share1, share2) {
        const job = Job.inColor(vm, self, graphics, surface, composite);
        const frame = frameOf(parallelogramOf(x, y, dx1, dy1, dx2, dy2), share1, share2);
        return job.isInvisible ? undefined : job.run(coverFrame(job, frame));
      },
    },
  }),
];
