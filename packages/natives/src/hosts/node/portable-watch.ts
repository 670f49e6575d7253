// Watching a folder with Node alone, which says only that a name has changed or been "renamed".
import fs from 'node:fs';
import { basename } from 'node:path';
import { attempt } from '../errors.ts';
import { type DirectoryChange, type FileStatus, type FileSystem, FileType, typeOf } from '../index.ts';
import { decodeName } from '../names.ts';
import { AS_BYTES, spell } from './file-arguments.ts';
import type { Resources } from './resources.ts';
import { IS_LINUX, IS_NODE } from './system.ts';

/** By inode: what looks whether a watched folder is gone, and says so. */
export type WatchedFolders = Map<bigint | undefined, Set<() => void>>;

interface Notice {
  readonly name: string;
  readonly isRename: boolean;
}

/**
 * Each "rename" turns a name's presence round, with two exceptions: a move over a name that is there, and a change to
 * a subfolder's attributes. They show in that the turns do not lead to what is there now.
 */
function interpret(
  notices: readonly Notice[],
  names: Set<string>,
  statusOf: (name: string) => FileStatus | undefined,
): [DirectoryChange, string][] {
  const turnsLeft = new Map<string, number>();
  for (const { name, isRename } of notices) if (isRename) turnsLeft.set(name, (turnsLeft.get(name) ?? 0) + 1);
  return notices.map(({ name, isRename }) => {
    if (!isRename) return ['modified', name];
    const left = (turnsLeft.get(name) as number) - 1;
    turnsLeft.set(name, left);
    if (!names.has(name)) return (names.add(name), ['created', name]);
    const status = left <= 1 ? statusOf(name) : undefined;
    if (status && left === 0) return [typeOf(status) === FileType.Directory ? 'modified' : 'created', name];
    if (!status && left === 1) return ['created', name];
    names.delete(name);
    return ['deleted', name];
  });
}

/**
 * Only inotify tells of each change by itself. macOS joins those of a name, and calls any a "rename" if the file is
 * new. So what is there now is compared with what was: by the listing, where a name has its own case.
 */
function compare(
  notices: readonly Notice[],
  known: Map<string, bigint | undefined>,
  listing: ReadonlySet<string>,
  statusOf: (name: string) => FileStatus | undefined,
): [DirectoryChange, string][] {
  const changes: [DirectoryChange, string][] = [];
  for (const name of new Set(notices.map((notice) => notice.name))) {
    const status = listing.has(name) ? statusOf(name) : undefined;
    const isNew = !known.has(name) || (status !== undefined && known.get(name) !== status.ino);
    if (status) known.set(name, status.ino);
    else known.delete(name);
    if (isNew) changes.push(['created', name]);
    if (!status) changes.push(['deleted', name]);
    else if (!isNew || (status.size > 0 && typeOf(status) === FileType.Regular)) changes.push(['modified', name]);
  }
  return changes;
}

export function watchPortably(
  files: FileSystem,
  { open }: Resources,
  watched: WatchedFolders,
  path: string,
  listener: (change: DirectoryChange, name: string) => void,
): () => void {
  const statusOf = (name: string): FileStatus | undefined => attempt(() => files.status(`${path}/${name}`, false));
  const own = statusOf('.');
  const checkGone = (): void => {
    const now = statusOf('.');
    if (open.has(resource) && (now?.ino !== own?.ino || now?.birthtimeNs !== own?.birthtimeNs)) listener('gone', '');
  };
  // This may be a new folder with the inode of one whose end has yet to be reported.
  watched.get(own?.ino)?.forEach((check) => check());
  const names = new Set(files.list(path));
  const known = IS_LINUX && IS_NODE ? undefined : new Map([...names].map((name) => [name, statusOf(name)?.ino]));
  const notices: Notice[] = [];
  const report = (): void => {
    // Node gives what happens to the folder itself under the folder's name.
    const isOwn = ({ name }: Notice): boolean =>
      name === '' || (name === basename(path) && !(known ?? names).has(name) && !statusOf(name));
    const ofEntries = notices.filter((notice) => !isOwn(notice));
    const mayBeGone = ofEntries.length < notices.splice(0).length;
    const changes = known
      ? compare(ofEntries, known, new Set(attempt(() => files.list(path))), statusOf)
      : interpret(ofEntries, names, statusOf);
    for (const [change, name] of changes) if (open.has(resource)) listener(change, name);
    if (mayBeGone || known) checkGone();
  };
  const watcher = fs.watch(spell(path), AS_BYTES, (event, name) => {
    if (name === null) listener('overflow', '');
    else if (notices.push({ name: decodeName(Buffer.from(name ?? '')), isRename: event === 'rename' }) === 1)
      setImmediate(report);
  });
  watcher.on('error', () => listener('gone', ''));
  const checks = watched.get(own?.ino) ?? new Set();
  watched.set(own?.ino, checks.add(checkGone));
  const resource = {
    close(): void {
      if (!open.delete(resource)) return;
      if (checks.delete(checkGone) && checks.size === 0) watched.delete(own?.ino);
      watcher.close();
    },
  };
  open.add(resource);
  return resource.close;
}
