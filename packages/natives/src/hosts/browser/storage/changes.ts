import type { Contents, Directory, Inode } from '../inodes.ts';
import { BLOCK_BYTES } from './format.ts';

export interface FileChanges {
  readonly blocks: Set<number>;
  /** The first block that a truncation has reached. */
  cut: number;
}

/** Where the files may differ from the store. What they hold there is read when it is saved. */
export class Changes {
  readonly inodes = new Set<Inode>();
  readonly names = new Map<Directory, Set<string>>();
  readonly files = new Map<Contents, FileChanges>();
  /** All that is below these may have entered the store or left it. */
  readonly moved = new Set<Directory>();
  /** How many have been written to files that are kept. */
  bytes = 0;

  addName(directory: Directory, name: string): void {
    this.names.set(directory, (this.names.get(directory) ?? new Set<string>()).add(name));
  }

  addRange(file: Contents, start: number, end: number): void {
    const { blocks } = this.of(file);
    for (let index = Math.floor(start / BLOCK_BYTES); index * BLOCK_BYTES < end; index++) blocks.add(index);
  }

  addCut(file: Contents, size: number): void {
    const changes = this.of(file);
    changes.cut = Math.min(changes.cut, Math.floor(size / BLOCK_BYTES));
    this.addRange(file, size, size);
  }

  /** Takes back those that could not be saved. */
  addAll({ inodes, names, files, moved, bytes }: Changes): void {
    for (const inode of inodes) this.inodes.add(inode);
    for (const [directory, itsNames] of names) for (const name of itsNames) this.addName(directory, name);
    for (const [file, { blocks, cut }] of files) {
      const changes = this.of(file);
      for (const index of blocks) changes.blocks.add(index);
      changes.cut = Math.min(changes.cut, cut);
    }
    for (const directory of moved) this.moved.add(directory);
    this.bytes += bytes;
  }

  private of(file: Contents): FileChanges {
    const changes = this.files.get(file) ?? { blocks: new Set<number>(), cut: Infinity };
    this.files.set(file, changes);
    return changes;
  }
}
