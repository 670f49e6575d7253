// Tazza runs what it finds in its cache, so it uses only a folder that no other user can change.
import fs from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { checkEnvironment } from '../arguments.ts';

/** A process's variables, as in `process.env`. */
export type Environment = Record<string, string | undefined>;

const Mode = { GroupWrite: 0o020, OthersWrite: 0o002, Sticky: 0o1000 } as const;
/** As on Linux. */
const MOST_LINKS = 40;
/** With the process that makes it, and that process's machine. */
const PARTIAL = /^\.partial-(\d+)-(.*)-\w{6}$/;
/** No entry takes this many milliseconds to make. */
const LONGEST_MAKING = 3_600_000;

type Privacy = 'private' | 'missing' | 'exposed';

function isOwnerTrusted({ uid }: fs.Stats): boolean {
  // In a user namespace, root's files have another number.
  return uid === process.geteuid?.() || uid === 0 || uid === fs.statSync('/').uid;
}

/** Whether only this user and root can change a file, or the entries of a folder. */
export function isPrivate(stats: fs.Stats): boolean {
  const user = process.geteuid?.();
  if (user === undefined) return true;
  // Many systems give each user a group of their own, and let that group write.
  const isOwnGroup = user !== 0 && stats.gid === user && process.getegid?.() === user;
  return isOwnerTrusted(stats) && (stats.mode & (Mode.OthersWrite | (isOwnGroup ? 0 : Mode.GroupWrite))) === 0;
}

/** Whoever can change a folder or a link on the way can put something else in the place of all below it. */
function privacyOf(path: string, isOnTheWay = false, links = 0): Privacy {
  const parent = dirname(path);
  const above = parent === path ? 'private' : privacyOf(parent, true, links);
  if (above !== 'private') return above;
  try {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    if (stats.isSymbolicLink()) {
      if (links === MOST_LINKS || (process.geteuid && !isOwnerTrusted(stats))) return 'exposed';
      return privacyOf(resolve(fs.realpathSync.native(parent), fs.readlinkSync(path)), isOnTheWay, links + 1);
    }
    return isPrivate(stats) || (isOnTheWay && stats.mode & Mode.Sticky && isOwnerTrusted(stats))
      ? 'private'
      : 'exposed';
  } catch {
    return 'missing';
  }
}

/** Whether something is there that only this user and root can change or replace. */
export function isPrivatePath(path: string): boolean {
  return privacyOf(resolve(path)) === 'private';
}

/** Makes a folder if it is missing. False if that fails, or if another user can change it. */
export function makePrivateFolder(path: string): boolean {
  const privacy = privacyOf(resolve(path));
  if (privacy !== 'missing') return privacy === 'private';
  try {
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch {
    return false;
  }
  // Another user may have made it first.
  return isPrivatePath(path);
}

/** Where Tazza keeps what it can make again. */
export function cacheFolder(env: Environment): string {
  checkEnvironment(env);
  const home = env.HOME || env.USERPROFILE;
  const parent = env.XDG_CACHE_HOME || (home && join(home, '.cache'));
  const usual = env.TAZZA_CACHE_DIR || (parent && join(parent, 'tazza'));
  if (usual && privacyOf(resolve(usual)) !== 'exposed') return resolve(usual);
  return resolve(
    env.TMPDIR || (process.platform === 'win32' ? tmpdir() : '/tmp'),
    `tazza-${process.geteuid?.() ?? 'cache'}`,
  );
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * A new folder inside `folder`, in which to make an entry before renaming it into place. The caller removes it. Those
 * that killed runs have left go now.
 */
export function newPartialFolder(folder: string): string {
  const machine = encodeURIComponent(hostname());
  for (const name of fs.readdirSync(folder)) {
    const maker = PARTIAL.exec(name);
    const stats = maker && fs.statSync(join(folder, name), { throwIfNoEntry: false });
    if (!stats) continue;
    if (Date.now() - stats.mtimeMs > LONGEST_MAKING || (maker[2] === machine && !isRunning(Number(maker[1])))) {
      fs.rmSync(join(folder, name), { recursive: true, force: true });
    }
  }
  return fs.mkdtempSync(join(folder, `.partial-${process.pid}-${machine}-`));
}

/** The whole entries of a folder of the cache, the newest first. */
export function cacheEntries(folder: string): { path: string; size: number; time: number }[] {
  const entries = fs.readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = PARTIAL.test(name) ? undefined : fs.statSync(path, { throwIfNoEntry: false });
    return stats ? { path, size: stats.size, time: stats.mtimeMs } : [];
  });
  return entries.sort((a, b) => b.time - a.time);
}

/** The file is there whole or not at all, and only its owner can read it. */
export function writeCacheFile(path: string, bytes: Uint8Array): void {
  const partial = newPartialFolder(dirname(path));
  try {
    fs.writeFileSync(join(partial, 'file'), bytes, { mode: 0o600 });
    fs.renameSync(join(partial, 'file'), path);
  } finally {
    fs.rmSync(partial, { recursive: true, force: true });
  }
}
