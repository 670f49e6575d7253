// What the names of a file system in memory lead to.
import {
  type DirectoryChange,
  type FileStatus,
  FileType,
  type MapMode,
  type Mapping,
  type OpenFile,
  SystemError,
} from '../host/index.ts';

/** A file is one buffer. */
export const LARGEST_FILE = 2 ** 30;

/** The bytes of a read-only file that is kept elsewhere. */
export interface FileSource {
  readonly size: number;
  /** Is asked only for a range within the file. */
  read(position: number, length: number): Uint8Array;
}

export interface Owner {
  readonly user: number;
  readonly group: number;
}

/** What a file system gives each inode that it makes. */
export interface Origin extends Owner {
  readonly number: number;
  readonly clock: () => bigint;
}

export abstract class Inode {
  abstract readonly type: number;
  abstract readonly size: number;
  permissions: number;
  links = 0;
  accessed: bigint;
  modified: bigint;
  private readonly origin: Origin;
  private readonly created: bigint;

  constructor(origin: Origin, permissions: number) {
    this.origin = origin;
    this.permissions = permissions & 0o7777;
    this.created = this.accessed = this.modified = origin.clock();
  }

  touch(): void {
    this.modified = this.origin.clock();
  }

  /** Whether the owner, who is the only user, has all these bits of `Access`. */
  allows(access: number): boolean {
    return ((this.permissions >> 6) & access) === access;
  }

  setOwner(user: number, group: number): void {
    if (![-1, this.origin.user].includes(user) || ![-1, this.origin.group].includes(group)) {
      throw new SystemError('EPERM');
    }
  }

  status(): FileStatus {
    return {
      mode: BigInt(this.type | this.permissions),
      size: BigInt(this.size),
      dev: 0n,
      ino: BigInt(this.origin.number),
      rdev: 0n,
      nlink: BigInt(this.links),
      uid: BigInt(this.origin.user),
      gid: BigInt(this.origin.group),
      atimeNs: this.accessed,
      mtimeNs: this.modified,
      ctimeNs: this.modified,
      birthtimeNs: this.created,
    };
  }
}

export class Directory extends Inode {
  readonly type = FileType.Directory;
  readonly size = 4096;
  readonly entries = new Map<string, Inode>();
  readonly watchers = new Set<(change: DirectoryChange, name: string) => void>();

  add(name: string, inode: Inode): void {
    this.entries.set(name, inode);
    inode.links++;
    this.touch();
    this.report('created', name);
  }

  remove(name: string): void {
    (this.entries.get(name) as Inode).links--;
    this.entries.delete(name);
    this.touch();
    this.report('deleted', name);
  }

  report(change: DirectoryChange, name: string): void {
    for (const watcher of [...this.watchers]) watcher(change, name);
  }
}

export class SymbolicLink extends Inode {
  readonly type = FileType.Link;
  readonly size: number;
  readonly target: string;

  constructor(origin: Origin, target: string) {
    super(origin, 0o777);
    this.target = target;
    this.size = new TextEncoder().encode(target).length;
  }
}

export class Device extends Inode {
  readonly type = FileType.CharacterDevice;
  readonly size = 0;
  readonly open: () => OpenFile;

  constructor(origin: Origin, open: () => OpenFile) {
    super(origin, 0o666);
    this.open = open;
  }
}

/** Bytes, and where in a file they belong. */
interface Window {
  readonly bytes: Uint8Array;
  readonly position: number;
}

function copyOverlap(from: Window, to: Window): void {
  const start = Math.max(from.position, to.position);
  const end = Math.min(from.position + from.bytes.length, to.position + to.bytes.length);
  if (start < end) to.bytes.set(from.bytes.subarray(start - from.position, end - from.position), start - to.position);
}

export class RegularFile extends Inode {
  readonly type = FileType.Regular;
  size = 0;
  source: FileSource | undefined;
  /** Zero from `size` on. */
  private bytes = new Uint8Array();
  /** A mapping is a copy, which reads and writes keep in step with the file. */
  private readonly mappings = new Set<Window & { isWritable: boolean }>();

  read(into: Uint8Array, position: number): number {
    const count = Math.min(into.length, this.size - position);
    if (count <= 0) return 0;
    into.set(this.source?.read(position, count) ?? this.bytes.subarray(position, position + count));
    for (const mapping of this.mappings) {
      if (mapping.isWritable) copyOverlap(mapping, { bytes: into.subarray(0, count), position });
    }
    return count;
  }

  write(bytes: Uint8Array, position: number): void {
    if (bytes.length === 0) return;
    this.resize(Math.max(this.size, position + bytes.length));
    this.bytes.set(bytes, position);
    for (const mapping of this.mappings) copyOverlap({ bytes, position }, mapping);
  }

  resize(size: number): void {
    if (size > LARGEST_FILE) throw new SystemError('EFBIG');
    if (size > this.bytes.length) this.reserve(Math.min(Math.max(size, 2 * this.bytes.length), LARGEST_FILE));
    this.bytes.fill(0, size, this.size);
    this.size = size;
    this.touch();
  }

  map(memory: Uint8Array, position: number, mode: MapMode): Mapping {
    memory.fill(0, this.read(memory, position));
    const mapping = { bytes: memory, position, isWritable: mode === 'write' };
    const force = (): void => {
      if (mapping.isWritable) this.write(memory.subarray(0, Math.max(this.size - position, 0)), position);
    };
    if (mode !== 'private') this.mappings.add(mapping);
    return { force, unmap: () => (force(), void this.mappings.delete(mapping)) };
  }

  private reserve(capacity: number): void {
    const old = this.bytes;
    try {
      this.bytes = new Uint8Array(capacity);
    } catch {
      throw new SystemError('ENOSPC');
    }
    this.bytes.set(old.subarray(0, this.size));
  }
}
