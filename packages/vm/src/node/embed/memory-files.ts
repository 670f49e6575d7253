import { constants, type StatsBase } from 'node:fs';
import { posix } from 'node:path';
import {
  type FileStatus,
  type FileSystem,
  FileType,
  OpenFile,
  type OpenOptions,
  type Space,
  SystemError,
} from '@tazza/natives';
import { Volume } from 'memfs';

type Stats = Pick<
  StatsBase<number | bigint>,
  'mode' | 'size' | 'ino' | 'nlink' | 'uid' | 'gid' | 'atime' | 'mtime' | 'ctime' | 'birthtime'
>;

/** memfs grows a file as one buffer, and Node's limit on those is not an error that Java knows. */
const LARGEST_FILE = 2 ** 30;

function statusOf(stats: Stats): FileStatus {
  const [mode, size, ino, nlink, uid, gid] = [stats.mode, stats.size, stats.ino, stats.nlink, stats.uid, stats.gid].map(
    BigInt,
  );
  const [atimeNs, mtimeNs, ctimeNs, birthtimeNs] = [stats.atime, stats.mtime, stats.ctime, stats.birthtime].map(
    (date) => BigInt(date.getTime()) * 1_000_000n,
  );
  return { mode, size, ino, nlink, uid, gid, dev: 0n, rdev: 0n, atimeNs, mtimeNs, ctimeNs, birthtimeNs };
}

const dateOf = (nanoseconds: bigint): Date => new Date(Number(nanoseconds / 1_000_000n));

function checkSize(size: number): void {
  if (size > LARGEST_FILE) throw new SystemError('EFBIG');
}

function unsupported(): never {
  throw new SystemError('ENOTSUP');
}

class MemoryFile extends OpenFile {
  private readonly volume: Volume;
  private readonly fd: number;
  private readonly options: OpenOptions;
  private offset = 0;

  constructor(volume: Volume, path: string, options: OpenOptions) {
    super();
    const { O_RDWR, O_WRONLY, O_CREAT, O_EXCL, O_TRUNC } = constants;
    const { read, write, create, exclusive, truncate, noFollow, mode } = options;
    if (noFollow && volume.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw new SystemError('ELOOP');
    const access = write ? (read ? O_RDWR : O_WRONLY) : 0;
    const flags = access | (create ? O_CREAT : 0) | (exclusive ? O_EXCL : 0) | (truncate ? O_TRUNC : 0);
    this.fd = volume.openSync(path, flags, mode ?? 0o666);
    this.volume = volume;
    this.options = options;
    this.path = path;
  }

  override get type(): number {
    return Number(this.status().mode) & FileType.MASK;
  }

  override get isAppending(): boolean {
    return this.options.append === true;
  }

  private get size(): number {
    return Number(this.volume.fstatSync(this.fd).size);
  }

  override read(into: Uint8Array, position?: number): number {
    if (this.type === FileType.Directory) throw new SystemError('EISDIR');
    const at = position ?? this.offset;
    const bytes = Buffer.alloc(Math.max(Math.min(into.length, this.size - at), 0));
    if (bytes.length > 0) this.volume.readSync(this.fd, bytes, 0, bytes.length, at);
    into.set(bytes);
    if (position === undefined) this.offset += bytes.length;
    return bytes.length;
  }

  override write(bytes: Uint8Array, position?: number): number {
    if (!this.options.write) throw new SystemError('EBADF');
    const at = this.isAppending ? this.size : (position ?? this.offset);
    if (at > this.size) this.truncate(at);
    checkSize(at + bytes.length);
    this.volume.writeSync(this.fd, Buffer.from(bytes), 0, bytes.length, at);
    if (position === undefined) this.offset = at + bytes.length;
    return bytes.length;
  }

  override available(): number {
    return Math.max(this.size - this.offset, 0);
  }

  override position(): number {
    return this.offset;
  }

  override seek(position: number): void {
    this.offset = position;
  }

  override status(): FileStatus {
    return statusOf(this.volume.fstatSync(this.fd));
  }

  override truncate(size: number): void {
    checkSize(size);
    this.volume.ftruncateSync(this.fd, size);
  }

  override force(): Promise<void> {
    return Promise.resolve();
  }

  override setMode(mode: number): void {
    this.volume.fchmodSync(this.fd, mode);
  }

  override setTimes(accessed: bigint, modified: bigint): void {
    this.volume.futimesSync(this.fd, dateOf(accessed), dateOf(modified));
  }

  /** No other process can hold a lock. */
  override tryLock(): boolean {
    return true;
  }

  close(): void {
    this.volume.closeSync(this.fd);
  }
}

function filesOf(volume: Volume): FileSystem {
  return {
    open: (path, options) => new MemoryFile(volume, path, options),
    status(path, followLinks) {
      const stats = volume[followLinks ? 'statSync' : 'lstatSync'](path, { throwIfNoEntry: false });
      return stats && statusOf(stats);
    },
    access: (path, mode) => volume.accessSync(path, mode),
    list: (path) => volume.readdirSync(path).map(String),
    realPath: (path) => String(volume.realpathSync(path)),
    readLink: (path) => String(volume.readlinkSync(path)),
    makeDirectory: (path, mode) => void volume.mkdirSync(path, mode),
    makeNode: unsupported,
    removeDirectory: (path) => volume.rmdirSync(path),
    unlink: (path) => volume.unlinkSync(path),
    rename: (from, to) => volume.renameSync(from, to),
    link: (existing, path) => volume.linkSync(existing, path),
    symbolicLink: (target, path) => volume.symlinkSync(target, path),
    setMode: (path, mode) => volume.chmodSync(path, mode),
    setOwner: unsupported,
    setTimes: (path, accessed, modified) => volume.utimesSync(path, dateOf(accessed), dateOf(modified)),
    space: (): Space => unsupported(),
    watch: unsupported,
  };
}

/**
 * A file system in memory, with `outer` showing through at and under the absolute paths `mounts`. It starts with the
 * `folders`, and those above the mounts.
 */
export function withMemoryFiles(outer: FileSystem, mounts: readonly string[], folders: readonly string[]): FileSystem {
  const volume = new Volume();
  for (const path of [...folders, ...mounts.map(posix.dirname)]) volume.mkdirSync(path, { recursive: true });
  const memory = filesOf(volume);
  const systemOf = (path: string): FileSystem => {
    const absolute = `${posix.resolve(path)}/`;
    return mounts.some((mount) => absolute.startsWith(posix.join(mount, '/'))) ? outer : memory;
  };
  const route = (name: keyof FileSystem, pathIndexes: readonly number[]): unknown =>
    function (...args: unknown[]) {
      const [system, other = system] = pathIndexes.map((index) => systemOf(args[index] as string));
      if (system !== other) throw new SystemError('EXDEV');
      return Reflect.apply(system[name], system, args);
    };
  const indexes: Partial<Record<keyof FileSystem, number[]>> = { rename: [0, 1], link: [0, 1], symbolicLink: [1] };
  const names = Object.keys(memory) as (keyof FileSystem)[];
  return { ...memory, ...Object.fromEntries(names.map((name) => [name, route(name, indexes[name] ?? [0])])) };
}
