// V8 trusts a code cache, and crashes on a damaged one. The file holds it twice: comparing the halves takes less time
// than loading a module that has a checksum.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { cacheEntries, isPrivate, makePrivateFolder, writeCacheFile } from '@tazza/jdk-shim/node';

const FILES_KEPT = 16;

export function readCodeCache(file: string): Buffer | undefined {
  try {
    if (!makePrivateFolder(dirname(file)) || !isPrivate(statSync(file))) return undefined;
    const bytes = readFileSync(file);
    const data = bytes.subarray(0, bytes.length >> 1);
    return data.length > 0 && data.equals(bytes.subarray(data.length)) ? data : undefined;
  } catch {
    return undefined;
  }
}

export function writeCodeCache(file: string, data: Buffer): void {
  const folder = dirname(file);
  try {
    if (!makePrivateFolder(folder)) return;
    for (const { path } of cacheEntries(folder).slice(FILES_KEPT - 1)) rmSync(path, { force: true });
    writeCacheFile(file, Buffer.concat([data, data]));
  } catch {
    // A full or read-only disk only makes the next start slower.
  }
}
