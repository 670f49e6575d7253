// Images under any affine transform. A row is sampled into premultiplied ARGB, which a `MaskBlit`'s kernel then blends.
import { langError } from '@tazza/loader';
import { libraryClass } from '@tazza/runtime';
import { blitJob } from './blits.ts';
import { Box, boxesOf } from './boxes.ts';
import { Fields } from './fields.ts';
import type { Job, Steps } from './job.ts';
import type { Format } from './kernels/formats.ts';
import { Kernels } from './kernels/kernels.ts';
import { TAPS, type Taps } from './kernels/sampling.ts';
import { ROW_PIXELS, Setting, Table } from './kernels/scratch.ts';
import { Loops } from './primitives.ts';
import type { Surface } from './surfaces.ts';

/** Coordinates from here on leave fixed point no room to step. */
const LARGEST = 2 ** 30;

/** From a pixel of the destination to a point of the source: x and y at the origin, per column and per row. */
type Mapping = readonly number[];

function fixed(value: number): bigint {
  return Math.abs(value) < 2 ** 31 ? BigInt(Math.trunc(value * 2 ** 32)) : -(2n ** 63n);
}

class Transformation {
  private readonly job: Job;
  private readonly source: Surface;
  private readonly format: Format;
  private readonly taps: Taps;
  private readonly matrix: Mapping;
  /** The size of what is asked for of the source. */
  private readonly width: number;
  private readonly height: number;
  /** For each row of the box, the first column that has a pixel of the source, and the first after those. */
  private readonly edges: Int32Array;

  constructor(job: Job, format: Format, taps: Taps, matrix: Mapping, width: number, height: number) {
    this.job = job;
    this.source = job.source as Surface;
    this.format = format;
    this.taps = taps;
    this.matrix = matrix;
    this.width = width;
    this.height = height;
    this.edges = new Int32Array(2 * (job.box.bottom - job.box.top));
  }

  /** The offset is added to a pixel before it is transformed. */
  *draw(parts: Box[], read: Box, offsetX: number, offsetY: number): Steps {
    const { job, matrix } = this;
    const { left, top, right, bottom } = job.box;
    const pointOf = (x: number, y: number): number[] =>
      [0, 1].map(
        (axis) => matrix[2 + axis] * (offsetX + x + 0.5) + matrix[4 + axis] * (offsetY + y + 0.5) + matrix[axis],
      );
    const corners = [left, right - 1].flatMap((x) => [top, bottom - 1].flatMap((y) => pointOf(x, y)));
    const mapping = [...pointOf(left, top), ...matrix.slice(2)].map(fixed);
    job.onResume = () => {
      job.vm.memory.i64.set(mapping, (job.scratch + Setting.transform) >>> 3);
      job.set(Setting.minX, read.left);
      job.set(Setting.minY, read.top);
      job.set(Setting.maxX, read.right - 1);
      job.set(Setting.maxY, read.bottom - 1);
    };
    job.onResume();
    yield* corners.every((value) => Math.abs(value) < LARGEST) ? this.byRows(parts) : this.byPixels(parts, pointOf);
    if (job.array === 0) return;
    const edges = job.vm.objects.ints(job.array);
    edges.set([top, bottom]);
    edges.set(this.edges, 2);
  }

  private *byRows(parts: Box[]): Steps {
    const { job, edges, width, height } = this;
    const { left, top, right, bottom } = job.box;
    const findEdge = job.vm.state(Kernels).edgeFinder();
    for (let row = 0; row < bottom - top; row++) {
      const first = findEdge(0, row, right - left, 1, width, height);
      const end = findEdge(right - left - 1, row, first - 1, -1, width, height) + 1;
      edges[2 * row] = left + first;
      edges[2 * row + 1] = left + end;
      job.spend(right - left - (end - first));
      if (job.isDue) yield;
    }
    const drawRun = this.runDrawer();
    // The dither starts again with each run, so their length is HotSpot's.
    const most = ROW_PIXELS / this.taps ** 2;
    for (const part of parts) {
      for (let y = part.top; y < part.bottom; y++) {
        const end = Math.min(edges[2 * (y - top) + 1], part.right);
        for (let x = Math.max(edges[2 * (y - top)], part.left); x < end; x += most) {
          drawRun(x, y, Math.min(most, end - x), x - left, y - top);
          if (job.isDue) yield;
        }
      }
    }
  }

  private *byPixels(parts: Box[], pointOf: (x: number, y: number) => number[]): Steps {
    const { job, edges } = this;
    const { left, top, right } = job.box;
    const drawRun = this.runDrawer();
    edges.forEach((_, i) => (edges[i] = i % 2 === 0 ? right : left));
    for (const part of parts) {
      for (let y = part.top; y < part.bottom; y++) {
        for (let x = part.left, row = 2 * (y - top); x < part.right; x++) {
          const point = pointOf(x, y);
          if (!(point[0] >= 0 && point[1] >= 0 && point[0] < this.width && point[1] < this.height)) continue;
          edges[row] = Math.min(edges[row], x);
          edges[row + 1] = Math.max(edges[row + 1], x + 1);
          job.vm.memory.i64.set(point.map(fixed), (job.scratch + Setting.transform) >>> 3);
          drawRun(x, y, 1, 0, 0);
        }
        job.spend(64 * (part.right - part.left));
        if (job.isDue) yield;
      }
    }
  }

  private runDrawer(): (x: number, y: number, count: number, column: number, row: number) => void {
    const { job, source, taps } = this;
    const [sample, blend] = [job.vm.state(Kernels).sampler(this.format, taps), job.kernel()];
    return (x, y, count, column, row) => {
      sample(column, row, count, source.origin, source.scan);
      job.spend(count * taps * taps);
      job.paint(blend, x, y, count, 1, job.box.left, job.box.top, job.scratch + Table.row);
    };
  }
}

export const transformedBlitMethods = libraryClass('sun/java2d/loops/TransformHelper', {
  'Transform(Lsun/java2d/loops/MaskBlit;Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;Ljava/awt/geom/AffineTransform;IIIIIIIII[III)V':
    {
      pauses(
        vm,
        self,
        maskBlit,
        from,
        to,
        composite,
        clip,
        inverse,
        type,
        fromX,
        fromY,
        toX,
        toY,
        left,
        top,
        right,
        bottom,
        edges,
        offsetX,
        offsetY,
      ) {
        const { objects, memory } = vm;
        const format = vm.state(Loops).numbered(memory.word(self, vm.state(Fields).primitive)).primitive
          .source as Format;
        const job = blitJob(vm, maskBlit, from, to, composite, clip, format);
        const { source, box } = job;
        const taps = TAPS[type];
        if (!source || !taps || box.cut(left, top, right, bottom).isEmpty) return undefined;
        const read = new Box(fromX, fromY, toX, toY).cut(0, 0, source.width, source.height);
        if (read.isEmpty) return undefined;
        if (edges !== 0 && objects.length(edges) < 2 * (box.bottom - box.top + 1))
          throw langError('InternalError', 'Unable to allocate edge list');
        job.array = edges;
        const matrix = ['m02', 'm12', 'm00', 'm10', 'm01', 'm11'].map((name) => objects.get(inverse, name));
        const transformation = new Transformation(job, format, taps, matrix, toX - fromX, toY - fromY);
        return job.run(transformation.draw(boxesOf(vm, clip, box), read, offsetX, offsetY));
      },
    },
});
