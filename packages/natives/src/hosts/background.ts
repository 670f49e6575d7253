import type { ExtendedAttributes, FileSystem, OpenFile } from './files.ts';

export type PathCall = Exclude<keyof FileSystem, 'watch' | 'security'>;
export type FileCall = 'status' | 'available' | 'truncate' | 'setMode' | 'setOwner' | 'setTimes' | 'tryLock' | 'close';

/** Makes the calls of a file system, and of its files, on another thread when they may have to wait. */
export interface Background {
  /** The result itself, if the call was made at once. */
  onPath<Name extends PathCall>(
    name: Name,
    args: Parameters<FileSystem[Name]>,
  ): ReturnType<FileSystem[Name]> | Promise<ReturnType<FileSystem[Name]>>;
  /** Undefined if the call is better made on the file. After `close`, closing the file again does nothing. */
  onFile<Name extends FileCall>(
    file: OpenFile,
    name: Name,
    args: Parameters<OpenFile[Name]>,
  ): Promise<ReturnType<OpenFile[Name]>> | undefined;
  /** The same, for a file's extended attributes. */
  onAttributes<Name extends keyof ExtendedAttributes>(
    file: OpenFile,
    name: Name,
    args: Parameters<ExtendedAttributes[Name]>,
  ): Promise<ReturnType<ExtendedAttributes[Name]>> | undefined;
}

/** By identity, so that no call goes round a file system that wraps another in order to guard it. */
export const backgrounds: WeakMap<FileSystem, Background> = new WeakMap();
