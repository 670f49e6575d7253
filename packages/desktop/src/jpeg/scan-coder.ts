// The coded data of one scan: annex F.1.2 for sequential images, and G.1.2 for progressive ones.
import type { Plane } from './coefficients.ts';
import { AC, JpegError, Marker } from './format.ts';
import type { Output } from './huffman.ts';

export interface Scan {
  /** Each with the slot of its Huffman tables. */
  readonly components: readonly { readonly plane: Plane; readonly slot: number }[];
  /** The range of coefficients, in zigzag order. */
  readonly first: number;
  readonly last: number;
  /** The lowest bit that an earlier scan has sent, or 0 if none has; and the lowest that this one sends. */
  readonly high: number;
  readonly low: number;
}

const SIXTEEN_ZEROS = 0xf0;
const LONGEST_RUN = 0x7fff;
/** libjpeg ends a run of empty blocks when it holds more correction bits than this. */
const MOST_CORRECTIONS = 937;
const NO_BLOCK = new Int16Array(64);

export class ScanCoder {
  private readonly scan: Scan;
  private readonly tables: ReadonlyMap<number, Int32Array>;
  private readonly output: Output | undefined;
  private readonly predictions: Int32Array;
  private ac: Int32Array = new Int32Array();
  /** Blocks that have ended since the last symbol, and the bits that refine their coefficients. */
  private endedBlocks = 0;
  private readonly corrections: number[] = [];

  /** With an output, `tables` has codes. Without one, symbols are only counted there. */
  constructor(scan: Scan, tables: ReadonlyMap<number, Int32Array>, output?: Output) {
    this.scan = scan;
    this.tables = tables;
    this.output = output;
    this.predictions = new Int32Array(scan.components.length);
  }

  /** Yields after each row of units. */
  *code(restartInterval: number): Generator<void> {
    const { components } = this.scan;
    const isInterleaved = components.length > 1;
    const [{ plane }] = components;
    const columns = isInterleaved ? Math.ceil(plane.columns / plane.horizontal) : plane.columns;
    const rows = isInterleaved ? Math.ceil(plane.rows / plane.vertical) : plane.rows;
    for (let y = 0, units = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++, units++) {
        if (restartInterval > 0 && units > 0 && units % restartInterval === 0)
          this.restart(units / restartInterval - 1);
        for (let index = 0; index < components.length; index++) this.codeUnit(index, x, y, isInterleaved);
      }
      yield;
    }
    this.endRun();
  }

  private restart(count: number): void {
    this.endRun();
    this.output?.segment([0xff, Marker.RST0 + (count & 7)]);
    this.predictions.fill(0);
  }

  private codeUnit(index: number, unitX: number, unitY: number, isInterleaved: boolean): void {
    const { first, last, high, low, components } = this.scan;
    const { plane, slot } = components[index];
    const across = isInterleaved ? plane.horizontal : 1;
    const down = isInterleaved ? plane.vertical : 1;
    const dc = this.tables.get(slot) as Int32Array;
    if (last > 0) this.ac = this.tables.get(AC | slot) as Int32Array;
    for (let y = unitY * down; y < (unitY + 1) * down; y++) {
      for (let x = unitX * across; x < (unitX + 1) * across; x++) {
        // A block that only fills its unit is flat, and as bright as the one before.
        const isReal = x < plane.columns && y < plane.rows;
        const blocks = isReal ? plane.blocks : NO_BLOCK;
        const at = isReal ? 64 * (y * plane.columns + x) : 0;
        if (first === 0) {
          const value = isReal ? blocks[at] >> low : this.predictions[index];
          if (high === 0) this.value(dc, 0, value - this.predictions[index]);
          else this.output?.bits(value, 1);
          this.predictions[index] = value;
        }
        if (last > 0 && high === 0) this.codeBand(blocks, at);
        else if (last > 0) this.refineBand(blocks, at);
      }
    }
  }

  private codeBand(blocks: Int16Array, at: number): void {
    const { first, last, low } = this.scan;
    let zeros = 0;
    for (let k = Math.max(first, 1); k <= last; k++) {
      const value = blocks[at + k];
      const magnitude = Math.abs(value) >> low;
      if (magnitude === 0) {
        zeros++;
        continue;
      }
      this.endRun();
      for (; zeros > 15; zeros -= 16) this.symbol(this.ac, SIXTEEN_ZEROS);
      this.value(this.ac, zeros, value < 0 ? -magnitude : magnitude);
      zeros = 0;
    }
    // In a sequential scan, each block has an end of its own.
    if (zeros > 0 && (++this.endedBlocks === LONGEST_RUN || first === 0)) this.endRun();
  }

  private refineBand(blocks: Int16Array, at: number): void {
    const { first, last, low } = this.scan;
    let lastNew = last;
    while (lastNew >= first && Math.abs(blocks[at + lastNew]) >> low !== 1) lastNew--;
    // The bits for older coefficients follow the next symbol. Those before `lastNew` are sure to get one.
    if (lastNew >= first) this.endRun();
    let zeros = 0;
    for (let k = first; k <= last; k++) {
      const magnitude = Math.abs(blocks[at + k]) >> low;
      if (magnitude === 0) {
        zeros++;
        continue;
      }
      for (; zeros > 15 && k <= lastNew; zeros -= 16) {
        this.symbol(this.ac, SIXTEEN_ZEROS);
        this.sendCorrections();
      }
      if (magnitude > 1) {
        this.corrections.push(magnitude & 1);
      } else {
        this.value(this.ac, zeros, blocks[at + k] < 0 ? -1 : 1);
        this.sendCorrections();
        zeros = 0;
      }
    }
    if (lastNew === last) return;
    if (++this.endedBlocks === LONGEST_RUN || this.corrections.length > MOST_CORRECTIONS) this.endRun();
  }

  private endRun(): void {
    if (this.endedBlocks === 0) return;
    const size = 31 - Math.clz32(this.endedBlocks);
    this.symbol(this.ac, size << 4);
    this.output?.bits(this.endedBlocks, size);
    this.endedBlocks = 0;
    this.sendCorrections();
  }

  private sendCorrections(): void {
    if (this.corrections.length === 0) return;
    for (const bit of this.corrections) this.output?.bits(bit, 1);
    this.corrections.length = 0;
  }

  private value(table: Int32Array, zeros: number, value: number): void {
    const size = 32 - Math.clz32(Math.abs(value));
    this.symbol(table, (zeros << 4) | size);
    this.output?.bits(value < 0 ? value - 1 : value, size);
  }

  private symbol(table: Int32Array, symbol: number): void {
    if (!this.output) return void table[symbol]++;
    const code = table[symbol];
    if (code === 0) throw new JpegError('Missing Huffman code table entry');
    this.output.bits(code >> 5, code & 31);
  }
}
