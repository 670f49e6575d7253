// Images that are scaled along the axes, by the nearest neighbour. Positions in the source are in fixed point. They are
// computed afresh at the corner of each tile, which keeps the error small and the result the same under any clip.
import { libraryClass } from '@tazza/runtime';
import { blitJob, blitKernel } from './blits.ts';
import { Box, boxesOf, toInt } from './boxes.ts';
import type { Job, Steps } from './job.ts';
import { Setting } from './kernels/scratch.ts';
import type { Surface } from './surfaces.ts';

/** How one axis of the destination maps to the source. */
class Axis {
  /** The first pixel of the destination. */
  readonly origin: number;
  /** What a position gains from one pixel to the next. */
  readonly step: number;
  /** The pixels of the source that there are, counted from the first that is asked for. */
  readonly min: number;
  readonly end: number;
  readonly length: number;
  private readonly start: number;
  private readonly one: number;
  private readonly scale: number;

  constructor(from: number, to: number, size: number, start: number, end: number, shift: number) {
    this.start = start;
    this.length = end - start;
    this.one = 2 ** shift;
    this.origin = toInt(Math.ceil(start - 0.5));
    this.scale = ((to - from) / this.length) * this.one;
    this.step = this.length < 1 ? (to - from) << shift : toInt(this.scale);
    this.min = Math.max(from, 0) - from;
    this.end = Math.min(to, size) - from;
  }

  tileOf(pixel: number, tileSize: number): number {
    return this.origin + Math.floor((pixel - this.origin) / tileSize) * tileSize;
  }

  positionOf(pixel: number, tile: number): number {
    return Math.ceil((tile + 0.5 - this.start) * this.scale - 0.5) + this.step * Math.max(pixel - tile, 0);
  }

  /** The pixels of the destination, from 0 up to `size`, that have one of the source. */
  range(tileSize: number, size: number): [number, number] {
    const { origin, min, end, one } = this;
    if (this.length < 1) {
      const at = this.positionOf(origin, origin) / one;
      return [origin, at >= min && at < end ? origin + 1 : origin];
    }
    const firstReaching = (pixel: number): number => {
      const reaches = (at: number): boolean => this.positionOf(at, this.tileOf(at, tileSize)) >= pixel * one;
      let at = Math.min(Math.max(toInt(Math.ceil(this.start + (pixel * one) / this.scale - 0.5)), 0), size);
      while (at < size && !reaches(at)) at++;
      while (at > 0 && reaches(at - 1)) at--;
      return at;
    };
    return [min === 0 ? origin : firstReaching(min), firstReaching(end)];
  }
}

/** The larger a step is, the less of it is lost to rounding, and the larger a tile may be. */
function tileSizeOf(shift: number, step: number): number {
  if (step <= 0) return 1;
  const bits = Math.min(shift, 31 - Math.clz32(step));
  return 1 << (bits >= 16 ? bits - 8 : bits >> 1);
}

function* scale(job: Job, parts: Box[], x: Axis, y: Axis, tileSize: number, fromX: number, fromY: number): Steps {
  const { box } = job;
  const source = job.source as Surface;
  const kernel = blitKernel(job);
  const isOneTile = tileSize >= x.length && tileSize >= y.length;
  const size = isOneTile ? 2 ** 31 : tileSize;
  for (const part of parts) {
    for (let tileY = y.tileOf(part.top, size); tileY < part.bottom; tileY += size) {
      for (let tileX = x.tileOf(part.left, size); tileX < part.right; tileX += size) {
        const tile = new Box(tileX, tileY, tileX + size, tileY + size).cut(
          part.left,
          part.top,
          part.right,
          part.bottom,
        );
        const { left, top, right } = tile;
        yield* job.inBands(tile, (row, rows) => {
          job.set(Setting.startX, x.positionOf(left, tileX));
          job.set(Setting.startY, y.positionOf(row, tileY));
          const first = source.origin + fromY * source.scan;
          job.paint(kernel, left, row, right - left, rows, box.left, box.top + row - top, first, fromX, source.scan);
        });
      }
    }
  }
}

export const scaledBlitMethods = libraryClass('sun/java2d/loops/ScaledBlit', {
  'Scale(Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;IIIIDDDD)V': {
    pauses(vm, self, from, to, composite, clip, fromX, fromY, toX, toY, left, top, right, bottom) {
      const job = blitJob(vm, self, from, to, composite, clip);
      const { source, box } = job;
      if (!source || box.isEmpty || Math.max(toX - fromX, toY - fromY) >= 2 ** 31) return undefined;
      // As many bits of fraction as the size of the source leaves.
      const shift = Math.clz32((toX - fromX) | (toY - fromY)) - 1;
      const x = new Axis(fromX, toX, source.width, left, right, shift);
      const y = new Axis(fromY, toY, source.height, top, bottom, shift);
      if (x.end <= x.min || y.end <= y.min) return undefined;
      const tileSize = tileSizeOf(shift, Math.min(x.step, y.step));
      const [columns, rows] = [x.range(tileSize, box.right), y.range(tileSize, box.bottom)];
      box.cut(columns[0], rows[0], columns[1], rows[1]);
      job.onResume = () => {
        job.set(Setting.shift, shift);
        job.set(Setting.stepX, x.step);
        job.set(Setting.stepY, y.step);
        job.set(Setting.minX, x.min);
        job.set(Setting.minY, y.min);
        job.set(Setting.maxX, x.end - 1);
        job.set(Setting.maxY, y.end - 1);
      };
      return job.run(scale(job, boxesOf(vm, clip, box), x, y, tileSize, fromX, fromY));
    },
  },
});
