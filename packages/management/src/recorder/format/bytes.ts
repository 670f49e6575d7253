/** The first byte of a string says how the rest is written. */
const Encoding = { Null: 0, Empty: 1, Utf8: 3, Chars: 4 } as const;
const LAST_SHIFT = 56n;

const utf8 = new TextEncoder();

/** A buffer that grows, with the encodings of a recording. Fixed-width numbers are big-endian. */
export class Bytes {
  length = 0;
  private buffer = new Uint8Array(256);
  private view = new DataView(this.buffer.buffer);

  /** Valid until the next write. */
  get contents(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /** Gives a copy of the contents, and starts again. */
  take(): Uint8Array {
    const copy = this.buffer.slice(0, this.length);
    this.length = 0;
    return copy;
  }

  u1(value: number): this {
    const at = this.reserve(1);
    this.buffer[at] = value;
    return this;
  }

  u8(value: number | bigint): this {
    const at = this.reserve(8);
    this.view.setBigInt64(at, BigInt(value));
    return this;
  }

  float(value: number): this {
    const at = this.reserve(4);
    this.view.setFloat32(at, value);
    return this;
  }

  double(value: number): this {
    const at = this.reserve(8);
    this.view.setFloat64(at, value);
    return this;
  }

  /** LEB128 of a `long`, except that a ninth byte has eight bits. A fraction is dropped. */
  varint(value: number | bigint): this {
    if (typeof value === 'bigint') return this.wideVarint(value);
    let left = Math.trunc(value);
    if (left < 0 || left > Number.MAX_SAFE_INTEGER) return this.wideVarint(BigInt(left));
    for (; left >= 0x80; left = Math.floor(left / 0x80)) this.u1(0x80 | (left % 0x80));
    return this.u1(left);
  }

  string(text: string | undefined): this {
    if (!text) return this.u1(text === undefined ? Encoding.Null : Encoding.Empty);
    // UTF-8 has no place for half of a surrogate pair.
    if (/\p{Surrogate}/u.test(text)) {
      this.u1(Encoding.Chars).varint(text.length);
      for (let i = 0; i < text.length; i++) this.varint(text.charCodeAt(i));
      return this;
    }
    const bytes = utf8.encode(text);
    return this.u1(Encoding.Utf8).varint(bytes.length).append(bytes);
  }

  append(bytes: Uint8Array): this {
    const at = this.reserve(bytes.length);
    this.buffer.set(bytes, at);
    return this;
  }

  /** An event starts with its size, which counts its own bytes too. */
  event(body: Uint8Array): this {
    return this.varint(eventSize(body.length)).append(body);
  }

  private wideVarint(value: bigint): this {
    const bits = BigInt.asUintN(64, value);
    let shift = 0n;
    for (; shift < LAST_SHIFT && bits >> shift >= 0x80n; shift += 7n) this.u1(0x80 | Number((bits >> shift) & 0x7fn));
    return this.u1(Number(bits >> shift));
  }

  private reserve(count: number): number {
    const at = this.length;
    if ((this.length += count) <= this.buffer.length) return at;
    const larger = new Uint8Array(Math.max(this.length, 2 * this.buffer.length));
    larger.set(this.buffer);
    this.buffer = larger;
    this.view = new DataView(larger.buffer);
    return at;
  }
}

export function eventSize(bodyLength: number): number {
  let width = 1;
  while (bodyLength + width >= 0x80 ** width) width++;
  return bodyLength + width;
}
