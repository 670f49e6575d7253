import { u2 } from '../bytes.ts';
import type { ClassFile } from '../class-file.ts';
import { ConstantPool, ENTRY_SIZES } from '../constant-pool.ts';
import { Tag } from '../constants.ts';
import { ByteSink } from '../writer/byte-sink.ts';
import { PoolWriter } from '../writer/pool-writer.ts';
import { RewriteError } from './errors.ts';

const HEADER_SIZE = 8;
const MAX_COUNT = 0xffff;

/** A parsed class's constant pool, and what edits add after it. No index changes, so no attribute needs to be understood. */
export class ExtendedPool extends PoolWriter {
  private readonly file: ClassFile;
  /** The parsed entries by their hashes. One that loses its place to another is merely added again. */
  private readonly parsed = new Map<number, number>();

  constructor(file: ClassFile) {
    super();
    const { bytes, pool } = file;
    this.file = file;
    this.count = pool.count;
    // Backwards, so that of equal entries the first is used: `ldc` reaches only the first 255.
    for (let index = pool.count - 1; index > 0; index--) {
      const [tag, at] = [pool.tag(index), pool.offset(index)];
      const size = tag === Tag.Utf8 ? 2 + u2(bytes, at) : ENTRY_SIZES[tag];
      if (tag) this.parsed.set(hashOf(bytes, at - 1, at + size), index);
    }
    file.bootstrapMethods.forEach(({ methodHandle, args }, index) => {
      const entry = new ByteSink().u2(methodHandle).indexes(args).bytes;
      // The size of the map is the count, so a duplicate needs a key too.
      this.bootstrapIndexes.set(this.bootstrapIndexes.has(entry.join()) ? `#${index}` : entry.join(), index);
      this.bootstrapEntries.append(entry);
    });
  }

  get hasNewBootstrapMethods(): boolean {
    return this.bootstrapIndexes.size > this.file.bootstrapMethods.length;
  }

  /** The count, then the entries. */
  toBytes(): Uint8Array {
    return this.withHeader().subarray(HEADER_SIZE);
  }

  /** The entries so far, to be read. */
  toReader(): ConstantPool {
    return new ConstantPool(this.withHeader());
  }

  protected override add(entry: ByteSink, slots?: number): number {
    const { bytes, pool } = this.file;
    const index = this.parsed.get(hashOf(entry.bytes, 0, entry.length));
    const isParsed = index && entry.bytes.every((byte, at) => byte === bytes[pool.offset(index) - 1 + at]);
    return isParsed ? index : super.add(entry, slots);
  }

  private withHeader(): Uint8Array {
    const { bytes, pool, name } = this.file;
    if (this.count > MAX_COUNT) throw new RewriteError(`${name} would have more constants than a class file holds`);
    const all = new Uint8Array(pool.end + this.entries.length);
    all.set(bytes.subarray(0, pool.end));
    all.set(new ByteSink().u2(this.count).bytes, HEADER_SIZE);
    all.set(this.entries.bytes, pool.end);
    return all;
  }
}

function hashOf(bytes: ArrayLike<number>, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 257) + bytes[at]) & 0x3fffffff;
  return hash;
}
