// Images that are drawn at their own size.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { boxesOf } from './boxes.ts';
import { Job, type Steps } from './job.ts';
import type { Format } from './kernels/formats.ts';
import type { RectangleKernel } from './kernels/rectangle.ts';
import { type Surface, surfaceOf } from './surfaces.ts';

/** A job from one surface to another, within the bounds of a clip. */
export function blitJob(
  vm: Runtime,
  self: ObjectReference,
  from: ObjectReference,
  to: ObjectReference,
  composite: ObjectReference,
  clip: ObjectReference,
  format?: Format,
): Job {
  const job = new Job(vm, self, to, composite);
  job.source = surfaceOf(vm, job.fields, from, format ?? (job.loop.primitive.source as Format));
  job.box.cutToRegion(vm, job.fields, clip);
  if (!job.source) job.box.cut(0, 0, 0, 0);
  return job;
}

/** Indices are copied as they are only if they mean the same colours. */
export function blitKernel(job: Job, maskBytes = 0): RectangleKernel {
  const { vm, loop, source, target } = job;
  if (loop.primitive.shader === 'copy' && loop.primitive.target.paletteSize !== undefined) {
    const colors = target.paletteColors(vm);
    if (!source?.paletteColors(vm).every((color, index) => color === colors[index])) return loop.generate('convert');
  }
  return job.kernel(maskBytes);
}

function blit(
  job: Job,
  clip: ObjectReference,
  fromX: number,
  fromY: number,
  x: number,
  y: number,
  width: number,
  height: number,
  mask: ObjectReference = 0,
  maskOffset = 0,
  maskScan = 0,
): Task | undefined {
  const { box } = job;
  const source = job.source as Surface;
  const [dx, dy] = [fromX - x, fromY - y];
  if (box.isEmpty || box.cut(x, y, x + width, y + height).cut(-dx, -dy, source.width - dx, source.height - dy).isEmpty)
    return undefined;
  const kernel = blitKernel(job, mask === 0 ? 0 : 1);
  const maskStart = mask === 0 ? 0 : job.useMask(mask, maskOffset, maskScan, x, y);
  function* steps(): Steps {
    for (const part of boxesOf(job.vm, clip, box)) {
      const { left, top, right } = part;
      yield* job.inBands(part, (row, rows) => {
        const from = source.origin + (row + dy) * source.scan;
        const coverage = job.array + maskStart + (row - box.top) * maskScan + left - box.left;
        // As on HotSpot, the dither starts again at the top of each part of the clip.
        job.paint(
          kernel,
          left,
          row,
          right - left,
          rows,
          left,
          box.top + row - top,
          from,
          source.firstX + left + dx,
          source.scan,
          coverage,
          maskScan,
        );
      });
    }
  }
  return job.run(steps());
}

export const blitMethods = [
  libraryClass('sun/java2d/loops/Blit', {
    'Blit(Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;IIIIII)V': {
      pauses: (vm, self, from, to, composite, clip, fromX, fromY, x, y, width, height) =>
        blit(blitJob(vm, self, from, to, composite, clip), clip, fromX, fromY, x, y, width, height),
    },
  }),
  libraryClass('sun/java2d/loops/BlitBg', {
    'BlitBg(Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;IIIIIII)V': {
      pauses(vm, self, from, to, composite, clip, background, fromX, fromY, x, y, width, height) {
        const job = blitJob(vm, self, from, to, composite, clip);
        job.color = background;
        return blit(job, clip, fromX, fromY, x, y, width, height);
      },
    },
  }),
  libraryClass('sun/java2d/loops/MaskBlit', {
    'MaskBlit(Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;IIIIII[BII)V':
      {
        pauses: (vm, self, from, to, composite, clip, fromX, fromY, x, y, width, height, mask, offset, scan) =>
          blit(
            blitJob(vm, self, from, to, composite, clip),
            clip,
            fromX,
            fromY,
            x,
            y,
            width,
            height,
            mask,
            offset,
            scan,
          ),
      },
  }),
];
