import {
  Access,
  type DirectoryChange,
  type FileStatus,
  type FileSystem,
  FileType,
  type OpenFile,
  type OpenOptions,
  type Space,
  SystemError,
  typeOf,
} from '@tazza/natives/internal';

export interface Grants {
  readonly read: readonly string[];
  readonly write: readonly string[];
  /** Readable wherever its links lead, because Debian keeps a JDK's configuration in /etc. */
  readonly jdk: string;
}

/** As on Linux. */
const MOST_LINKS = 40;

function isWithin(path: string, root: string): boolean {
  return root === '/' || path === root || path.startsWith(`${root}/`);
}

function deny(): never {
  throw new SystemError('EACCES');
}

/** A file system in which a path works only if it leads, after every link, to a place that was granted. */
export class ConfinedFiles implements FileSystem {
  private readonly inner: FileSystem;
  private readonly readable: string[];
  private readonly writable: string[];
  private readonly jdk: string;
  /** What the grants were given as, which may lead through links. */
  private readonly named: readonly string[];

  constructor(inner: FileSystem, { read, write, jdk }: Grants) {
    this.inner = inner;
    this.jdk = jdk;
    this.named = [...read, ...write];
    this.writable = write.map((path) => this.resolve(path, true));
    this.readable = [...[jdk, ...read].map((path) => this.resolve(path, true)), ...this.writable];
  }

  open(path: string, options: OpenOptions): OpenFile {
    const { write, append, create, truncate, noFollow } = options;
    if (write || append || create || truncate) return this.inner.open(this.toWrite(path, !noFollow), options);
    const file = this.inner.open(this.toRead(path, !noFollow), options);
    if (this.allows(this.writable, path, !noFollow)) return file;
    // The system lets a file's owner do these through a descriptor that only reads.
    return Object.assign(file, { setMode: deny, setOwner: deny, setTimes: deny, extendedAttributes: deny });
  }

  status(path: string, followLinks: boolean): FileStatus | undefined {
    return this.inner.status(this.toSee(path, followLinks), followLinks);
  }

  access(path: string, mode: number): void {
    if (mode & Access.Write) this.toWrite(path, true);
    this.inner.access(mode === 0 ? this.toSee(path, true) : this.toRead(path, true), mode);
  }

  list(path: string): string[] {
    return this.inner.list(this.toRead(path, true));
  }

  realPath(path: string): string {
    return this.inner.realPath(this.toSee(path, true));
  }

  readLink(path: string): string {
    return this.inner.readLink(this.toSee(path, false));
  }

  makeDirectory(path: string, mode: number): void {
    this.inner.makeDirectory(this.toWrite(path, false), mode);
  }

  makeNode(): void {
    deny();
  }

  removeDirectory(path: string): void {
    this.inner.removeDirectory(this.toWrite(path, false));
  }

  unlink(path: string): void {
    this.inner.unlink(this.toWrite(path, false));
  }

  rename(from: string, to: string): void {
    this.inner.rename(this.toWrite(from, false), this.toWrite(to, false));
  }

  /** Systems differ in whether they follow `existing`. */
  link(existing: string, path: string): void {
    this.inner.link(this.toWrite(this.toWrite(existing, true), false), this.toWrite(path, false));
  }

  symbolicLink(target: string, path: string): void {
    this.inner.symbolicLink(target, this.toWrite(path, false));
  }

  setMode(path: string, mode: number): void {
    this.inner.setMode(this.toWrite(path, true), mode);
  }

  setOwner(path: string, user: number, group: number, followLinks: boolean): void {
    this.inner.setOwner(this.toWrite(path, followLinks), user, group, followLinks);
  }

  setTimes(path: string, accessed: bigint, modified: bigint, followLinks: boolean): void {
    this.inner.setTimes(this.toWrite(path, followLinks), accessed, modified, followLinks);
  }

  space(path: string): Space {
    return this.inner.space(this.toRead(path, true));
  }

  watch(path: string, listener: (change: DirectoryChange, name: string) => void): () => void {
    return this.inner.watch(this.toRead(path, true), listener);
  }

  private allows(roots: readonly string[], path: string, followsLast: boolean): boolean {
    const real = this.resolve(path, followsLast);
    return roots.some((root) => isWithin(real, root));
  }

  private toWrite(path: string, followsLast: boolean): string {
    return this.allows(this.writable, path, followsLast) ? path : deny();
  }

  private toRead(path: string, followsLast: boolean): string {
    const isInJdk = isWithin(path, this.jdk) && !path.split('/').includes('..');
    return isInJdk || this.allows(this.readable, path, followsLast) ? path : deny();
  }

  /** The folders above a grant can be seen, which making a path canonical needs, but not listed. */
  private toSee(path: string, followsLast: boolean): string {
    const real = this.resolve(path, followsLast);
    const isAbove =
      this.readable.some((root) => isWithin(root, real)) || this.named.some((root) => isWithin(root, path));
    return isAbove ? path : this.toRead(path, followsLast);
  }

  /** POSIX's pathname resolution. Unlike `realpath`, it also tells where a file that does not exist would be. */
  private resolve(path: string, followsLast: boolean): string {
    const rest = (path.startsWith('/') ? path : `${this.inner.realPath('.')}/${path}`).split('/').reverse();
    let real = '';
    for (let name, links = 0; (name = rest.pop()) !== undefined;) {
      if (name === '..') real = real.slice(0, real.lastIndexOf('/'));
      if (name === '' || name === '.' || name === '..') continue;
      const next = `${real}/${name}`;
      const status = followsLast || rest.length > 0 ? this.inner.status(next, false) : undefined;
      if (!status || typeOf(status) !== FileType.Link) {
        real = next;
        continue;
      }
      if (++links > MOST_LINKS) throw new SystemError('ELOOP');
      const target = this.inner.readLink(next);
      // Names are decoded as UTF-8. One that is not would be checked under another name than the system uses.
      if (target.includes('\ufffd')) deny();
      if (target.startsWith('/')) real = '';
      rest.push(...target.split('/').reverse());
    }
    return real || '/';
  }
}
