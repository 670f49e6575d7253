// A snapshot's bytes. Stretches of zeros are left out, since the memory that it is copied to is zero already:
//   the number of segments
//   the address and the length of each segment
//   the segments, side by side
//   the image of the heap

export interface SnapshotContents {
  /** Copies the memory below the heap to the start of a memory that is all zeros. */
  copyNative(memory: Uint8Array): void;
  heap: Uint8Array;
}

const HEADER_WORDS = 1;
/** A shorter stretch is quicker to copy than to skip. */
const SHORTEST_GAP_WORDS = 512;

/** The start and the length in words of each. */
function segmentsOf(words: Uint32Array): number[] {
  const segments: number[] = [];
  for (let at = 0; at < words.length; at++) {
    if (words[at] === 0) continue;
    const start = at;
    let end = at;
    for (; at < words.length && at - end < SHORTEST_GAP_WORDS; at++) if (words[at] !== 0) end = at + 1;
    segments.push(start, end - start);
    at--;
  }
  return segments;
}

/** `native` starts and ends at a multiple of 4. */
export function encodeSnapshot(native: Uint8Array, heap: Uint8Array): Uint8Array {
  const source = new Uint32Array(native.buffer, native.byteOffset, native.length / 4);
  const segments = segmentsOf(source);
  let at = HEADER_WORDS + segments.length;
  const size = segments.reduce((sum, value, i) => sum + (i % 2) * value, at);
  const bytes = new Uint8Array(size * 4 + heap.length);
  const words = new Uint32Array(bytes.buffer, 0, size);
  words[0] = segments.length / 2;
  words.set(
    segments.map((value) => value * 4),
    HEADER_WORDS,
  );
  for (let i = 0; i < segments.length; at += segments[i + 1], i += 2) {
    words.set(source.subarray(segments[i], segments[i] + segments[i + 1]), at);
  }
  bytes.set(heap, size * 4);
  return bytes;
}

/** `bytes` starts at a multiple of 4. */
export function decodeSnapshot(bytes: Uint8Array): SnapshotContents {
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  const segments = words.subarray(HEADER_WORDS, HEADER_WORDS + 2 * words[0]);
  const start = (HEADER_WORDS + segments.length) * 4;
  let end = start;
  for (let i = 1; i < segments.length; i += 2) end += segments[i];
  return {
    copyNative(memory) {
      for (let i = 0, at = start; i < segments.length; i += 2) {
        memory.set(bytes.subarray(at, (at += segments[i + 1])), segments[i]);
      }
    },
    heap: bytes.subarray(end),
  };
}
