// From rows of pixels to quantized blocks: colour conversion, downsampling and the DCT.
import { type Frame, JpegError, type Sampling, Space, unitOf, UNSUPPORTED_CONVERSION } from './format.ts';
import { quantizeBlock } from './forward-dct.ts';

/** The blocks of one component, in rows. */
export interface Plane extends Sampling {
  readonly columns: number;
  readonly rows: number;
  readonly blocks: Int16Array;
}

const fixed = (weights: number[]): number[] => weights.map((it) => Math.sign(it) * Math.round(Math.abs(it) * 65536));
/** JFIF's weights of red, green and blue, and what is added before 16 bits are dropped. Chroma never rounds to 256. */
const YCBCR = [
  [...fixed([0.299, 0.587, 0.114]), 0x8000],
  [...fixed([-0.16874, -0.33126, 0.5]), 0x807fff],
  [...fixed([0.5, -0.41869, -0.08131]), 0x807fff],
];

/** Whether the first three components are worked out from red, green and blue, or their inverses. */
function isMixed(given: number, coded: number): boolean {
  if (given === coded || (given === Space.YCbCr && coded === Space.Grey)) return false;
  if (
    given === Space.Rgb ? coded === Space.Grey || coded === Space.YCbCr : given === Space.Cmyk && coded === Space.Ycck
  )
    return true;
  throw new JpegError(UNSUPPORTED_CONVERSION);
}

/** Averages boxes of samples. Where halves are common, they are rounded up and down in turn. */
function downsample(
  full: Uint8Array,
  start: number,
  stride: number,
  across: number,
  down: number,
  to: Uint8Array,
): void {
  const area = across * down;
  const turns = across === 2 && down <= 2 ? 1 : 0;
  for (let x = 0; x < to.length; x++) {
    let sum = (area >> 1) - (turns & ~x);
    for (let y = 0, at = start + x * across; y < down; y++, at += stride) {
      for (let i = 0; i < across; i++) sum += full[at + i];
    }
    to[x] = sum / area;
  }
}

export class Coefficients {
  readonly planes: readonly Plane[];
  private readonly frame: Frame;
  private readonly tables: readonly Uint16Array[];
  private readonly unit: ReturnType<typeof unitOf>;
  private readonly isMixed: boolean;
  private readonly inversion: number;
  /** For each component, the samples of one row of units, at full size. */
  private readonly strips: Uint8Array[];
  private readonly stride: number;
  private readonly downsampled: Uint8Array;
  private rowsAdded = 0;

  /** @param tables the quantization table of each component */
  constructor(frame: Frame, tables: readonly Uint16Array[], given: number, coded: number) {
    const unit = (this.unit = unitOf(frame.components));
    this.frame = frame;
    this.tables = tables;
    this.isMixed = isMixed(given, coded);
    this.inversion = given === Space.Cmyk ? 0xff : 0;
    this.planes = frame.components.map((component) => {
      const columns = Math.ceil((frame.width * component.horizontal) / (8 * unit.horizontal));
      const rows = Math.ceil((frame.height * component.vertical) / (8 * unit.vertical));
      return { ...component, columns, rows, blocks: new Int16Array(64 * columns * rows) };
    });
    this.stride = Math.ceil(frame.width / (8 * unit.horizontal)) * 8 * unit.horizontal;
    this.strips = this.planes.map(() => new Uint8Array(this.stride * 8 * unit.vertical));
    this.downsampled = new Uint8Array(8 * this.stride);
  }

  addRow(pixels: Uint8Array, bands: number): void {
    const { stride, inversion } = this;
    const { width, height } = this.frame;
    const stripRows = 8 * this.unit.vertical;
    const y = this.rowsAdded++ % stripRows;
    for (const [index, strip] of this.strips.entries()) {
      const row = strip.subarray(y * stride, (y + 1) * stride);
      if (this.isMixed && index < 3) {
        const [red, green, blue, offset] = YCBCR[index];
        for (let x = 0, at = 0; x < width; x++, at += bands) {
          const sum = Math.imul(red, pixels[at] ^ inversion) + Math.imul(green, pixels[at + 1] ^ inversion);
          row[x] = (sum + Math.imul(blue, pixels[at + 2] ^ inversion) + offset) >> 16;
        }
      } else {
        for (let x = 0; x < width; x++) row[x] = pixels[x * bands + index];
      }
      row.fill(row[width - 1], width);
      if (this.rowsAdded === height) for (let below = y + 1; below < stripRows; below++) strip.set(row, below * stride);
      if (this.rowsAdded === height || y + 1 === stripRows) this.transformStrip(index, y + 1);
    }
  }

  private transformStrip(index: number, filledRows: number): void {
    const { stride, unit, downsampled } = this;
    const { horizontal, vertical, columns, rows, blocks } = this.planes[index];
    const [across, down] = [unit.horizontal / horizontal, unit.vertical / vertical];
    const firstRow = Math.floor((this.rowsAdded - 1) / (8 * unit.vertical)) * vertical;
    const lastLine = Math.ceil(filledRows / unit.vertical) * vertical - 1;
    for (let row = 0; row < vertical && firstRow + row < rows; row++) {
      for (let y = 0; y < 8; y++) {
        const start = Math.min(8 * row + y, lastLine) * down * stride;
        const line = downsampled.subarray(y * stride, y * stride + 8 * columns);
        if (across * down === 1) line.set(this.strips[index].subarray(start, start + line.length));
        else downsample(this.strips[index], start, stride, across, down, line);
      }
      for (let x = 0; x < columns; x++) {
        quantizeBlock(downsampled, 8 * x, stride, this.tables[index], blocks, 64 * ((firstRow + row) * columns + x));
      }
    }
  }
}
