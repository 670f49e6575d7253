import fs from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { ByteQueue } from '../byte-queue.ts';
import { codeOf } from '../errors.ts';
import { WOULD_BLOCK } from '../index.ts';

const READ_AHEAD = 65536;
/** More than a pipe or a socket holds. */
const MOST_GATHERED = 4 * 2 ** 20;
/** A stream that gives nothing for this many milliseconds has nothing left. */
const QUIET = 50;
const GATHERINGS = 4;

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
  private room = READ_AHEAD;

  /** `fd` is the stream's non-blocking descriptor. With it, `read` and `available` need not wait for the event loop. */
  constructor(stream: Readable, fd: number | undefined, notify: () => void, edit = (bytes: Uint8Array) => bytes) {
    this.stream = stream.pause();
    this.fd = fd;
    stream.on('data', (chunk: Uint8Array | string) => {
      const bytes = edit(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
      if (bytes.length > 0) this.queue.push(bytes);
      if (!this.mayFlow) stream.pause();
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
    if (this.mayFlow) this.stream.resume();
    else this.stream.pause();
  }

  /** Resolves once `available` can tell of all that has been written so far. Another writer may keep it from ending. */
  async gather(): Promise<void> {
    if (this.fd !== undefined) return;
    const { stream } = this;
    this.room = MOST_GATHERED;
    stream.resume();
    for (let tries = 0, size = -1; tries < GATHERINGS && size !== this.queue.size; tries++) {
      if (this.hasEnded || stream.destroyed) return;
      size = this.queue.size;
      await new Promise<void>((resolve) => {
        const done = (): void => (clearTimeout(timer), stream.off('end', done), resolve());
        // Timers run before the poll for input, however long Java has kept the thread.
        const timer = setTimeout(() => setImmediate(done), QUIET);
        stream.once('end', done);
      });
    }
  }

  /** All that Java has not read goes to `to` instead, up to the end. */
  divert(to: Writable): void {
    const unread = new Uint8Array(this.queue.size);
    this.queue.take(unread);
    if (unread.length > 0) to.write(unread);
    if (this.hasEnded) to.end();
    else this.stream.removeAllListeners('data').pipe(to);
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

  private get mayFlow(): boolean {
    return (this.isWanted || this.room > READ_AHEAD) && this.queue.size < this.room;
  }

  /** What the stream has buffered comes before what the descriptor holds. Reading it emits it. */
  private drainStream(): void {
    while (this.stream.readableLength > 0 && this.stream.read() !== null);
    // A program may ask again and again without ever waiting.
    if (this.fd === undefined && this.queue.size === 0) this.stream.resume();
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
