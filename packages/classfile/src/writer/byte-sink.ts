/** A growing run of big-endian bytes. */
export class ByteSink {
  readonly bytes: number[] = [];

  get length(): number {
    return this.bytes.length;
  }

  u1(value: number): this {
    this.bytes.push(fit(value, 0, 0xff));
    return this;
  }

  u2(value: number): this {
    this.bytes.push(fit(value, 0, 0xffff) >> 8, value & 0xff);
    return this;
  }

  s1(value: number): this {
    return this.u1(fit(value, -0x80, 0x7f) & 0xff);
  }

  s2(value: number): this {
    return this.u2(fit(value, -0x8000, 0x7fff) & 0xffff);
  }

  s4(value: number): this {
    return this.u2(fit(value, -0x80000000, 0x7fffffff) >>> 16).u2(value & 0xffff);
  }

  append(bytes: ArrayLike<number>): this {
    for (let i = 0; i < bytes.length; i++) this.bytes.push(bytes[i]);
    return this;
  }

  /** Writes a two-byte count, then each item. */
  table<T>(items: readonly T[], write: (item: T) => unknown): this {
    this.u2(items.length);
    for (const item of items) write(item);
    return this;
  }

  /** Writes a two-byte count, then that many two-byte values. */
  indexes(values: readonly number[]): this {
    return this.table(values, (value) => this.u2(value));
  }
}

function fit(value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new RangeError(`${value} does not fit a class-file item that holds ${min} to ${max}`);
}
