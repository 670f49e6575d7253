import fs from 'node:fs';
import { promisify } from 'node:util';
import { attempt, codeOf } from '../errors.ts';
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
} from '../index.ts';
import { attributeBuffer, attributeNames, F_OFD_SETLK, flockOf, timespecs, nodeTimes } from './file-arguments.ts';
import { canAffordThread, milliseconds, noteCall, onThread } from './file-threads.ts';
import { IS_LINUX } from './system.ts';
import { LockClaims } from './lock-claims.ts';
import { mapFile } from './mapped-file.ts';
import { isRemoteFile } from './mounts.ts';
import type { Resources } from './resources.ts';
import { hasWin32 } from './win32.ts';
import { lockOnWindows } from './windows-locks.ts';

/** A transfer of this size takes a millisecond or more even from the system's cache. */
const LARGE_TRANSFER = 4 * 2 ** 20;
/** A copy may start anywhere, and this is the least that the VM aligns to. */
const COPY_ALIGNMENT = 4096;
const Whence = { Start: 0, Current: 1 } as const;

export function checkedSize(size: number): number {
  if (size < 0 || !Number.isSafeInteger(size)) throw new SystemError('EINVAL');
  return size;
}

/** What a failure to lock means, unless it is thrown on. */
export function refusedLock(error: unknown): false {
  if (codeOf(error) === 'EAGAIN' || codeOf(error) === 'EACCES') return false;
  throw error;
}

/** Anything that has a descriptor of the operating system. */
export abstract class NodeFile extends OpenFile {
  readonly fd: number;
  protected readonly resources: Resources;
  /** How many calls on Node's threads are known to be waiting. */
  protected overdue = 0;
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

  override shareDescriptor(): number {
    return this.fd;
  }

  override status(): FileStatus {
    return fs.fstatSync(this.fd, { bigint: true });
  }

  /** Whether any call may wait for a server. */
  get isRemote(): boolean {
    return false;
  }

  override force(withMetadata: boolean, atOnce = false): Promise<void> {
    if (atOnce) return Promise.resolve((withMetadata ? fs.fsyncSync : fs.fdatasyncSync)(this.fd));
    return this.inBackground(() => promisify(withMetadata ? fs.fsync : fs.fdatasync)(this.fd), false);
  }

  override setMode(mode: number): void {
    fs.fchmodSync(this.fd, mode);
  }

  override setOwner(user: number, group: number): void {
    fs.fchownSync(this.fd, user, group);
  }

  override setTimes(accessed: bigint, modified: bigint): void {
    const times = nodeTimes(this.resources.libc, accessed, modified);
    if (times) fs.futimesSync(this.fd, times[0], times[1]);
    else this.resources.libc.call('futimens', this.fd, timespecs(accessed, modified));
  }

  /** The process's standard streams outlive the VM. */
  close(): void {
    if (!this.resources.open.delete(this) || this.fd <= 2) return;
    if (this.pending > 0) this.closesLater = true;
    else fs.closeSync(this.fd);
  }

  /** Undefined if it is left to {@link close}. */
  closeInBackground(): Promise<void> | undefined {
    if (this.fd <= 2 || this.pending > 0 || !this.resources.open.delete(this)) return undefined;
    return onThread(this.isRemote, () => promisify(fs.close)(this.fd));
  }

  /** @param holdsUpOthers while it waits, so does any other read or write of the file */
  inBackground<T>(call: () => Promise<T>, holdsUpOthers = true): Promise<T> {
    const release = this.hold();
    return onThread(this.isRemote, call, (change) => holdsUpOthers && (this.overdue += change)).finally(release);
  }

  /** Keeps the descriptor open until the returned function is called. */
  hold(): () => void {
    this.pending++;
    return () => {
      if (--this.pending === 0 && this.closesLater) attempt(() => fs.closeSync(this.fd));
    };
  }
}

/** A file, a directory, or a device that never makes a reader wait. */
export class SeekableFile extends NodeFile {
  /** Whether each write waits for the disk. */
  isSynchronous = false;
  /** Its size when it was opened, and all that has been written since. */
  extent = 0;
  /** Whether C or other processes use its position too. It need not start at 0, and they go on from where Java leaves it. */
  sharesPosition = false;
  device: number | undefined;
  private readonly appends: boolean;
  private knownIdentity: string | undefined;
  private claims: LockClaims | undefined;
  private isOnServer: boolean | undefined;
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

  override get isRemote(): boolean {
    return (this.isOnServer ??= isRemoteFile(this.fd, this.device));
  }

  /** The same for every opening of one file. */
  get identity(): string {
    if (this.knownIdentity !== undefined) return this.knownIdentity;
    const { dev, ino } = this.status();
    return (this.knownIdentity = `${BigInt.asUintN(64, dev)}-${BigInt.asUintN(64, ino)}`);
  }

  override read(into: Uint8Array, position?: number): number {
    const { copies } = this.resources;
    if (copies.has(this)) copies.flush(this, position ?? this.offset, (position ?? this.offset) + into.length);
    const start = milliseconds();
    const count = fs.readSync(this.fd, into, 0, into.length, this.placeOf(position));
    return this.finish(start, count, position);
  }

  override write(bytes: Uint8Array, position?: number): number {
    const start = milliseconds();
    const count = fs.writeSync(this.fd, bytes, 0, bytes.length, this.placeOf(position));
    this.wrote(bytes, count, position ?? this.offset);
    return this.finish(start, count, position);
  }

  override isSlow(kind: Transfer, length: number): boolean {
    if (this.resources.copies.has(this)) return false;
    if (length >= LARGE_TRANSFER || (kind === 'write' && this.isSynchronous)) return true;
    return this.overdue > 0 || this.isRemote || canAffordThread(milliseconds());
  }

  override async transfer(kind: Transfer, bytes: Uint8Array, position?: number): Promise<number> {
    const [place, at] = [this.placeOf(position), position ?? this.offset];
    let count = 0;
    // Another thread's write may come before this one ends, and must go after it.
    if (position === undefined) this.offset += bytes.length;
    try {
      count = await this.inBackground(
        () =>
          new Promise<number>((resolve, reject) => {
            const done = (error: Error | null, moved: number): void => (error ? reject(error) : resolve(moved));
            if (kind === 'read') fs.read(this.fd, bytes, 0, bytes.length, place, done);
            else fs.write(this.fd, bytes, 0, bytes.length, place, done);
          }),
      );
      // The file may have been mapped meanwhile.
      if (kind === 'write') this.wrote(bytes, count, at);
    } finally {
      if (position === undefined) this.offset = Math.max(this.offset - bytes.length + count, 0);
    }
    return count;
  }

  override available(): number {
    return Math.max(fs.fstatSync(this.fd).size - this.position(), 0);
  }

  override shareDescriptor(): number {
    if (!this.sharesPosition && this.resources.linux) {
      const position = this.offset;
      this.sharesPosition = true;
      if (!this.isSequential) this.seek(position);
      this.isSequential = true;
    }
    return this.fd;
  }

  override position(): number {
    const linux = this.sharesPosition ? this.resources.linux : undefined;
    return linux?.call('lseek', this.fd, 0, Whence.Current) ?? this.offset;
  }

  override seek(position: number): void {
    if (position < 0) throw new SystemError('EINVAL');
    const linux = this.sharesPosition ? this.resources.linux : undefined;
    if (!linux && position !== this.offset) this.isSequential = false;
    this.offset = Math.min(position, Number.MAX_SAFE_INTEGER);
    linux?.call('lseek', this.fd, this.offset, Whence.Start);
  }

  override truncate(size: number): void {
    fs.ftruncateSync(this.fd, checkedSize(size));
    if (this.resources.copies.has(this)) this.resources.copies.truncate(this, size);
  }

  override force(withMetadata: boolean, atOnce?: boolean): Promise<void> {
    if (this.resources.copies.has(this)) this.resources.copies.flush(this, 0, Infinity);
    return super.force(withMetadata, atOnce);
  }

  override close(): void {
    this.claims?.release();
    super.close();
  }

  override closeInBackground(): Promise<void> | undefined {
    this.claims?.release();
    return super.closeInBackground();
  }

  override tryLock(kind: LockKind, position: bigint, length: bigint): boolean {
    if (!this.resources.libc.isAvailable()) {
      // Processes that share a mapping take turns by its lock.
      const range = [Number(position), length === 0n ? Infinity : Number(position + length)] as const;
      if (kind === 'none') this.resources.copies.flush(this, ...range);
      const isDone = this.tryLockWithoutLibc(kind, position, length);
      if (isDone && kind !== 'none') this.resources.copies.refresh(this, ...range);
      return isDone;
    }
    try {
      this.resources.libc.call('fcntl', this.fd, F_OFD_SETLK, 'void *', flockOf(kind, position, length));
      return true;
    } catch (error) {
      return refusedLock(error);
    }
  }

  override mapAlignment(): number {
    const { libc } = this.resources;
    return libc.isAvailable() ? libc.call('getpagesize') : COPY_ALIGNMENT;
  }

  override copyIdentity(): unknown {
    return this.resources.libc.isAvailable() ? undefined : this.identity;
  }

  override map(memory: Uint8Array, position: number, mode: MapMode): Mapping {
    if (this.type === FileType.Directory) throw new SystemError('ENODEV');
    if (!this.resources.libc.isAvailable()) return this.resources.copies.map(this, memory, position, mode);
    return mapFile(this.resources, this, memory, position, mode);
  }

  override extendedAttributes(): ExtendedAttributes {
    if (!IS_LINUX || !this.resources.libc.isAvailable()) throw new SystemError('ENOTSUP');
    const { fd } = this;
    const { libc } = this.resources;
    const buffer = attributeBuffer();
    return {
      list: () => attributeNames(buffer, libc.call('flistxattr', fd, buffer, buffer.length)),
      get: (name) => buffer.subarray(0, libc.call('fgetxattr', fd, name, buffer, buffer.length)),
      set: (name, value) => void libc.call('fsetxattr', fd, name, value, value.length, 0),
      remove: (name) => void libc.call('fremovexattr', fd, name),
    };
  }

  private tryLockWithoutLibc(kind: LockKind, position: bigint, length: bigint): boolean {
    if (!hasWin32()) return (this.claims ??= new LockClaims(this.identity)).tryLock(kind, position, length);
    try {
      lockOnWindows(this.fd, kind, position, length);
      return true;
    } catch (error) {
      return refusedLock(error);
    }
  }

  private placeOf(position: number | undefined): number | null {
    return position ?? (this.isSequential ? null : this.offset);
  }

  private wrote(bytes: Uint8Array, count: number, position: number): void {
    this.extent += count;
    const { copies } = this.resources;
    if (!copies.has(this)) return;
    copies.update(this, bytes.subarray(0, count), this.appends ? fs.fstatSync(this.fd).size - count : position);
  }

  private finish(start: number, count: number, position: number | undefined): number {
    noteCall(start);
    if (position === undefined) this.offset += count;
    return count;
  }
}
