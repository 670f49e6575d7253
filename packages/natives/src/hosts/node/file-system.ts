import fs from 'node:fs';
import { backgrounds } from '../background.ts';
import { codeOf } from '../errors.ts';
import {
  type DirectoryChange,
  type FileSecurity,
  type FileStatus,
  type FileSystem,
  FileType,
  type OpenFile,
  type OpenOptions,
  type Space,
} from '../index.ts';
import { decodeName } from '../names.ts';
import { BackgroundFiles } from './background-files.ts';
import {
  AS_BYTES,
  cString,
  flagsOf,
  LISTING,
  nameOf,
  spaceOf,
  spell,
  timeArguments,
  nodeTimes,
} from './file-arguments.ts';
import { InotifyWatcher } from './inotify.ts';
import { hasProc, IS_LINUX } from './system.ts';
import { hasHadWriter, isNamed } from './named-pipe.ts';
import { SeekableFile } from './node-file.ts';
import { type WatchedFolders, watchPortably } from './portable-watch.ts';
import type { Resources } from './resources.ts';
import { wrapDescriptor } from './standard-streams.ts';
import { hasWin32 } from './win32.ts';
import { windowsSecurity } from './windows-security.ts';

export class NodeFileSystem implements FileSystem {
  private readonly resources: Resources;
  private readonly watched: WatchedFolders = new Map();
  private inotify: InotifyWatcher | undefined;

  constructor(resources: Resources) {
    this.resources = resources;
    backgrounds.set(this, new BackgroundFiles(this, resources));
  }

  get security(): FileSecurity | undefined {
    return hasWin32() ? windowsSecurity : undefined;
  }

  open(path: string, options: OpenOptions): OpenFile {
    const fd = fs.openSync(spell(path), flagsOf(options), options.mode ?? 0o666);
    try {
      return this.adopt(fd, fs.fstatSync(fd), path, options);
    } catch (error) {
      fs.closeSync(fd);
      throw error;
    }
  }

  /** The file for a descriptor that has just been opened. */
  adopt(fd: number, { mode, size, dev }: fs.Stats, path: string, options: OpenOptions): OpenFile {
    const { resources } = this;
    const { libc } = resources;
    const type = mode & FileType.MASK;
    const file: OpenFile =
      type === FileType.Regular || type === FileType.Directory
        ? new SeekableFile(resources, fd, type, options.append === true)
        : wrapDescriptor(resources, fd, options.read === true, options.append);
    if (file instanceof SeekableFile) {
      file.isSynchronous = options.sync !== undefined;
      file.extent = size;
      file.device = dev;
      if (options.truncate && resources.copies.has(file)) resources.copies.truncate(file, 0);
    }
    if (type === FileType.Pipe && !options.write && IS_LINUX && libc.isAvailable() && isNamed(fd)) {
      file.hasPeer = () => hasHadWriter(libc, fd);
    }
    file.path = hasProc() ? `/proc/self/fd/${fd}` : path;
    return file;
  }

  status(path: string, followLinks: boolean): FileStatus | undefined {
    // Told not to throw, the `statSync` of newer Nodes also keeps quiet about `ENOTDIR`.
    const status = fs.lstatSync(spell(path), { bigint: true, throwIfNoEntry: false });
    if (!followLinks || !status?.isSymbolicLink()) return status;
    try {
      return fs.statSync(spell(path), { bigint: true });
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      return undefined;
    }
  }

  access(path: string, mode: number): void {
    fs.accessSync(spell(path), mode);
  }

  /** In the directory's own order, as Java has it. `readdirSync` would sort. */
  list(path: string): string[] {
    const directory = fs.opendirSync(spell(path), LISTING);
    try {
      const names = [];
      for (let entry; (entry = directory.readSync());) names.push(nameOf(entry));
      return names;
    } finally {
      directory.closeSync();
    }
  }

  realPath(path: string): string {
    return decodeName(fs.realpathSync.native(spell(path), AS_BYTES));
  }

  readLink(path: string): string {
    return decodeName(fs.readlinkSync(spell(path), AS_BYTES));
  }

  makeDirectory(path: string, mode: number): void {
    fs.mkdirSync(spell(path), mode);
  }

  makeNode(path: string, mode: number, device: bigint): void {
    this.resources.libc.call('mknod', cString(path), mode, device);
  }

  removeDirectory(path: string): void {
    fs.rmdirSync(spell(path));
  }

  unlink(path: string): void {
    fs.unlinkSync(spell(path));
  }

  rename(from: string, to: string): void {
    fs.renameSync(spell(from), spell(to));
  }

  link(existing: string, path: string): void {
    fs.linkSync(spell(existing), spell(path));
  }

  symbolicLink(target: string, path: string): void {
    fs.symlinkSync(spell(target), spell(path));
  }

  setMode(path: string, mode: number): void {
    fs.chmodSync(spell(path), mode);
  }

  setOwner(path: string, user: number, group: number, followLinks: boolean): void {
    (followLinks ? fs.chownSync : fs.lchownSync)(spell(path), user, group);
  }

  setTimes(path: string, accessed: bigint, modified: bigint, followLinks: boolean): void {
    const times = nodeTimes(this.resources.libc, accessed, modified);
    if (times) (followLinks ? fs.utimesSync : fs.lutimesSync)(spell(path), times[0], times[1]);
    else this.resources.libc.call('utimensat', ...timeArguments(path, accessed, modified, followLinks));
  }

  space(path: string): Space {
    return spaceOf(fs.statfsSync(spell(path), { bigint: true }));
  }

  watch(path: string, listener: (change: DirectoryChange, name: string) => void): () => void {
    const { resources } = this;
    if (!resources.linux) return watchPortably(this, resources, this.watched, path, listener);
    return (this.inotify ??= new InotifyWatcher(resources)).watch(path, listener);
  }
}
