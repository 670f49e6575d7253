import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { attempt, codeOf } from '../errors.ts';
import { FileType, Ready, SystemError, WOULD_BLOCK } from '../index.ts';
import { load } from './lazy.ts';
import { type Linux, MSG_DONTWAIT } from './linux.ts';
import { NodeFile } from './node-file.ts';
import { polledStream } from './polled-stream.ts';
import { Readiness } from './poller.ts';
import type { Resources } from './resources.ts';
import { StreamInput } from './stream-input.ts';
import { IS_NODE } from './system.ts';
import { edited } from './terminal.ts';
import { WriteRetry } from './write-retry.ts';

/**
 * A pipe, a terminal or an inherited socket. A write is never buffered, so none is lost however the process ends. With
 * Linux's calls neither is a read, so another process goes on from where Java stopped.
 */
export class PipeFile extends NodeFile {
  private readonly isReadable: boolean;
  /** Null where there is no poller. */
  private direct: { linux: Linux; readiness: Readiness } | null | undefined;
  private stream: Readable | undefined;
  private reader: StreamInput | undefined;
  private readonly retry = new WriteRetry(() => this.notify());
  /** A named pipe reads as ended until its first writer comes, which only waiting for it tells apart. */
  private readonly awaitsWriter: boolean;

  constructor(resources: Resources, fd: number, type: number, isReadable: boolean, awaitsWriter = false) {
    super(resources, fd, type);
    this.isReadable = isReadable;
    this.awaitsWriter = awaitsWriter;
  }

  /** Found when it first reads or waits, so that plain output loads nothing. */
  private get system(): { linux: Linux; readiness: Readiness } | null {
    if (this.direct !== undefined) return this.direct;
    const poller = this.resources.linux && attempt(() => this.resources.poller);
    const readiness = poller && new Readiness(poller, this.fd, () => this.notify());
    return (this.direct = readiness ? { linux: poller.linux, readiness } : null);
  }

  private get input(): StreamInput {
    if (this.reader) return this.reader;
    const { fd } = this;
    const isTerminal = this.type === FileType.CharacterDevice;
    if (fd === 0) this.stream = process.stdin;
    else if (isTerminal) this.stream = new (load('node:tty').ReadStream)(fd);
    else if (!IS_NODE) this.stream = polledStream(fd);
    else this.stream = new (load('node:net').Socket)({ fd, readable: true, writable: false });
    // Node opens a terminal anew, and a child that inherits standard input makes it blocking again.
    const direct = fd === 0 || isTerminal || this.awaitsWriter ? undefined : fd;
    return (this.reader = new StreamInput(this.stream, direct, () => this.notify(), fd === 0 ? edited : undefined));
  }

  override read(into: Uint8Array, position?: number): number {
    if (position !== undefined) throw new SystemError('ESPIPE');
    if (!this.isReadable) throw new SystemError('EBADF');
    const linux = this.system?.linux;
    if (!linux) return this.input.read(into);
    if (this.type === FileType.Socket) {
      return linux.transfer('recvfrom', this.fd, into, into.length, MSG_DONTWAIT, null, null);
    }
    const isReady = (linux.poll(this.fd) & ~Ready.Out) !== 0;
    return isReady ? linux.transfer('read', this.source, into, into.length) : WOULD_BLOCK;
  }

  override available(): number {
    if (!this.isReadable) throw new SystemError('EBADF');
    return this.system?.linux.available(this.fd) ?? this.input.available();
  }

  override write(bytes: Uint8Array, position?: number): number {
    if (position !== undefined) throw new SystemError('ESPIPE');
    try {
      const count = this.writeNow(bytes);
      this.retry.reset();
      return count;
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
    }
    if (!this.system) this.retry.schedule();
    return WOULD_BLOCK;
  }

  override poll(): number {
    if (this.direct) return this.direct.linux.poll(this.fd);
    return (this.reader?.isReady ? Ready.In : 0) | (this.retry.isWaiting ? 0 : Ready.Out);
  }

  override close(): void {
    this.direct?.readiness.end();
    this.reader?.setWanted(false);
    if (!this.stream || this.fd === 0) return super.close();
    this.resources.open.delete(this);
    this.stream.destroy();
  }

  /** What to read once the descriptor has polled as ready. */
  protected get source(): number {
    return this.fd;
  }

  protected writeNow(bytes: Uint8Array): number {
    return fs.writeSync(this.fd, bytes);
  }

  protected override setWatched(isWatched: boolean): void {
    if (this.system) this.system.readiness.setWanted(isWatched);
    else if (this.isReadable) this.input.setWanted(isWatched);
  }
}
