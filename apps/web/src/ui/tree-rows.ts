import { baseName, folderOf, foldersAbove } from '../project/paths.ts';

export interface Row {
  readonly path: string;
  /** A folder that holds only a folder shares its row with that. */
  readonly label: string;
  /** From 1. */
  readonly level: number;
  readonly kind: 'file' | 'folder' | 'more';
}

interface Folder {
  readonly folders: string[];
  readonly files: string[];
}

/** Of one folder's entries, until more are asked for. */
export const PAGE = 200;

const { compare } = new Intl.Collator('en', { numeric: true });

/** What is in each folder, by its path. */
export function foldersOf(files: readonly string[], empty: readonly string[]): Map<string, Folder> {
  const all = new Map<string, Folder>([['', { folders: [], files: [] }]]);
  const folderAt = (path: string): Folder => {
    if (!all.has(path)) {
      for (const above of [...foldersAbove(path), path].filter((it) => !all.has(it))) {
        all.get(folderOf(above))?.folders.push(above);
        all.set(above, { folders: [], files: [] });
      }
    }
    return all.get(path) as Folder;
  };
  for (const path of files) folderAt(folderOf(path)).files.push(path);
  for (const path of empty) folderAt(path);
  for (const folder of all.values()) for (const paths of [folder.folders, folder.files]) paths.sort(compare);
  return all;
}

/** @param roomIn how many entries of a folder to show: 0 if it is closed */
export function rowsOf(all: Map<string, Folder>, roomIn: (folder: string) => number, parent = '', level = 1): Row[] {
  const { folders, files } = all.get(parent) as Folder;
  const room = roomIn(parent);
  if (room === 0) return [];
  const rows = folders.slice(0, room).flatMap((path): Row[] => {
    for (let it; (it = all.get(path) as Folder).files.length === 0 && it.folders.length === 1;) [path] = it.folders;
    const label = parent ? path.slice(parent.length + 1) : path;
    return [{ path, label, level, kind: 'folder' }, ...rowsOf(all, roomIn, path, level + 1)];
  });
  for (const path of files.slice(0, Math.max(room - folders.length, 0)))
    rows.push({ path, label: baseName(path), level, kind: 'file' });
  const left = folders.length + files.length - room;
  if (left > 0) rows.push({ path: parent, label: `${left.toLocaleString('en')} more…`, level, kind: 'more' });
  return rows;
}
