// A policy on Windows. `ConfinedFiles` knows POSIX's paths, so it sees `C:\a` as `/C:/a`, and `\\server\share\a` as
// `/\\SERVER\SHARE/a`. It learns the one true spelling of each name, and the disk gets no name that means something else.
import { posix, win32 } from 'node:path';
import { attempt, type FileStatus, type FileSystem, FileType, type Host } from '@tazza/natives';
import { ConfinedFiles, type Confinement } from './confined-files.ts';
import { fail, isA } from './places.ts';

/** A drive or a share. `\\.\` and `\\?\` lead to devices. */
const VOLUME = /^(?:[a-z]:|\\\\(?![.?]\\)[^\\]+\\[^\\]+)(?=\\|$)/i;
/** A colon names a stream, Windows drops a last dot or space, and half a character becomes another. */
// eslint-disable-next-line no-control-regex
const NO_PLAIN_NAME = /[\0-\x1f<>:"\\|?*\p{Cs}]|[. ]$/u;
const DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]|conin\$|conout\$) *(\.|$)/i;

/** Of the folder that holds the volumes, which Windows does not have. */
const ROOT: FileStatus = {
  ...{ mode: BigInt(FileType.Directory), size: 0n, dev: 0n, ino: 0n, rdev: 0n, nlink: 1n, uid: 0n, gid: 0n },
  ...{ atimeNs: 0n, mtimeNs: 0n, ctimeNs: 0n, birthtimeNs: 0n },
};

function checkNames(names: readonly string[]): void {
  if (names.some((name) => NO_PLAIN_NAME.test(name) || DEVICE.test(name))) fail('EACCES');
}

/** As Windows does, it takes `..` away before any link is followed. */
function toPosix(path: string, folder: string): string {
  if (path === '') fail('ENOENT');
  const plain = path.replace(/^\\\\\?\\(?:(?=[a-z]:\\)|(UNC\\))/i, (_, share?: string) => (share ? '\\\\' : ''));
  const full = win32.resolve(folder, plain);
  const [volume] = VOLUME.exec(full) ?? fail('EACCES');
  const names = full.slice(volume.length).split('\\').filter(Boolean);
  checkNames(names);
  return ['', volume.toUpperCase(), ...names].join('/');
}

function toWindows(path: string): string {
  const [, volume, ...names] = path.split('/');
  if (VOLUME.exec(volume)?.[0] !== volume) fail('EACCES');
  checkNames(names);
  return `${volume}\\${names.join('\\')}`;
}

/** The calls of `files` that take paths and give none. Windows lets few users make a link, and a policy none. */
function respelt(files: FileSystem, inner: (path: string) => string): Omit<FileSystem, 'realPath' | 'readLink'> {
  return {
    open: (path, options) => files.open(inner(path), options),
    status: (path, followLinks) => files.status(inner(path), followLinks),
    access: (path, mode) => files.access(inner(path), mode),
    list: (path) => files.list(inner(path)),
    makeDirectory: (path, mode) => files.makeDirectory(inner(path), mode),
    makeNode: () => fail('EACCES'),
    removeDirectory: (path) => files.removeDirectory(inner(path)),
    unlink: (path) => files.unlink(inner(path)),
    rename: (from, to) => files.rename(inner(from), inner(to)),
    link: (existing, path) => files.link(inner(existing), inner(path)),
    symbolicLink: () => fail('EPERM'),
    setMode: (path, mode) => files.setMode(inner(path), mode),
    setOwner: () => fail('EPERM'),
    setTimes: (path, ...rest) => files.setTimes(inner(path), ...rest),
    space: (path) => files.space(inner(path)),
    watch: (path, listener) => files.watch(inner(path), listener),
  };
}

/** The disk by POSIX's paths. `checkVolume` hears of each one before it is used. */
function posixDisk(files: FileSystem, checkVolume: (volume: string) => void): FileSystem {
  const inner = (path: string): string => (checkVolume(path.split('/')[1]), toWindows(path));
  return {
    ...respelt(files, inner),
    status: (path, followLinks) => (path === '/' ? ROOT : files.status(inner(path), followLinks)),
    open(path, options) {
      // Node has no `O_NOFOLLOW` here.
      if (options.noFollow && isA(FileType.Link, files.status(inner(path), false))) fail('ELOOP');
      return files.open(inner(path), options);
    },
    realPath: (path) => toPosix(files.realPath(inner(path)), toWindows(path)),
    readLink(path) {
      const target = files.readLink(inner(path));
      return /^(\\|\/|.:)/.test(target) ? toPosix(target, toWindows(path)) : target.replaceAll('\\', '/');
    },
  };
}

/** With its last name long and in its own case, if something has that name. A drive may stand for a folder. */
function spellingOn(disk: FileSystem, path: string): string {
  const status = path !== '/' && attempt(() => disk.status(path, false));
  if (!status) return path;
  const real = isA(FileType.Link, status) ? undefined : attempt(() => disk.realPath(path));
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  if (real !== undefined || folder === '/') return real ?? path;
  const names = attempt(() => disk.list(folder)) ?? [];
  const isIt = (other: string): boolean => attempt(() => disk.status(`${folder}/${other}`, false))?.ino === status.ino;
  const found = [...names.filter((other) => other.toUpperCase() === name.toUpperCase()), ...names].find(isIt);
  return `${folder}/${found ?? fail('EACCES')}`;
}

/** As `ConfinedFiles`, for a host and grants whose paths are Windows'. */
export function confineOnWindows(host: Host, confinement: Confinement): FileSystem {
  const platform = host.platform();
  const inner = (path: string): string => toPosix(path, platform.workingDirectory);
  const granted = (path: string): string => {
    const plain = attempt(() => inner(path));
    if (plain === undefined) throw new TypeError(`a policy cannot grant ${path}, which is no plain path of a file`);
    return plain;
  };
  // Merely to look at a share sends its server the user's credentials. So only the grants' volumes are ever reached.
  const volumes = new Set<string>();
  let areFixed = false;
  const disk = posixDisk(host.files, (volume) => {
    if (!areFixed) volumes.add(volume);
    else if (!volumes.has(volume)) fail('EACCES');
  });
  const { workingDirectory, temporaryDirectory, userHome } = platform;
  const [working, temporary, home] = [workingDirectory, temporaryDirectory, userHome].map(
    (path) => attempt(() => inner(path)) ?? '/',
  );
  const machine: Partial<Host> = {
    files: disk,
    platform: () => ({ ...platform, workingDirectory: working, temporaryDirectory: temporary, userHome: home }),
  };
  const files = new ConfinedFiles(Object.assign(Object.create(host) as Host, machine), {
    ...confinement,
    read: confinement.read.map(granted),
    write: confinement.write.map(granted),
    jdk: granted(confinement.jdk),
    sealed: confinement.sealed.map(granted),
    spelling: (path) => spellingOn(disk, path),
  });
  areFixed = true;
  return {
    ...respelt(files, inner),
    realPath: (path) => toWindows(files.realPath(inner(path))),
    readLink(path) {
      const target = files.readLink(inner(path));
      return target.startsWith('/') ? toWindows(target) : target.replaceAll('/', '\\');
    },
  };
}
