import type { Job } from '../job.ts';
import { drawLine } from '../lines.ts';
import { Cut, cutEnd, Flattener } from './flattening.ts';
import { FRACTION_BITS, UNIT } from './forward-differences.ts';

const HALF = UNIT / 2;
/** The coordinates of a line in the order in which they are cut: both ends' y, and then their x. */
const CUTS = [1, 3, 0, 2];

/** The pixel for one end of a line: that of where the line, heading (dx, dy) from there, first meets the grid of centres. */
function pixelOfEnd(x: number, y: number, dx: number, dy: number): number[] {
  const [cellX, cellY] = [x & -UNIT, y & -UNIT];
  if (dx !== 0 && dy !== 0 && cellX !== x && cellY !== y) {
    const [gridX, gridY] = [dx > 0 ? cellX + UNIT : cellX, dy > 0 ? cellY + UNIT : cellY];
    const crossing = y + Math.trunc(((gridX - x) * dy) / dx);
    const meetsColumn = crossing >= cellY && crossing <= cellY + UNIT;
    [x, y] = meetsColumn ? [gridX, crossing] : [x + Math.trunc(((gridY - y) * dx) / dy), gridY];
  }
  return [(x + HALF) >> FRACTION_BITS, (y + HALF) >> FRACTION_BITS];
}

/** Draws a path one pixel wide. Where two lines meet, the pixel is drawn an odd number of times, for the sake of XOR mode. */
export class PathDrawer extends Flattener {
  protected readonly isFilling: boolean = false;
  private readonly job: Job;
  /** The path's first pixel, and its latest. */
  private ends: number[] | undefined;

  constructor(job: Job) {
    super(job.box);
    this.job = job;
  }

  protected line(line: number[]): void {
    let isCut = false;
    for (const at of CUTS) {
      const cut = cutEnd(line, at, this.bounds[at % 2], this.bounds[2 + (at % 2)], Math.fround);
      if (cut === Cut.all) return;
      isCut ||= cut !== Cut.none;
    }
    const [x1, y1, x2, y2] = line.map((value) => this.fixed(value));
    this.piece(x1, y1, x2, y2, isCut);
  }

  protected piece(x1: number, y1: number, x2: number, y2: number, isNearBounds: boolean): void {
    const { box } = this.job;
    if (x1 === x2 && y1 === y2) {
      const [x, y] = pixelOfEnd(x1, y1, 0, 0);
      if (x >= box.left && x < box.right && y >= box.top && y < box.bottom) this.dot(x, y);
    } else if (((x1 ^ x2) | (y1 ^ y2)) & -UNIT) {
      const line = [...pixelOfEnd(x1, y1, x2 - x1, y2 - y1), ...pixelOfEnd(x2, y2, x1 - x2, y1 - y2)];
      const isOutside = (at: number): boolean =>
        cutEnd(line, at, this.bounds[at % 2] + 0.5, Math.fround(this.bounds[2 + (at % 2)] + 0.5), Math.trunc) ===
        Cut.all;
      if (!isNearBounds || !CUTS.some(isOutside)) this.join(line[0], line[1], line[2], line[3]);
    }
  }

  protected endSubpath(): void {}

  private isEnd(x: number, y: number): boolean {
    const { ends } = this;
    return ends !== undefined && ((ends[0] === x && ends[1] === y) || (ends[2] === x && ends[3] === y));
  }

  private reach(x: number, y: number): void {
    const ends = (this.ends ??= [x, y, x, y]);
    ends[2] = x;
    ends[3] = y;
  }

  private dot(x: number, y: number): void {
    if (this.isEnd(x, y)) return;
    this.job.span(x, x + 1, y);
    this.reach(x, y);
  }

  private join(x1: number, y1: number, x2: number, y2: number): void {
    const { job } = this;
    if (x1 === x2 && y1 === y2) return this.dot(x1, y1);
    if (this.isEnd(x1, y1)) job.span(x1, x1 + 1, y1);
    drawLine(job, x1, y1, x2, y2);
    if (!this.ends) this.reach(x1, y1);
    if (this.isEnd(x2, y2)) job.span(x2, x2 + 1, y2);
    this.reach(x2, y2);
  }
}
