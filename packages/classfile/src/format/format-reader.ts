import { u2, u4 } from '../bytes.ts';
import type { ConstantPool } from '../constant-pool.ts';
import { ClassFormatError, truncated } from '../errors.ts';

/** A position in the part of a class file after its pool. It checks bounds where HotSpot does, so it finds the same fault first. */
export class FormatReader {
  readonly bytes: Uint8Array;
  readonly pool: ConstantPool;
  readonly version: number;
  /** What messages call the class. */
  name: string;
  at: number;

  constructor(bytes: Uint8Array, pool: ConstantPool, name: string) {
    this.bytes = bytes;
    this.pool = pool;
    this.version = u2(bytes, 6);
    this.name = name;
    this.at = pool.end;
  }

  need(count: number): void {
    if (this.at + count > this.bytes.length) throw truncated();
  }

  /** Moves past `count` bytes, and returns where they start. */
  take(count: number): number {
    this.need(count);
    this.at += count;
    return this.at - count;
  }

  u2(): number {
    return u2(this.bytes, this.take(2));
  }

  u4(): number {
    return u4(this.bytes, this.take(4));
  }

  /** Reads the index of a constant that must have this tag. `%` in the message stands for the index. */
  index(tag: number, fault: string): number {
    return this.expect(this.u2(), tag, fault);
  }

  /** The same, but 0 is allowed. */
  optionalIndex(tag: number, fault: string): number {
    const index = this.u2();
    return index && this.expect(index, tag, fault);
  }

  expect(index: number, tag: number, fault: string): number {
    if (this.pool.tag(index) !== tag) this.fail(fault.replace('%', String(index)));
    return index;
  }

  /** The first byte of a Utf8 constant, or 0 if it is empty. */
  firstByte(index: number): number {
    const at = this.pool.offset(index);
    return u2(this.bytes, at) && this.bytes[at + 2];
  }

  fail(fault: string): never {
    throw new ClassFormatError(`${fault} in class file ${this.name}`);
  }
}
