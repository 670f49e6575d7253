// How each of Java 2D's surface types holds a colour. The names are those of the fields of `SurfaceType`.
import { add, type Expr, load, Op, shl } from '@tazza/wasm';
import type { Lanes, Value } from './lanes.ts';

/** The parts of what `palettes.ts` derives from a palette. */
export const Inverse = {
  /** An index for each colour of 5 bits a component. */
  cube: 0,
  /** An index, in 16 bits, for each of 256 grays. */
  grays: 32768,
  /** Whether the palette has the corners of the cube, which then need no dithering. */
  hasPrimaries: 33280,
  SIZE: 33284,
} as const;

/** The addresses of a surface's tables. */
export interface Tables {
  readonly palette: Expr;
  readonly inverse: Expr;
  /** Of this pixel's error for red. Without it there is no dithering. */
  readonly dither?: Expr;
}

export interface Gray {
  readonly max: number;
  read(l: Lanes, pixel: Value, tables: Tables): Value;
  write(l: Lanes, gray: Value, tables: Tables): Value;
}

export interface Format {
  readonly name: string;
  readonly bits: number;
  readonly alpha: 'none' | 'straight' | 'premultiplied';
  /** How many entries its palette must have, if it has one. */
  readonly paletteSize?: number;
  readonly isDithered?: boolean;
  /** If it has this, blending into it is done on one component. */
  readonly gray?: Gray;
  /** To ARGB, as premultiplied as the format is. Without alpha, the top byte may be anything. */
  decode(l: Lanes, pixel: Value, tables: Tables): Value;
  encode(l: Lanes, argb: Value, tables: Tables): Value;
}

type Coding = Omit<Format, 'name'>;

export function componentsOf(l: Lanes, argb: Value): Value[] {
  return [16, 8, 0].map((from) => l.bits(argb, from, 8));
}

export function pack(l: Lanes, alpha: Value, [red, green, blue]: readonly Value[]): Value {
  return l.or(l.shl(alpha, 24), l.shl(red, 16), l.shl(green, 8), blue);
}

/** Luma, by the weights of ITU-R BT.601, out of `max`. */
export function grayOf(l: Lanes, argb: Value, max: number): Value {
  const weights = max === 255 ? [77, 150, 29] : [19672, 38621, 7500];
  const terms = componentsOf(l, argb).map((value, i) => l[max === 255 ? 'mulSmall' : 'mul'](value, weights[i]));
  return l.shr(
    terms.reduce((sum, term) => l.add(sum, term), max === 255 ? 128 : 0),
    8,
  );
}

const same = (_: Lanes, value: Value): Value => value;
const swapped = (l: Lanes, value: Value): Value => l.or(l.shl(value, 16), l.and(value, 0xff00), l.bits(value, 16, 8));

function plain(bits: number, alpha: Format['alpha'] = 'none'): Coding {
  return { bits, alpha, decode: same, encode: same };
}

function abgr(alpha: Format['alpha']): Coding {
  return {
    ...plain(32, alpha),
    decode: (l, pixel) => l.or(l.shr(pixel, 8), l.shl(pixel, 24)),
    encode: (l, argb) => l.or(l.shl(argb, 8), l.shr(argb, 24)),
  };
}

/** Each field is its first bit and its width, from blue up. A component is widened by repeating its top bits. */
function short(...fields: [number, number][]): Coding {
  const widen = (l: Lanes, value: Value, width: number): Value =>
    l.or(l.shl(value, 8 - width), l.shr(value, 2 * width - 8));
  return {
    bits: 16,
    alpha: fields.length === 4 ? 'straight' : 'none',
    decode: (l, pixel) =>
      l.or(...fields.map(([at, width], i) => l.shl(widen(l, l.bits(pixel, at, width), width), 8 * i))),
    encode: (l, argb) => l.or(...fields.map(([at, width], i) => l.shl(l.bits(argb, 8 * i + 8 - width, width), at))),
  };
}

function gray(bits: number, levels: Gray): Coding {
  return {
    bits,
    alpha: 'none',
    gray: levels,
    decode: (l, pixel) => l.mul(l.shr(pixel, bits - 8), 0x010101),
    encode: (l, argb, tables) => levels.write(l, grayOf(l, argb, levels.max), tables),
  };
}

function lookingUp(paletteSize: number): Pick<Format, 'paletteSize' | 'decode'> {
  return {
    paletteSize,
    decode: (l, pixel, { palette }) => l.each(l.and(pixel, paletteSize - 1), (at) => load(add(palette, shl(at, 2)))),
  };
}

function indexedGray(bits: number, paletteSize: number): Coding {
  const colors = lookingUp(paletteSize);
  const levels: Gray = {
    max: 255,
    read: (l, pixel, tables) => l.and(colors.decode(l, pixel, tables), 255),
    write: (l, level, { inverse }) =>
      l.each(l.and(level, 255), (at) => load(add(inverse, shl(at, 1)), Inverse.grays, Op.I32Load16U)),
  };
  return { ...gray(bits, levels), ...colors };
}

function dithered(
  l: Lanes,
  components: Value[],
  { inverse, dither }: Required<Tables>,
  sparesPrimaries: boolean,
): Value[] {
  const isPrimary = sparesPrimaries
    ? components.reduce(
        (all, value) => l.and(all, l.or(l.equal(value, 0), l.equal(value, 255))),
        l.uniform(load(inverse, Inverse.hasPrimaries)),
      )
    : 0;
  return components.map((value, i) => {
    const error = l.uniform(load(dither, 64 * i, Op.I32Load8S));
    return l.pick(isPrimary, value, l.min(l.max(l.add(value, error), 0), 255));
  });
}

function indexed(bits: number, paletteSize: number): Coding {
  return {
    bits,
    alpha: 'straight',
    isDithered: bits >= 8,
    ...lookingUp(paletteSize),
    encode(l, argb, tables) {
      const { inverse, dither } = tables;
      let components = componentsOf(l, argb);
      if (bits >= 8 && dither !== undefined) components = dithered(l, components, { ...tables, dither }, bits === 8);
      const cell = l.or(...components.map((value, i) => l.shl(l.shr(value, 3), 10 - 5 * i)));
      return l.each(cell, (at) => load(add(inverse, at), Inverse.cube, Op.I32Load8U));
    },
  };
}

const CODINGS = {
  // Solid colours need only the size of a pixel.
  AnyByte: plain(8),
  AnyShort: plain(16),
  Any3Byte: plain(24),
  Any4Byte: plain(32),
  AnyInt: plain(32),
  IntArgb: plain(32, 'straight'),
  IntArgbPre: plain(32, 'premultiplied'),
  IntArgbBm: {
    ...plain(32, 'straight'),
    decode: (l, pixel) => l.sar(l.shl(pixel, 7), 7),
    encode: (l, argb) => l.or(argb, l.shl(l.sar(argb, 31), 24)),
  },
  IntRgb: plain(32),
  IntBgr: { ...plain(32), decode: swapped, encode: swapped },
  IntRgbx: { ...plain(32), decode: (l, pixel) => l.shr(pixel, 8), encode: (l, argb) => l.shl(argb, 8) },
  ThreeByteBgr: plain(24),
  FourByteAbgr: abgr('straight'),
  FourByteAbgrPre: abgr('premultiplied'),
  Ushort565Rgb: short([0, 5], [5, 6], [11, 5]),
  Ushort555Rgb: short([0, 5], [5, 5], [10, 5]),
  Ushort555Rgbx: short([1, 5], [6, 5], [11, 5]),
  Ushort4444Argb: short([0, 4], [4, 4], [8, 4], [12, 4]),
  ByteGray: gray(8, { max: 255, read: same, write: same }),
  UshortGray: gray(16, { max: 65535, read: same, write: same }),
  Index8Gray: indexedGray(8, 256),
  Index12Gray: indexedGray(16, 4096),
  ByteIndexed: indexed(8, 256),
  ByteIndexedBm: indexed(8, 256),
  UshortIndexed: indexed(16, 4096),
  ByteBinary1Bit: indexed(1, 2),
  ByteBinary2Bit: indexed(2, 4),
  ByteBinary4Bit: indexed(4, 16),
} satisfies Record<string, Coding>;

export type FormatName = keyof typeof CODINGS;

export const FORMATS = Object.fromEntries(
  Object.entries(CODINGS).map(([name, coding]) => [name, { name, ...coding }]),
) as Readonly<Record<FormatName, Format>>;
