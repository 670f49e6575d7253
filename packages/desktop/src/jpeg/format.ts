// What reading and writing share of ITU-T T.81, the JPEG standard.

/** The second bytes of markers: table B.1. */
export const Marker = {
  TEM: 0x01,
  SOF0: 0xc0,
  SOF1: 0xc1,
  SOF2: 0xc2,
  DHT: 0xc4,
  RST0: 0xd0,
  RST7: 0xd7,
  SOI: 0xd8,
  EOI: 0xd9,
  SOS: 0xda,
  DQT: 0xdb,
  DRI: 0xdd,
  APP0: 0xe0,
  APP2: 0xe2,
  APP14: 0xee,
  APP15: 0xef,
  COM: 0xfe,
} as const;

/** The numbers that the class library gives colour spaces. */
export const Space = { Unknown: 0, Grey: 1, Rgb: 2, YCbCr: 3, Cmyk: 4, Ycck: 5 } as const;

/** Of each kind of table. */
export const TABLE_SLOTS = 4;

/** For each place in the zigzag order of figure A.6, the place in a block's rows. */
export const ZIGZAG = Uint8Array.from({ length: 64 }, (_, place) => place).sort((a, b) => {
  const [first, second] = [(a >> 3) + (a & 7), (b >> 3) + (b & 7)];
  return first - second || (first & 1 ? a - b : b - a);
});

export interface Sampling {
  readonly id: number;
  readonly horizontal: number;
  readonly vertical: number;
  /** The slot of its quantization table. */
  readonly quantization: number;
}

export interface Frame<Component extends Sampling = Sampling> {
  readonly width: number;
  readonly height: number;
  readonly isProgressive: boolean;
  readonly components: readonly Component[];
}

export interface HuffmanTable {
  /** How many codes there are of each length from 1 to 16. */
  readonly counts: ArrayLike<number>;
  readonly symbols: ArrayLike<number>;
}

/** The image is at fault. The message is the one that libjpeg has for that. */
export class JpegError extends Error {}

export const UNSUPPORTED_CONVERSION = 'Unsupported color conversion request';
export const OUT_OF_MEMORY = 'Insufficient memory (case 4)';

/** The most that one image may take outside the heap. */
export const MOST_BYTES = 1.5 * 2 ** 30;

export const twoBytes = (value: number): number[] => [(value >> 8) & 0xff, value & 0xff];

export function segment(marker: number, body: readonly number[]): number[] {
  return [0xff, marker, ...twoBytes(body.length + 2), ...body];
}

export function frameSegment(marker: number, { width, height, components }: Frame): number[] {
  const each = components.flatMap((it) => [it.id, (it.horizontal << 4) + it.vertical, it.quantization]);
  return segment(marker, [8, ...twoBytes(height), ...twoBytes(width), components.length, ...each]);
}

export const isWide = (table: Uint16Array): boolean => table.some((step) => step > 0xff);

/** The body of a DQT segment, for a table that is in rows. */
export function quantizationBody(slot: number, table: Uint16Array): number[] {
  const steps = Array.from(ZIGZAG, (place) => table[place]);
  return isWide(table) ? [0x10 | slot, ...steps.flatMap(twoBytes)] : [slot, ...steps];
}

/** The body of a DHT segment. The slots of AC tables have this bit. */
export const AC = 0x10;
export function huffmanBody(slot: number, { counts, symbols }: HuffmanTable): number[] {
  return [slot, ...Array.from(counts), ...Array.from(symbols)];
}

/** The greatest sampling factors, which give the size of a minimum coded unit in blocks. */
export function unitOf(components: readonly Sampling[]): { horizontal: number; vertical: number } {
  return {
    horizontal: Math.max(...components.map((it) => it.horizontal)),
    vertical: Math.max(...components.map((it) => it.vertical)),
  };
}
