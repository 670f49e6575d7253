import type { FaceMetrics, Glyph, Hinting } from './face.ts';
import { divFix, mulFix, roundToPixel } from './fixed.ts';
import type { Outline } from './outline.ts';

/** Takes a glyph of a Type 1 or CFF font from its units to pixels. */
export function scaledGlyph(
  outline: Outline,
  designAdvance: number,
  { unitsPerEm }: FaceMetrics,
  size: number,
  hinting: Hinting,
): Glyph {
  const scale = divFix(size, unitsPerEm);
  const advance = mulFix(designAdvance, scale);
  return {
    outline: outline.scaled(scale),
    advance: hinting === 'none' ? advance : roundToPixel(advance),
    designAdvance,
  };
}
