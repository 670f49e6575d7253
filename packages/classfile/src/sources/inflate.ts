import { Z_FINISH, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit2 } from 'pako';

/** RFC 1951 spends at least two bits on 258 bytes. */
const MAX_RATIO = 1032;
const MAX_SIZE = 2 ** 31 - 1;

/** Inflates to exactly `size` bytes, or returns undefined: a forged size cannot make it take more memory than the data could fill. */
export function inflateExactly(input: Uint8Array, size: number, format: 'zlib' | 'raw'): Uint8Array | undefined {
  if (size > Math.min(input.length * MAX_RATIO, MAX_SIZE)) return undefined;
  const stream = new ZStream();
  stream.input = input;
  stream.avail_in = input.length;
  stream.output = new Uint8Array(size);
  stream.avail_out = size;
  zlibInflateInit2(stream, format === 'raw' ? -15 : 15);
  return zlibInflate(stream, Z_FINISH) === Z_STREAM_END && stream.avail_out === 0 ? stream.output : undefined;
}
