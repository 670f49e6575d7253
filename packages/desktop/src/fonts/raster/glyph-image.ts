import type { Rendering } from '../face.ts';
import type { Outline } from '../outline.ts';
import { coverage } from './coverage.ts';
import { monochrome } from './monochrome.ts';

/** A byte for each pixel, or three for an LCD. `left` and `top` lead from the glyph's origin to the first, with y downward. */
export interface GlyphImage {
  left: number;
  top: number;
  width: number;
  height: number;
  rowBytes: number;
  pixels: Uint8Array;
}

/** Java 2D draws large text from outlines, so an image with a longer side comes of a broken font. */
const MAX_SIDE = 1024;
/** The most pixels that an outline's edges may be long. */
const MAX_PERIMETER = 1 << 19;
/** A third of a pixel, in 26.6. */
const SUBPIXEL = 21;

/** Draws an outline, unless it is too large. */
export function glyphImage(outline: Outline, rendering: Rendering, pixelsPerEm: number): GlyphImage | undefined {
  const { xMin, yMin, xMax, yMax } = outline.controlBox();
  const span = rendering === 'monochrome' ? centresWithin : pixelsTouching;
  const [padX, padY] = [rendering === 'horizontalLcd' ? SUBPIXEL : 0, rendering === 'verticalLcd' ? SUBPIXEL : 0];
  const [left, width] = span(xMin - padX, xMax + padX);
  const [bottom, height] = span(yMin - padY, yMax + padY);
  if (!(Math.max(width * (padX ? 3 : 1), height * (padY ? 3 : 1)) <= MAX_SIDE)) return undefined;
  if (perimeter(outline) > 64 * MAX_PERIMETER) return undefined;
  const placed = outline.translated(-64 * left, -64 * bottom);
  const box = { left, top: -bottom - height, width, height, rowBytes: width };
  if (rendering === 'monochrome') return { ...box, pixels: monochrome(placed, width, height, pixelsPerEm < 24) };
  if (rendering === 'grey') return { ...box, pixels: coverage(placed, width, height) };

  // Each colour is the coverage of a whole pixel about its own stripe. A blank pixel at each end of a row lets the
  // loops start at any third of a pixel.
  const margin = padX ? 3 : 0;
  const rowBytes = 3 * width + 2 * margin;
  const pixels = new Uint8Array(rowBytes * height);
  for (let colour = 0; colour < 3; colour++) {
    const plane = coverage(placed.translated((1 - colour) * padX, (colour - 1) * padY), width, height);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) pixels[y * rowBytes + margin + 3 * x + colour] = plane[y * width + x];
    }
  }
  return padX ? { ...box, left: left - 1, width: width + 1, rowBytes, pixels } : { ...box, rowBytes, pixels };
}

function pixelsTouching(min: number, max: number): [first: number, count: number] {
  const first = Math.floor(min / 64);
  return [first, Math.ceil(max / 64) - first];
}

/** If no centre is in the range, this is the one pixel that has most of it. */
function centresWithin(min: number, max: number): [first: number, count: number] {
  const [first, end] = [Math.floor((min + 31) / 64), Math.floor((max + 32) / 64)];
  if (first < end) return [first, end - first];
  return [min + max < 128 * first ? first - 1 : first, 1];
}

function perimeter({ x, y }: Outline): number {
  return x.reduce((sum, _, i) => sum + Math.abs(x[i] - x.at(i - 1)!) + Math.abs(y[i] - y.at(i - 1)!), 0);
}
