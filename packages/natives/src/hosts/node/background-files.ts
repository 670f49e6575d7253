// The calls of `NodeFileSystem` and its files once more, for Node's pool of threads.
import fs from 'node:fs';
import { promisify } from 'node:util';
import type { Background, FileCall, PathCall } from '../background.ts';
import { codeOf } from '../errors.ts';
import { type ExtendedAttributes, type FileSystem, type OpenFile, type OpenOptions, SystemError } from '../index.ts';
import { decodeName } from '../names.ts';
import {
  AS_BYTES,
  attributeBuffer,
  attributeNames,
  cString,
  F_OFD_GETLK,
  F_OFD_SETLK,
  flockOf,
  flagsOf,
  LISTING,
  showsConflict,
  nameOf,
  spaceOf,
  spell,
  timeArguments,
  timespecs,
  nodeTimes,
} from './file-arguments.ts';
import { canAffordThread, milliseconds, noteCall, onThread } from './file-threads.ts';
import { isRemote } from './mounts.ts';
import { checkedSize, refusedLock, SeekableFile } from './node-file.ts';
import type { Resources } from './resources.ts';

/** Freeing or flushing this many bytes of a file takes milliseconds. */
const LARGE_FILE = 16 * 2 ** 20;
/** How many entries of a local folder are read before the rest is left to another thread. */
const DIRECT_ENTRIES = 2048;
/** The arguments that are paths to follow, for the calls in which that is not just the first. */
const PATHS: Partial<Record<PathCall, readonly number[]>> = { rename: [0, 1], link: [0, 1], symbolicLink: [1] };
const FIRST = [0];
const BIGINT = { bigint: true } as const;

type Later<Call> = Call extends (...args: infer Args) => infer Result ? (...args: Args) => Promise<Result> : never;
type OnFile<Call> = Call extends (...args: infer Args) => infer Result
  ? (file: SeekableFile, ...args: Args) => Promise<Result>
  : never;

interface Files extends FileSystem {
  adopt(fd: number, status: fs.Stats, path: string, options: OpenOptions): OpenFile;
}

function nothing(): void {}

function missing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}

async function readRest(directory: fs.Dir, names: string[]): Promise<string[]> {
  for await (const entry of directory) names.push(nameOf(entry));
  return names;
}

function pathCalls(files: Files, { libc, open }: Resources): { [Name in PathCall]: Later<FileSystem[Name]> } {
  return {
    async open(path, options) {
      const opening = { close: (): void => void open.delete(opening) };
      open.add(opening);
      let fd;
      try {
        fd = await promisify(fs.open)(spell(path), flagsOf(options), options.mode ?? 0o666);
        const status = await promisify(fs.fstat)(fd);
        // The VM has ended meanwhile.
        if (!open.has(opening)) throw new SystemError('EBADF');
        return files.adopt(fd, status, path, options);
      } catch (error) {
        if (fd !== undefined) fs.close(fd, nothing);
        throw error;
      } finally {
        opening.close();
      }
    },
    status: (path, followLinks) => promisify(followLinks ? fs.stat : fs.lstat)(spell(path), BIGINT).catch(missing),
    access: (path, mode) => promisify(fs.access)(spell(path), mode),
    list: async (path) => readRest(await promisify(fs.opendir)(spell(path), LISTING), []),
    realPath: async (path) => decodeName(await fs.promises.realpath(spell(path), AS_BYTES)),
    readLink: async (path) => decodeName(await promisify(fs.readlink)(spell(path), AS_BYTES)),
    makeDirectory: async (path, mode) => void (await promisify(fs.mkdir)(spell(path), mode)),
    makeNode: (path, mode, device) => libc.callInBackground('mknod', cString(path), mode, device).then(nothing),
    removeDirectory: (path) => promisify(fs.rmdir)(spell(path)),
    unlink: (path) => promisify(fs.unlink)(spell(path)),
    rename: (from, to) => promisify(fs.rename)(spell(from), spell(to)),
    link: (existing, path) => promisify(fs.link)(spell(existing), spell(path)),
    symbolicLink: (target, path) => promisify(fs.symlink)(spell(target), spell(path)),
    setMode: (path, mode) => promisify(fs.chmod)(spell(path), mode),
    setOwner: (path, user, group, followLinks) =>
      promisify(followLinks ? fs.chown : fs.lchown)(spell(path), user, group),
    setTimes(path, accessed, modified, followLinks) {
      const times = nodeTimes(libc, accessed, modified);
      if (times) return promisify(followLinks ? fs.utimes : fs.lutimes)(spell(path), times[0], times[1]);
      return libc.callInBackground('utimensat', ...timeArguments(path, accessed, modified, followLinks)).then(nothing);
    },
    space: async (path) => spaceOf(await promisify(fs.statfs)(spell(path), BIGINT)),
  };
}

function fileCalls({ libc }: Resources): { [Name in Exclude<FileCall, 'close'>]: OnFile<OpenFile[Name]> } {
  return {
    status: ({ fd }) => promisify(fs.fstat)(fd, BIGINT),
    available: async (file) => Math.max((await promisify(fs.fstat)(file.fd)).size - file.position(), 0),
    truncate: ({ fd }, size) => promisify(fs.ftruncate)(fd, checkedSize(size)),
    setMode: ({ fd }, mode) => promisify(fs.fchmod)(fd, mode),
    setOwner: ({ fd }, user, group) => promisify(fs.fchown)(fd, user, group),
    setTimes({ fd }, accessed, modified) {
      const times = nodeTimes(libc, accessed, modified);
      if (times) return promisify(fs.futimes)(fd, times[0], times[1]);
      return libc.callInBackground('futimens', fd, timespecs(accessed, modified)).then(nothing);
    },
    async tryLock({ fd }, ...lock) {
      // Asking first spares the VM's thread the repetition of a call that has failed.
      const found = flockOf(...lock);
      if (lock[0] !== 'none') await libc.callInBackground('fcntlAt', fd, F_OFD_GETLK, found);
      if (showsConflict(found)) return false;
      return libc.callInBackground('fcntlAt', fd, F_OFD_SETLK, flockOf(...lock)).then(() => true, refusedLock);
    },
  };
}

function attributeCalls(
  { libc }: Resources,
  fd: number,
): { [Name in keyof ExtendedAttributes]: Later<ExtendedAttributes[Name]> } {
  const buffer = attributeBuffer();
  return {
    list: async () => attributeNames(buffer, await libc.callInBackground('flistxattr', fd, buffer, buffer.length)),
    get: async (name) => buffer.subarray(0, await libc.callInBackground('fgetxattr', fd, name, buffer, buffer.length)),
    set: (name, value) => libc.callInBackground('fsetxattr', fd, name, value, value.length, 0).then(nothing),
    remove: (name) => libc.callInBackground('fremovexattr', fd, name).then(nothing),
  };
}

/** Whether the call would free the blocks of a large file. */
function freesMuch(name: PathCall, args: readonly unknown[]): boolean {
  const truncates = name === 'open' && (args[1] as OpenOptions).truncate === true;
  if (!truncates && name !== 'unlink' && name !== 'rename') return false;
  const path = spell(args[name === 'rename' ? 1 : 0] as string);
  try {
    return ((truncates ? fs.statSync : fs.lstatSync)(path, { throwIfNoEntry: false })?.size ?? 0) >= LARGE_FILE;
  } catch {
    // The call itself says what is wrong.
    return false;
  }
}

/** How long a folder is shows only in reading it. */
function listLocal(path: string): string[] | Promise<string[]> {
  const directory = fs.opendirSync(spell(path), LISTING);
  const names: string[] = [];
  try {
    for (let entry; names.length < DIRECT_ENTRIES && (entry = directory.readSync());) names.push(nameOf(entry));
  } catch (error) {
    directory.closeSync();
    throw error;
  }
  if (names.length === DIRECT_ENTRIES) return onThread(false, () => readRest(directory, names));
  directory.closeSync();
  return names;
}

export class BackgroundFiles implements Background {
  private readonly files: Files;
  private readonly resources: Resources;

  constructor(files: Files, resources: Resources) {
    this.files = files;
    this.resources = resources;
  }

  onPath<Name extends PathCall>(name: Name, args: Parameters<FileSystem[Name]>): never {
    const { files, resources } = this;
    const start = milliseconds();
    const isFar = (PATHS[name] ?? FIRST).some((index) => isRemote(args[index] as string, start));
    if (isFar || canAffordThread(start) || freesMuch(name, args)) {
      return onThread(isFar, () => Reflect.apply(pathCalls(files, resources)[name], undefined, args)) as never;
    }
    try {
      return (name === 'list' ? listLocal(args[0]) : Reflect.apply(files[name], files, args)) as never;
    } finally {
      noteCall(start);
    }
  }

  onFile<Name extends FileCall>(
    file: OpenFile,
    name: Name,
    args: Parameters<OpenFile[Name]>,
  ): Promise<never> | undefined {
    if (!(file instanceof SeekableFile) || this.resources.copies.has(file)) return undefined;
    // The system answers these from memory, for a local file.
    const isLight = name === 'status' || name === 'available' || name === 'tryLock';
    const isBulky = (name === 'truncate' || name === 'close') && file.extent >= LARGE_FILE;
    if (!file.isRemote && !isBulky && (isLight || name === 'close' || !file.isSlow('read', 0))) return undefined;
    if (name === 'tryLock' && !this.resources.libc.isAvailable()) return undefined;
    if (name === 'close') return file.closeInBackground() as Promise<never> | undefined;
    const call = fileCalls(this.resources)[name as Exclude<FileCall, 'close'>];
    return file.inBackground(() => Reflect.apply(call, undefined, [file, ...args]));
  }

  onAttributes(file: OpenFile, name: keyof ExtendedAttributes, args: unknown[]): Promise<never> | undefined {
    if (!(file instanceof SeekableFile && file.isRemote)) return undefined;
    return file.inBackground(() => Reflect.apply(attributeCalls(this.resources, file.fd)[name], undefined, args));
  }
}
