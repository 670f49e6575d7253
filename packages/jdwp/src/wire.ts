// JDWP's plain types, which are big-endian.
import { JdwpError } from './constants.ts';

/** Reads the data of a packet. Reading past its end fails the command, with the code that HotSpot gives. */
export class Input {
  private readonly data: Uint8Array;
  private readonly view: DataView;
  private at = 0;

  constructor(data: Uint8Array) {
    this.data = data;
    this.view = new DataView(data.buffer, data.byteOffset, data.length);
  }

  byte(): number {
    return this.view.getUint8(this.advance(1));
  }

  boolean(): boolean {
    return this.byte() !== 0;
  }

  short(): number {
    return this.view.getInt16(this.advance(2));
  }

  int(): number {
    return this.view.getInt32(this.advance(4));
  }

  long(): bigint {
    return this.view.getBigInt64(this.advance(8));
  }

  float(): number {
    return this.view.getFloat32(this.advance(4));
  }

  double(): number {
    return this.view.getFloat64(this.advance(8));
  }

  id(): number {
    return Number(this.long());
  }

  bytes(): Uint8Array {
    const length = this.count();
    return this.data.slice(this.advance(length), this.at);
  }

  string(): string {
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(this.bytes());
  }

  /** A count and that many items, none of which is empty. */
  list<T>(read: () => T): T[] {
    return Array.from({ length: this.count() }, read);
  }

  private count(): number {
    const count = this.int();
    if (count < 0) throw new JdwpError('ILLEGAL_ARGUMENT');
    if (count > this.data.length - this.at) throw new JdwpError('INTERNAL');
    return count;
  }

  private advance(size: number): number {
    if (this.at + size > this.data.length) throw new JdwpError('INTERNAL');
    return (this.at += size) - size;
  }
}

/** Writes the data of a packet. */
export class Output {
  private data = new Uint8Array(64);
  private view = new DataView(this.data.buffer);
  private length = 0;

  byte(value: number): this {
    return this.put(1, (at) => this.view.setUint8(at, value));
  }

  boolean(value: boolean): this {
    return this.byte(Number(value));
  }

  short(value: number): this {
    return this.put(2, (at) => this.view.setInt16(at, value));
  }

  int(value: number): this {
    return this.put(4, (at) => this.view.setInt32(at, value));
  }

  long(value: bigint | number): this {
    return this.put(8, (at) => this.view.setBigInt64(at, BigInt(value)));
  }

  float(value: number): this {
    return this.put(4, (at) => this.view.setFloat32(at, value));
  }

  double(value: number): this {
    return this.put(8, (at) => this.view.setFloat64(at, value));
  }

  /** With no length before them. */
  raw(bytes: Uint8Array): this {
    return this.put(bytes.length, (at) => this.data.set(bytes, at));
  }

  bytes(bytes: Uint8Array): this {
    return this.int(bytes.length).raw(bytes);
  }

  string(text: string): this {
    return this.bytes(new TextEncoder().encode(text));
  }

  list<T>(items: readonly T[], write: (item: T) => unknown): this {
    this.int(items.length);
    for (const item of items) write(item);
    return this;
  }

  finish(): Uint8Array {
    return this.data.subarray(0, this.length);
  }

  private put(size: number, write: (at: number) => void): this {
    if (this.length + size > this.data.length) {
      const larger = new Uint8Array(Math.max(this.data.length * 2, this.length + size));
      larger.set(this.finish());
      this.data = larger;
      this.view = new DataView(larger.buffer);
    }
    write(this.length);
    this.length += size;
    return this;
  }
}
