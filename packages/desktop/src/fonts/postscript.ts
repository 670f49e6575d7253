import { Autohinter } from './autohint/autohinter.ts';
import type { Face, FaceMetrics, Glyph, Hinting } from './face.ts';
import { divFix, mulFix } from './fixed.ts';
import type { Outline } from './outline.ts';

/** What Type 1 and CFF faces share. The heights of their glyphs are fitted by their shapes, not by their stem hints. */
export abstract class PostScriptFace implements Face {
  abstract readonly metrics: FaceMetrics;
  #autohinter: Autohinter | undefined;

  load(glyph: number, size: number, hinting: Hinting): Glyph {
    const { unitsPerEm } = this.metrics;
    if (hinting !== 'none') {
      this.#autohinter ??= new Autohinter({
        unitsPerEm,
        glyphs: this.glyphs(),
        load: (each) => this.design(each),
        fits: 'heights',
      });
      return this.#autohinter.fit(glyph, size, hinting);
    }
    const { outline, advance } = this.design(glyph);
    const scale = divFix(size, unitsPerEm);
    return { outline: outline.scaled(scale), advance: mulFix(advance, scale), designAdvance: advance };
  }

  /** By character. */
  protected abstract glyphs(): ReadonlyMap<number, number>;
  /** A glyph in the font's units. */
  protected abstract design(glyph: number): { outline: Outline; advance: number };
}
