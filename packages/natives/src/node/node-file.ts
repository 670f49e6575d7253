import fs from 'node:fs';
import { attempt, codeOf } from '../host/errors.ts';
import {
  type ExtendedAttributes,
  type FileStatus,
  FileType,
  type LockKind,
  type MapMode,
  type Mapping,
  OpenFile,
  SystemError,
  type Transfer,
} from '../host/index.ts';
import { IS_LINUX } from './libc.ts';
import type { Resources } from './resources.ts';

/** Not `performance.now`, whose first use loads a dozen of Node's modules. */
const milliseconds = (): number => process.uptime() * 1000;

const F_SETLK = IS_LINUX ? 6 : 8;
const LOCK_TYPES = IS_LINUX ? { shared: 0, exclusive: 1, none: 2 } : { shared: 1, exclusive: 3, none: 2 };
const Protection = { Read: 1, ReadWrite: 3 } as const;
const MapFlag = { Shared: 1, Private: 2, Fixed: 0x10, Anonymous: IS_LINUX ? 0x20 : 0x1000 } as const;
const MS_SYNC = IS_LINUX ? 4 : 0x10;
const LARGEST_ATTRIBUTE = 65536;
/** A transfer of this size takes a millisecond or more even from the system's cache. */
const LARGE_TRANSFER = 4 * 2 ** 20;
/** A call that takes this many milliseconds has waited for a disk. Its file then counts as slow for ten times as long. */
const STALL = 20;
const STALL_FACTOR = 10;
const NANOSECONDS = 1_000_000_000n;

/** Undefined unless Node can set these times exactly: it takes seconds as a double, and none before 1970. */
export function wholeSeconds(...times: bigint[]): number[] | undefined {
  if (times.some((time) => time < 0n || time % NANOSECONDS !== 0n)) return undefined;
  return times.map((time) => Number(time / NANOSECONDS));
}

/** An array of `struct timespec`. */
export function timespecs(...times: bigint[]): BigInt64Array {
  return BigInt64Array.from(
    times.flatMap((time) => {
      const fraction = ((time % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
      return [(time - fraction) / NANOSECONDS, fraction];
    }),
  );
}

/** Anything that has a descriptor of the operating system. */
export abstract class NodeFile extends OpenFile {
  readonly fd: number;
  protected readonly resources: Resources;
  private readonly fileType: number;
  /** The calls in progress on Node's threads. The descriptor's number must not be used again until they end. */
  private pending = 0;
  private closesLater = false;

  constructor(resources: Resources, fd: number, type: number) {
    super();
    this.resources = resources;
    this.fd = fd;
    this.fileType = type;
    resources.open.add(this);
  }

  override get type(): number {
    return this.fileType;
  }

  override status(): FileStatus {
    return fs.fstatSync(this.fd, { bigint: true });
  }

  override force(withMetadata: boolean): Promise<void> {
    const sync = withMetadata ? fs.fsync : fs.fdatasync;
    return this.inBackground((done) => sync(this.fd, (error) => done(error, undefined)));
  }

  override setMode(mode: number): void {
    fs.fchmodSync(this.fd, mode);
  }

  override setOwner(user: number, group: number): void {
    fs.fchownSync(this.fd, user, group);
  }

  override setTimes(accessed: bigint, modified: bigint): void {
    const seconds = wholeSeconds(accessed, modified);
    if (seconds) fs.futimesSync(this.fd, seconds[0], seconds[1]);
    else this.resources.libc.call('futimens', this.fd, timespecs(accessed, modified));
  }

  /** The process's standard streams outlive the VM. */
  close(): void {
    if (!this.resources.open.delete(this) || this.fd <= 2) return;
    if (this.pending > 0) this.closesLater = true;
    else fs.closeSync(this.fd);
  }

  protected inBackground<T>(start: (done: (error: Error | null, result: T) => void) => void): Promise<T> {
    this.pending++;
    return new Promise<T>((resolve, reject) =>
      start((error, result) => (error ? reject(error) : resolve(result))),
    ).finally(() => {
      if (--this.pending === 0 && this.closesLater) attempt(() => fs.closeSync(this.fd));
    });
  }
}

/** A file, a directory, or a device that never makes a reader wait. */
export class SeekableFile extends NodeFile {
  /** Whether each write waits for the disk. */
  isSynchronous = false;
  private readonly appends: boolean;
  private slowUntil = 0;
  /** Node has no `lseek`, so the position is kept here. */
  private offset = 0;
  /** Until the first seek the system's own position serves, which an inherited file shares with other processes. */
  private isSequential = true;

  constructor(resources: Resources, fd: number, type: number, appends: boolean) {
    super(resources, fd, type);
    this.appends = appends;
  }

  override get isAppending(): boolean {
    return this.appends;
  }

  override read(into: Uint8Array, position?: number): number {
    const start = milliseconds();
    const count = fs.readSync(this.fd, into, 0, into.length, this.placeOf(position));
    return this.finish(start, count, position);
  }

  override write(bytes: Uint8Array, position?: number): number {
    const start = milliseconds();
    const count = fs.writeSync(this.fd, bytes, 0, bytes.length, this.placeOf(position));
    return this.finish(start, count, position);
  }

  override isSlow(kind: Transfer, length: number): boolean {
    if (this.slowUntil !== 0 && this.slowUntil < milliseconds()) this.slowUntil = 0;
    return length >= LARGE_TRANSFER || this.slowUntil !== 0 || (kind === 'write' && this.isSynchronous);
  }

  override async transfer(kind: Transfer, bytes: Uint8Array, position?: number): Promise<number> {
    const place = this.placeOf(position);
    let count = 0;
    // Another thread's write may come before this one ends, and must go after it.
    if (position === undefined) this.offset += bytes.length;
    try {
      count = await this.inBackground<number>((done) =>
        kind === 'read'
          ? fs.read(this.fd, bytes, 0, bytes.length, place, done)
          : fs.write(this.fd, bytes, 0, bytes.length, place, done),
      );
    } finally {
      if (position === undefined) this.offset = Math.max(this.offset - bytes.length + count, 0);
    }
    return count;
  }

  override available(): number {
    return Math.max(fs.fstatSync(this.fd).size - this.offset, 0);
  }

  override position(): number {
    return this.offset;
  }

  override seek(position: number): void {
    if (position < 0) throw new SystemError('EINVAL');
    if (position !== this.offset) this.isSequential = false;
    this.offset = Math.min(position, Number.MAX_SAFE_INTEGER);
  }

  override truncate(size: number): void {
    if (size < 0 || !Number.isSafeInteger(size)) throw new SystemError('EINVAL');
    fs.ftruncateSync(this.fd, size);
  }

  override tryLock(kind: LockKind, position: bigint, length: bigint): boolean {
    const flock = new DataView(new ArrayBuffer(32));
    const [type, start] = IS_LINUX ? [0, 8] : [20, 0];
    flock.setInt16(type, LOCK_TYPES[kind], true);
    flock.setBigInt64(start, position, true);
    flock.setBigInt64(start + 8, length, true);
    try {
      this.resources.libc.call('fcntl', this.fd, F_SETLK, 'void *', new Uint8Array(flock.buffer));
      return true;
    } catch (error) {
      if (codeOf(error) === 'EAGAIN' || codeOf(error) === 'EACCES') return false;
      throw error;
    }
  }

  /** The file's pages take the place of the memory's own. */
  override map(memory: Uint8Array, position: number, mode: MapMode): Mapping {
    if (this.type === FileType.Directory) throw new SystemError('ENODEV');
    const { libc, open } = this.resources;
    const protection = mode === 'read' ? Protection.Read : Protection.ReadWrite;
    const sharing = mode === 'private' ? MapFlag.Private : MapFlag.Shared;
    const blank = MapFlag.Private | MapFlag.Anonymous | MapFlag.Fixed;
    libc.call('mmap', memory, memory.length, protection, sharing | MapFlag.Fixed, this.fd, position);
    const mapping = {
      force: () => libc.callInBackground('msync', memory, memory.length, MS_SYNC),
      unmap: () => mapping.close(),
      close: () =>
        void (open.delete(mapping) && libc.call('mmap', memory, memory.length, Protection.ReadWrite, blank, -1, 0)),
    };
    open.add(mapping);
    return mapping;
  }

  override extendedAttributes(): ExtendedAttributes {
    if (!IS_LINUX) throw new SystemError('ENOTSUP');
    const { fd } = this;
    const { libc } = this.resources;
    const buffer = Buffer.allocUnsafe(LARGEST_ATTRIBUTE);
    return {
      list: () =>
        buffer
          .toString('utf8', 0, libc.call('flistxattr', fd, buffer, buffer.length))
          .split('\0')
          .slice(0, -1),
      get: (name) => buffer.subarray(0, libc.call('fgetxattr', fd, name, buffer, buffer.length)),
      set: (name, value) => void libc.call('fsetxattr', fd, name, value, value.length, 0),
      remove: (name) => void libc.call('fremovexattr', fd, name),
    };
  }

  private placeOf(position: number | undefined): number | null {
    return position ?? (this.isSequential ? null : this.offset);
  }

  private finish(start: number, count: number, position: number | undefined): number {
    const now = milliseconds();
    if (now - start >= STALL) this.slowUntil = now + (now - start) * STALL_FACTOR;
    if (position === undefined) this.offset += count;
    return count;
  }
}
