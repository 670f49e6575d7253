import { type Face, type FaceMetrics, FontError, type Glyph, type Hinting } from './face.ts';
import type { HarfBuzz } from './harfbuzz.ts';
import { Outline, penOf } from './outline.ts';
import { scaledGlyph } from './postscript.ts';
import { assemble, faceMetrics, horizontalMetrics, type Tables } from './sfnt.ts';

export const CFF_TABLES = ['CFF ', 'CFF2'];

/** An OpenType face with PostScript outlines, which HarfBuzz reads. */
export class CffFace implements Face {
  readonly metrics: FaceMetrics;
  readonly #horizontal: ReturnType<typeof horizontalMetrics>;
  readonly #file: Uint8Array;
  readonly #harfBuzz: HarfBuzz;

  constructor(tables: Tables, harfBuzz: HarfBuzz) {
    this.metrics = faceMetrics(tables);
    this.#horizontal = horizontalMetrics(tables);
    this.#file = assemble(tables);
    this.#harfBuzz = harfBuzz;
  }

  load(glyph: number, size: number, hinting: Hinting): Glyph {
    if (!(glyph >= 0 && glyph < this.metrics.glyphCount)) throw new FontError('There is no such glyph');
    const outline = new Outline();
    this.#harfBuzz.draw(this.#file, glyph, penOf(outline));
    outline.close();
    return scaledGlyph(outline, this.#horizontal(glyph).advance, this.metrics, size, hinting);
  }

  dispose(): void {
    this.#harfBuzz.forget(this.#file);
  }
}
