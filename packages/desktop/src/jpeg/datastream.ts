// Finds the segments of one image in a stream of bytes. Whether they are right is for the decoder to say.
import type { Task } from '@tazza/loader';
import { AC, type Frame, JpegError, Marker, OUT_OF_MEMORY, type Sampling, TABLE_SLOTS } from './format.ts';

/** The next bytes, valid until the next `yield`. None means the end. */
export type Fill = () => Task<Uint8Array>;

/** The bodies of DQT and DHT segments, by marker and slot. They hold for the later images of a stream too. */
export type Tables = Map<number, ArrayLike<number>>;
export const tableKey = (marker: number, slot: number): number => (marker << 8) | slot;

/** The work grows with their count, whatever their size. Encoders write about ten. */
const MOST_SCANS = 1000;
const END = Uint8Array.of(0xff, Marker.EOI);

const isReserved = (marker: number): boolean =>
  marker < Marker.SOF0 ||
  (marker > Marker.DRI && marker < Marker.APP0) ||
  (marker > Marker.APP15 && marker < Marker.COM);

function startsWith(body: Uint8Array, name: string, leastLength: number): boolean {
  return body.length >= leastLength && [...name].every((letter, at) => body[at] === letter.charCodeAt(0));
}

function frameOf(marker: number, body: Uint8Array): Frame {
  const components: Sampling[] = [];
  for (let at = 6; at + 3 <= body.length && components.length < body[5]; at += 3) {
    const [id, factors, quantization] = body.subarray(at, at + 3);
    components.push({ id, horizontal: factors >> 4, vertical: factors & 15, quantization });
  }
  const [height, width] = [(body[1] << 8) | body[2], (body[3] << 8) | body[4]];
  return { width, height, components, isProgressive: marker === Marker.SOF2 };
}

export class Datastream {
  frame: Frame | undefined;
  frameMarker = 0;
  hasJfif = false;
  adobeTransform: number | undefined;
  /** The APP2 segments that have parts of a colour profile, from the part's number on. */
  readonly profileParts: Uint8Array[] = [];
  /** Those that it has defined so far. */
  readonly tables: Tables = new Map();
  /** Where each scan's marker is. */
  readonly scans: number[] = [];
  componentsInFirstScan = 0;
  /** Where the markers are that tell a decoder the frame and the colour space. */
  readonly describers: number[] = [];
  /** The stream ended early, and was given an end. */
  isTruncated = false;
  hasEnded = false;
  private buffer: Uint8Array;
  private length: number;
  private position = 0;
  private readonly mostBytes: number;

  /** @param ahead what has been read of it already */
  constructor(ahead: Uint8Array, mostBytes: number) {
    this.buffer = ahead.slice();
    this.length = ahead.length;
    this.mostBytes = mostBytes;
  }

  /** All that has been looked at. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.position);
  }

  /** Gives up what was read beyond that. */
  takeRest(): Uint8Array {
    const rest = this.buffer.subarray(this.position, this.isTruncated ? 0 : this.length);
    this.length = this.position;
    return rest;
  }

  /** Reads through the first scan's header, or to the end of a stream that has only tables. */
  *readHeader(fill: Fill): Task {
    yield* this.need(2, fill);
    this.position = 2;
    if (this.buffer[0] !== 0xff || this.buffer[1] !== Marker.SOI) return;
    while (this.scans.length === 0 && !this.hasEnded) yield* this.readSegment(fill);
  }

  *readRest(fill: Fill): Task {
    while (!this.hasEnded) yield* this.readSegment(fill);
  }

  private *need(count: number, fill: Fill): Task {
    while (this.length - this.position < count) {
      let bytes = this.isTruncated ? END : yield* fill();
      if (bytes.length === 0) [bytes, this.isTruncated] = [END, true];
      const length = this.length + bytes.length;
      if (length > this.mostBytes) throw new JpegError(OUT_OF_MEMORY);
      if (length > this.buffer.length) {
        const larger = new Uint8Array(Math.min(2 * length, this.mostBytes));
        larger.set(this.buffer);
        this.buffer = larger;
      }
      this.buffer.set(bytes, this.length);
      this.length = length;
    }
  }

  /** Passes over coded data, with its stuffed bytes and restarts, to just after the next marker. */
  private *nextMarker(fill: Fill): Task<number> {
    for (;;) {
      if (this.length - this.position < 2) yield* this.need(2, fill);
      const { buffer, length } = this;
      for (let at = this.position; at < length - 1; at++) {
        if (buffer[at] !== 0xff) continue;
        const marker = buffer[at + 1];
        if (marker === 0 || marker === 0xff || (marker >= Marker.RST0 && marker <= Marker.SOI)) continue;
        if (isReserved(marker)) {
          // The JDK's libjpeg passes over these, as all do over this one.
          buffer[at + 1] = Marker.TEM;
          continue;
        }
        this.position = at + 2;
        return marker;
      }
      this.position = length - 1;
    }
  }

  private *readSegment(fill: Fill): Task {
    const marker = yield* this.nextMarker(fill);
    this.hasEnded = marker === Marker.EOI;
    if (this.hasEnded) return;
    const start = this.position - 2;
    yield* this.need(2, fill);
    const length = Math.max((this.buffer[start + 2] << 8) | this.buffer[start + 3], 2);
    yield* this.need(length, fill);
    this.position += length;
    const body = this.buffer.subarray(start + 4, this.position);
    if (marker === Marker.DQT || marker === Marker.DHT) this.noteTables(marker, body);
    else if (marker === Marker.SOS) this.noteScan(start, body);
    else if (this.scans.length === 0) this.noteDescription(marker, start, body);
  }

  private noteScan(start: number, body: Uint8Array): void {
    if (this.scans.push(start) > MOST_SCANS) throw new JpegError(`JPEG image has more than ${MOST_SCANS} scans`);
    this.componentsInFirstScan ||= body[0];
  }

  private noteDescription(marker: number, start: number, body: Uint8Array): void {
    if (marker <= Marker.SOF2) {
      [this.frame, this.frameMarker] = [frameOf(marker, body), marker];
      this.describers.push(start);
    } else if (marker === Marker.APP0 && startsWith(body, 'JFIF\0', 14)) {
      this.hasJfif = true;
      this.describers.push(start);
    } else if (marker === Marker.APP14 && startsWith(body, 'Adobe', 12)) {
      this.adobeTransform = body[11];
    } else if (marker === Marker.APP2 && startsWith(body, 'ICC_PROFILE\0', 14)) {
      this.profileParts.push(body.slice(12));
    }
  }

  private noteTables(marker: number, body: Uint8Array): void {
    for (let at = 0, end; at < body.length; at = end) {
      const slot = body[at] & (marker === Marker.DQT ? 15 : 0xff);
      const symbols = (): number => body.subarray(at + 1, at + 17).reduce((sum, count) => sum + count, 0);
      end = marker === Marker.DQT ? at + (body[at] >> 4 ? 129 : 65) : at + 17 + symbols();
      if (end > body.length || (slot & ~AC) >= TABLE_SLOTS || end - at > 17 + 256) return;
      this.tables.set(tableKey(marker, slot), body.slice(at, end));
    }
  }
}
