// Fits glyphs that have no programs to the pixels, by the method that FreeType's documentation gives for its autohinter,
// and with its thresholds, since they decide HotSpot's advances.

import { area } from '../embolden.ts';
import type { Glyph, Hinting } from '../face.ts';
import { unlessBroken } from '../font-error.ts';
import { divFix, mulDiv, mulFix, roundToPixel } from '../fixed.ts';
import { Outline } from '../outline.ts';
import { assignBlueZones, type BlueZone, blueZoneOf } from './blue-zones.ts';
import { type Edge, edgesOf } from './edges.ts';
import { fitEdges, fitPoints } from './fit.ts';
import { contoursOf, type Dimension, type Point } from './points.ts';
import { FLOATING, type Script, SCRIPTS } from './scripts.ts';
import { linkSegments, segmentsOf } from './segments.ts';
import type { StemRules } from './stem-width.ts';

/** A face's glyphs in its own units. */
export interface Design {
  unitsPerEm: number;
  /** By character. */
  glyphs: ReadonlyMap<number, number>;
  load(glyph: number): { outline: Outline; advance: number };
  /** `heights` stands in for the hints of a PostScript font, which change no widths. */
  fits: 'heights' | 'both';
  isItalic?: boolean;
  isFixedPitch?: boolean;
}

/** What the letters of one script have in common, in the font's units. */
interface Style {
  widths: Record<Dimension, number[]>;
  zones: BlueZone[];
  xHeight?: BlueZone;
}

const PLAIN: Style = { widths: { x: [], y: [] }, zones: [] };

export class Autohinter {
  readonly #design: Design;
  readonly #characters = new Map<number, number>();
  readonly #styles = new Map<Script, Style>();
  /** The digits, if they all have one width. */
  readonly #tabular: number[];

  constructor(design: Design) {
    this.#design = design;
    for (const [character, glyph] of design.glyphs)
      if (glyph && !this.#characters.has(glyph)) this.#characters.set(glyph, character);
    const digits = this.#glyphsOf('0123456789');
    const widths = new Set(digits.map((glyph) => unlessBroken(() => design.load(glyph).advance, 0)));
    this.#tabular = widths.size === 1 ? digits : [];
  }

  fit(glyph: number, size: number, hinting: Hinting): Glyph {
    const { unitsPerEm, fits, isItalic, isFixedPitch } = this.#design;
    const { outline: design, advance: designAdvance } = this.#design.load(glyph);
    const character = String.fromCodePoint(this.#characters.get(glyph) ?? 0);
    const script = SCRIPTS.find(({ characters }) => characters.test(character));
    const style = script ? this.#styleOf(script) : PLAIN;
    const scale = divFix(size, unitsPerEm);
    const scales = { x: scale, y: fits === 'both' ? heightScale(style, scale, unitsPerEm) : scale };
    const contours = contoursOf(design, unitsPerEm);
    const outline = design.scaled(scale);

    const fitAlong = (dimension: Dimension): Edge[] => {
      const widths = style.widths[dimension];
      const standard = widths[0] ?? Math.trunc((50 * unitsPerEm) / 2048);
      const segments = segmentsOf(contours, dimension, area(design) > 0, unitsPerEm);
      linkSegments(segments, unitsPerEm, widths.at(-1));
      const isVertical = dimension === 'y';
      const edges = edgesOf(segments, scales[dimension], isVertical ? 0 : divFix(64, scales.y), standard);
      if (isVertical && !FLOATING.test(character)) assignBlueZones(edges, style.zones, scales.y, unitsPerEm);
      const isHairline = mulFix(standard, scales[dimension]) < 40;
      fitEdges(edges, {
        treatment: isHairline ? 'keep' : treatmentOf(hinting, isVertical, fits),
        isVertical,
        usual: widths.map((width) => mulFix(width, scales[dimension])),
        pixelsPerEm: roundToPixel(size) / 64,
      });
      outline[dimension] = fitPoints(contours, edges, dimension, scales[dimension]);
      return edges;
    };
    fitAlong('y');
    const stems = fits === 'both' && !isItalic && hinting !== 'horizontalLcd' ? fitAlong('x') : [];

    const advance = mulFix(designAdvance, scale);
    if (stems.length < 2 || style.zones.length === 0) return { outline, advance: roundToPixel(advance), designAdvance };
    const [left, right] = [side(stems[0], 0, -1), side(stems.at(-1)!, advance, 1)];
    const keepsWidth = isFixedPitch || designAdvance === 0 || this.#tabular.includes(glyph);
    return {
      outline: outline.translated(-left, 0),
      advance: keepsWidth ? roundToPixel(advance) : right - left,
      designAdvance,
    };
  }

  #glyphsOf(letters: string): number[] {
    return [...letters].map((letter) => this.#design.glyphs.get(letter.charCodeAt(0)) ?? 0).filter(Boolean);
  }

  #outlinesOf(letters: string): Outline[] {
    return this.#glyphsOf(letters).map((glyph) => unlessBroken(() => this.#design.load(glyph).outline, new Outline()));
  }

  #styleOf(script: Script): Style {
    const known = this.#styles.get(script);
    if (known) return known;
    const { unitsPerEm } = this.#design;
    const pointsOf = (outline: Outline): Point[] => contoursOf(outline, unitsPerEm).flat();
    const zoneOf = (letters: string, isTop: boolean): BlueZone | undefined =>
      blueZoneOf(this.#outlinesOf(letters).map(pointsOf), isTop, unitsPerEm);
    const xHeight = zoneOf(script.xHeight ?? '', true);
    const zones = [
      ...script.tops.map((tops) => zoneOf(tops, true)),
      xHeight,
      ...script.bottoms.map((bottoms) => zoneOf(bottoms, false)),
    ];
    const [standard = new Outline()] = this.#outlinesOf(script.standard);
    const widths = { x: stemWidths(standard, 'x', unitsPerEm), y: stemWidths(standard, 'y', unitsPerEm) };
    const style = { widths, xHeight, zones: zones.filter((zone) => zone !== undefined) };
    this.#styles.set(script, style);
    return style;
  }
}

/** In order. Those within a hundredth of an em count as one. */
function stemWidths(letter: Outline, dimension: Dimension, unitsPerEm: number): number[] {
  const segments = segmentsOf(contoursOf(letter, unitsPerEm), dimension, area(letter) > 0, unitsPerEm);
  linkSegments(segments, unitsPerEm);
  const widths = segments.flatMap(({ opensStem, link, position }) =>
    opensStem && link ? [link.position - position] : [],
  );
  const groups: number[][] = [];
  for (const width of widths.slice(0, 16).sort((a, b) => a - b)) {
    if (groups.length === 0 || width - groups.at(-1)![0] > unitsPerEm / 100) groups.push([]);
    groups.at(-1)!.push(width);
  }
  return groups.map((group) => Math.trunc(group.reduce((sum, width) => sum + width) / group.length));
}

/** Stretches glyphs until small letters are a whole number of pixels high, if that moves nothing by two pixels. */
function heightScale({ xHeight }: Style, scale: number, unitsPerEm: number): number {
  const height = mulFix(xHeight?.overshoot ?? 0, scale);
  const stretched = height < 24 ? scale : mulDiv(scale, roundToPixel(height + 8), height);
  return Math.abs(mulFix(unitsPerEm, stretched - scale)) < 128 ? stretched : scale;
}

function treatmentOf(hinting: Hinting, isVertical: boolean, fits: Design['fits']): StemRules['treatment'] {
  if (hinting === 'monochrome') return 'snap';
  if (hinting === 'horizontalLcd' || fits === 'heights') return 'keep';
  return hinting === 'verticalLcd' && isVertical ? 'snap' : 'smooth';
}

/** Where a side of the glyph's cell goes. It keeps its distance from the outermost edge, and rather gains than loses. */
function side(edge: Edge, position: number, outward: 1 | -1): number {
  const bearing = outward * (position - edge.original);
  const rounded = roundToPixel(edge.fitted + outward * (bearing < 24 ? bearing + 8 : bearing));
  return bearing > 0 && outward * (rounded - edge.fitted) <= 0 ? rounded + 64 * outward : rounded;
}
