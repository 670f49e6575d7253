import { check, FUNCTION, hasMethod, isObject, refuse, STRING } from '../arguments.ts';
import {
  Access,
  type DirectoryChange,
  encodeName,
  type ErrorCode,
  type FileStatus,
  type FileSystem,
  type OpenFile,
  type OpenOptions,
  Quota,
  type Space,
  SystemError,
} from '../index.ts';
import {
  type Contents,
  Device,
  Directory,
  ENTRY_BYTES,
  type Inode,
  type Keeper,
  LONGEST_NAME,
  type Origin,
  type Owner,
  SymbolicLink,
} from './inodes.ts';
import { MemoryFile } from './memory-file.ts';
import { type FileSource, RegularFile } from './regular-file.ts';

/** As on Linux. */
const MOST_LINKS = 40;
const LONGEST_PATH = 4095;
const UMASK = 0o022;
const BLOCK_SIZE = 4096;
/** Without a quota, which would bound them all, a file must fit one buffer. With one, the limit is that of ext4. */
const LARGEST_FILE = { alone: 2 ** 30, underQuota: 2 ** 44 } as const;

/** Where a path leads. Only its last name may be missing. */
interface Place {
  readonly parent: Directory;
  /** Empty for the root. */
  readonly name: string;
  readonly inode: Inode | undefined;
  readonly realPath: string;
}

/** What a store builds its files with. */
export interface Tree {
  readonly root: Directory;
  newDirectory(): Directory;
  newFile(): Contents;
  newLink(target: string): SymbolicLink;
}

function fail(code: ErrorCode): never {
  throw new SystemError(code);
}

/** POSIX's files, for one user, in memory. It uses nothing that only a browser or only Node has. */
export class MemoryFileSystem implements FileSystem {
  private readonly workingDirectory: string;
  private readonly owner: Owner;
  private readonly clock: () => bigint;
  private readonly root: Directory;
  private readonly quota: Quota;
  private readonly volume: Origin['volume'] = {};
  private inodeCount = 0;

  /**
   * @param clock gives nanoseconds since 1970
   * @param quota is charged for the bytes that files and names take
   */
  constructor(workingDirectory: string, owner: Owner, clock: () => bigint, quota = new Quota()) {
    check('the working directory', workingDirectory, STRING);
    if (!isObject(owner)) refuse('the owner', 'an object with a user and a group', owner);
    check('the clock', clock, FUNCTION);
    this.workingDirectory = workingDirectory;
    this.owner = { user: owner.user, group: owner.group };
    this.clock = clock;
    this.quota = quota;
    this.root = new Directory(this.newOrigin(), 0o755);
    this.root.links = 1;
    this.makeDirectories(workingDirectory);
  }

  /** `mkdir -p` */
  makeDirectories(path: string): void {
    check('the path', path, STRING);
    for (const { index } of `${path}/`.matchAll(/(?<=[^/])\//g)) {
      if (!this.status(path.slice(0, index), true)) this.makeDirectory(path.slice(0, index), 0o777);
    }
  }

  /** Makes or replaces a file, and the folders above it. Bytes are copied. A source makes a read-only file. */
  put(path: string, contents: string | Uint8Array | FileSource): void {
    check('the path', path, STRING);
    const file = new RegularFile(this.newOrigin(), 0o644);
    if (typeof contents === 'string') file.write(new TextEncoder().encode(contents), 0);
    else if (contents instanceof Uint8Array) file.write(contents, 0);
    else if (hasMethod(contents, 'read'))
      Object.assign(file, { source: contents, size: contents.size, permissions: 0o444 });
    else refuse('the contents', 'a string, a Uint8Array or an object with size and read', contents);
    this.replace(path, file);
  }

  /** Lays a store's files over these, and has it keep them from then on: see `@tazza/natives/storage`. */
  async mount(load: (tree: Tree) => Promise<Keeper>): Promise<void> {
    check('the store', load, FUNCTION);
    if (this.volume.keeper) throw new Error('these files are in a store already');
    this.volume.keeper = await load({
      root: this.root,
      newDirectory: () => new Directory(this.newOrigin(), 0),
      newFile: () => new RegularFile(this.newOrigin(), 0),
      newLink: (target) => new SymbolicLink(this.newOrigin(), target),
    });
  }

  /** Saves what the store still lacks, and lets go of it. */
  async unmount(): Promise<void> {
    await this.volume.keeper?.close().finally(() => delete this.volume.keeper);
  }

  putDevice(path: string, open: () => OpenFile): void {
    this.replace(path, new Device(this.newOrigin(), open));
  }

  /** The regular files under a folder, by their paths from there. */
  readTree(folder: string): Map<string, Uint8Array> {
    check('the folder', folder, STRING);
    const files = new Map<string, Uint8Array>();
    const visit = (inode: Inode, path: string): void => {
      if (inode instanceof Directory) {
        for (const [name, entry] of inode.entries) visit(entry, `${path}/${name}`);
      } else if (inode instanceof RegularFile) {
        const bytes = new Uint8Array(inode.size);
        inode.read(bytes, 0);
        files.set(path.slice(1), bytes);
      }
    };
    if (this.status(folder, true)) visit(this.existing(folder, true), '');
    return files;
  }

  open(path: string, options: OpenOptions): OpenFile {
    const { read, write, create, exclusive, truncate, noFollow, mode = 0o666 } = options;
    const place = this.resolve(path, !noFollow && !(create && exclusive));
    let { inode } = place;
    if (!inode) {
      if (!create) fail('ENOENT');
      if (path.endsWith('/')) fail('EISDIR');
      this.add(place, (inode = new RegularFile(this.newOrigin(), mode & ~UMASK)));
    } else {
      if (create && exclusive) fail('EEXIST');
      if (inode instanceof SymbolicLink) fail('ELOOP');
      if (inode instanceof Directory && (write || create)) fail('EISDIR');
      if (!inode.allows((write ? Access.Write : 0) | (read || !write ? Access.Read : 0))) fail('EACCES');
      if (inode instanceof RegularFile && inode.source && write) fail('EROFS');
    }
    const modified = (): void => place.parent.report('modified', place.name);
    const file = inode instanceof Device ? inode.open() : new MemoryFile(inode, options, modified);
    if (truncate && write && place.inode instanceof RegularFile) file.truncate(0);
    // Paths that start at an open directory must follow it when it moves.
    if (inode instanceof Directory) Object.defineProperty(file, 'path', { get: inode.realPath.bind(inode) });
    else file.path = place.realPath;
    return file;
  }

  status(path: string, followLinks: boolean): FileStatus | undefined {
    return this.tryResolve(path, followLinks)?.inode?.status();
  }

  access(path: string, mode: number): void {
    if (!this.existing(path, true).allows(mode)) fail('EACCES');
  }

  list(path: string): string[] {
    const directory = this.directory(path);
    return directory.allows(Access.Read) ? [...directory.entries.keys()] : fail('EACCES');
  }

  realPath(path: string): string {
    const { inode, realPath } = this.resolve(path, true);
    return inode ? realPath : fail('ENOENT');
  }

  readLink(path: string): string {
    const inode = this.existing(path, false);
    return inode instanceof SymbolicLink ? inode.target : fail('EINVAL');
  }

  makeDirectory(path: string, mode: number): void {
    this.create(path, new Directory(this.newOrigin(), mode & ~UMASK));
  }

  makeNode(): void {
    fail('ENOTSUP');
  }

  removeDirectory(path: string): void {
    const place = this.resolve(path, false);
    const inode = place.inode ?? fail('ENOENT');
    if (!(inode instanceof Directory)) fail('ENOTDIR');
    const parent = this.writable(place);
    if (inode.entries.size > 0) fail('ENOTEMPTY');
    parent.remove(place.name);
    inode.report('gone', '');
  }

  unlink(path: string): void {
    const place = this.resolve(path, false);
    if ((place.inode ?? fail('ENOENT')) instanceof Directory) fail('EISDIR');
    this.writable(place).remove(place.name);
  }

  rename(from: string, to: string): void {
    const [old, wanted] = [this.resolve(from, false), this.resolve(to, false)];
    const inode = old.inode ?? fail('ENOENT');
    if (inode === wanted.inode) return;
    if (wanted.realPath.startsWith(`${old.realPath}/`)) fail('EINVAL');
    if (old.realPath.startsWith(`${wanted.realPath}/`)) fail('ENOTEMPTY');
    const [source, target] = [this.writable(old), this.writable(wanted)];
    const replaced = wanted.inode;
    if (replaced && !(replaced instanceof Directory) && inode instanceof Directory) fail('ENOTDIR');
    if (replaced instanceof Directory && !(inode instanceof Directory)) fail('EISDIR');
    if (replaced instanceof Directory && replaced.entries.size > 0) fail('ENOTEMPTY');
    inode.hold();
    source.remove(old.name);
    this.quota.take(ENTRY_BYTES, 'ENOSPC');
    target.add(wanted.name, inode);
    inode.release();
    if (replaced instanceof Directory) replaced.report('gone', '');
  }

  link(existing: string, path: string): void {
    const inode = this.existing(existing, false);
    this.create(path, inode instanceof Directory && !this.resolve(path, false).inode ? fail('EPERM') : inode);
  }

  symbolicLink(target: string, path: string): void {
    if (target.length > LONGEST_PATH) fail('ENAMETOOLONG');
    this.create(path, new SymbolicLink(this.newOrigin(), target || fail('ENOENT')));
  }

  setMode(path: string, mode: number): void {
    this.update(path, true, { permissions: mode & 0o7777 });
  }

  setOwner(path: string, user: number, group: number, followLinks: boolean): void {
    this.existing(path, followLinks).setOwner(user, group);
  }

  setTimes(path: string, accessed: bigint, modified: bigint, followLinks: boolean): void {
    this.update(path, followLinks, { accessed, modified });
  }

  /** Without a quota, this gives the room that one more file has. */
  space(path: string): Space {
    this.existing(path, true);
    const [blocks, free] = [this.quota.limit, this.quota.free].map((bytes) =>
      BigInt(Math.floor((bytes === Infinity ? LARGEST_FILE.alone : bytes) / BLOCK_SIZE)),
    );
    return { blockSize: BigInt(BLOCK_SIZE), blocks, free, usable: free };
  }

  watch(path: string, listener: (change: DirectoryChange, name: string) => void): () => void {
    const { watchers } = this.directory(path);
    watchers.add(listener);
    return () => void watchers.delete(listener);
  }

  private newOrigin(): Origin {
    const { owner, clock, quota, volume } = this;
    const largestFile = quota.limit === Infinity ? LARGEST_FILE.alone : LARGEST_FILE.underQuota;
    return { ...owner, number: ++this.inodeCount, clock, quota, largestFile, volume };
  }

  private update(path: string, followsLast: boolean, fields: Parameters<Inode['update']>[0]): void {
    const { parent, name, inode } = this.resolve(path, followsLast);
    (inode ?? fail('ENOENT')).update(fields);
    parent.report('modified', name);
  }

  private replace(path: string, inode: Inode): void {
    this.makeDirectories(path.slice(0, path.lastIndexOf('/') + 1));
    if (this.status(path, false)) this.unlink(path);
    this.create(path, inode);
  }

  private create(path: string, inode: Inode): void {
    const place = this.resolve(path, false);
    if (place.inode) fail('EEXIST');
    this.add(place, inode);
  }

  private add(place: Place, inode: Inode): void {
    const parent = this.writable(place);
    this.quota.take(ENTRY_BYTES + (inode.links === 0 ? inode.cost : 0), 'ENOSPC');
    parent.add(place.name, inode);
  }

  private writable({ parent, name }: Place): Directory {
    if (name === '') fail('EBUSY');
    return parent.allows(Access.Write) ? parent : fail('EACCES');
  }

  private existing(path: string, followsLast: boolean): Inode {
    return this.resolve(path, followsLast).inode ?? fail('ENOENT');
  }

  private directory(path: string): Directory {
    const inode = this.existing(path, true);
    return inode instanceof Directory ? inode : fail('ENOTDIR');
  }

  private resolve(path: string, followsLast: boolean): Place {
    return this.tryResolve(path, followsLast) ?? fail('ENOENT');
  }

  /** POSIX's pathname resolution. Undefined if a folder on the way is missing. */
  private tryResolve(path: string, followsLast: boolean): Place | undefined {
    if (path === '') return undefined;
    if (path.length > LONGEST_PATH) fail('ENAMETOOLONG');
    const rest = (path.startsWith('/') ? path : `${this.workingDirectory}/${path}`).split('/').reverse();
    const trail: Place[] = [{ parent: this.root, name: '', inode: this.root, realPath: '/' }];
    for (let name, links = 0; (name = rest.pop()) !== undefined;) {
      const { inode: parent, realPath } = trail[trail.length - 1];
      if (!parent && name === '') continue;
      if (!parent) return undefined;
      if (!(parent instanceof Directory)) fail('ENOTDIR');
      if (name === '..' && trail.length > 1) trail.pop();
      if (name === '' || name === '.' || name === '..') continue;
      if (3 * name.length > LONGEST_NAME && encodeName(name).length > LONGEST_NAME) fail('ENAMETOOLONG');
      if (!parent.allows(Access.Execute)) fail('EACCES');
      const inode = parent.entries.get(name);
      if (inode instanceof SymbolicLink && (followsLast || rest.length > 0)) {
        if (++links > MOST_LINKS) fail('ELOOP');
        if (inode.target.startsWith('/')) trail.length = 1;
        rest.push(...inode.target.split('/').reverse());
      } else {
        trail.push({ parent, name, inode, realPath: `${trail.length > 1 ? realPath : ''}/${name}` });
      }
    }
    return trail[trail.length - 1];
  }
}
