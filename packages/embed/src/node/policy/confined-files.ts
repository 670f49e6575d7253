import { posix } from 'node:path';
import { MemoryFileSystem } from '@tazza/natives/browser';
import {
  Access,
  attempt,
  codeOf,
  type DirectoryChange,
  type FileStatus,
  type FileSystem,
  FileType,
  type Host,
  type OpenFile,
  type OpenOptions,
  type Quota,
  type Space,
  typeOf,
} from '@tazza/natives';
import { DiskUsage } from './disk-usage.ts';
import { inPinnedFolder, pinned } from './pin.ts';
import { fail, type Grants, isA, isDescriptor, type Place, Places } from './places.ts';

export interface Confinement extends Grants {
  /** Whether all that is not granted lies in memory. */
  readonly hasMemory: boolean;
  readonly diskQuota: Quota;
}

const SET_USER_OR_GROUP = 0o6000;
/** About what the system and the host hold for a watch. */
const WATCH_BYTES = 4096;
/** The library finds a file's store in this table. The machine's own is none of Java's business. */
const MOUNTS = { path: '/proc/mounts', text: 'tazza / tazza rw 0 0\n' } as const;

/** A program with these bits would run as this process's user for anyone. */
function checkMode(status: FileStatus, mode: number): void {
  if (mode & SET_USER_OR_GROUP & ~Number(status.mode) && typeOf(status) !== FileType.Directory) fail('EPERM');
}

function checkOwner({ uid, gid }: FileStatus, user: number, group: number): void {
  if ((user !== -1 && user >>> 0 !== Number(uid)) || (group !== -1 && group >>> 0 !== Number(gid))) fail('EPERM');
}

/** A file system in which a path works only if it leads, after every link, to a place that was granted. */
export class ConfinedFiles implements FileSystem {
  private readonly disk: FileSystem;
  private readonly memory: MemoryFileSystem;
  private readonly places: Places;
  private readonly usage: DiskUsage;
  private readonly memoryQuota: Quota;
  /** Whether the disk's paths are the system's own. */
  private readonly canPin: boolean;

  constructor(host: Host, confinement: Confinement) {
    const { hasMemory, diskQuota } = confinement;
    const { memoryQuota } = host;
    const { workingDirectory, temporaryDirectory, userHome } = host.platform();
    this.disk = host.files;
    this.usage = new DiskUsage(diskQuota);
    this.memoryQuota = memoryQuota;
    this.canPin = !confinement.spelling;
    this.memory = new MemoryFileSystem('/', host.identity(), () => host.wallClock(), memoryQuota);
    this.places = new Places(this.disk, hasMemory ? this.memory : undefined, workingDirectory, confinement);
    if (hasMemory) for (const path of [workingDirectory, temporaryDirectory, userHome]) this.makeInMemory(path);
    attempt(() => this.memory.put(MOUNTS.path, MOUNTS.text));
  }

  open(path: string, options: OpenOptions): OpenFile {
    const { write, append, create, exclusive, truncate, noFollow, mode = 0o666 } = options;
    const changes = write || append || create || truncate;
    const place = this.places.resolve(path, !noFollow && !(create && exclusive));
    if (!changes && place.path === MOUNTS.path && place.right === 'none') return this.memory.open(place.path, options);
    const { status } = create && exclusive ? this.free(place) : changes ? this.writable(place) : this.readable(place);
    if (create && !status && place.ending !== undefined) fail('EISDIR');
    // Root's writes leave these bits set.
    if (changes && isA(FileType.Regular, status) && Number(status?.mode) & SET_USER_OR_GROUP) fail('EPERM');
    const safe = { ...options, noFollow: noFollow || !isDescriptor(place), mode: mode & ~SET_USER_OR_GROUP };
    const open = (files: FileSystem, name: string): OpenFile => files.open(name, safe);
    const file = create && !status ? this.add(place, open) : this.inFolder(place, open);
    try {
      this.guard(file, place);
    } catch (error) {
      file.close();
      throw error;
    }
    return file;
  }

  status(path: string, followLinks: boolean): FileStatus | undefined {
    try {
      const place = this.places.resolve(path, followLinks);
      if (place.right === 'none') fail('EACCES');
      const follows = followLinks && isDescriptor(place);
      return place.status && this.inFolder(place, (files, name) => files.status(name, follows));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  access(path: string, mode: number): void {
    const place = this.seen(path, true);
    if (mode !== 0) this[mode & Access.Write ? 'writable' : 'readable'](place);
    this.at(place, (files, name) => files.access(name, mode));
  }

  list(path: string): string[] {
    const place = this.readable(this.places.resolve(path, true));
    const names = this.at(place, (files, name) => files.list(name));
    const mounts = this.mountsUnder(place).filter((mount) => posix.dirname(mount) === place.path);
    const present = mounts.filter((mount) => attempt(() => this.disk.status(mount, false)));
    return mounts.length === 0 ? names : [...new Set([...names, ...present.map((mount) => posix.basename(mount))])];
  }

  realPath(path: string): string {
    return this.seen(path, true).path;
  }

  readLink(path: string): string {
    return this.inFolder(this.seen(path, false), (files, name) => files.readLink(name));
  }

  makeDirectory(path: string, mode: number): void {
    this.add(this.free(this.places.resolve(path, false)), (files, name) => files.makeDirectory(name, mode));
  }

  makeNode(): void {
    fail('EACCES');
  }

  removeDirectory(path: string): void {
    const place = this.writable(this.places.resolve(path, false));
    if (place.ending === '.') fail('EINVAL');
    if (place.ending === '..' || this.mountsUnder(place).length > 0) fail('ENOTEMPTY');
    this.inFolder(place, (files, name) => files.removeDirectory(name));
    this.removed(place);
  }

  unlink(path: string): void {
    const place = this.movable(this.places.resolve(path, false));
    this.inFolder(place, (files, name) => files.unlink(name));
    this.removed(place);
  }

  rename(from: string, to: string): void {
    const [old, wanted] = [from, to].map((path) => this.movable(this.places.resolve(path, false)));
    if (old.isInMemory !== wanted.isInMemory) fail('EXDEV');
    if ([old, wanted].some((place) => place.ending || this.mountsUnder(place).length > 0)) fail('EBUSY');
    if (isA(FileType.Link, old.status)) this.checkLink(this.readLink(old.path), wanted);
    if (isA(FileType.Directory, old.status)) this.checkLinksUnder(old, wanted.path);
    // A name may change its case.
    const name = posix.basename(to);
    const isRespelt = old.path === wanted.path && name.toUpperCase() === posix.basename(old.path).toUpperCase();
    const final = isRespelt ? { ...wanted, path: posix.join(posix.dirname(old.path), name) } : wanted;
    this.inFolder(old, (files, source) => this.inFolder(final, (_, target) => files.rename(source, target)));
    if (old.status?.ino !== wanted.status?.ino) this.removed(wanted);
  }

  link(existing: string, path: string): void {
    const old = this.seen(existing, false);
    const wanted = this.movable(this.free(this.places.resolve(path, false)));
    if (old.isInMemory !== wanted.isInMemory) fail('EXDEV');
    this.writable(old);
    if (isA(FileType.Link, old.status)) this.checkLink(this.readLink(old.path), wanted);
    this.inFolder(old, (files, source) => this.add(wanted, (_, target) => files.link(source, target)));
  }

  symbolicLink(target: string, path: string): void {
    const place = this.movable(this.free(this.places.resolve(path, false)));
    this.checkLink(target, place);
    this.add(place, (files, name) => files.symbolicLink(target, name));
  }

  setMode(path: string, mode: number): void {
    const place = this.writable(this.seen(path, true));
    checkMode(place.status, mode);
    this.at(place, (files, name) => files.setMode(name, mode));
  }

  /** Only to what they are, so there is nothing to do. */
  setOwner(path: string, user: number, group: number, followLinks: boolean): void {
    checkOwner(this.writable(this.seen(path, followLinks)).status, user, group);
  }

  setTimes(path: string, accessed: bigint, modified: bigint, followLinks: boolean): void {
    const place = this.writable(this.seen(path, followLinks));
    this.inFolder(place, (files, name) => files.setTimes(name, accessed, modified, false));
  }

  space(path: string): Space {
    const place = this.readable(this.places.resolve(path, true));
    const space = this.at(place, (files, name) => files.space(name));
    const left = place.isInMemory ? Infinity : Math.floor(this.usage.free / Number(space.blockSize));
    return left < space.usable ? { ...space, usable: BigInt(left) } : space;
  }

  watch(path: string, listener: (change: DirectoryChange, name: string) => void): () => void {
    const place = this.readable(this.places.resolve(path, true));
    const { memoryQuota } = this;
    if (memoryQuota.free < WATCH_BYTES) fail('ENOSPC');
    // A watcher may use its path again, when a pin would be gone.
    let cancel: (() => void) | undefined = this.at(place, (files) => files.watch(place.path, listener));
    memoryQuota.take(WATCH_BYTES, 'ENOSPC');
    return () => {
      if (cancel) memoryQuota.give(WATCH_BYTES);
      cancel?.();
      cancel = undefined;
    };
  }

  /** Runs what makes a file on the disk by other means than these. */
  addOnDisk<T>(path: string, make: () => T): T {
    const place = this.movable(this.places.resolve(path, false));
    return place.isInMemory ? fail('EACCES') : this.usage.adding(make);
  }

  /** Makes a folder and those above it, where they are not on the disk. */
  private makeInMemory(path: string): void {
    if (posix.dirname(path) !== path) this.makeInMemory(posix.dirname(path));
    const place = attempt(() => this.places.resolve(path, true));
    if (place?.isInMemory) attempt(() => this.memory.makeDirectories(place.path));
  }

  /** Something that is there, and that Java may know of. */
  private seen(path: string, followsLast: boolean): Place & { status: FileStatus } {
    const place = this.places.resolve(path, followsLast);
    if (place.right === 'none') fail('EACCES');
    return { ...place, status: place.status ?? fail('ENOENT') };
  }

  private readable(place: Place): Place {
    return place.right === 'read' || place.right === 'write' ? place : fail('EACCES');
  }

  private writable<T extends Place>(place: T): T {
    return place.right === 'write' ? place : fail('EACCES');
  }

  private movable(place: Place): Place {
    return !place.isInMemory && this.places.leadsToSealed(place.path) ? fail('EACCES') : this.writable(place);
  }

  /** Where something new may be made. */
  private free(place: Place): Place {
    return place.right !== 'none' && place.status ? fail('EEXIST') : this.writable(place);
  }

  private mountsUnder({ path, isInMemory }: Place): string[] {
    return isInMemory ? this.places.mountsUnder(path) : [];
  }

  private at<T>({ path, isInMemory }: Place, call: (files: FileSystem, name: string) => T): T {
    if (isInMemory || !this.canPin) return call(isInMemory ? this.memory : this.disk, path);
    return pinned(path, (name) => call(this.disk, name));
  }

  /** `call` must not follow a link at the end of the name. */
  private inFolder<T>({ path, isInMemory }: Place, call: (files: FileSystem, name: string) => T): T {
    if (isInMemory || !this.canPin) return call(isInMemory ? this.memory : this.disk, path);
    return inPinnedFolder(path, (name) => call(this.disk, name));
  }

  private add<T>(place: Place, call: (files: FileSystem, name: string) => T): T {
    return place.isInMemory ? this.inFolder(place, call) : this.usage.adding(() => this.inFolder(place, call));
  }

  private removed({ status, isInMemory }: Place): void {
    if (status && !isInMemory) this.usage.removed(status);
  }

  /**
   * Whether a link at that real path stays in what is writable. It may climb only at its start, since a name that it
   * climbs back out of could become a link later.
   */
  private staysInside(target: string, path: string): boolean {
    const { places } = this;
    const [, climb, rest] = /^((?:\.\.?(?:\/+|$))*)(.*)$/s.exec(target) as RegExpExecArray;
    const folder = posix.dirname(path);
    if (rest.split('/').includes('..') || !places.writableRoot(folder)) return false;
    return places.writableRoot(posix.resolve(folder, target.startsWith('/') ? target : climb)) !== undefined;
  }

  /** Whoever uses the folder later, such as the next VM's grant, would follow a link that leads out of it. */
  private checkLink(target: string, { path, isInMemory }: Place): void {
    if (isInMemory) return;
    if (!this.staysInside(target, path)) fail('EACCES');
    const end = attempt(() => this.places.resolve(posix.resolve(posix.dirname(path), target), true));
    if (end && (end.isInMemory || end.right !== 'write')) fail('EACCES');
  }

  /** The links in a folder that moves up have less room to climb. */
  private checkLinksUnder(folder: Place, to: string): void {
    const depthOf = (path: string): number => path.slice(this.places.writableRoot(path)?.length).split('/').length;
    if (folder.isInMemory || depthOf(to) >= depthOf(folder.path)) return;
    for (let folders = [''], relative; (relative = folders.pop()) !== undefined;) {
      for (const name of this.disk.list(folder.path + relative)) {
        const entry = `${relative}/${name}`;
        const status = this.disk.status(folder.path + entry, false);
        if (isA(FileType.Directory, status)) folders.push(entry);
        if (!isA(FileType.Link, status)) continue;
        const target = this.disk.readLink(folder.path + entry);
        if (this.staysInside(target, folder.path + entry) && !this.staysInside(target, to + entry)) fail('EACCES');
      }
    }
  }

  /** The system lets a file's owner change much through a descriptor, even one that only reads. */
  private guard(file: OpenFile, place: Place): void {
    const { disk, usage } = this;
    const { setMode, extendedAttributes } = file;
    const checkRight = (): void => void this.writable(place);
    // The other namespaces hold capabilities and access control lists.
    const checkName = (name: string): void => (name.startsWith('user.') ? checkRight() : fail('EPERM'));
    const guarded: Partial<OpenFile> = {
      setMode: (mode) => (checkRight(), checkMode(file.status(), mode), setMode.call(file, mode)),
      setOwner: (user, group) => (checkRight(), checkOwner(file.status(), user, group)),
      setTimes: place.right === 'write' ? file.setTimes : checkRight,
      extendedAttributes() {
        const attributes = extendedAttributes.call(file);
        return {
          list: () => attributes.list(),
          get: (name) => attributes.get(name),
          set(name, value) {
            checkName(name);
            if (!place.isInMemory) usage.addAttribute(name, value);
            attributes.set(name, value);
          },
          remove: (name) => (checkName(name), attributes.remove(name)),
        };
      },
    };
    Object.assign(file, guarded);
    if (place.isInMemory) return;
    if (file.type === FileType.Regular && place.right === 'write') usage.meter(file, Number(place.status?.size ?? 0));
    if (file.type !== FileType.Directory) return;
    // A path that starts at an open directory is checked as any other, from where the directory is now.
    const name = file.path as string;
    const get = (): string => {
      const [now, { dev, ino }] = [disk.realPath(name), file.status()];
      const there = disk.status(now, false);
      return there?.dev === dev && there.ino === ino ? now : fail('ENOENT');
    };
    Object.defineProperty(file, 'path', { get });
  }
}
