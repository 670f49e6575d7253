import { cutEnd, Cut, Flattener } from './flattening.ts';
import { FRACTION_BITS, UNIT } from './forward-differences.ts';
import { type Edge, ONE } from './scan-converter.ts';

/** Gathers the edges of a path's inside. What lies left of the bounds is pressed onto them. */
export class PathFiller extends Flattener {
  readonly edges: Edge[] = [];
  protected readonly isFilling: boolean = true;
  /** Unless the chain of lines is broken, each starts where the last one ended. */
  private isBroken = true;
  private x = 0;
  private y = 0;

  protected line(line: number[]): void {
    this.clamp(line, this.bounds, Math.fround, (value) => this.fixed(value));
  }

  protected piece(x1: number, y1: number, x2: number, y2: number, isNearBounds: boolean): void {
    if (!isNearBounds) return this.add(x1, y1, x2, y2, false);
    this.clamp(
      [x1, y1, x2, y2],
      this.bounds.map((value) => this.fixed(value)),
      Math.trunc,
      (value) => value,
    );
  }

  protected endSubpath(): void {
    this.isBroken = true;
  }

  private clamp(
    line: number[],
    [minX, minY, maxX, maxY]: readonly number[],
    round: (value: number) => number,
    fixed: (value: number) => number,
  ): void {
    if (cutEnd(line, 1, minY, maxY, round) === Cut.all) return;
    const lastRows = cutEnd(line, 3, minY, maxY, round);
    const [, firstY, , lastY] = line;
    const add = (x1: number, y1: number, x2: number, y2: number, breaks: boolean): void =>
      this.add(fixed(x1), fixed(y1), fixed(x2), fixed(y2), breaks);
    let breaks = lastRows !== Cut.none;
    const first = cutEnd(line, 0, minX, maxX, round);
    if (first === Cut.all && line[0] > maxX) return;
    if (first === Cut.all) line[0] = line[2] = minX;
    if (first === Cut.low) add(minX, firstY, line[0], line[1], breaks);
    const last = cutEnd(line, 2, minX, maxX, round);
    breaks ||= last === Cut.high;
    add(line[0], line[1], line[2], line[3], breaks);
    if (last === Cut.low) add(line[2], line[3], minX, lastY, breaks);
  }

  private add(x1: number, y1: number, x2: number, y2: number, breaks: boolean): void {
    if (!this.isBroken) [x1, y1] = [this.x, this.y];
    this.x = x2;
    this.y = y2;
    this.isBroken = breaks;
    const isDown = y1 < y2;
    const fromY = isDown ? y1 : y2;
    const top = (fromY + UNIT - 1) >> FRACTION_BITS;
    const bottom = ((isDown ? y2 : y1) + UNIT - 1) >> FRACTION_BITS;
    if (top === bottom) return;
    const step = Math.trunc(((x2 - x1) * UNIT) / (y2 - y1));
    const start = (isDown ? x1 : x2) + Math.trunc(((x2 - x1) * (top * UNIT - fromY)) / (y2 - y1)) + UNIT - 1;
    this.edges.push({
      top,
      bottom,
      direction: isDown ? 1 : -1,
      startX: start >> FRACTION_BITS,
      startFraction: (start & (UNIT - 1)) * (ONE / UNIT),
      step: step >> FRACTION_BITS,
      stepFraction: (step & (UNIT - 1)) * (ONE / UNIT),
      x: 0,
    });
  }
}
