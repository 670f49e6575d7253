import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { ByteQueue } from '../byte-queue.ts';
import { codeOf } from '../errors.ts';
import { WOULD_BLOCK } from '../index.ts';

const READ_AHEAD = 65536;

/**
 * Reads a stream of Node without waiting. The stream flows only while someone waits for it, so input that the program
 * never asks for is left for other processes.
 */
export class StreamInput {
  private readonly queue = new ByteQueue();
  private readonly stream: Readable;
  private readonly fd: number | undefined;
  private hasEnded = false;
  private isWanted = false;
  private error: unknown;

  /** `fd` is the stream's non-blocking descriptor. With it, `read` and `available` need not wait for the event loop. */
  constructor(stream: Readable, fd: number | undefined, notify: () => void) {
    this.stream = stream.pause();
    this.fd = fd;
    stream.on('data', (chunk: Uint8Array | string) => {
      this.queue.push(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
      if (this.queue.size >= READ_AHEAD) stream.pause();
      notify();
    });
    stream.on('end', () => ((this.hasEnded = true), notify()));
    stream.on('error', (error) => ((this.error = error), (this.hasEnded = true), notify()));
  }

  get isReady(): boolean {
    return this.queue.size > 0 || this.hasEnded;
  }

  setWanted(isWanted: boolean): void {
    this.isWanted = isWanted;
    if (isWanted && this.queue.size < READ_AHEAD) this.stream.resume();
    else this.stream.pause();
  }

  read(into: Uint8Array): number {
    this.drainStream();
    if (this.queue.size > 0) {
      const count = this.queue.take(into);
      if (this.isWanted) this.setWanted(true);
      return count;
    }
    const count = this.readDirectly(into);
    if (count > 0 || !this.hasEnded) return count;
    const { error } = this;
    this.error = undefined;
    if (error) throw error;
    return 0;
  }

  available(): number {
    this.drainStream();
    if (this.queue.size === 0 && this.fd !== undefined && !this.hasEnded) {
      const chunk = Buffer.allocUnsafe(READ_AHEAD);
      const count = this.readDirectly(chunk);
      if (count > 0) this.queue.push(chunk.subarray(0, count));
    }
    return this.queue.size;
  }

  /** What the stream has buffered comes before what the descriptor holds. Reading it emits it. */
  private drainStream(): void {
    while (this.stream.readableLength > 0 && this.stream.read() !== null);
  }

  private readDirectly(into: Uint8Array): number {
    if (this.fd === undefined || this.hasEnded || this.stream.destroyed) return WOULD_BLOCK;
    try {
      const count = fs.readSync(this.fd, into, 0, into.length, null);
      this.hasEnded = count === 0;
      return count;
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') [this.error, this.hasEnded] = [error, true];
      return WOULD_BLOCK;
    }
  }
}
