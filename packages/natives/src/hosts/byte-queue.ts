/** Smaller chunks are joined, since each costs the engine some hundred bytes. */
const SMALL_CHUNK = 1024;

/** Bytes that have arrived and have not been read. */
export class ByteQueue {
  size = 0;
  private readonly chunks: Uint8Array[] = [];

  /** The queue keeps `chunk` itself. */
  push(chunk: Uint8Array): void {
    this.size += chunk.length;
    const last = this.chunks.at(-1);
    if (!last || last.length + chunk.length > SMALL_CHUNK) return void this.chunks.push(chunk);
    const joined = new Uint8Array(last.length + chunk.length);
    joined.set(last);
    joined.set(chunk, last.length);
    this.chunks[this.chunks.length - 1] = joined;
  }

  /** Moves as many bytes as fit, and returns their count. */
  take(into: Uint8Array): number {
    let count = 0;
    while (count < into.length && this.chunks.length > 0) {
      const part = this.chunks[0].subarray(0, into.length - count);
      into.set(part, count);
      count += part.length;
      if (part.length === this.chunks[0].length) this.chunks.shift();
      else this.chunks[0] = this.chunks[0].subarray(part.length);
    }
    this.size -= count;
    return count;
  }
}
