// What the user has dropped or picked, as a list of files that have not been read yet.
import { MOST_FILES, TOO_MANY_FILES } from '../project/contents.ts';
import { joined } from '../project/paths.ts';
import { Refusal } from '../project/refusal.ts';

export type Given = File | FileSystemDirectoryEntry;

export interface Entry {
  readonly path: string;
  readonly size: number;
  /** Undefined for a folder. */
  readonly read?: () => Promise<Uint8Array>;
}

/** What version control, editors and operating systems keep for themselves. */
export const CLUTTER =
  /(?:^|\/)(?:\.(?:git|hg|svn|idea|vscode|settings|metadata|gradle|DS_Store|_[^/]*)|__MACOSX|node_modules|Thumbs\.db)(?=\/|$)/;

export function entryOfFile(file: File, path = file.webkitRelativePath || file.name): Entry {
  return { path, size: file.size, read: async () => new Uint8Array(await file.arrayBuffer()) };
}

/** Adds the folder and what is in it. Clutter is listed, but not entered. */
export async function listFolder(
  folder: FileSystemDirectoryEntry,
  entries: Entry[],
  path = folder.name,
): Promise<void> {
  entries.push({ path, size: 0 });
  if (CLUTTER.test(path)) return;
  const reader = folder.createReader();
  // It gives a hundred at a time.
  const next = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const add = async (child: FileSystemEntry): Promise<unknown> => {
    const inner = joined(path, child.name);
    if (child.isDirectory) return listFolder(child as FileSystemDirectoryEntry, entries, inner);
    const opening = new Promise<File>((resolve, reject) => (child as FileSystemFileEntry).file(resolve, reject));
    const unreadable = (error: Error): Entry => ({ path: inner, size: 0, read: () => Promise.reject(error) });
    return entries.push(await opening.then((file) => entryOfFile(file, inner), unreadable));
  };
  for (let children; (children = await next()).length > 0;) {
    await Promise.all(children.map(add));
    if (entries.length > 2 * MOST_FILES) throw new Refusal(TOO_MANY_FILES);
  }
}
