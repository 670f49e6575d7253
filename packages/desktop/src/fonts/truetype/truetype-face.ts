import { Autohinter } from '../autohint/autohinter.ts';
import { characterMap } from '../cmap.ts';
import type { Face, FaceMetrics, Glyph, Hinting } from '../face.ts';
import { FontError, unlessBroken } from '../font-error.ts';
import { divFix, mulFix, ONE, roundToPixel } from '../fixed.ts';
import { Outline } from '../outline.ts';
import { faceMetrics, horizontalMetrics, isItalic, requiredTable, type Tables, viewOf } from '../sfnt.ts';
import * as glyf from './glyf.ts';
import { Hinter } from './hinter.ts';
import { Budget } from './machine.ts';
import { Axis, Zone } from './zone.ts';

export const TRUETYPE_TABLES = ['loca', 'glyf', 'cvt ', 'fpgm', 'prep', 'hdmx', 'post'];

/** The flag of the head table by which a font is hinted only at whole sizes. */
const INTEGER_SCALING = 8;
const NO_DROPOUT_CONTROL = 2;
const MAX_NESTING = 32;
const KEPT_SIZES = 32;

/** What the loading of one glyph hands to its components. */
interface Job {
  scale: number;
  hinter: Hinter | undefined;
  budget: Budget;
  /** That of the last program to run. */
  scanType: number | undefined;
}

/** A glyph's points, and four phantom points: its origin, its advance, its top and its bottom. */
interface Points {
  outline: Outline;
  phantoms: Outline;
}

/** A face with TrueType outlines, which its own programs fit to the pixels. */
export class TrueTypeFace implements Face {
  readonly metrics: FaceMetrics;
  readonly #tables: Tables;
  readonly #head: DataView;
  readonly #loca: DataView;
  readonly #horizontal: ReturnType<typeof horizontalMetrics>;
  /** Null for a size at which the font's programs fail. */
  readonly #hinters = new Map<string, Hinter | null>();
  readonly #hasPrograms: boolean;
  readonly #isFixedPitch: boolean;
  #autohinter: Autohinter | undefined;

  constructor(tables: Tables) {
    this.metrics = faceMetrics(tables);
    this.#tables = tables;
    this.#head = requiredTable(tables, 'head');
    this.#loca = requiredTable(tables, 'loca');
    this.#horizontal = horizontalMetrics(tables);
    // Fonts without hints often have a control value program that only turns dropout control on.
    this.#hasPrograms = tables.has('fpgm') || (tables.get('prep')?.length ?? 0) > 7;
    this.#isFixedPitch = tables.get('post')?.subarray(12, 16).some(Boolean) ?? false;
  }

  load(glyph: number, size: number, hinting: Hinting, isTurned: boolean): Glyph {
    if (hinting !== 'none' && !isTurned && !this.#hasPrograms)
      return (this.#autohinter ??= this.#newAutohinter()).fit(glyph, size, hinting);
    return this.#load(glyph, size, hinting);
  }

  #newAutohinter(): Autohinter {
    const { unitsPerEm } = this.metrics;
    const os2 = this.#tables.get('OS/2');
    return new Autohinter({
      unitsPerEm,
      glyphs: characterMap(this.#tables.get('cmap')),
      // At this size a unit is a sixty-fourth of a pixel.
      load: (glyph) => this.#load(glyph, unitsPerEm, 'none'),
      fits: 'both',
      isItalic: os2 ? isItalic(viewOf(os2)) : (this.#head.getUint16(44) & 2) !== 0,
      isFixedPitch: this.#isFixedPitch,
    });
  }

  #load(glyph: number, size: number, hinting: Hinting): Glyph {
    const designAdvance = this.#horizontal(glyph).advance;
    const pixelsPerEm = roundToPixel(size) / 64;
    const isHinted = hinting !== 'none';
    const isWhole = isHinted && this.#head.getUint16(16) & INTEGER_SCALING;
    const scale = divFix(isWhole ? 64 * pixelsPerEm : size, this.metrics.unitsPerEm);
    const hinter = isHinted ? this.#hinter(pixelsPerEm, scale, hinting !== 'monochrome') : undefined;
    const job: Job = {
      scale,
      hinter: hinter?.fitsGrid ? hinter : undefined,
      budget: new Budget(),
      scanType: undefined,
    };
    const points = this.#points(glyph, job, 0);
    const [origin, end] = points.phantoms.x;
    const outline = points.outline.translated(-origin, 0);
    if (hinter)
      outline.scanType = job.scanType ?? (hinter.settings.scanControl ? hinter.settings.scanType : NO_DROPOUT_CONTROL);
    const advance = (job.hinter && this.#deviceAdvance(glyph, pixelsPerEm)) ?? end - origin;
    return { outline, advance: isHinted ? roundToPixel(advance) : advance, designAdvance };
  }

  #hinter(pixelsPerEm: number, scale: number, isGrey: boolean): Hinter {
    const key = `${scale} ${pixelsPerEm} ${isGrey}`;
    if (!this.#hinters.has(key)) {
      if (this.#hinters.size === KEPT_SIZES) this.#hinters.clear();
      this.#hinters.set(
        key,
        unlessBroken(() => new Hinter(this.#tables, pixelsPerEm, scale, isGrey), null),
      );
    }
    const hinter = this.#hinters.get(key);
    if (!hinter) throw new FontError("The font's programs fail");
    return hinter;
  }

  /** The advance that the font's maker recorded for this size. */
  #deviceAdvance(glyph: number, pixelsPerEm: number): number | undefined {
    const hdmx = this.#tables.get('hdmx');
    if (!hdmx || hdmx.length < 8 || this.#isFixedPitch) return undefined;
    const [count, length] = [viewOf(hdmx).getUint16(2), viewOf(hdmx).getUint16(6)];
    if (count > 255 || length !== ((this.metrics.glyphCount + 5) & ~3)) return undefined;
    for (let at = 8; at + length <= Math.min(hdmx.length, 8 + count * length); at += length) {
      if (hdmx[at] === pixelsPerEm) return 64 * hdmx[at + 2 + glyph];
    }
    return undefined;
  }

  #description(glyph: number): glyf.Description {
    if (!(glyph >= 0 && glyph < this.metrics.glyphCount)) throw new FontError('There is no such glyph');
    const [loca, table] = [this.#loca, this.#tables.get('glyf')!];
    const isLong = this.#head.getInt16(50) !== 0;
    const offset = (index: number): number => (isLong ? loca.getUint32(4 * index) : 2 * loca.getUint16(2 * index));
    if (glyph + 1 >= loca.byteLength >> (isLong ? 2 : 1)) return glyf.describe(new Uint8Array());
    const [start, end] = [offset(glyph), offset(glyph + 1)];
    return glyf.describe(table.subarray(start, end < start ? table.length : end));
  }

  #points(glyph: number, job: Job, nesting: number): Points {
    if (nesting > MAX_NESTING) throw new FontError('A glyph is part of itself');
    const { xMin, outline, components, instructions } = this.#description(glyph);
    job.budget.spend(16 + outline.x.length + components.length);
    const { advance, bearing } = this.#horizontal(glyph);
    const phantoms = new Outline();
    phantoms.x = [xMin - bearing, xMin - bearing + advance, 0, 0];
    phantoms.y = [0, 0, this.metrics.ascender, this.metrics.descender];
    const scaled = { outline: outline.scaled(job.scale), phantoms: phantoms.scaled(job.scale) };
    if (components.length === 0) {
      if (outline.x.length > 0) hint(scaled, { outline, phantoms }, job.scale, instructions, job);
      return scaled;
    }
    for (const component of components) {
      const part = this.#points(component.glyph, job, nesting + 1);
      if (component.flags & glyf.USE_MY_METRICS) scaled.phantoms = part.phantoms;
      job.budget.spend(part.outline.x.length);
      scaled.outline.append(placed(part.outline, component, scaled.outline, job));
    }
    if (instructions.length > 0 && scaled.outline.x.length > 0) hint(scaled, scaled, ONE, instructions, job);
    return scaled;
  }
}

function placed(part: Outline, { flags, args: [a, b], matrix }: glyf.Component, base: Outline, job: Job): Outline {
  const outline = part.transformed(matrix);
  if (outline.x.length === 0) return outline;
  if (!(flags & glyf.ARGS_ARE_XY_VALUES)) {
    if (a >= base.x.length || b >= outline.x.length) throw new FontError('A component names a point that is not there');
    return outline.translated(base.x[a] - outline.x[b], base.y[a] - outline.y[b]);
  }
  const offset = (units: number, stretch: number): number => {
    const pixels = mulFix(flags & glyf.SCALED_COMPONENT_OFFSET ? mulFix(units, stretch) : units, job.scale);
    return job.hinter && flags & glyf.ROUND_XY_TO_GRID ? roundToPixel(pixels) : pixels;
  };
  return outline.translated(offset(a, Math.hypot(matrix.xx, matrix.xy)), offset(b, Math.hypot(matrix.yy, matrix.yx)));
}

/** Runs a glyph's program on its scaled points. */
function hint(scaled: Points, unscaled: Points, pointScale: number, instructions: Uint8Array, job: Job): void {
  if (!job.hinter) return;
  const { outline, phantoms } = scaled;
  const count = outline.x.length;
  const all = (points: Points, axis: 'x' | 'y'): number[] => points.outline[axis].concat(points.phantoms[axis]);
  const [x, y] = (['x', 'y'] as const).map((axis) => new Axis(all(scaled, axis), all(unscaled, axis)));
  for (const i of [count, count + 1]) x.current[i] = roundToPixel(x.current[i]);
  for (const i of [count + 2, count + 3]) y.current[i] = roundToPixel(y.current[i]);
  if (instructions.length > 0) {
    const zone = new Zone(x, y, [...outline.kinds, 0, 0, 0, 0], outline.ends);
    job.scanType = job.hinter.hint(instructions, zone, pointScale, job.budget).scanType;
    outline.kinds = zone.kinds.slice(0, count);
  }
  outline.x = Array.from(x.current);
  outline.y = Array.from(y.current);
  phantoms.x = outline.x.splice(count);
  phantoms.y = outline.y.splice(count);
}
