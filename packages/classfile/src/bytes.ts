// Big-endian reads. They check no bounds: a byte past the end reads as zero.

export function u2(bytes: Uint8Array, offset: number): number {
  return (bytes[offset] << 8) | bytes[offset + 1];
}

export function s2(bytes: Uint8Array, offset: number): number {
  return ((bytes[offset] << 24) >> 16) | bytes[offset + 1];
}

export function s4(bytes: Uint8Array, offset: number): number {
  return (bytes[offset] << 24) | (bytes[offset + 1] << 16) | (bytes[offset + 2] << 8) | bytes[offset + 3];
}

export function u4(bytes: Uint8Array, offset: number): number {
  return s4(bytes, offset) >>> 0;
}

/** Reads a two-byte count at `offset`, then that many records of `size` bytes. */
export function readTable<T>(bytes: Uint8Array, offset: number, size: number, read: (offset: number) => T): T[] {
  const records: T[] = [];
  for (let left = u2(bytes, offset), at = offset + 2; left > 0; left--, at += size) records.push(read(at));
  return records;
}

/** Reads a two-byte count at `offset`, then that many constant-pool indexes. */
export function readIndexes(bytes: Uint8Array, offset: number): number[] {
  return readTable(bytes, offset, 2, (at) => u2(bytes, at));
}
