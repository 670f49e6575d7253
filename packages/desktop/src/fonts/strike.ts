import { emboldened } from './embolden.ts';
import type { Face, Hinting, Rendering } from './face.ts';
import { unlessBroken } from './font-error.ts';
import { divFix, mulDiv, mulFix, ONE, roundToPixel } from './fixed.ts';
import { type Matrix, Outline } from './outline.ts';
import { glyphImage, type GlyphImage } from './raster/glyph-image.ts';

export interface StrikeStyle {
  /** From the em square to pixels, with y downward, in the order of `AffineTransform.getMatrix`. */
  transform: readonly number[];
  rendering: Rendering;
  hasFractionalMetrics: boolean;
  /** Whether to make a style that the face lacks. */
  isBold: boolean;
  isItalic: boolean;
}

export type Point = [x: number, y: number];

const MAX_SIZE = 16384;
/** The tangent of 12 degrees, in 16.16. */
const SLANT = 0x366a;

const { fround } = Math;

/** A face at one size, transform and style. Its measures are in pixels with y downward, rounded as HotSpot's are. */
export class Strike {
  readonly #face: Face;
  readonly #style: StrikeStyle;
  /** In 26.6. Glyphs are hinted upright at this size, and then transformed by the matrix. */
  readonly #size: number;
  readonly #matrix: Matrix;
  readonly #slanted: Matrix;
  readonly #scale: number;
  readonly #boldness: number;
  readonly #isFractional: boolean;
  readonly #hinting: Hinting;

  /** Undefined for a transform that 16.16 cannot hold. */
  static of(face: Face, style: StrikeStyle): Strike | undefined {
    const size = Math.min(Math.max(Math.hypot(style.transform[2], style.transform[3]), 1), MAX_SIZE);
    return style.transform.every((value) => Math.abs(value / size) < 32767) ? new Strike(face, style, size) : undefined;
  }

  private constructor(face: Face, style: StrikeStyle, size: number) {
    const [xx, yx, xy, yy] = style.transform.map((value) => Math.trunc(fround(value / size) * ONE));
    const matrix = { xx, xy: -xy, yx: -yx, yy };
    const { unitsPerEm } = face.metrics;
    this.#face = face;
    this.#style = style;
    this.#size = Math.trunc(64 * size);
    this.#matrix = matrix;
    this.#slanted = style.isItalic ? { ...matrix, xy: mulFix(xx, SLANT) - xy, yy: yy - mulFix(yx, SLANT) } : matrix;
    this.#scale = divFix(this.#size, unitsPerEm);
    this.#boldness = style.isBold ? Math.trunc(mulFix(unitsPerEm, this.#scale) / 32) : 0;
    this.#isFractional = style.hasFractionalMetrics || size === MAX_SIZE;
    this.#hinting = style.rendering === 'grey' && this.#isFractional ? 'none' : style.rendering;
  }

  /** The ascent, the descent, the baseline, the leading and the greatest advance. */
  metrics(): Point[] {
    const { ascender, descender, height, maxAdvance } = this.#face.metrics;
    const pixels = (units: number): number => fround(units * fround(this.#scale)) / ONE / 64;
    const whole = (units: number): number => roundToPixel(mulFix(units, this.#scale));
    const [ascent, descent] = [-pixels(ascender), -pixels(descender)];
    const leading = fround(fround(pixels(height) + ascent) - descent);
    const slant = this.#style.isItalic ? Math.trunc((whole(height) * SLANT) / ONE) : 0;
    const widest = (whole(maxAdvance) + slant + this.#boldness) / 64;
    const { xx, xy, yx, yy } = this.#matrix;
    const turned = (x: number, y: number): Point => [(xx * x - xy * y) / ONE + 0, (yy * y - yx * x) / ONE + 0];
    return [turned(0, ascent), turned(0, descent), [0, 0], turned(0, leading), turned(widest, 0)];
  }

  advance(glyph: number): Point {
    return this.#load(glyph, this.#hinting)?.advance ?? [0, 0];
  }

  /** Undefined for a glyph that is broken or too large. */
  image(glyph: number): (GlyphImage & { advance: Point }) | undefined {
    const loaded = this.#load(glyph, this.#hinting);
    const image = loaded && glyphImage(loaded.outline, this.#style.rendering, roundToPixel(this.#size) / 64);
    return image && { ...image, advance: loaded.advance };
  }

  /** Not hinted, and in 26.6 with y upward. */
  outline(glyph: number): Outline {
    return this.#load(glyph, 'none')?.outline ?? new Outline();
  }

  #load(index: number, hinting: Hinting): { outline: Outline; advance: Point } | undefined {
    const { xx, yx } = this.#matrix;
    const glyph = unlessBroken(() => this.#face.load(index, this.#size, hinting, xx !== 0 && yx !== 0), undefined);
    if (!glyph) return undefined;
    const box = glyph.outline.controlBox();
    // A space gets no bolder, and a mark gets no advance.
    const boldness = box.xMax > box.xMin && box.yMax > box.yMin ? this.#boldness : 0;
    const extra = glyph.designAdvance === 0 ? 0 : boldness;
    const outline = glyph.outline.transformed(this.#slanted);
    const linear = fround(mulDiv(glyph.designAdvance, this.#scale, 64) + extra * 1024) / ONE;
    const along = (component: number): number => {
      if (this.#isFractional) return (linear * component) / ONE;
      const hinted = mulFix(glyph.advance, component);
      return hinted && (hinted + mulFix(extra, component)) / 64;
    };
    // Only a fractional advance has a negative zero on HotSpot.
    const advanceY = this.#isFractional ? -(along(yx) + 0) : 0 - along(yx);
    return { outline: boldness ? emboldened(outline, boldness) : outline, advance: [along(xx), advanceY] };
  }
}
