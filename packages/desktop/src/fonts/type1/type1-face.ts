import type { FaceMetrics } from '../face.ts';
import { FontError, unlessBroken } from '../font-error.ts';
import { ONE } from '../fixed.ts';
import { type Matrix, Outline, penOf } from '../outline.ts';
import { PostScriptFace } from '../postscript.ts';
import { type Charstrings, runCharstring } from './charstrings.ts';
import { charactersOf, type GlyphList, standardCharacter } from './glyph-names.ts';
import { readProgram } from './program.ts';

const NOTDEF = '.notdef';

/** A face from a PFA or PFB file. */
export class Type1Face extends PostScriptFace {
  readonly metrics: FaceMetrics;
  readonly #program: Charstrings;
  readonly #names: string[];
  readonly #glyphs = new Map<number, number>();
  /** What is left of the font's matrix once its scale has given the units of the em. */
  readonly #matrix: Matrix;

  constructor(file: Uint8Array, glyphList: GlyphList) {
    super();
    const standardName = (code: number): string => this.#names[this.glyphOf(standardCharacter(code))];
    const program = (this.#program = { ...readProgram(file), standardName });
    const names = (this.#names = [...program.charstrings.keys()]);
    // Glyph 0 is the missing glyph. The one that was first takes its place.
    const missing = names.indexOf(NOTDEF);
    names[missing < 0 ? names.length : missing] = names[0];
    names[0] = NOTDEF;
    // A variant, such as "a.sc", serves only where the font has nothing else.
    for (const wantsVariants of [false, true]) {
      names.forEach((name, glyph) => {
        const [base, variant] = name.split('.');
        if ((variant !== undefined) !== wantsVariants) return;
        for (const character of charactersOf(base, glyphList))
          if (!this.#glyphs.has(character)) this.#glyphs.set(character, glyph);
      });
    }

    const scale = Math.abs(program.matrix[3]);
    const unitsPerEm = Math.round(1 / scale);
    if (!(unitsPerEm >= 1 && unitsPerEm <= 0xffff)) throw new FontError('The font has no units');
    const [xx, yx, xy, yy] = program.matrix.map((value) => Math.round((value / scale) * ONE));
    this.#matrix = { xx, xy, yx, yy };
    const [ascender, descender] = [Math.ceil(program.box[3]), Math.floor(program.box[1])];
    const widest = names.reduce(
      (most, name) =>
        Math.max(
          most,
          unlessBroken(() => runCharstring(program, name), 0),
        ),
      0,
    );
    this.metrics = {
      unitsPerEm,
      ascender,
      descender,
      height: Math.max(Math.trunc(1.2 * unitsPerEm), ascender - descender),
      maxAdvance: Math.round(widest),
      glyphCount: names.length,
    };
  }

  glyphOf(character: number): number {
    return this.#glyphs.get(character) ?? 0;
  }

  protected glyphs(): Map<number, number> {
    return this.#glyphs;
  }

  protected design(glyph: number): { outline: Outline; advance: number } {
    const outline = new Outline();
    const advance = Math.round(runCharstring(this.#program, this.#names[glyph], penOf(outline)));
    outline.close();
    return { outline: outline.transformed(this.#matrix), advance };
  }
}
