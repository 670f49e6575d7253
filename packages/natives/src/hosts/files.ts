import { SystemError } from './errors.ts';

/** The bits of `poll`, as on Linux. */
export const Ready = { In: 1, Out: 4, Error: 8, HangUp: 16 } as const;

/** What `read` and `write` return in place of waiting. */
export const WOULD_BLOCK = -1;

/** The type bits of a file's mode. */
export const FileType = {
  MASK: 0o170000,
  Pipe: 0o010000,
  CharacterDevice: 0o020000,
  Directory: 0o040000,
  Regular: 0o100000,
  Link: 0o120000,
  Socket: 0o140000,
} as const;

/** Times are nanoseconds since 1970. */
export interface FileStatus {
  readonly mode: bigint;
  readonly size: bigint;
  readonly dev: bigint;
  readonly ino: bigint;
  readonly rdev: bigint;
  readonly nlink: bigint;
  readonly uid: bigint;
  readonly gid: bigint;
  readonly atimeNs: bigint;
  readonly mtimeNs: bigint;
  readonly ctimeNs: bigint;
  readonly birthtimeNs: bigint;
}

/** One of {@link FileType}. */
export function typeOf(status: FileStatus): number {
  return Number(status.mode) & FileType.MASK;
}

/** The flags and the mode of POSIX's `open`. */
export interface OpenOptions {
  readonly read?: boolean;
  readonly write?: boolean;
  readonly append?: boolean;
  readonly create?: boolean;
  readonly exclusive?: boolean;
  readonly truncate?: boolean;
  readonly noFollow?: boolean;
  /** What each write forces to the disk. */
  readonly sync?: 'data' | 'all';
  readonly mode?: number;
}

export type Transfer = 'read' | 'write';
export type LockKind = 'shared' | 'exclusive' | 'none';
export type MapMode = 'read' | 'write' | 'private';

/** Mapped memory starts and ends at multiples of this, which every page size divides, unless its file needs less. */
export const MAP_ALIGNMENT = 65536;

/** A file that has been laid over part of the VM's memory. */
export interface Mapping {
  /** The range, by default all of it, starts at a multiple of the alignment. `atOnce` is as for a file. */
  force(start?: number, end?: number, atOnce?: boolean): void | Promise<void>;
  /** Makes the memory ordinary again. */
  unmap(): void;
}

/** The attributes that Linux calls extended. */
export interface ExtendedAttributes {
  list(): string[];
  get(name: string): Uint8Array;
  set(name: string, value: Uint8Array): void;
  remove(name: string): void;
}

/**
 * What a descriptor names: a file, pipe, terminal or socket. Nothing here waits, and no view of bytes may be kept after
 * the call. What a subclass does not override fails as it does on a descriptor of the wrong kind.
 */
export abstract class OpenFile {
  /** A path that leads to it, if there is one. */
  path: string | undefined;
  /** Set if POSIX's `open` would not have returned before this holds: a named pipe waits for a writer. */
  hasPeer: (() => boolean) | undefined;
  /** Replaced at each change. A `Set` that lives long and changes often fills the engine's old generation with tables. */
  private listeners: readonly (() => void)[] = [];

  /** The system's own descriptor, for C to use alongside Java, or -1 if there is none. */
  shareDescriptor(): number {
    return -1;
  }

  /** The count read, 0 at the end, or {@link WOULD_BLOCK}. A `position` leaves the file's own alone. */
  read(_into: Uint8Array, _position?: number): number {
    throw new SystemError('EBADF');
  }

  /** The count written, or {@link WOULD_BLOCK}. */
  write(_bytes: Uint8Array, _position?: number): number {
    throw new SystemError('EBADF');
  }

  /** Whether a `read` or `write` of that many bytes is likely to wait for a disk, so that {@link transfer} is better. */
  isSlow(_kind: Transfer, _length: number): boolean {
    return false;
  }

  /** Whether `write` cannot do all that it should, so that even a caller who would rather block needs {@link transfer}. */
  get writesOnlyAside(): boolean {
    return false;
  }

  /** `read` or `write`, on another thread. It may keep `bytes` until it settles. */
  transfer(_kind: Transfer, _bytes: Uint8Array, _position?: number): Promise<number> {
    throw new SystemError('ENOTSUP');
  }

  /** How many bytes `read` could give at once. */
  available(): number {
    return 0;
  }

  /** The {@link Ready} bits that hold now. */
  poll(): number {
    return Ready.In | Ready.Out;
  }

  /** Calls `listener` whenever `poll` may have gained a bit, until the returned function is called. */
  watch(listener: () => void): () => void {
    this.listeners = [...this.listeners, listener];
    if (this.listeners.length === 1) this.setWatched(true);
    return () => {
      if (!this.listeners.includes(listener)) return;
      this.listeners = this.listeners.filter((other) => other !== listener);
      if (this.listeners.length === 0) this.setWatched(false);
    };
  }

  /** Tells the watchers to look again. */
  notify(): void {
    for (const listener of this.listeners) listener();
  }

  /** One of {@link FileType}. */
  get type(): number {
    return FileType.Pipe;
  }

  get isAppending(): boolean {
    return false;
  }

  position(): number {
    throw new SystemError('ESPIPE');
  }

  seek(_position: number): void {
    throw new SystemError('ESPIPE');
  }

  status(): FileStatus {
    const times = { atimeNs: 0n, mtimeNs: 0n, ctimeNs: 0n, birthtimeNs: 0n };
    return {
      mode: BigInt(this.type | 0o600),
      size: 0n,
      dev: 0n,
      ino: 0n,
      rdev: 0n,
      nlink: 1n,
      uid: 0n,
      gid: 0n,
      ...times,
    };
  }

  truncate(_size: number): void {
    throw new SystemError('EINVAL');
  }

  /** `atOnce` asks for the work to be done before this returns, as a schedule that must repeat needs. */
  force(_withMetadata: boolean, _atOnce?: boolean): Promise<void> {
    throw new SystemError('EINVAL');
  }

  setMode(_mode: number): void {
    throw new SystemError('EINVAL');
  }

  /** -1 leaves an id as it is. */
  setOwner(_user: number, _group: number): void {
    throw new SystemError('EINVAL');
  }

  setTimes(_accessed: bigint, _modified: bigint): void {
    throw new SystemError('EINVAL');
  }

  /** False if another process or VM holds a lock in the way. A `length` of 0 has no end. */
  tryLock(_kind: LockKind, _position: bigint, _length: bigint): boolean {
    throw new SystemError('ENOLCK');
  }

  /** What the address, length and position of a mapping are multiples of. */
  mapAlignment(): number {
    return MAP_ALIGNMENT;
  }

  /**
   * Undefined if its mappings are the system's. If they are copies, this is the same for every opening of the file, and
   * mappings of the same pages may be given the same memory.
   */
  copyIdentity(): unknown {
    return undefined;
  }

  /** Makes `memory` show the file from `position` on. It is the VM's own, so Java reaches it at full speed. */
  map(_memory: Uint8Array, _position: number, _mode: MapMode): Mapping {
    throw new SystemError('ENODEV');
  }

  extendedAttributes(): ExtendedAttributes {
    throw new SystemError('ENOTSUP');
  }

  abstract close(): void;

  /** The first watcher has come, or the last has gone. */
  protected setWatched(_isWatched: boolean): void {}
}

/** How large and how full a file system is, in blocks. */
export interface Space {
  readonly blockSize: bigint;
  readonly blocks: bigint;
  readonly free: bigint;
  readonly usable: bigint;
}

/** The bits of `access`. */
export const Access = { Execute: 1, Write: 2, Read: 4 } as const;

/** `gone` is the directory's own end, and `overflow` says that changes have been lost. */
export type DirectoryChange = 'created' | 'deleted' | 'modified' | 'gone' | 'overflow';

/** What Windows knows of a user or a group. `use` is a `SID_NAME_USE`. */
export interface Account {
  readonly domain: string;
  readonly name: string;
  readonly use: number;
}

/** The owners and access control lists of Windows. A descriptor is self-relative, and `parts` is a `SECURITY_INFORMATION`. */
export interface FileSecurity {
  descriptor(path: string, parts: number): Uint8Array;
  setDescriptor(path: string, parts: number, descriptor: Uint8Array): void;
  account(sid: Uint8Array): Account | undefined;
  sid(name: string): Uint8Array | undefined;
}

/** Each method is the POSIX call of the same meaning. A relative path starts at the platform's working directory. */
export interface FileSystem {
  readonly security?: FileSecurity;
  open(path: string, options: OpenOptions): OpenFile;
  /** Undefined if there is no such file, which is too common to be an error. */
  status(path: string, followLinks: boolean): FileStatus | undefined;
  access(path: string, mode: number): void;
  /** Without `.` and `..` */
  list(path: string): string[];
  realPath(path: string): string;
  readLink(path: string): string;
  makeDirectory(path: string, mode: number): void;
  /** A named pipe or a device. */
  makeNode(path: string, mode: number, device: bigint): void;
  removeDirectory(path: string): void;
  unlink(path: string): void;
  rename(from: string, to: string): void;
  link(existing: string, path: string): void;
  symbolicLink(target: string, path: string): void;
  setMode(path: string, mode: number): void;
  setOwner(path: string, user: number, group: number, followLinks: boolean): void;
  setTimes(path: string, accessed: bigint, modified: bigint, followLinks: boolean): void;
  space(path: string): Space;
  /** Reports changes to a directory's entries, and its own end, until the returned function is called. */
  watch(path: string, listener: (change: DirectoryChange, name: string) => void): () => void;
}
