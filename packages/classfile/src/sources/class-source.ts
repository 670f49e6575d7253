import { expectBytes, wrongArgument } from '../arguments.ts';

/** A file, on disk or anywhere else, that is read in pieces. */
export interface RandomAccessFile {
  readonly size: number;
  /** Returns fewer bytes than asked for only where the file ends. The caller may keep them, but not change them. */
  read(position: number, length: number): Uint8Array;
  close(): void;
}

/** A class file, and where it was found. */
export interface FoundClass {
  bytes: Uint8Array;
  /** Set by sources that know modules. */
  module?: string;
  /** What `-verbose:class` prints as the source. */
  location: string;
}

/** A place to look for class files, as an entry of a class path is (JVMS 5.3.1). */
export interface ClassSource {
  /** @param className a binary name in internal form, such as `java/lang/Object` */
  find(className: string): FoundClass | undefined;
}

/** A class path as one source: the first entry that has a class gives it. */
export function joinSources(classPath: readonly ClassSource[]): ClassSource {
  const expected = 'an array of class sources, as `openJar` and `openJdk` give';
  if (!Array.isArray(classPath)) throw wrongArgument('A class path', expected, classPath);
  const wrong = classPath.findIndex((source) => typeof source?.find !== 'function' || Array.isArray(source));
  if (wrong >= 0)
    throw wrongArgument('An entry of a class path', 'a class source, as `openJar` gives', classPath[wrong]);
  return {
    find(className) {
      for (const source of classPath) {
        const found = source.find(className);
        if (found) return found;
      }
      return undefined;
    },
  };
}

/** A jar or image that cannot be read. The message names the file and the cause. */
export class DamagedSourceError extends Error {
  override readonly name = 'DamagedSourceError';

  constructor(location: string, cause: string) {
    super(`Cannot read ${location}: ${cause}`);
  }
}

/** A file that is already in memory. */
export function bytesFile(bytes: Uint8Array): RandomAccessFile {
  expectBytes(bytes, 'The contents of a file');
  return {
    size: bytes.length,
    read: (position, length) => bytes.subarray(position, position + length),
    close() {},
  };
}

export function expectFile(file: RandomAccessFile): void {
  if (typeof file?.read !== 'function') {
    throw wrongArgument('The file', 'a RandomAccessFile, as `openFile` and `bytesFile` give', file);
  }
}

/** Reads a range that the file's own tables gave, and so may be anything. */
export function readRange(file: RandomAccessFile, location: string, position: number, length: number): Uint8Array {
  const bytes = position >= 0 && position + length <= file.size ? file.read(position, length) : undefined;
  if (bytes?.length !== length) throw new DamagedSourceError(location, 'it is truncated or damaged');
  return bytes;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A little-endian u64. Values past 2^53 lose precision, and fail any range check all the same. */
export function readU64(view: DataView, at: number): number {
  return view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32;
}
