import fs from 'node:fs';
import { devNull } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { attempt, codeOf } from '../errors.ts';
import { FileType, OpenFile, Ready, type StandardStream, SystemError, WOULD_BLOCK } from '../index.ts';
import { load } from './lazy.ts';
import { IS_LINUX, IS_WINDOWS } from './system.ts';
import { MSG_DONTWAIT } from './linux.ts';
import { SeekableFile } from './node-file.ts';
import { PipeFile } from './pipe-file.ts';
import type { Resources } from './resources.ts';
import { StreamInput } from './stream-input.ts';

const DEV_TTY = 0x500;
const PIPE_BUF = 4096;
/** What an empty socket or pipe takes without waiting, and what each write costs of that besides its bytes. */
const SURE_ROOM = 40 * 1024;
const BYTES_PER_WRITE = 768;
/** After this many seconds, loading koffi no longer slows a start. */
const START_UP = 1;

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

  override shareDescriptor(): number {
    return this.original;
  }
}

/** A blocking descriptor that others share. To write without waiting needs koffi, so a brief output does without. */
abstract class SharedStream extends PipeFile {
  private room = SURE_ROOM;

  protected override writeNow(bytes: Uint8Array): number {
    this.room -= bytes.length + BYTES_PER_WRITE;
    const isBrief = this.room >= 0 && process.uptime() < START_UP;
    return (isBrief ? undefined : this.writeWithoutWaiting(bytes)) ?? super.writeNow(bytes);
  }

  /** Undefined if there is no way to. */
  protected abstract writeWithoutWaiting(bytes: Uint8Array): number | undefined;
}

/** A socket cannot be opened again, but each `send` can refuse to wait. */
class InheritedSocket extends SharedStream {
  private canSend: boolean | undefined;

  protected writeWithoutWaiting(bytes: Uint8Array): number | undefined {
    const { libc } = this.resources;
    if (!(this.canSend ??= libc.isAvailable())) return undefined;
    return libc.call('send', this.fd, bytes, bytes.length, MSG_DONTWAIT);
  }
}

/** Nor can another user's pipe, which a program gets from `su` or `sudo`. One that polls as ready has a page free. */
class ForeignPipe extends SharedStream {
  protected writeWithoutWaiting(bytes: Uint8Array): number | undefined {
    const { linux } = this.resources;
    if (!linux) return undefined;
    if ((linux.poll(this.fd) & ~Ready.In) === 0) throw new SystemError('EAGAIN');
    return fs.writeSync(this.fd, bytes.subarray(0, PIPE_BUF));
  }
}

/** By Linux's numbers of devices: a console or serial line, or the program's side of a pseudo-terminal. */
function isTerminalDevice(device: number): boolean {
  const major = (device >>> 8) & 0xfff;
  return major === 4 || (major >= 136 && major <= 143) || device === DEV_TTY;
}

/** A second opening of a pipe or a terminal can be non-blocking without changing the first, which others share. */
function reopen(stream: StandardStream): number | undefined {
  const { mode, rdev } = fs.fstatSync(stream);
  const type = mode & FileType.MASK;
  if (type !== FileType.Pipe && !(type === FileType.CharacterDevice && isTerminalDevice(rdev))) return undefined;
  const { O_RDONLY, O_WRONLY, O_NONBLOCK, O_NOCTTY } = fs.constants;
  const flags = (stream === 0 ? O_RDONLY : O_WRONLY) | O_NONBLOCK | O_NOCTTY;
  return attempt(() => fs.openSync(`/proc/self/fd/${stream}`, flags));
}

/** Standard input. Another reader, such as a child, may take what has just polled as ready. */
class InheritedInput extends PipeFile {
  private reopened: number | undefined;

  override close(): void {
    if (this.reopened) fs.closeSync(this.reopened);
    this.reopened = 0;
    super.close();
  }

  protected override get source(): number {
    return (this.reopened ??= reopen(0) ?? 0);
  }
}

/** A standard stream that is a file. Other processes go on from where Java leaves it. */
class InheritedFile extends SeekableFile {
  override sharesPosition = true;

  /** The class library starts from a snapshot, and so cannot have learnt that `>>` opened the file. */
  override position(): number {
    return this.fd !== 0 && this.resources.linux?.isAppending(this.fd) ? Number(this.status().size) : super.position();
  }
}

/** A console of Windows would read bytes by its code page. Node's stream gives it text, and waits until it is shown. */
function writeToConsole(fd: number, bytes: Uint8Array): number {
  (fd === 1 ? process.stdout : process.stderr).write(Buffer.from(bytes));
  return bytes.length;
}

class WindowsConsole extends PipeFile {
  protected override writeNow(bytes: Uint8Array): number {
    return writeToConsole(this.fd, bytes);
  }
}

/** A handle that is only for writing need not say what it names. */
function inheritOnWindows(resources: Resources, stream: StandardStream): OpenFile {
  if (stream === 0 && attempt(() => fs.fstatSync(0))) return wrapDescriptor(resources, 0, true);
  return isTerminal(stream)
    ? new WindowsConsole(resources, stream, FileType.CharacterDevice, false)
    : new PipeFile(resources, stream, FileType.Pipe, stream === 0);
}

export function inheritStream(resources: Resources, stream: StandardStream): OpenFile {
  if (IS_WINDOWS) return inheritOnWindows(resources, stream);
  const type = IS_LINUX ? fs.fstatSync(stream).mode & FileType.MASK : undefined;
  if (type === FileType.Regular) return new InheritedFile(resources, stream, type, false);
  if (type === FileType.Socket) return new InheritedSocket(resources, stream, type, stream === 0);
  if (stream === 0 && (type === FileType.Pipe || (type && isTerminal(0)))) {
    return new InheritedInput(resources, stream, type, true);
  }
  const fd = type && stream !== 0 ? reopen(stream) : undefined;
  if (type && fd) return new ReopenedPipe(resources, fd, type, stream);
  if (type === FileType.Pipe) return new ForeignPipe(resources, stream, type, false);
  return wrapDescriptor(resources, stream, stream === 0);
}

/** As on HotSpot, the null device takes its place, so that no later file gets its number. */
export function closeStream({ linux }: Resources, stream: StandardStream): void {
  const fd = attempt(() => fs.openSync(devNull, 'r+'));
  if (fd === undefined) return;
  linux?.call('dup3', fd, stream, 0);
  fs.closeSync(fd);
  if (linux) return;
  fs.closeSync(stream);
  // A new descriptor gets the lowest free number.
  fs.openSync(devNull, 'r+');
}

/** Blocks the whole process while a pipe is full. A stream that is closed or broken takes nothing. */
export function writeFully(fd: number, bytes: Uint8Array): void {
  if (IS_WINDOWS && isTerminal(fd)) return void writeToConsole(fd, bytes);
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
  protected readonly input: StreamInput;

  /** `fd` is as for {@link StreamInput}. */
  constructor(stream: Readable, fd?: number) {
    super();
    this.input = new StreamInput(stream, fd, () => this.notify());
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
