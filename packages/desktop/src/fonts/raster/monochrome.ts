// TrueType's scan converter: a pixel is on if its centre is inside the outline or on it. Where a stroke passes between
// two centres, dropout control may turn on one of them.

import type { Outline, Pen } from '../outline.ts';
import { halves } from './coverage.ts';

// The bits of an outline's scan type.
const EXCLUDES_STUBS = 1;
const IGNORES_DROPOUTS = 2;
const IS_SMART = 4;

/** A stretch of a contour that only rises, or only falls. */
interface Profile {
  direction: number;
  from: number;
  to: number;
  /** The first scan line that it meets, and where it crosses that one and each after it. */
  firstLine: number;
  crossings: number[];
  /** The next one of its contour that meets a scan line. */
  next?: Profile;
}

/** Pixels of 0 or 255, with the top row first. Small glyphs are worth `isPrecise`. */
export function monochrome(outline: Outline, width: number, height: number, isPrecise: boolean): Uint8Array {
  const pixels = new Uint8Array(width * height);
  const unit = isPrecise ? 4096 : 64;
  // From here on, the centres of pixels are the multiples of the unit.
  const rows = outline.translated(-32, -32).scaled(unit << 10);
  const columns = rows.transformed({ xx: 0, xy: 1 << 16, yx: 1 << 16, yy: 0 });
  sweep(rows, unit, height, width, true, pixels, (y, x) => (height - 1 - y) * width + x);
  sweep(columns, unit, width, height, false, pixels, (x, y) => (height - 1 - y) * width + x);
  return pixels;
}

function sweep(
  outline: Outline,
  unit: number,
  lineCount: number,
  length: number,
  fills: boolean,
  pixels: Uint8Array,
  indexOf: (line: number, along: number) => number,
): void {
  const { scanType } = outline;
  const tracer = new Tracer(unit);
  outline.trace(tracer);
  const lines = Array.from({ length: lineCount }, () => ({ rising: [] as Crossing[], falling: [] as Crossing[] }));
  for (const profile of tracer.finish()) {
    const { firstLine, direction, crossings } = profile;
    crossings.forEach((at, i) =>
      lines[firstLine + i * direction]?.[direction > 0 ? 'rising' : 'falling'].push({ at, profile }),
    );
  }
  const isInside = (along: number): boolean => along >= 0 && along < length;

  lines.forEach(({ rising, falling }, line) => {
    const set = (along: number): void => {
      if (isInside(along)) pixels[indexOf(line, along)] = 255;
    };
    for (const side of [rising, falling]) side.sort((a, b) => a.at - b.at);
    const dropouts: [chosen: number, other: number][] = [];
    for (let i = 0; i < Math.min(rising.length, falling.length); i++) {
      const [low, high] = [Math.min(rising[i].at, falling[i].at), Math.max(rising[i].at, falling[i].at)];
      const [first, last] = [Math.ceil(low / unit), Math.floor(high / unit)];
      if (first <= last) {
        if (fills) for (let along = first; along <= last; along++) set(along);
        if (low === first * unit) set(first);
        if (high === last * unit) set(last);
      } else if (!(scanType & IGNORES_DROPOUTS)) {
        if (scanType & EXCLUDES_STUBS && isStub(rising[i].profile, falling[i].profile, line, high - low, unit))
          continue;
        const nearest = Math.floor((low + high + (unit * 63) / 64) / (2 * unit));
        dropouts.push(scanType & IS_SMART && nearest === first ? [first, last] : [last, first]);
      }
    }
    for (const [chosen, other] of dropouts) {
      if (!isInside(chosen)) set(other);
      else if (!isInside(other) || !pixels[indexOf(line, other)]) set(chosen);
    }
  });
}

interface Crossing {
  at: number;
  profile: Profile;
}

/** Whether the two sides of a stroke join before the next scan line. A tip half a pixel long and wide is no stub. */
function isStub(rising: Profile, falling: Profile, line: number, width: number, unit: number): boolean {
  const isSmall = (overshoot: number): boolean => overshoot < unit / 2 || width < unit / 2;
  const isTop = line === rising.firstLine + rising.crossings.length - 1 && rising.next === falling;
  const isBottom = line === rising.firstLine && falling.next === rising;
  return (isTop && isSmall(rising.to - line * unit)) || (isBottom && isSmall(line * unit - rising.from));
}

/** Cuts contours into profiles. */
class Tracer implements Pen {
  readonly #unit: number;
  readonly #profiles: Profile[] = [];
  #contour: Profile[] = [];
  #x = 0;
  #y = 0;

  constructor(unit: number) {
    this.#unit = unit;
  }

  finish(): Profile[] {
    const contour = this.#contour.filter(({ crossings }) => crossings.length > 0);
    const last = this.#contour.at(-1);
    // A contour that starts on a scan line, in the middle of a rise or a fall, has met that line twice.
    if (this.#y % this.#unit === 0 && last?.direction === contour[0]?.direction) last?.crossings.pop();
    if (contour.at(-1)?.crossings.length === 0) contour.pop();
    contour.forEach((profile, i) => {
      profile.next = contour[(i + 1) % contour.length];
      this.#profiles.push(profile);
    });
    this.#contour = [];
    return this.#profiles;
  }

  moveTo(x: number, y: number): void {
    this.finish();
    this.#x = x;
    this.#y = y;
  }

  lineTo(x: number, y: number): void {
    this.#curve([this.#x, x], [this.#y, y]);
  }

  quadTo(x1: number, y1: number, x: number, y: number): void {
    this.#curve([this.#x, x1, x], [this.#y, y1, y]);
  }

  cubicTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void {
    this.#curve([this.#x, x1, x2, x], [this.#y, y1, y2, y]);
  }

  #curve(xs: number[], ys: number[]): void {
    const unit = this.#unit;
    const [from, to] = [ys[0], ys.at(-1)!];
    const [bottom, top] = [Math.floor(Math.min(from, to) / unit) * unit, Math.ceil(Math.max(from, to) / unit) * unit];
    if (ys.some((y) => y < bottom || y > top)) {
      const [x, y] = [halves(xs), halves(ys)];
      this.#curve(x[0], y[0]);
      this.#curve(x[1], y[1]);
      return;
    }
    if (from !== to) {
      const direction = Math.sign(to - from);
      let profile = this.#contour.at(-1);
      if (profile?.direction !== direction) {
        const firstLine = direction * Math.ceil((direction * from) / unit);
        profile = { direction, from, to, firstLine, crossings: from % unit === 0 ? [xs[0]] : [] };
        this.#contour.push(profile);
      }
      profile.to = to;
      this.#cross(
        profile,
        xs,
        ys.map((y) => direction * y),
        direction * to,
      );
    }
    this.#x = xs.at(-1)!;
    this.#y = to;
  }

  /** Notes where a curve, turned so that it rises, crosses the scan lines up to `limit` that its profile has yet to meet. */
  #cross(profile: Profile, xs: number[], ys: number[], limit: number): void {
    const { crossings } = profile;
    const nextLine = (): number => (profile.direction * profile.firstLine + crossings.length) * this.#unit;
    const [x, y] = [xs.at(-1)!, ys.at(-1)!];
    const [dx, dy] = [x - xs[0], y - ys[0]];
    if (nextLine() > Math.min(y, limit)) return;
    if (xs.length === 2) {
      while (nextLine() <= y) crossings.push(xs[0] + Math.trunc(((nextLine() - ys[0]) * dx) / dy));
    } else if (nextLine() === y) {
      crossings.push(x);
    } else if (Math.max(dy, Math.abs(dx)) > (this.#unit === 64 ? 32 : 256)) {
      const [left, right] = [halves(xs), halves(ys)];
      this.#cross(profile, left[0], right[0], limit);
      this.#cross(profile, left[1], right[1], limit);
    } else {
      crossings.push(dy > 0 ? x - Math.trunc(((y - nextLine()) * dx) / dy) : x);
    }
  }
}
