import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { DamagedSourceError, FolderSource, JarSource } from '../sources/index.ts';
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

/** A folder or a jar. As on HotSpot, an entry that is missing, may not be read or is no zip file is no error. */
export function openClassPathEntry(path: string): ClassSource | undefined {
  return unlessAbsent(() => {
    const stats = statSync(path);
    if (stats.isFile()) return openJar(path);
    if (!stats.isDirectory()) return undefined;
    return new FolderSource((file) => unlessAbsent(() => readFileSync(`${path}/${file}`)), path);
  });
}

function openJar(path: string): JarSource | undefined {
  const jar = new JarSource(openFile(path), path);
  try {
    jar.names();
    return jar;
  } catch (error) {
    jar.close();
    if (error instanceof DamagedSourceError) return undefined;
    throw error;
  }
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
