import {
  Access,
  type DirectoryChange,
  type ErrorCode,
  type FileStatus,
  type FileSystem,
  type OpenFile,
  type OpenOptions,
  type Space,
  SystemError,
} from '../host/index.ts';
import {
  Device,
  Directory,
  type FileSource,
  type Inode,
  LARGEST_FILE,
  type Origin,
  type Owner,
  RegularFile,
  SymbolicLink,
} from './inodes.ts';
import { MemoryFile } from './memory-file.ts';

/** As on Linux. */
const MOST_LINKS = 40;
const LONGEST_NAME = 255;
const UMASK = 0o022;
const BLOCK_SIZE = 4096;

/** Where a path leads. Only its last name may be missing. */
interface Place {
  readonly parent: Directory;
  /** Empty for the root. */
  readonly name: string;
  readonly inode: Inode | undefined;
  readonly realPath: string;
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
  private inodeCount = 0;

  /** @param clock gives nanoseconds since 1970 */
  constructor(workingDirectory: string, { user, group }: Owner, clock: () => bigint) {
    this.workingDirectory = workingDirectory;
    this.owner = { user, group };
    this.clock = clock;
    this.root = new Directory(this.newOrigin(), 0o755);
    this.makeDirectories(workingDirectory);
  }

  /** `mkdir -p` */
  makeDirectories(path: string): void {
    for (const { index } of `${path}/`.matchAll(/(?<=[^/])\//g)) {
      if (!this.status(path.slice(0, index), true)) this.makeDirectory(path.slice(0, index), 0o777);
    }
  }

  /** Makes or replaces a file, and the folders above it. Bytes are copied. A source makes a read-only file. */
  put(path: string, contents: string | Uint8Array | FileSource): void {
    const file = new RegularFile(this.newOrigin(), 0o644);
    if (typeof contents === 'string') file.write(new TextEncoder().encode(contents), 0);
    else if (contents instanceof Uint8Array) file.write(contents, 0);
    else Object.assign(file, { source: contents, size: contents.size, permissions: 0o444 });
    this.replace(path, file);
  }

  putDevice(path: string, open: () => OpenFile): void {
    this.replace(path, new Device(this.newOrigin(), open));
  }

  /** The regular files under a folder, by their paths from there. */
  readTree(folder: string): Map<string, Uint8Array> {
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
      this.writable(place).add(place.name, (inode = new RegularFile(this.newOrigin(), mode & ~UMASK)));
    } else {
      if (create && exclusive) fail('EEXIST');
      if (inode instanceof SymbolicLink) fail('ELOOP');
      if (inode instanceof Directory && (write || create)) fail('EISDIR');
      if (!inode.allows((write ? Access.Write : 0) | (read || !write ? Access.Read : 0))) fail('EACCES');
      if (inode instanceof RegularFile && inode.source && write) fail('EROFS');
    }
    const modified = (): void => place.parent.report('modified', place.name);
    const file = inode instanceof Device ? inode.open() : new MemoryFile(inode, options, modified);
    if (truncate && write && inode.size > 0) file.truncate(0);
    file.path = place.realPath;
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
    if (inode.entries.size > 0) fail('ENOTEMPTY');
    this.writable(place).remove(place.name);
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
    const [source, target] = [this.writable(old), this.writable(wanted)];
    if (wanted.inode && inode instanceof Directory) this.removeDirectory(to);
    else if (wanted.inode) this.unlink(to);
    source.remove(old.name);
    target.add(wanted.name, inode);
  }

  link(existing: string, path: string): void {
    const inode = this.existing(existing, false);
    this.create(path, inode instanceof Directory ? fail('EPERM') : inode);
  }

  symbolicLink(target: string, path: string): void {
    this.create(path, new SymbolicLink(this.newOrigin(), target || fail('ENOENT')));
  }

  setMode(path: string, mode: number): void {
    this.existing(path, true).permissions = mode & 0o7777;
  }

  setOwner(path: string, user: number, group: number, followLinks: boolean): void {
    this.existing(path, followLinks).setOwner(user, group);
  }

  setTimes(path: string, accessed: bigint, modified: bigint, followLinks: boolean): void {
    Object.assign(this.existing(path, followLinks), { accessed, modified });
  }

  /** There is no disk, so this gives the room that one more file has. */
  space(path: string): Space {
    this.existing(path, true);
    const blocks = BigInt(LARGEST_FILE / BLOCK_SIZE);
    return { blockSize: BigInt(BLOCK_SIZE), blocks, free: blocks, usable: blocks };
  }

  watch(path: string, listener: (change: DirectoryChange, name: string) => void): () => void {
    const { watchers } = this.directory(path);
    watchers.add(listener);
    return () => void watchers.delete(listener);
  }

  private newOrigin(): Origin {
    return { ...this.owner, number: ++this.inodeCount, clock: this.clock };
  }

  private replace(path: string, inode: Inode): void {
    this.makeDirectories(path.slice(0, path.lastIndexOf('/') + 1));
    if (this.status(path, false)) this.unlink(path);
    this.create(path, inode);
  }

  private create(path: string, inode: Inode): void {
    const place = this.resolve(path, false);
    if (place.inode) fail('EEXIST');
    this.writable(place).add(place.name, inode);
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
    const rest = (path.startsWith('/') ? path : `${this.workingDirectory}/${path}`).split('/').reverse();
    const trail: Place[] = [{ parent: this.root, name: '', inode: this.root, realPath: '/' }];
    for (let name, links = 0; (name = rest.pop()) !== undefined;) {
      const { inode: parent, realPath } = trail[trail.length - 1];
      if (!parent && name === '') continue;
      if (!parent) return undefined;
      if (!(parent instanceof Directory)) fail('ENOTDIR');
      if (name === '..' && trail.length > 1) trail.pop();
      if (name === '' || name === '.' || name === '..') continue;
      if (name.length > LONGEST_NAME) fail('ENAMETOOLONG');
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
