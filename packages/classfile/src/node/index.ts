import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { wrongArgument } from '../arguments.ts';
import { type ClassSource, DamagedSourceError, type RandomAccessFile } from '../sources/class-source.ts';
import { FolderSource } from '../sources/folder.ts';
import { JarSource } from '../sources/jar.ts';
import { JImage } from '../sources/jimage.ts';

/** Opens a file on disk, until its `close` is called. */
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
  expectPath(path, 'An entry of a class path');
  return unlessAbsent(() => {
    const stats = statSync(path);
    if (stats.isFile()) return openIfJar(path);
    if (!stats.isDirectory()) return undefined;
    return new FolderSource((file) => unlessAbsent(() => readFileSync(`${path}/${file}`)), path);
  });
}

/** The classes of a JDK: by default, of the one that `JAVA_HOME` names. */
export function openJdk(home = process.env.JAVA_HOME): JImage {
  expectPath(home, 'The folder of a JDK (by default JAVA_HOME)');
  const path = `${home}/lib/modules`;
  const file = unlessAbsent(() => openFile(path));
  if (!file) throw new DamagedSourceError(path, `${home} is not the folder of a JDK 9 or later`);
  return new JImage(file, path);
}

/** Opens a jar or zip file, until its `close` is called. */
export function openJar(path: string): JarSource {
  expectPath(path, 'A jar');
  if (statSync(path).isDirectory()) throw new DamagedSourceError(path, 'it is a folder');
  const jar = new JarSource(openFile(path), path);
  try {
    jar.names();
    return jar;
  } catch (error) {
    jar.close();
    throw error;
  }
}

function openIfJar(path: string): JarSource | undefined {
  try {
    return openJar(path);
  } catch (error) {
    if (error instanceof DamagedSourceError) return undefined;
    throw error;
  }
}

function expectPath(path: unknown, subject: string): void {
  if (typeof path !== 'string') throw wrongArgument(subject, 'given as a path', path);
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
