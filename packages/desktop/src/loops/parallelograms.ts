// Wide lines and transformed rectangles, without antialiasing.
import { type Box, toInt } from './boxes.ts';
import type { Job, Steps } from './job.ts';
import { drawLine } from './lines.ts';

/** A corner and two sides. Both sides go down, and the first is the left one. */
export interface Parallelogram {
  readonly x: number;
  readonly y: number;
  readonly dx1: number;
  readonly dy1: number;
  readonly dx2: number;
  readonly dy2: number;
}

/** The outline of a parallelogram. */
export interface Frame {
  readonly middle: Parallelogram;
  readonly outer: Parallelogram;
  /** Undefined if the outline is so wide that it leaves no hole. */
  readonly inner: Parallelogram | undefined;
  /** How wide it is, where it is wider. */
  readonly width: number;
}

/** From any corner and its sides. */
export function parallelogramOf(
  x: number,
  y: number,
  dx1: number,
  dy1: number,
  dx2: number,
  dy2: number,
): Parallelogram & { isSwapped: boolean } {
  if (dy1 < 0) [x, y, dx1, dy1] = [x + dx1, y + dy1, -dx1, -dy1];
  if (dy2 < 0) [x, y, dx2, dy2] = [x + dx2, y + dy2, -dx2, -dy2];
  const isSwapped = dx1 * dy2 > dx2 * dy1;
  return isSwapped
    ? { x, y, dx1: dx2, dy1: dy2, dx2: dx1, dy2: dy1, isSwapped }
    : { x, y, dx1, dy1, dx2, dy2, isSwapped };
}

/** The outline's width along each side is a share of that side. */
export function frameOf(
  middle: Parallelogram & { isSwapped: boolean },
  firstShare: number,
  secondShare: number,
): Frame {
  const { dx1, dy1, dx2, dy2, isSwapped } = middle;
  const [share1, share2] = isSwapped ? [secondShare, firstShare] : [firstShare, secondShare];
  const [wx1, wy1, wx2, wy2] = [dx1 * share1, dy1 * share1, dx2 * share2, dy2 * share2];
  const [x, y] = [middle.x - (wx1 + wx2) / 2, middle.y - (wy1 + wy2) / 2];
  const inner = { x: x + wx1 + wx2, y: y + wy1 + wy2, dx1: dx1 - wx1, dy1: dy1 - wy1, dx2: dx2 - wx2, dy2: dy2 - wy2 };
  return {
    middle,
    outer: { x, y, dx1: dx1 + wx1, dy1: dy1 + wy1, dx2: dx2 + wx2, dy2: dy2 + wy2 },
    inner: share1 < 1 && share2 < 1 ? inner : undefined,
    width: Math.sqrt(Math.max(wx1 * wx1 + wy1 * wy1, wx2 * wx2 + wy2 * wy2)),
  };
}

export function isDegenerate({ dx1, dy1, dx2, dy2 }: Parallelogram): boolean {
  return (dx1 === 0 && dy1 === 0) || (dx2 === 0 && dy2 === 0);
}

const nearest = (value: number): number => Math.floor(value + 0.5);

/** Cuts a box to a parallelogram's bounds, whose low and high ends are rounded so. */
export function cutTo(box: Box, { x, y, dx1, dy1, dx2, dy2 }: Parallelogram, low = nearest, high = nearest): Box {
  const left = x + Math.min(dx1, 0) + Math.min(dx2, 0);
  const right = x + Math.max(dx1, 0) + Math.max(dx2, 0);
  return box.cut(toInt(low(left)), toInt(low(y)), toInt(high(right)), toInt(high(y + dy1 + dy2)));
}

/** Positions along a row have 32 bits of fraction. */
const ONE = 2 ** 32;

interface Edge {
  readonly x: number;
  readonly y: number;
  readonly slope: number;
  /** The rows whose centres it crosses. */
  readonly top: number;
  readonly bottom: number;
}

/** The two on the left, and the two on the right. The slopes are those of `model`, so that a frame's sides stay parallel. */
function edgesOf({ x, y, dx1, dy1, dx2, dy2 }: Parallelogram, model: Parallelogram): [Edge[], Edge[]] {
  const slope1 = model.dy1 === 0 ? 0 : model.dx1 / model.dy1;
  const slope2 = model.dy2 === 0 ? 0 : model.dx2 / model.dy2;
  const edge = (x: number, y: number, end: number, slope: number): Edge => ({
    x,
    y,
    slope,
    top: toInt(nearest(y)),
    bottom: toInt(nearest(end)),
  });
  return [
    [edge(x, y, y + dy1, slope1), edge(x + dx1, y + dy1, y + dy1 + dy2, slope2)],
    [edge(x, y, y + dy2, slope2), edge(x + dx2, y + dy2, y + dy1 + dy2, slope1)],
  ];
}

/** Fills between each two edges. They are in order from left to right. */
function* fillBetween(job: Job, edges: readonly Edge[]): Steps {
  const { box } = job;
  for (let top = box.top, bottom; top < box.bottom; top = bottom) {
    const active = edges.filter((edge) => edge.top <= top && top < edge.bottom);
    bottom = box.bottom;
    for (const edge of edges) if (top < edge.bottom) bottom = Math.min(bottom, top < edge.top ? edge.top : edge.bottom);
    // A pixel is inside if its centre is.
    const starts = active.map(({ x, y, slope }) => Math.trunc((x + slope * (top + 0.5 - y)) * ONE) + ONE / 2 - 1);
    for (let i = 0; i + 1 < active.length; i += 2) {
      const [leftStep, rightStep] = [Math.trunc(active[i].slope * ONE), Math.trunc(active[i + 1].slope * ONE)];
      for (let row = 0; row < bottom - top; row++) {
        job.span(
          Math.floor((starts[i] + row * leftStep) / ONE),
          Math.floor((starts[i + 1] + row * rightStep) / ONE),
          top + row,
        );
        if (job.isDue) yield;
      }
    }
  }
}

export function fillParallelogram(job: Job, shape: Parallelogram): Steps {
  cutTo(job.box, shape);
  return fillBetween(job, edgesOf(shape, shape).flat());
}

/** An outline up to this wide is drawn as lines. */
const THIN = 1.0001;

export function* drawFrame(job: Job, { middle, outer, inner, width }: Frame): Steps {
  if (cutTo(job.box, outer).isEmpty) return;
  if (inner && width <= THIN) {
    const { x, y, dx1, dy1, dx2, dy2 } = middle;
    const xs = [x, x + dx1, x + dx1 + dx2, x + dx2].map((value) => toInt(Math.floor(value)));
    const ys = [y, y + dy1, y + dy1 + dy2, y + dy2].map((value) => toInt(Math.floor(value)));
    for (let i = 0; i < 4; i++) drawLine(job, xs[i], ys[i], xs[(i + 1) % 4], ys[(i + 1) % 4], true);
  } else {
    const [left, right] = edgesOf(outer, middle);
    yield* fillBetween(job, [...left, ...(inner ? edgesOf(inner, middle).flat() : []), ...right]);
  }
}
