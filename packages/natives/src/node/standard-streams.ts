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

const DEV_TTY = 0x500;
const MSG_DONTWAIT = 0x40;
/** What an empty socket takes without waiting, and what each write costs of that besides its bytes. */
const SURE_ROOM = 64 * 1024;
const BYTES_PER_WRITE = 768;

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

  constructor(resources: Resources, fd: number, type: number, original: number) {
    super(resources, fd, type, false);
    this.original = original;
  }
}

/** A socket cannot be opened again, but each `send` can refuse to wait. That needs koffi, so a brief output does without. */
class InheritedSocket extends PipeFile {
  private room = SURE_ROOM;
  private canSend: boolean | undefined;

  protected override writeNow(bytes: Uint8Array): number {
    const { libc } = this.resources;
    this.room -= bytes.length + BYTES_PER_WRITE;
    if (this.room >= 0 || !(this.canSend ??= libc.isAvailable())) return super.writeNow(bytes);
    return libc.call('send', this.fd, bytes, bytes.length, MSG_DONTWAIT);
  }
}

/** By Linux's numbers of devices: a console or serial line, or the program's side of a pseudo-terminal. */
function isTerminalDevice(device: number): boolean {
  const major = (device >>> 8) & 0xfff;
  return major === 4 || (major >= 136 && major <= 143) || device === DEV_TTY;
}

export function inheritStream(resources: Resources, stream: StandardStream): OpenFile {
  if (stream === 0 || !IS_LINUX) return wrapDescriptor(resources, stream, stream === 0);
  const { mode, rdev } = fs.fstatSync(stream);
  const type = mode & FileType.MASK;
  if (type === FileType.Socket) return new InheritedSocket(resources, stream, type, false);
  // A second opening can be non-blocking without changing the first, which other processes share.
  if (type === FileType.Pipe || (type === FileType.CharacterDevice && isTerminalDevice(rdev))) {
    const { O_WRONLY, O_NONBLOCK, O_NOCTTY } = fs.constants;
    const fd = attempt(() => fs.openSync(`/proc/self/fd/${stream}`, O_WRONLY | O_NONBLOCK | O_NOCTTY));
    if (fd !== undefined) return new ReopenedPipe(resources, fd, type, stream);
  }
  return wrapDescriptor(resources, stream, false);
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
