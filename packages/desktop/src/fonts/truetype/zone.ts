import { divFix, mulFix } from '../fixed.ts';

/** One coordinate of a zone's points. */
export class Axis {
  /** Where hinting has put each point. */
  readonly current: Int32Array;
  /** Where it was before. */
  readonly original: Int32Array;
  /** The same before scaling, which measures distances more exactly. */
  readonly unscaled: Int32Array;
  readonly touched: Uint8Array;

  constructor(original: ArrayLike<number>, unscaled = original, current = original) {
    this.current = new Int32Array(current);
    this.original = new Int32Array(original);
    this.unscaled = new Int32Array(unscaled);
    this.touched = new Uint8Array(original.length);
  }

  copy(): Axis {
    return new Axis(this.original, this.unscaled, this.current);
  }

  /** The instruction IUP: points that no instruction has moved follow their nearest neighbours that one has. */
  interpolateUntouched(ends: readonly number[]): void {
    let first = 0;
    for (const last of ends) {
      const anchors: number[] = [];
      for (let i = first; i <= last; i++) if (this.touched[i]) anchors.push(i);
      if (anchors.length === 1) {
        const shift = this.current[anchors[0]] - this.original[anchors[0]];
        for (let i = first; i <= last; i++) if (i !== anchors[0]) this.current[i] += shift;
      } else if (anchors.length > 1) {
        for (let i = 1; i < anchors.length; i++)
          this.#between(anchors[i - 1], anchors[i], anchors[i - 1] + 1, anchors[i]);
        const final = anchors.at(-1)!;
        this.#between(final, anchors[0], final + 1, last + 1);
        this.#between(final, anchors[0], first, anchors[0]);
      }
      first = last + 1;
    }
  }

  #between(a: number, b: number, from: number, to: number): void {
    const { current, original, unscaled } = this;
    const [low, high] = unscaled[a] > unscaled[b] ? [b, a] : [a, b];
    const range = unscaled[high] - unscaled[low];
    const scale = range === 0 ? 0 : divFix(current[high] - current[low], range);
    for (let i = from; i < to; i++) {
      if (original[i] <= original[low]) current[i] = original[i] + current[low] - original[low];
      else if (original[i] >= original[high]) current[i] = original[i] + current[high] - original[high];
      else current[i] = current[low] + mulFix(unscaled[i] - unscaled[low], scale);
    }
  }
}

/** The points that instructions move: a glyph's, or the twilight zone's, which are not drawn. */
export class Zone {
  readonly x: Axis;
  readonly y: Axis;
  readonly kinds: number[];
  readonly ends: readonly number[];
  readonly size: number;

  constructor(x: Axis, y: Axis, kinds: number[] = [], ends: readonly number[] = []) {
    this.x = x;
    this.y = y;
    this.kinds = kinds;
    this.ends = ends;
    this.size = x.current.length;
  }

  static empty(size: number): Zone {
    return new Zone(new Axis(new Int32Array(size)), new Axis(new Int32Array(size)));
  }

  has(point: number): boolean {
    return point >= 0 && point < this.size;
  }

  /** Makes a twilight point. */
  place(point: number, x: number, y: number): void {
    this.x.original[point] = this.x.current[point] = x;
    this.y.original[point] = this.y.current[point] = y;
  }
}
