import fs from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../host/errors.ts';
import type { DirectoryChange, FileStatus, FileSystem, OpenFile, OpenOptions, Space } from '../host/index.ts';
import { decodeName, encodeName, hasStrayBytes } from '../host/names.ts';
import { IS_LINUX } from './libc.ts';
import { SeekableFile, timespecs, wholeSeconds } from './node-file.ts';
import type { Resources } from './resources.ts';
import { wrapDescriptor } from './standard-streams.ts';

const AT_FDCWD = IS_LINUX ? -100 : -2;
const AT_SYMLINK_NOFOLLOW = IS_LINUX ? 0x100 : 0x20;

function spell(path: string): string | Buffer {
  return hasStrayBytes(path) ? Buffer.from(encodeName(path)) : path;
}

function cString(path: string): Uint8Array {
  return encodeName(`${path}\0`);
}

function flagsOf(options: OpenOptions): number {
  const { constants } = fs;
  // Opening a named pipe would otherwise stop every thread until its other end is opened.
  let flags = constants.O_NONBLOCK;
  if (options.write) flags |= options.read ? constants.O_RDWR : constants.O_WRONLY;
  if (options.append) flags |= constants.O_APPEND;
  if (options.create) flags |= constants.O_CREAT;
  if (options.exclusive) flags |= constants.O_EXCL;
  if (options.truncate) flags |= constants.O_TRUNC;
  if (options.noFollow) flags |= constants.O_NOFOLLOW;
  if (options.sync) flags |= options.sync === 'all' ? constants.O_SYNC : constants.O_DSYNC;
  return flags;
}

export class NodeFileSystem implements FileSystem {
  private readonly resources: Resources;

  constructor(resources: Resources) {
    this.resources = resources;
  }

  open(path: string, options: OpenOptions): OpenFile {
    const fd = fs.openSync(spell(path), flagsOf(options), options.mode ?? 0o666);
    const file = wrapDescriptor(this.resources, fd, options.read === true, options.append);
    if (file instanceof SeekableFile) file.isSynchronous = options.sync !== undefined;
    file.path = IS_LINUX ? `/proc/self/fd/${fd}` : path;
    return file;
  }

  status(path: string, followLinks: boolean): FileStatus | undefined {
    const options = { bigint: true, throwIfNoEntry: false } as const;
    return followLinks ? fs.statSync(spell(path), options) : fs.lstatSync(spell(path), options);
  }

  access(path: string, mode: number): void {
    fs.accessSync(spell(path), mode);
  }

  /** In the directory's own order, as Java has it. `readdirSync` would sort. */
  list(path: string): string[] {
    const directory = fs.opendirSync(spell(path), { bufferSize: 256, encoding: 'buffer' as BufferEncoding });
    try {
      const names = [];
      for (let entry; (entry = directory.readSync());) names.push(decodeName(entry.name as unknown as Buffer));
      return names;
    } finally {
      directory.closeSync();
    }
  }

  realPath(path: string): string {
    return decodeName(fs.realpathSync.native(spell(path), 'buffer'));
  }

  readLink(path: string): string {
    return decodeName(fs.readlinkSync(spell(path), 'buffer'));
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
    const seconds = wholeSeconds(accessed, modified);
    const flags = followLinks ? 0 : AT_SYMLINK_NOFOLLOW;
    if (seconds) (followLinks ? fs.utimesSync : fs.lutimesSync)(spell(path), seconds[0], seconds[1]);
    else this.resources.libc.call('utimensat', AT_FDCWD, cString(path), timespecs(accessed, modified), flags);
  }

  space(path: string): Space {
    const { bsize, blocks, bfree, bavail } = fs.statfsSync(spell(path), { bigint: true });
    return { blockSize: bsize, blocks, free: bfree, usable: bavail };
  }

  /** Node says only that a name has come or gone. Which of the two follows from the names seen so far. */
  watch(path: string, listener: (change: DirectoryChange, name: string) => void): () => void {
    const exists = (name: string): boolean => attempt(() => this.status(join(path, name), false)) !== undefined;
    const names = new Set<string>();
    const watcher = fs.watch(path, (event, name) => {
      if (name === null) return;
      if (name === basename(path) && !names.has(name) && !exists(name)) {
        if (!exists('.')) listener('gone', '');
      } else if (event === 'change') {
        listener('modified', name);
      } else {
        const isGone = names.has(name) && !exists(name);
        names[isGone ? 'delete' : 'add'](name);
        listener(isGone ? 'deleted' : 'created', name);
      }
    });
    watcher.on('error', () => listener('gone', ''));
    const resource = { close: (): void => void (this.resources.open.delete(resource), watcher.close()) };
    this.resources.open.add(resource);
    for (const name of this.list(path)) names.add(name);
    return resource.close;
  }
}
