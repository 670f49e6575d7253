import { attempt, FileType, type MapMode, type Mapping, SystemError } from '../index.ts';
import { type Contents, Inode } from './inodes.ts';

const PAGE = 2 ** 16;
/** About what the engine needs for a typed array, besides its bytes. */
const PAGE_OVERHEAD = 256;
const HOLE = new Uint8Array();

/** The bytes of a read-only file that is kept elsewhere. */
export interface FileSource {
  readonly size: number;
  /** Is asked only for a range within the file. */
  read(position: number, length: number): Uint8Array;
}

/** Bytes, and where in a file they belong. */
interface Window {
  readonly bytes: Uint8Array;
  readonly position: number;
}

function copyOverlap(from: Window, to: Window): void {
  const start = Math.max(from.position, to.position);
  const end = Math.min(from.position + from.bytes.length, to.position + to.bytes.length);
  if (start < end) to.bytes.set(from.bytes.subarray(start - from.position, end - from.position), start - to.position);
}

/** A count of bytes at the start that are the same in both, as far as whole words tell. */
function sameStart(a: Uint8Array, b: Uint8Array): number {
  const [first, second] = [a, b].map((bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  const last = Math.min(a.length, b.length) - 4;
  let at = 0;
  while (at <= last && first.getInt32(at, true) === second.getInt32(at, true)) at += 4;
  return at;
}

/** Calls `visit` with the position of each page that has a part of a range. */
function eachPage(start: number, end: number, visit: (position: number) => void): void {
  for (let position = start - (start % PAGE); start < end && position < end; position += PAGE) visit(position);
}

export class RegularFile extends Inode implements Contents {
  readonly type = FileType.Regular;
  size = 0;
  source: FileSource | undefined;
  /** By position. Each is only as long as it needs to be, and what none has is zero, as is all from `size` on. */
  private readonly pages = new Map<number, Uint8Array>();
  /** A mapping is a copy. Where it differs from the pages, it has been written to. */
  private mappings: readonly (Window & { isWritable: boolean })[] = [];

  get isMappedForWriting(): boolean {
    return this.mappings.some(({ isWritable }) => isWritable);
  }

  extents(): [start: number, end: number][] {
    return [...this.pages].map(([position, { length }]) => [position, position + length]);
  }

  read(into: Uint8Array, position: number): number {
    const count = Math.min(into.length, this.size - position);
    if (count <= 0) return 0;
    if (this.source) return (into.set(this.source.read(position, count)), count);
    this.writeBack(position, position + count);
    const wanted = { bytes: into.subarray(0, count).fill(0), position };
    eachPage(position, position + count, (at) => copyOverlap({ bytes: this.pageAt(at), position: at }, wanted));
    return count;
  }

  write(bytes: Uint8Array, position: number): void {
    if (bytes.length === 0) return;
    const size = Math.max(this.size, position + bytes.length);
    this.checkSize(size);
    // The bytes may lie in a mapping that they change.
    this.store({ bytes: this.mappings.length > 1 ? Uint8Array.from(bytes) : bytes, position });
    this.resize(size);
  }

  resize(size: number): void {
    this.checkSize(size);
    if (size < this.size) {
      this.discardFrom(size);
      this.keeper?.truncated(this, size);
    }
    this.size = size;
    this.touch();
  }

  map(memory: Uint8Array, position: number, mode: MapMode): Mapping {
    const mapping = { bytes: memory, position, isWritable: mode === 'write' };
    const { length } = memory;
    // Nothing could report a lack of room later.
    if (mapping.isWritable) this.reserve(position, Math.min(position + length, this.size));
    memory.fill(0, this.read(memory, position));
    if (mode !== 'private') this.mappings = [...this.mappings, mapping];
    this.hold();
    if (mapping.isWritable) this.keeper?.mapped(this);
    const force = (start = 0, end = length): Promise<void> | undefined => {
      this.writeBack(position + start, position + end);
      return this.keeper?.keeps(this) ? this.keeper.force() : undefined;
    };
    const unmap = (): void => {
      attempt(() => this.writeBack(position, position + length));
      this.mappings = this.mappings.filter((other) => other !== mapping);
      this.release();
    };
    return { force, unmap };
  }

  protected override free(): void {
    this.discardFrom(0);
    super.free();
  }

  private checkSize(size: number): void {
    if (size > this.origin.largestFile) throw new SystemError('EFBIG');
  }

  private pageAt(position: number): Uint8Array {
    return this.pages.get(position) ?? HOLE;
  }

  private reserve(start: number, end: number): void {
    const { quota } = this.origin;
    const grown: [position: number, length: number][] = [];
    let cost = 0;
    eachPage(start, end, (position) => {
      const { length } = this.pageAt(position);
      if (length >= Math.min(end - position, PAGE)) return;
      const wanted = Math.min(Math.max(end - position, 2 * length), PAGE);
      grown.push([position, wanted]);
      cost += wanted - length + (length === 0 ? PAGE_OVERHEAD : 0);
    });
    quota.take(cost, 'ENOSPC');
    try {
      for (const [position, length] of grown) {
        const page = new Uint8Array(length);
        page.set(this.pageAt(position));
        this.pages.set(position, page);
      }
    } catch {
      throw new SystemError('ENOSPC');
    }
  }

  private store(window: Window): void {
    const [start, end] = [window.position, window.position + window.bytes.length];
    this.reserve(start, end);
    eachPage(start, end, (position) => copyOverlap(window, { bytes: this.pageAt(position), position }));
    for (const mapping of this.mappings) copyOverlap(window, mapping);
    this.keeper?.wrote(this, start, end);
  }

  private discardFrom(size: number): void {
    for (const [position, page] of this.pages) {
      if (position < size) {
        page.fill(0, size - position);
      } else {
        this.pages.delete(position);
        this.origin.quota.give(page.length + PAGE_OVERHEAD);
      }
    }
    for (const { bytes, position } of this.mappings) bytes.fill(0, Math.max(size - position, 0));
  }

  /** Stores only what was changed through a mapping, since another may have changed the bytes beside those. */
  writeBack(from = 0, to = this.size): void {
    for (const { bytes, position, isWritable } of this.mappings) {
      if (!isWritable) continue;
      const [start, end] = [Math.max(from, position), Math.min(to, position + bytes.length, this.size)];
      eachPage(start, end, (base) => {
        const page = this.pageAt(base);
        const differs = (at: number): boolean => bytes[at - position] !== (page[at - base] ?? 0);
        const [begin, last] = [Math.max(start, base), Math.min(end, base + PAGE)];
        const same = sameStart(bytes.subarray(begin - position, last - position), page.subarray(begin - base));
        for (let at = begin + same; at < last; at++) {
          const first = at;
          while (at < last && differs(at)) at++;
          if (at === first) continue;
          if (this.mappings.length === 1) at = last;
          this.store({ bytes: bytes.subarray(first - position, at - position), position: first });
          this.touch();
        }
      });
    }
  }
}
