/** Takes the next bytes of a file. They are valid only during the call. */
export type ByteSink = (bytes: Uint8Array) => void;

export const RecordTag = { Utf8: 1, LoadClass: 2, Frame: 4, Trace: 5, HeapSegment: 0x1c, HeapEnd: 0x2c } as const;

const BUFFER_BYTES = 1 << 16;
const ID_BYTES = 4;

/** The framing of the HPROF format, which is big-endian. Identifiers have four bytes, as our references do. */
export class HprofWriter {
  private readonly sink: ByteSink;
  private readonly buffer = new Uint8Array(BUFFER_BYTES);
  private readonly view = new DataView(this.buffer.buffer);
  private readonly names = new Map<string, number>();
  private length = 0;
  /** Where the length of the open heap segment is in the buffer, if one is open. */
  private segment: number | undefined;

  constructor(sink: ByteSink, timeMillis: number) {
    this.sink = sink;
    this.bytes(new TextEncoder().encode('JAVA PROFILE 1.0.2\0'));
    this.u4(ID_BYTES, Math.floor(timeMillis / 2 ** 32), timeMillis >>> 0);
  }

  u1(value: number): this {
    if (this.length === BUFFER_BYTES) this.flush();
    this.buffer[this.length++] = value;
    return this;
  }

  u2(value: number): this {
    return this.u1(value >>> 8).u1(value);
  }

  u4(...values: number[]): this {
    for (const value of values) this.u2(value >>> 16).u2(value);
    return this;
  }

  /** `count` little-endian values of `size` bytes each. */
  values(memory: Uint8Array, start: number, size: number, count = 1): this {
    if (size === 1) return this.bytes(memory.subarray(start, start + count));
    for (let at = start, end = start + size * count; at < end; at += size) {
      for (let byte = size - 1; byte >= 0; byte--) this.u1(memory[at + byte]);
    }
    return this;
  }

  /** Starts a record whose body has `length` bytes. */
  record(tag: number, length: number): this {
    this.endSegment();
    return this.u1(tag).u4(0, length);
  }

  /** Starts an item of the heap with `length` bytes after its tag. Small ones share a segment. */
  item(tag: number, length: number): this {
    const room = length + 16;
    if (this.length + room > BUFFER_BYTES) this.flush();
    if (room > BUFFER_BYTES) {
      this.record(RecordTag.HeapSegment, length + 1);
    } else if (this.segment === undefined) {
      this.record(RecordTag.HeapSegment, 0);
      this.segment = this.length - 4;
    }
    return this.u1(tag);
  }

  /** The identifier of a name. The first call writes a record, so it must not come in the middle of another. */
  name(text: string): number {
    let id = this.names.get(text);
    if (id === undefined) {
      // Odd, so that it is no object's.
      this.names.set(text, (id = this.names.size * 2 + 1));
      const bytes = new TextEncoder().encode(text);
      this.record(RecordTag.Utf8, ID_BYTES + bytes.length)
        .u4(id)
        .bytes(bytes);
    }
    return id;
  }

  flush(): void {
    this.endSegment();
    this.sink(this.buffer.subarray(0, this.length));
    this.length = 0;
  }

  private bytes(bytes: Uint8Array): this {
    if (this.length + bytes.length > BUFFER_BYTES) {
      this.flush();
      this.sink(bytes);
    } else {
      this.buffer.set(bytes, this.length);
      this.length += bytes.length;
    }
    return this;
  }

  private endSegment(): void {
    if (this.segment !== undefined) this.view.setUint32(this.segment, this.length - this.segment - 4);
    this.segment = undefined;
  }
}
