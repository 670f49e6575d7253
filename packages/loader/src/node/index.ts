import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { FolderSource, JarSource } from '../sources/index.ts';
import type { ClassSource, RandomAccessFile } from '../sources/index.ts';

export function openFile(path: string): RandomAccessFile {
  const fd = openSync(path, 'r');
  return {
    size: fstatSync(fd).size,
    read(position, length) {
      const bytes = new Uint8Array(length);
      let done = 0;
      while (done < length) {
        const count = readSync(fd, bytes, done, length - done, position + done);
        if (count === 0) return bytes.subarray(0, done);
        done += count;
      }
      return bytes;
    },
    close: () => closeSync(fd),
  };
}

/** A folder or a jar. As on HotSpot, an entry that is missing or may not be read is no error. */
export function openClassPathEntry(path: string): ClassSource | undefined {
  return unlessAbsent(() => {
    const stats = statSync(path);
    if (stats.isFile()) return new JarSource(openFile(path), path);
    if (!stats.isDirectory()) return undefined;
    return new FolderSource((file) => unlessAbsent(() => readFileSync(`${path}/${file}`)), path);
  });
}

const ABSENT = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG'];

function unlessAbsent<T>(open: () => T): T | undefined {
  try {
    return open();
  } catch (error) {
    if (ABSENT.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
