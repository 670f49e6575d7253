// Paths are those of POSIX, from the project's folder, which is itself the empty path.
import { Refusal } from './refusal.ts';

/** Linux's `PATH_MAX`. */
const LONGEST_PATH = 4096;
const LONGEST_NAME = 255;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0));
export const joined = (...parts: string[]): string => parts.filter(Boolean).join('/');

/** Whether it is the folder, or in it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** From the outermost. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

export function isValidPath(path: string): boolean {
  const isName = (name: string): boolean =>
    !['', '.', '..', '__proto__'].includes(name) && !name.includes('\0') && name.length <= LONGEST_NAME;
  return path.length <= LONGEST_PATH && path.split('/').every(isName);
}

/** Sees to it that no name is both a file and a folder. */
export class Names {
  private readonly files = new Set<string>();
  private readonly folders = new Set<string>();

  constructor(files: Iterable<string> = [], folders: Iterable<string> = []) {
    for (const path of files) this.note(path, this.files);
    for (const path of folders) this.note(path, this.folders);
  }

  has(path: string): boolean {
    return this.files.has(path) || this.folders.has(path);
  }

  /** Throws unless there can be such a file or folder. A file may take the place of another. */
  add(path: string, kind: 'file' | 'folder' = 'file'): void {
    if (!isValidPath(path)) {
      throw new Refusal(`“${path}” cannot name a ${kind}. Use a name such as Cart.java or shop/Cart.java.`);
    }
    const [own, other] = kind === 'file' ? [this.files, this.folders] : [this.folders, this.files];
    const clash = other.has(path) ? path : foldersAbove(path).find((folder) => this.files.has(folder));
    if (clash) throw new Refusal(`${clash} cannot be both a file and a folder.`);
    this.note(path, own);
  }

  private note(path: string, own: Set<string>): void {
    own.add(path);
    for (let above = folderOf(path); above && !this.folders.has(above); above = folderOf(above))
      this.folders.add(above);
  }
}
