import { roundToPixel } from '../fixed.ts';
import type { Edge } from './edges.ts';

/** How stems are drawn in one dimension at one size. */
export interface StemRules {
  /** `keep` leaves a width as it is, `smooth` nudges it, and `snap` makes it whole pixels. */
  treatment: 'keep' | 'smooth' | 'snap';
  isVertical: boolean;
  /** The widths that the font's stems usually have, in 26.6 and in order. */
  usual: number[];
  pixelsPerEm: number;
}

/** How far from `base` the other side of its stem is to be. `base` has been moved by `shift`. */
export function stemWidth(rules: StemRules, base: Edge, side: Edge, shift = 0): number {
  const signed = side.original - base.original;
  const width = Math.abs(signed);
  if (rules.treatment === 'keep') return signed;
  const outward = signed * shift > 0 ? Math.abs(shift) : 0;
  const fitted = rules.treatment === 'snap' ? snapped(rules, width) : smoothed(rules, width, base, side, outward);
  return signed < 0 ? -fitted : fitted;
}

function snapped({ usual, isVertical }: StemRules, width: number): number {
  const nearest = usual.toSorted((a, b) => Math.abs(a - width) - Math.abs(b - width)).at(0) ?? width;
  const beyond = (width - roundToPixel(nearest)) * (width < nearest ? -1 : 1);
  const chosen = Math.abs(nearest - width) < 98 && beyond < 48 ? nearest : width;
  return Math.max(roundToPixel(isVertical ? chosen - 16 : chosen), 64);
}

function smoothed(
  { usual, isVertical, pixelsPerEm }: StemRules,
  original: number,
  base: Edge,
  side: Edge,
  outward: number,
): number {
  if (side.bearsSerif && isVertical && original < 192) return original;
  const width = base.isRound ? (original < 80 ? 64 : original) : Math.max(original, 56);
  if (usual.length === 0) return width;
  if (Math.abs(width - usual[0]) < 40) return Math.max(usual[0], 48);
  // At small sizes, a wide stem gives back what rounding its first side has added.
  if (width >= 192)
    return roundToPixel(width - Math.trunc((outward * Math.min(Math.max(30 - pixelsPerEm, 0), 20)) / 20));
  // A pixel that is half covered looks blurred.
  const fraction = width & 63;
  return width - fraction + (fraction < 32 ? Math.min(fraction, 10) : Math.max(fraction, 54));
}
