import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { codeOf } from '../host/errors.ts';
import { FileType, Ready, SystemError, WOULD_BLOCK } from '../host/index.ts';
import { load } from './lazy.ts';
import { NodeFile } from './node-file.ts';
import type { Resources } from './resources.ts';
import { StreamInput } from './stream-input.ts';

/** How often a full pipe is tried again at once, before trying only every few milliseconds. */
const EAGER_RETRIES = 50;
const RETRY_MILLISECONDS = 2;

/** A pipe, a terminal or an inherited socket. A write is never buffered, so none is lost however the process ends. */
export class PipeFile extends NodeFile {
  private readonly isReadable: boolean;
  private stream: Readable | undefined;
  private reader: StreamInput | undefined;
  private isFull = false;
  private retries = 0;
  /** A named pipe reads as ended until its first writer comes, which only waiting for it tells apart. */
  private readonly awaitsWriter: boolean;

  constructor(resources: Resources, fd: number, type: number, isReadable: boolean, awaitsWriter = false) {
    super(resources, fd, type);
    this.isReadable = isReadable;
    this.awaitsWriter = awaitsWriter;
  }

  private get input(): StreamInput {
    if (!this.isReadable) throw new SystemError('EBADF');
    if (this.reader) return this.reader;
    const { fd } = this;
    const isTerminal = this.type === FileType.CharacterDevice;
    if (fd === 0) this.stream = process.stdin;
    else if (isTerminal) this.stream = new (load('node:tty').ReadStream)(fd);
    else this.stream = new (load('node:net').Socket)({ fd, readable: true, writable: false });
    // Node opens a terminal anew, and a child that inherits standard input makes it blocking again.
    const direct = fd === 0 || isTerminal || this.awaitsWriter ? undefined : fd;
    return (this.reader = new StreamInput(this.stream, direct, () => this.notify()));
  }

  override read(into: Uint8Array, position?: number): number {
    if (position !== undefined) throw new SystemError('ESPIPE');
    return this.input.read(into);
  }

  override available(): number {
    return this.input.available();
  }

  override write(bytes: Uint8Array, position?: number): number {
    if (position !== undefined) throw new SystemError('ESPIPE');
    try {
      const count = this.writeNow(bytes);
      this.retries = 0;
      return count;
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
    }
    // Node cannot say when a descriptor has room, except by taking the bytes.
    const retry = (): void => ((this.isFull = false), this.notify());
    if (!this.isFull && this.retries++ < EAGER_RETRIES) setImmediate(retry);
    else if (!this.isFull) setTimeout(retry, RETRY_MILLISECONDS);
    this.isFull = true;
    return WOULD_BLOCK;
  }

  override poll(): number {
    return (this.reader?.isReady ? Ready.In : 0) | (this.isFull ? 0 : Ready.Out);
  }

  override close(): void {
    this.reader?.setWanted(false);
    if (!this.stream || this.fd === 0) return super.close();
    this.resources.open.delete(this);
    this.stream.destroy();
  }

  protected writeNow(bytes: Uint8Array): number {
    return fs.writeSync(this.fd, bytes);
  }

  protected override setWatched(isWatched: boolean): void {
    if (this.isReadable) this.input.setWanted(isWatched);
  }
}
