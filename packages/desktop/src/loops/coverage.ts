// Antialiased parallelograms: how much of each pixel they cover, by exact areas.
import { Box, toInt } from './boxes.ts';
import type { Job, Steps } from './job.ts';
import { ROW_PIXELS, Table } from './kernels/scratch.ts';
import { cutTo, type Frame, isDegenerate, type Parallelogram, parallelogramOf } from './parallelograms.ts';

/** An edge that spans less than this is taken to be level, or upright. */
const SMALLEST = 1 / 256;
const FULL = 255;

function byteOf(coverage: number): number {
  return (coverage * 255.9999) & 255;
}

/**
 * Paints rows from `y`, all with the same coverage: `count` bytes of `mask`, or full without one. HotSpot starts each such run
 * at the box's phase of the dither, and in a format of under a byte even at the box's first pixel.
 */
function paintRun(job: Job, x: number, y: number, count: number, rows: number, mask?: Uint8Array, phase = 0): void {
  const { box, scratch } = job;
  const start = job.loop.primitive.target.bits < 8 ? box.left : x;
  if (!mask) return job.paint(job.kernel(), start, y, count, rows, box.left, box.top + phase);
  for (let done = 0; done < count; done += 4 * ROW_PIXELS) {
    const width = Math.min(count - done, 4 * ROW_PIXELS);
    const { u8 } = job.vm.memory;
    for (let i = 0, to = scratch + Table.row; i < width; i++) u8[to + i] = mask[done + i];
    job.paint(job.kernel(1), start + done, y, width, rows, box.left, box.top + phase, 0, 0, 0, scratch + Table.row, 0);
  }
}

/** Along one axis: the whole pixels inside a range, and the parts of those before and after them. */
function split(
  from: number,
  to: number,
  boxEnd: number,
): { start: number; end: number; before: number; after: number } {
  const [start, end] = [toInt(Math.ceil(from)), toInt(Math.floor(to))];
  const [before, after] = [start - from, to - end];
  return end < start ? { start, end: boxEnd, before: before + after - 1, after } : { start, end, before, after };
}

function* fillUpright(job: Job, left: number, top: number, right: number, bottom: number): Steps {
  const { box } = job;
  const [x, y] = [split(left, right, box.right), split(top, bottom, box.bottom)];
  const width = box.right - box.left;
  const paintEdgeRow = (row: number, share: number): void => {
    const mask = new Uint8Array(width).fill(byteOf(share));
    if (box.left < x.start) mask[0] = byteOf(share * x.before);
    if (box.right > x.end) mask[width - 1] = byteOf(share * x.after);
    paintRun(job, box.left, row, width, 1, mask);
  };
  const middle = new Box(
    box.left < x.start ? box.left + 1 : box.left,
    box.top < y.start ? box.top + 1 : box.top,
    x.end,
    y.end,
  );
  middle.cut(box.left, box.top, box.right, box.bottom);
  middle.right = Math.max(middle.right, middle.left);
  if (middle.top > box.top) paintEdgeRow(box.top, y.before);
  yield* job.inBands(new Box(box.left, middle.top, box.right, middle.bottom), (row, rows) => {
    const phase = row - middle.top;
    if (middle.left > box.left) paintRun(job, box.left, row, 1, rows, Uint8Array.of(byteOf(x.before)), phase);
    paintRun(job, middle.left, row, middle.right - middle.left, rows, undefined, phase);
    if (middle.right < box.right) paintRun(job, middle.right, row, 1, rows, Uint8Array.of(byteOf(x.after)), phase);
  });
  const last = Math.max(middle.top, middle.bottom);
  if (last < box.bottom) paintEdgeRow(last, y.after);
}

/** For one row, how the coverage changes from each pixel to the next, and which of those a side's edges have touched. */
class Side {
  first = 0;
  end = 0;
  private readonly changes: Float32Array;
  private readonly box: Box;

  constructor(changes: Float32Array, box: Box) {
    this.changes = changes;
    this.box = box;
  }

  /** Adds a piece of an edge that lies within one pixel. */
  add(x0: number, y0: number, x1: number, y1: number, sign: number): void {
    const { changes, box } = this;
    const x = (x0 + x1) * 0.5;
    if (!(x < box.right)) return;
    const height = y1 - y0;
    const cell = x < box.left ? 0 : Math.floor(x) - box.left;
    const area = x < box.left ? height : (Math.floor(x) + 1 - x) * height;
    changes[cell] += Math.fround(sign * area);
    changes[cell + 1] += Math.fround(sign * (height - area));
    if (cell < this.first) this.first = cell;
    if (cell + 2 > this.end) this.end = cell + 2;
  }
}

/** Walks down an edge, from each crossing of the grid to the next. */
class EdgeWalk {
  readonly isVisible: boolean;
  private readonly sign: number;
  private x: number;
  private y: number;
  private readonly endX: number;
  private readonly endY: number;
  /** Where it next crosses a line between columns, and how far apart those crossings are. */
  private columnX: number;
  private columnY: number;
  private readonly columnStepX: number = 0;
  private readonly columnStepY: number = 1;
  /** The same for the lines between rows. */
  private rowX: number;
  private readonly rowStepX: number = 0;

  constructor(x: number, y: number, dx: number, dy: number, sign: number, box: Box) {
    const isUpright = !(Math.abs(dx) > SMALLEST);
    this.sign = sign;
    this.endY = y + dy;
    this.isVisible = dy > SMALLEST && this.endY > box.top && y < box.bottom && Math.min(x, x + dx) < box.right;
    this.endX = isUpright ? x : x + dx;
    this.y = Math.max(y, box.top);
    this.x = this.rowX = this.columnX = x;
    this.columnY = this.endY;
    if (isUpright) return;
    this.rowStepX = dx / dy;
    if (y < box.top) this.x += (box.top - y) * this.rowStepX;
    this.columnStepX = Math.sign(dx);
    this.columnStepY = Math.abs(dy / dx);
    this.columnX = dx < 0 ? Math.ceil(this.x) - 1 : Math.floor(this.x) + 1;
    this.columnY = this.y + (this.columnX - this.x) * (dy / dx);
    this.rowX = this.x + (Math.floor(this.y) + 1 - this.y) * this.rowStepX;
  }

  /** Gives the number of pieces that it added. */
  cross(row: number, side: Side): number {
    if (this.endY <= row || this.y >= row + 1) return 0;
    const lastY = Math.min(this.endY, row + 1);
    const lastX = this.endY > row + 1 ? this.rowX : this.endX;
    let { x, y } = this;
    let pieces = 1;
    // Where a step is lost to rounding, it would never end.
    for (; this.columnY <= lastY && this.columnY + this.columnStepY > this.columnY; pieces++) {
      side.add(x, y, this.columnX, this.columnY, this.sign);
      x = this.columnX;
      y = this.columnY;
      this.columnX += this.columnStepX;
      this.columnY += this.columnStepY;
    }
    side.add(x, y, lastX, lastY, this.sign);
    this.x = lastX;
    this.y = lastY;
    this.rowX = lastX + this.rowStepX;
    return pieces;
  }
}

/** Those of its left side and those of its right. `sign` is -1 for a hole. */
function walksOf({ x, y, dx1, dy1, dx2, dy2 }: Parallelogram, sign: number, box: Box): EdgeWalk[][] {
  return [
    [new EdgeWalk(x, y, dx1, dy1, sign, box), new EdgeWalk(x + dx1, y + dy1, dx2, dy2, sign, box)],
    [new EdgeWalk(x, y, dx2, dy2, -sign, box), new EdgeWalk(x + dx2, y + dy2, dx1, dy1, -sign, box)],
  ].map((walks) => walks.filter(({ isVisible }) => isVisible));
}

function* fillSlanted(job: Job, outer: Parallelogram, hole?: Parallelogram): Steps {
  const { box } = job;
  const width = box.right - box.left;
  const [leftWalks, rightWalks] = walksOf(outer, 1, box);
  if (leftWalks.length + rightWalks.length === 0) return;
  if (hole) {
    const [left, right] = walksOf(hole, -1, box);
    leftWalks.push(...left);
    rightWalks.unshift(...right);
  }
  const [changes, mask] = [new Float32Array(width + 2), new Uint8Array(width)];
  const [left, right] = [new Side(changes, box), new Side(changes, box)];
  let [x, count, sum, last] = [0, 0, 0, 0];
  const sumUpTo = (end: number): void => {
    for (; x < end; x++) {
      mask[count++] = last = byteOf((sum += changes[x]));
      changes[x] = 0;
    }
  };
  const flush = (y: number): void => {
    paintRun(job, box.left + x - count, y, count, 1, mask);
    count = 0;
  };
  for (let y = box.top; y < box.bottom; y++) {
    left.first = right.first = width + 2;
    left.end = right.end = sum = last = 0;
    for (const walk of leftWalks) job.spend(8 * walk.cross(y, left));
    for (const walk of rightWalks) job.spend(8 * walk.cross(y, right));
    const leftEnd = Math.min(left.end, width);
    let rightEnd = Math.min(right.end, width);
    const hasRight = right.first < rightEnd;
    x = left.first;
    sumUpTo(right.first <= leftEnd ? rightEnd : leftEnd);
    if (last === FULL || (hole && last === 0)) {
      // Nothing changes between the two sides.
      flush(y);
      const end = Math.max(x, hasRight ? right.first : width);
      if (last === FULL) paintRun(job, box.left + x, y, end - x, 1);
      x = end;
    } else if (last > 0 && !hasRight) {
      rightEnd = width;
    }
    sumUpTo(rightEnd);
    flush(y);
    if (hole && last === FULL) paintRun(job, box.left + x, y, width - x, 1);
    if (job.isDue) yield;
  }
}

export function* coverParallelogram(job: Job, shape: Parallelogram): Steps {
  const { x, y, dx1, dy1, dx2, dy2 } = shape;
  if (isDegenerate(shape) || cutTo(job.box, shape, Math.floor, Math.ceil).isEmpty) return;
  if ((dy1 === 0 && dx2 === 0) || (dx1 === 0 && dy2 === 0)) {
    const left = x + Math.min(dx1 + dx2, 0);
    yield* fillUpright(job, left, y, left + Math.abs(dx1 + dx2), y + dy1 + dy2);
  } else {
    yield* fillSlanted(job, shape);
  }
}

export function* coverFrame(job: Job, { middle, outer, inner }: Frame): Steps {
  if (isDegenerate(middle)) return;
  const { x, y, dx1, dy1, dx2, dy2 } = outer;
  if (!inner) yield* coverParallelogram(job, parallelogramOf(x, y, dx1, dy1, dx2, dy2));
  else if (!cutTo(job.box, outer, Math.floor, Math.ceil).isEmpty) yield* fillSlanted(job, outer, inner);
}
