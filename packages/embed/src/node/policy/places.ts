// Where a path leads for a confined VM, and what the VM may do there.
import { posix } from 'node:path';
import type { MemoryFileSystem } from '@tazza/natives/browser';
import {
  attempt,
  decodeName,
  encodeName,
  type ErrorCode,
  type FileStatus,
  type FileSystem,
  FileType,
  hasStrayBytes,
  SystemError,
  typeOf,
} from '@tazza/natives';

/** All are absolute paths. */
export interface Grants {
  readonly read: readonly string[];
  readonly write: readonly string[];
  /** Readable wherever its links lead, because Debian keeps a JDK's configuration in /etc. */
  readonly jdk: string;
  /** What holds code that runs outside the policy. No grant makes it writable. */
  readonly sealed: readonly string[];
  /** Where a file has several names, as on Windows: the true one, given a path whose folder is spelt truly. */
  readonly spelling?: (path: string) => string;
}

/** What is only `seen` lies on the way to a grant. It has a status, which making a path canonical needs, but no contents. */
export type Right = 'none' | 'seen' | 'read' | 'write';

export interface Place {
  /** Absolute, and through no link. */
  readonly path: string;
  readonly right: Right;
  readonly isInMemory: boolean;
  /** Undefined if nothing is there, or if Java may not know. */
  readonly status: FileStatus | undefined;
  /** The last name of the path, where that is a name like `..` which `path` does not show. A slash gives ''. */
  readonly ending?: string;
}

/** As on Linux. */
const MOST_LINKS = 40;
const LONGEST_PATH = 4095;
/** These give a process's memory, environment and descriptors, which a grant of `/` does not mean. */
const PROCESS_INSIDES = /^\/proc\/\d+\/(task\/\d+\/)?(mem|environ|fd\/.*|map_files\/.*)$/;
const DESCRIPTOR = /^\/proc\/\d+\/fd\/\d+$/;

export function fail(code: ErrorCode): never {
  throw new SystemError(code);
}

export function isWithin(path: string, root: string): boolean {
  return path.startsWith(root) && (root === '/' || path.length === root.length || path[root.length] === '/');
}

export function isA(type: number, status: FileStatus | undefined): boolean {
  return status !== undefined && typeOf(status) === type;
}

/** A pipe or a socket of a process. Only the system can follow its link, whose text is no path. */
export function isDescriptor({ path, isInMemory }: Place): boolean {
  return !isInMemory && DESCRIPTOR.test(path);
}

/** The same for all the spellings that a file system may take for one name, as those of macOS do by default. */
function fold(path: string): string {
  return path.normalize('NFD').toLowerCase().toUpperCase();
}

/** Files and folders, each with all that is below it. */
class Roots {
  readonly paths = new Set<string>();
  private longest = 0;

  add(path: string): void {
    this.paths.add(path);
    this.longest = Math.max(this.longest, path.length);
  }

  /** The highest that is `path` or lies above it. */
  over(path: string): string | undefined {
    const { paths } = this;
    if (paths.has('/') && !PROCESS_INSIDES.test(path)) return '/';
    for (let end = 0; (end = path.indexOf('/', end + 1)) > 0 && end <= this.longest;) {
      if (paths.has(path.slice(0, end))) return path.slice(0, end);
    }
    return paths.has(path) ? path : undefined;
  }
}

/**
 * Follows every link itself, so that the system is only ever given the path that was checked. With a file system in
 * memory, the grants are as if mounted in that.
 */
export class Places {
  private readonly disk: FileSystem;
  private readonly memory: MemoryFileSystem | undefined;
  private readonly workingDirectory: string;
  private readonly spelling: Grants['spelling'];
  private readonly jdk: string;
  /** Each grant is fixed by its real path as the VM starts. */
  private readonly readable = new Roots();
  private readonly writable = new Roots();
  /** By {@link fold}, as is the way to them. */
  private readonly sealed = new Roots();
  /** The folders and links on the way to a grant, and to what is sealed. */
  private readonly seen = new Set(['/']);
  private readonly beforeSealed = new Set<string>();

  constructor(disk: FileSystem, memory: MemoryFileSystem | undefined, workingDirectory: string, grants: Grants) {
    this.disk = disk;
    this.memory = memory;
    this.workingDirectory = workingDirectory;
    this.spelling = grants.spelling;
    this.jdk = this.grant(grants.jdk);
    for (const path of grants.read) this.grant(path);
    for (const path of grants.write) this.writable.add(this.grant(path));
    for (const path of [grants.jdk, ...grants.sealed])
      this.sealed.add(fold(this.trace(path, (step) => this.beforeSealed.add(fold(step)))));
  }

  /** POSIX's pathname resolution. */
  resolve(path: string, followsLast: boolean): Place {
    if (path === '') fail('ENOENT');
    if (path.includes('\0')) fail('EINVAL');
    if (path.length > LONGEST_PATH) fail('ENAMETOOLONG');
    // Two strings must not name one file.
    if (hasStrayBytes(path)) path = decodeName(encodeName(path));
    const absolute = path.startsWith('/') ? path : `${this.workingDirectory}/${path}`;
    const placeAt = (step: string): Place => {
      const place = this.placeAt(this.spelt(step));
      if (isA(FileType.Link, place.status) && isWithin(place.path, this.jdk)) attempt(() => this.grant(place.path));
      return place;
    };
    // Each step of a walk in memory starts again at the root, so a deep folder that is its own real path is skipped.
    const folder = absolute.slice(0, absolute.lastIndexOf('/'));
    const isPlain =
      this.memory && !this.readable.over(folder) && attempt(() => this.memory?.realPath(folder)) === folder;
    return this.walk(isPlain ? folder : '/', absolute.slice(isPlain ? folder.length : 0), followsLast, placeAt);
  }

  /** The granted folder or file that makes a real path writable. */
  writableRoot(path: string): string | undefined {
    return this.sealed.over(fold(path)) ? undefined : this.writable.over(path);
  }

  /** Whether moving or replacing it would change what a sealed path leads to. */
  leadsToSealed(path: string): boolean {
    return this.beforeSealed.has(fold(path));
  }

  /** The grants below a folder in memory. */
  mountsUnder(folder: string): string[] {
    return this.seen.has(folder) ? [...this.readable.paths].filter((path) => isWithin(path, folder)) : [];
  }

  private grant(path: string): string {
    const way: [string, FileStatus | undefined][] = [];
    const real = this.trace(path, (step, status) => way.push([step, status]));
    // A drive may stand for a folder, the way to which has not been walked.
    if (this.spelling) this.trace(real, (step, status) => way.push([step, status]));
    this.readable.add(real);
    for (const [step, status] of way) {
      if (this.seen.has(step) || this.readable.over(step)) continue;
      this.seen.add(step);
      if (isA(FileType.Link, status)) attempt(() => this.memory?.symbolicLink(this.disk.readLink(step), step));
      else attempt(() => this.memory?.makeDirectory(step, 0o755));
    }
    return real;
  }

  /** Where a path leads on the disk, or would if it existed. */
  private trace(path: string, onStep: (path: string, status: FileStatus | undefined) => void): string {
    return this.walk('/', path, true, (given) => {
      const step = attempt(() => this.spelling?.(given)) ?? given;
      const status = attempt(() => this.disk.status(step, false));
      onStep(step, status);
      return { path: step, right: 'none', isInMemory: false, status };
    }).path;
  }

  /** Case does not matter in memory either. */
  private spelt(path: string): string {
    const { spelling, memory } = this;
    if (!spelling || !memory || path === '/') return spelling?.(path) ?? path;
    const isOnDisk = (step: string): boolean => this.seen.has(step) || this.readable.over(step) !== undefined;
    const [folder, name] = [posix.dirname(path), posix.basename(path)];
    const onDisk = isOnDisk(folder) ? spelling(path) : undefined;
    if (onDisk !== undefined && isOnDisk(onDisk)) return onDisk;
    if (memory.status(path, false)) return path;
    const upper = name.toUpperCase();
    return posix.join(folder, memory.list(folder).find((other) => other.toUpperCase() === upper) ?? name);
  }

  private placeAt(path: string): Place {
    const isGranted = this.readable.over(path) !== undefined;
    if (this.memory && !isGranted) {
      return { path, right: 'write', isInMemory: true, status: this.memory.status(path, false) };
    }
    if (isGranted || this.seen.has(path)) {
      const right = !isGranted ? 'seen' : this.writableRoot(path) ? 'write' : 'read';
      return { path, right, isInMemory: false, status: this.disk.status(path, false) };
    }
    // A link may lead to a grant. All else looks the same, whether it is there or not.
    const status = isWithin(path, '/proc') ? undefined : attempt(() => this.disk.status(path, false));
    return { path, right: 'none', isInMemory: false, status: isA(FileType.Link, status) ? status : undefined };
  }

  private walk(start: string, path: string, followsLast: boolean, placeAt: (path: string) => Place): Place {
    const rest = path.split('/').reverse();
    let current = placeAt(start);
    let ending;
    for (let name, links = 0; (name = rest.pop()) !== undefined;) {
      const folder = current;
      const isKnown = folder.right !== 'none';
      if (isKnown && !folder.status && name !== '') fail('ENOENT');
      if (isKnown && folder.status && !isA(FileType.Directory, folder.status)) fail('ENOTDIR');
      if (name === '..') current = placeAt(posix.dirname(folder.path));
      if (name === '' || name === '.' || name === '..') {
        ending = name || (ending ?? '');
        continue;
      }
      ending = undefined;
      const place = placeAt(`${folder.path === '/' ? '' : folder.path}/${name}`);
      const follows = isA(FileType.Link, place.status) && (followsLast || rest.length > 0);
      const target = follows && ((place.isInMemory && this.memory) || this.disk).readLink(place.path);
      if (!target || (isDescriptor(place) && !target.startsWith('/'))) {
        current = place;
        continue;
      }
      if (++links > MOST_LINKS) fail('ELOOP');
      if (target.startsWith('/')) current = placeAt('/');
      rest.push(...target.split('/').reverse());
    }
    return { ...current, ending };
  }
}
