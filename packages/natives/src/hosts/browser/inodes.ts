// What the names of a file system in memory lead to.
import {
  Access,
  type DirectoryChange,
  encodeName,
  type ExtendedAttributes,
  type FileStatus,
  FileType,
  type OpenFile,
  type Quota,
  SystemError,
} from '../index.ts';

/** About what the engine needs for an inode, or for a name in a directory. */
export const ENTRY_BYTES = 1024;
/** As on Linux. */
const LARGEST_ATTRIBUTE = 65536;
export const LONGEST_NAME = 255;
const ROOT = 0;

export interface Owner {
  readonly user: number;
  readonly group: number;
}

/** What a store needs of a regular file. */
export interface Contents extends Inode {
  /** Has a value if its bytes are kept elsewhere. */
  readonly source: unknown;
  readonly isMappedForWriting: boolean;
  read(into: Uint8Array, position: number): number;
  write(bytes: Uint8Array, position: number): void;
  resize(size: number): void;
  /** The ranges outside which it is all zeros. */
  extents(): [start: number, end: number][];
  /** Takes in what has been written through its mappings. */
  writeBack(): void;
}

/** Hears of each change, and makes the files last. */
export interface Keeper {
  changed(inode: Inode): void;
  linked(directory: Directory, name: string, inode: Inode): void;
  unlinked(directory: Directory, name: string, inode: Inode, isReplaced: boolean): void;
  wrote(file: Contents, start: number, end: number): void;
  truncated(file: Contents, size: number): void;
  mapped(file: Contents): void;
  keeps(inode: Inode): boolean;
  /** Throws if that many more bytes cannot be kept. */
  checkRoom(length: number): void;
  /** Whether a write should first wait for `catchUp`. */
  isBehind(length: number): boolean;
  catchUp(): Promise<void>;
  /** Resolves once all that has been done so far will last. */
  force(): Promise<void>;
  close(): Promise<void>;
}

export interface Metadata {
  readonly permissions: number;
  readonly accessed: bigint;
  readonly modified: bigint;
  readonly changed: bigint;
  readonly created: bigint;
  readonly attributes: Map<string, Uint8Array> | undefined;
}

/** What a file system gives each inode that it makes. */
export interface Origin extends Owner {
  readonly number: number;
  readonly clock: () => bigint;
  readonly quota: Quota;
  readonly largestFile: number;
  /** One for the whole file system. */
  readonly volume: { keeper?: Keeper };
}

export abstract class Inode {
  abstract readonly type: number;
  abstract readonly size: number;
  permissions: number;
  links = 0;
  accessed: bigint;
  modified: bigint;
  protected readonly origin: Origin;
  private changed: bigint;
  private created: bigint;
  /** The open files and mappings, which keep it when it has no name left. */
  private holders = 0;
  private attributes: Map<string, Uint8Array> | undefined;

  constructor(origin: Origin, permissions: number) {
    this.origin = origin;
    this.permissions = permissions & 0o7777;
    this.created = this.changed = this.accessed = this.modified = origin.clock();
  }

  /** What it costs the quota, but for a file's contents and attributes. */
  get cost(): number {
    return ENTRY_BYTES;
  }

  get keeper(): Keeper | undefined {
    return this.origin.volume.keeper;
  }

  get metadata(): Metadata {
    const { permissions, accessed, modified, changed, created, attributes } = this;
    return { permissions, accessed, modified, changed, created, attributes };
  }

  set metadata({ permissions, accessed, modified, changed, created, attributes }: Metadata) {
    Object.assign(this, { permissions, accessed, modified, changed, created, attributes });
  }

  touch(): void {
    this.changed = this.modified = this.origin.clock();
    this.keeper?.changed(this);
  }

  update(fields: Partial<Pick<Inode, 'permissions' | 'accessed' | 'modified'>>): void {
    Object.assign(this, fields);
    this.changed = this.origin.clock();
    this.keeper?.changed(this);
  }

  hold(): void {
    this.holders++;
  }

  release(): void {
    if (--this.holders === 0 && this.links === 0) this.free();
  }

  /** Whether the owner, who is the only user, has all these bits of `Access`. */
  allows(access: number): boolean {
    if (this.origin.user !== ROOT) return ((this.permissions >> 6) & access) === access;
    return !(access & Access.Execute) || this.type === FileType.Directory || (this.permissions & 0o111) !== 0;
  }

  extendedAttributes(): ExtendedAttributes {
    const attributes = (this.attributes ??= new Map<string, Uint8Array>());
    const { quota } = this.origin;
    const check = (access: number): void => {
      if (!this.allows(access)) throw new SystemError('EACCES');
    };
    const existing = (name: string): Uint8Array => {
      if (!attributes.has(name)) throw new SystemError('ENODATA');
      return attributes.get(name) as Uint8Array;
    };
    return {
      list: () => [...attributes.keys()],
      get: (name) => (check(Access.Read), existing(name)),
      set: (name, value) => {
        check(Access.Write);
        if (encodeName(name).length > LONGEST_NAME) throw new SystemError('ERANGE');
        if (value.length > LARGEST_ATTRIBUTE) throw new SystemError('E2BIG');
        quota.take(ENTRY_BYTES + value.length, 'ENOSPC');
        if (attributes.has(name)) quota.give(ENTRY_BYTES + existing(name).length);
        attributes.set(name, Uint8Array.from(value));
        this.update({});
      },
      remove: (name) => {
        check(Access.Write);
        quota.give(ENTRY_BYTES + existing(name).length);
        attributes.delete(name);
        this.update({});
      },
    };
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
      ctimeNs: this.changed,
      birthtimeNs: this.created,
    };
  }

  protected free(): void {
    for (const { length } of this.attributes?.values() ?? []) this.origin.quota.give(ENTRY_BYTES + length);
    this.origin.quota.give(this.cost);
  }
}

export class Directory extends Inode {
  readonly type = FileType.Directory;
  readonly size = 4096;
  readonly entries = new Map<string, Inode>();
  readonly watchers = new Set<(change: DirectoryChange, name: string) => void>();
  /** Where it has its one name. */
  parent: Directory | undefined;
  name = '';
  private subdirectories = 0;

  /** What had the name before loses it. The caller has charged the quota. */
  add(name: string, inode: Inode): void {
    inode.links++;
    if (this.entries.has(name)) this.drop(name, true);
    // A copy, since a part of a string may keep the whole alive.
    this.entries.set((name = [...name].join('')), inode);
    if (inode instanceof Directory) {
      Object.assign(inode, { parent: this, name });
      this.subdirectories++;
    }
    this.keeper?.linked(this, name, inode);
    this.touch();
    this.report('created', name);
  }

  remove(name: string): void {
    this.drop(name, false);
    this.touch();
    this.report('deleted', name);
  }

  /** Its name, its own `.` and each `..` below it are links. */
  override status(): FileStatus {
    return { ...super.status(), nlink: this.links === 0 ? 0n : BigInt(2 + this.subdirectories) };
  }

  /** Where it is now. */
  realPath(): string {
    if (this.links === 0) throw new SystemError('ENOENT');
    const names: string[] = [];
    for (let { parent, name } = this as Directory; parent; { parent, name } = parent) names.push(name);
    return `/${names.reverse().join('/')}`;
  }

  report(change: DirectoryChange, name: string): void {
    for (const watcher of [...this.watchers]) watcher(change, name);
  }

  private drop(name: string, isReplaced: boolean): void {
    const inode = this.entries.get(name) as Inode;
    this.entries.delete(name);
    if (inode instanceof Directory) this.subdirectories--;
    this.origin.quota.give(ENTRY_BYTES);
    this.keeper?.unlinked(this, name, inode, isReplaced);
    inode.hold();
    inode.links--;
    inode.release();
  }
}

export class SymbolicLink extends Inode {
  readonly type = FileType.Link;
  readonly size: number;
  readonly target: string;

  constructor(origin: Origin, target: string) {
    super(origin, 0o777);
    this.target = target;
    this.size = encodeName(target).length;
  }

  override get cost(): number {
    return super.cost + 2 * this.size;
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
