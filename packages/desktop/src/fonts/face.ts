import type { Outline } from './outline.ts';

export type Rendering = 'monochrome' | 'grey' | 'horizontalLcd' | 'verticalLcd';

/** What an outline is fitted to the pixels for. */
export type Hinting = Rendering | 'none';

export interface Glyph {
  outline: Outline;
  /** In 26.6 pixels, after hinting. */
  advance: number;
  /** In the font's units. */
  designAdvance: number;
}

/** All in the font's units. */
export interface FaceMetrics {
  unitsPerEm: number;
  ascender: number;
  descender: number;
  /** From one baseline to the next. */
  height: number;
  maxAdvance: number;
  glyphCount: number;
}

/** One typeface of a font file. */
export interface Face {
  readonly metrics: FaceMetrics;
  /** The glyph at a size in 26.6 pixels to the em. Throws if it is broken. `isTurned` says that it will be drawn aslant. */
  load(glyph: number, size: number, hinting: Hinting, isTurned: boolean): Glyph;
  /** Only for Type 1: the class library reads the character maps of other fonts itself. */
  glyphOf?(character: number): number;
  dispose?(): void;
}
