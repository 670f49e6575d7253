// Writes JPEG streams. No library on npm takes a caller's tables, components and sampling, as Image I/O must.
import { Coefficients, type Plane } from './coefficients.ts';
import {
  AC,
  type Frame,
  frameSegment,
  huffmanBody,
  type HuffmanTable,
  isWide,
  JpegError,
  Marker,
  quantizationBody,
  segment,
  Space,
  TABLE_SLOTS,
  twoBytes,
  unitOf,
} from './format.ts';
import { codesOf, optimalTable, Output } from './huffman.ts';
import { type Scan, ScanCoder } from './scan-coder.ts';

const LARGEST_SIDE = 65500;
const MOST_BLOCKS_IN_UNIT = 10;
const LARGEST_DC_SYMBOL = 15;

/** A component, or all of them; then a scan's `first`, `last`, `high` and `low`. */
type Step = readonly [which: number | 'together' | 'each', first: number, last: number, high: number, low: number];

const SEQUENTIAL: readonly Step[] = [['together', 0, 63, 0, 0]];
/** The scans that libjpeg chooses. */
const PROGRESSIVE: readonly Step[] = [
  ['together', 0, 0, 0, 1],
  ['each', 1, 5, 0, 2],
  ['each', 6, 63, 0, 2],
  ['each', 1, 63, 2, 1],
  ['together', 0, 0, 1, 0],
  ['each', 1, 63, 1, 0],
];
const PROGRESSIVE_YCBCR: readonly Step[] = [
  ['together', 0, 0, 0, 1],
  [0, 1, 5, 0, 2],
  [2, 1, 63, 0, 1],
  [1, 1, 63, 0, 1],
  [0, 6, 63, 0, 2],
  [0, 1, 63, 2, 1],
  ['together', 0, 0, 1, 0],
  [2, 1, 63, 1, 0],
  [1, 1, 63, 1, 0],
  [0, 1, 63, 1, 0],
];

/** Tables of one kind, and which of them the stream still lacks. */
class Slots<Table> {
  private readonly tables = new Map<number, Table>();
  private readonly unsent = new Set<number>();
  private readonly kind: string;
  private readonly segmentOf: (slot: number, table: Table) => number[];

  constructor(kind: string, segmentOf: (slot: number, table: Table) => number[]) {
    this.kind = kind;
    this.segmentOf = segmentOf;
  }

  get(slot: number): Table {
    const table = this.tables.get(slot);
    if (table) return table;
    throw new JpegError(`${this.kind} table 0x${(slot & ~AC).toString(16).padStart(2, '0')} was not defined`);
  }

  set(slot: number, table: Table, isSent: boolean): void {
    this.tables.set(slot, table);
    if (isSent) this.unsent.add(slot);
    else this.unsent.delete(slot);
  }

  /** Sets a table that is not sent, unless the slot has one. */
  offer(slot: number, table: Table): void {
    if (!this.tables.has(slot)) this.tables.set(slot, table);
  }

  /** Its segment, if that is still to be sent. */
  send(slot: number): number[] {
    return this.unsent.delete(slot) ? this.segmentOf(slot, this.get(slot)) : [];
  }
}

export interface Encoding {
  readonly frame: Frame;
  /** The colour spaces of the rows, and of the stream. */
  readonly given: number;
  readonly coded: number;
  readonly optimizes: boolean;
  readonly restartInterval: number;
}

function checkFrame({ width, height, components }: Frame): void {
  if (width === 0 || height === 0) throw new JpegError('Empty JPEG image (DNL not supported)');
  if (Math.max(width, height) > LARGEST_SIDE) {
    throw new JpegError(`Maximum supported image dimension is ${LARGEST_SIDE} pixels`);
  }
  if (components.some((it) => [it.horizontal, it.vertical].some((factor) => factor < 1 || factor > 4))) {
    throw new JpegError('Bogus sampling factors');
  }
  const unit = unitOf(components);
  if (components.some((it) => unit.horizontal % it.horizontal !== 0 || unit.vertical % it.vertical !== 0)) {
    throw new JpegError('Fractional sampling not implemented yet');
  }
  const blocks = components.reduce((sum, it) => sum + it.horizontal * it.vertical, 0);
  if (components.length > 1 && blocks > MOST_BLOCKS_IN_UNIT) {
    throw new JpegError('Sampling factors too large for interleaved scan');
  }
}

function scansOf({ frame, coded }: Encoding, planes: readonly Plane[]): Scan[] {
  const hasChroma = coded === Space.YCbCr || coded === Space.Ycck;
  const all = planes.map((plane, index) => ({ plane, slot: hasChroma && (index === 1 || index === 2) ? 1 : 0 }));
  const steps = !frame.isProgressive ? SEQUENTIAL : coded === Space.YCbCr ? PROGRESSIVE_YCBCR : PROGRESSIVE;
  return steps.flatMap(([which, first, last, high, low]) => {
    const groups = which === 'together' ? [all] : which === 'each' ? all.map((one) => [one]) : [[all[which]]];
    return groups.map((components) => ({ components, first, last, high, low }));
  });
}

/** One stream: of tables alone, or of an image. */
export class Encoder {
  readonly output = new Output();
  readonly quantization = new Slots<Uint16Array>('Quantization', (slot, table) =>
    segment(Marker.DQT, quantizationBody(slot, table)),
  );
  readonly huffman = new Slots<HuffmanTable>('Huffman', (slot, table) => segment(Marker.DHT, huffmanBody(slot, table)));

  constructor() {
    this.output.segment([0xff, Marker.SOI]);
  }

  writeTables(): void {
    const slots = Array.from({ length: TABLE_SLOTS }, (_, slot) => slot);
    for (const slot of slots) this.output.segment(this.quantization.send(slot));
    for (const slot of slots) this.output.segment([...this.huffman.send(slot), ...this.huffman.send(AC | slot)]);
    this.output.segment([0xff, Marker.EOI]);
  }

  /** Gives what takes the rows. */
  begin({ frame, given, coded }: Encoding): Coefficients {
    checkFrame(frame);
    const tables = frame.components.map((it) => this.quantization.get(it.quantization));
    if (tables.some((table) => table.includes(0))) throw new JpegError('Quantization table has a zero');
    return new Coefficients(frame, tables, given, coded);
  }

  /** Writes all but the first marker. It yields after each row of units. */
  *finish(encoding: Encoding, { planes }: Coefficients): Generator<void> {
    const { frame, optimizes, restartInterval } = encoding;
    const { output, quantization, huffman } = this;
    for (const plane of planes) output.segment(quantization.send(plane.quantization));
    const isBaseline = !planes.some((plane) => isWide(quantization.get(plane.quantization)));
    output.segment(frameSegment(frame.isProgressive ? Marker.SOF2 : isBaseline ? Marker.SOF0 : Marker.SOF1, frame));
    for (const [index, scan] of scansOf(encoding, planes).entries()) {
      const { components, first, last, high, low } = scan;
      const [hasDc, hasAc] = [first === 0 && high === 0, last > 0];
      const slots = new Set(
        components.flatMap(({ slot }) => [...(hasDc ? [slot] : []), ...(hasAc ? [AC | slot] : [])]),
      );
      if (optimizes || frame.isProgressive) {
        const frequencies = new Map([...slots].map((slot) => [slot, new Int32Array(256)]));
        if (slots.size > 0) yield* new ScanCoder(scan, frequencies).code(restartInterval);
        for (const [slot, counted] of frequencies) huffman.set(slot, optimalTable(counted), true);
      }
      const codes = new Map<number, Int32Array>();
      for (const slot of slots) {
        codes.set(slot, codesOf(huffman.get(slot), slot & AC ? 0xff : LARGEST_DC_SYMBOL));
        output.segment(huffman.send(slot));
      }
      if (index === 0 && restartInterval > 0) output.segment(segment(Marker.DRI, twoBytes(restartInterval)));
      const selectors = components.flatMap(({ plane, slot }) => [
        plane.id,
        (hasDc ? slot << 4 : 0) | (hasAc ? slot : 0),
      ]);
      output.segment(segment(Marker.SOS, [components.length, ...selectors, first, last, (high << 4) | low]));
      yield* new ScanCoder(scan, codes, output).code(restartInterval);
    }
    output.segment([0xff, Marker.EOI]);
  }
}
