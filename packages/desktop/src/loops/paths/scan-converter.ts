import type { Box } from '../boxes.ts';

/** The fraction of a position has 31 bits. */
export const ONE = 2 ** 31;

/** An edge of a polygon, on the rows from `top` up to `bottom`. */
export interface Edge {
  readonly top: number;
  readonly bottom: number;
  /** 1 if it goes down, and -1 if up. */
  readonly direction: number;
  /** The first pixel to its right on the top row, and what that gains from row to row: each whole, and out of {@link ONE}. */
  readonly startX: number;
  readonly startFraction: number;
  readonly step: number;
  readonly stepFraction: number;
  /** That pixel on the current row. */
  x: number;
}

/** Gives the spans inside a polygon, from the top down and from left to right. */
export class ScanConverter {
  /** The current span. */
  left = 0;
  right = 0;
  y: number;
  /** How many steps of edges it has taken, for whoever measures its work. */
  steps = 0;
  private readonly box: Box;
  private readonly isEvenOdd: boolean;
  /** Those that have yet to start, with the next one last. */
  private readonly waiting: Edge[];
  private readonly active: Edge[] = [];
  /** The first of the active ones that no span has used. */
  private cursor = 0;

  constructor(edges: Edge[], isEvenOdd: boolean, box: Box) {
    this.waiting = edges.sort((a, b) => a.top - b.top || a.startX - b.startX || a.bottom - b.bottom).reverse();
    while (edges.length > 0 && edges[edges.length - 1].bottom <= box.top) edges.pop();
    this.isEvenOdd = isEvenOdd;
    this.box = box;
    this.y = box.top - 1;
  }

  /** Whether there was another span. */
  next(): boolean {
    const { active, box } = this;
    do {
      while (this.cursor < active.length && active[this.cursor].x < box.right) {
        const first = active[this.cursor++];
        let winding = first.direction;
        let right = box.right;
        while (this.cursor < active.length) {
          const edge = active[this.cursor++];
          winding += edge.direction;
          if (winding !== 0 && !this.isEvenOdd) continue;
          right = Math.min(edge.x, right);
          break;
        }
        this.left = Math.max(first.x, box.left);
        this.right = right;
        if (this.left < right) return true;
      }
    } while (this.nextRow());
    return false;
  }

  skipDownTo(y: number): void {
    if (this.y >= y) return;
    this.y = y - 1;
    this.cursor = this.active.length;
  }

  private nextRow(): boolean {
    const { active, waiting } = this;
    let y = this.y + 1;
    if (y >= this.box.bottom) active.length = waiting.length = 0;
    let count = 0;
    for (const edge of active) if (edge.bottom > y) active[count++] = edge;
    if (count < active.length) active.length = count;
    if (count === 0) {
      if (waiting.length === 0) return false;
      y = Math.max(y, waiting[waiting.length - 1].top);
    }
    while (waiting.length > 0 && waiting[waiting.length - 1].top <= y) active.push(waiting.pop() as Edge);
    // They were in order on the last row, so an insertion sort has little to do.
    for (let i = 0; i < active.length; i++) {
      const edge = active[i];
      const rows = y - edge.top;
      edge.x =
        (edge.startX + Math.imul(rows, edge.step) + Math.floor((edge.startFraction + rows * edge.stepFraction) / ONE)) |
        0;
      let at = i;
      for (; at > 0 && active[at - 1].x > edge.x; at--) active[at] = active[at - 1];
      active[at] = edge;
      this.steps += 1 + i - at;
    }
    this.y = y;
    this.cursor = 0;
    return true;
  }
}
