// Lines one pixel wide, by Bresenham's algorithm. A clip changes none of their pixels.
import type { Job } from './job.ts';

/** A line is cut off here first, as on HotSpot. */
const FAR = 2 ** 29;

function pulledIn(x: number, y: number, dx: number, dy: number): number[] {
  const within = (value: number): number => Math.min(Math.max(value, -FAR), FAR - 1);
  const atEdge = within(x) === x ? y : y + ((within(x) - x) * dy) / dx;
  if (within(atEdge) === atEdge) return [within(x), Math.trunc(atEdge)];
  return [Math.trunc(x + ((within(atEdge) - y) * dx) / dy), within(atEdge)];
}

/** Where a byte has several pixels, HotSpot draws of a rising line only its first row and the pixels that start a byte. */
function risingPainter(job: Job): (isFlat: boolean, along: number, across: number) => void {
  const { box, target, loop } = job;
  let firstRow: number | undefined;
  return (isFlat, along, across) => {
    const [x, y] = isFlat ? [along, across] : [across, along];
    if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) return;
    if (y === (firstRow ??= y) || ((target.firstX + x) * loop.primitive.target.bits) % 8 === 0) job.span(x, x + 1, y);
  };
}

/** With `omitsLast`, the last pixel is left to the next line, so that XOR mode does not draw it twice. */
export function drawLine(job: Job, x1: number, y1: number, x2: number, y2: number, omitsLast = false): void {
  if (Math.max(Math.abs(x1), Math.abs(y1), Math.abs(x2), Math.abs(y2)) >= FAR && x1 !== x2 && y1 !== y2) {
    const [dx, dy] = [x2 - x1, y2 - y1];
    [x1, y1, x2, y2] = [...pulledIn(x1, y1, dx, dy), ...pulledIn(x2, y2, dx, dy)];
  }
  const { box } = job;
  const isFlat = Math.abs(x2 - x1) >= Math.abs(y2 - y1);
  // The line takes a step along its major axis for each pixel, and one across now and then.
  const along = isFlat ? x1 : y1;
  const major = isFlat ? x2 - x1 : y2 - y1;
  const minor = isFlat ? y2 - y1 : x2 - x1;
  const length = Math.abs(major);
  const rise = Math.abs(minor);
  const low = (isFlat ? box.left : box.top) - along;
  const high = (isFlat ? box.right : box.bottom) - 1 - along;
  const first = Math.max(major < 0 ? -high : low, 0);
  const last = Math.min(major < 0 ? -low : high, omitsLast ? length - 1 : length);
  if (first > last) return;

  let across = isFlat ? y1 : x1;
  // After k steps the line has gone (2·k·rise + length) / (2·length) across. This is the remainder.
  let error = length;
  if (first > 0) {
    const total = 2n * BigInt(first) * BigInt(rise) + BigInt(length);
    across += Math.sign(minor) * Number(total / BigInt(2 * length));
    error = Number(total % BigInt(2 * length));
  }
  const kernel = job.kernel();
  const rising = job.loop.primitive.target.bits < 8 && y2 < y1 && x1 !== x2 ? risingPainter(job) : undefined;
  for (let step = first; step <= last;) {
    const toNextRise = rise === 0 ? Infinity : Math.ceil((2 * length - error) / (2 * rise));
    const run = Math.min(toNextRise, last - step + 1);
    const start = major < 0 ? along - step - run + 1 : along + step;
    if (rising) for (let i = step; i < step + run; i++) rising(isFlat, along + Math.sign(major) * i, across);
    else if (isFlat) job.span(start, start + run, across);
    else if (across >= box.left && across < box.right) job.paint(kernel, across, start, 1, run);
    step += run;
    error += 2 * rise * run - 2 * length;
    across += Math.sign(minor);
  }
}
