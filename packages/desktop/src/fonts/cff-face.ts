import { characterMap } from './cmap.ts';
import type { FaceMetrics } from './face.ts';
import { FontError } from './font-error.ts';
import type { HarfBuzz } from './harfbuzz.ts';
import { Outline, penOf } from './outline.ts';
import { PostScriptFace } from './postscript.ts';
import { assemble, faceMetrics, horizontalMetrics, type Tables } from './sfnt.ts';

export const CFF_TABLES = ['CFF ', 'CFF2'];

/** An OpenType face with PostScript outlines, which HarfBuzz reads. */
export class CffFace extends PostScriptFace {
  readonly metrics: FaceMetrics;
  readonly #horizontal: ReturnType<typeof horizontalMetrics>;
  readonly #cmap: Uint8Array | undefined;
  readonly #file: Uint8Array;
  readonly #harfBuzz: HarfBuzz;

  constructor(tables: Tables, harfBuzz: HarfBuzz) {
    super();
    this.#cmap = tables.get('cmap');
    this.metrics = faceMetrics(tables);
    this.#horizontal = horizontalMetrics(tables);
    this.#file = assemble(tables);
    this.#harfBuzz = harfBuzz;
  }

  protected glyphs(): Map<number, number> {
    return characterMap(this.#cmap);
  }

  protected design(glyph: number): { outline: Outline; advance: number } {
    if (!(glyph >= 0 && glyph < this.metrics.glyphCount)) throw new FontError('There is no such glyph');
    const outline = new Outline();
    this.#harfBuzz.draw(this.#file, glyph, penOf(outline));
    outline.close();
    return { outline, advance: this.#horizontal(glyph).advance };
  }

  dispose(): void {
    this.#harfBuzz.forget(this.#file);
  }
}
