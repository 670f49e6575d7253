import fs from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { attempt, codeOf } from '../host/errors.ts';
import { FileType, OpenFile, Ready, type StandardStream, SystemError, WOULD_BLOCK } from '../host/index.ts';
import { load } from './lazy.ts';
import { IS_LINUX } from './libc.ts';
import { SeekableFile } from './node-file.ts';
import { PipeFile } from './pipe-file.ts';
import type { Resources } from './resources.ts';
import { StreamInput } from './stream-input.ts';

export function isTerminal(fd: number): boolean {
  return attempt(() => fs.fstatSync(fd).isCharacterDevice()) === true && load('node:tty').isatty(fd);
}

/** Wraps a descriptor that the VM has opened, or has inherited. */
export function wrapDescriptor(resources: Resources, fd: number, isReadable: boolean, appends = false): OpenFile {
  const type = fs.fstatSync(fd).mode & FileType.MASK;
  // An inherited output is a stream whatever the device, which spares loading `node:tty` to find out.
  const isStream =
    type === FileType.CharacterDevice
      ? fd === 1 || fd === 2 || isTerminal(fd)
      : type === FileType.Pipe || type === FileType.Socket;
  return isStream
    ? new PipeFile(resources, fd, type, isReadable, fd > 2)
    : new SeekableFile(resources, fd, type, appends);
}

/** Standard output or error, written through a descriptor of its own. */
export class ReopenedPipe extends PipeFile {
  /** The descriptor for child processes to inherit. */
  readonly original: number;

  constructor(resources: Resources, fd: number, original: number) {
    super(resources, fd, FileType.Pipe, false);
    this.original = original;
  }
}

export function inheritStream(resources: Resources, stream: StandardStream): OpenFile {
  // A second opening of a pipe can be non-blocking without changing the first, which other processes share.
  if (stream !== 0 && IS_LINUX && fs.fstatSync(stream).isFIFO()) {
    const fd = attempt(() => fs.openSync(`/proc/self/fd/${stream}`, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK));
    if (fd !== undefined) return new ReopenedPipe(resources, fd, stream);
  }
  return wrapDescriptor(resources, stream, stream === 0);
}

/** Blocks the whole process while a pipe is full. A stream that is closed or broken takes nothing. */
export function writeFully(fd: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(fd, bytes, done);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Standard input from a stream of the embedder's. */
export class ReadableFile extends OpenFile {
  private readonly input: StreamInput;

  constructor(stream: Readable) {
    super();
    this.input = new StreamInput(stream, undefined, () => this.notify());
  }

  override read(into: Uint8Array): number {
    return this.input.read(into);
  }

  override available(): number {
    return this.input.available();
  }

  override poll(): number {
    return this.input.isReady ? Ready.In : 0;
  }

  close(): void {
    this.input.setWanted(false);
  }

  protected override setWatched(isWatched: boolean): void {
    this.input.setWanted(isWatched);
  }
}

/** Standard output or error to a stream of the embedder's, which the VM never ends. */
export class WritableFile extends OpenFile {
  readonly stream: Writable;
  private readonly wake = (): void => this.notify();

  constructor(stream: Writable) {
    super();
    this.stream = stream;
  }

  override write(bytes: Uint8Array): number {
    if (!this.stream.writable) throw new SystemError('EPIPE');
    if (this.stream.writableNeedDrain) return WOULD_BLOCK;
    this.stream.write(Buffer.from(bytes));
    return bytes.length;
  }

  override poll(): number {
    return this.stream.writableNeedDrain ? 0 : Ready.Out;
  }

  close(): void {
    this.setWatched(false);
  }

  protected override setWatched(isWatched: boolean): void {
    for (const event of ['drain', 'close']) this.stream[isWatched ? 'on' : 'off'](event, this.wake);
  }
}
