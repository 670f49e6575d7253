// V8 trusts a code cache, and crashes on a damaged one. The file holds it twice: comparing the halves takes less time
// than loading a module that has a checksum.
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const FILES_KEPT = 16;

export function readCodeCache(file: string): Buffer | undefined {
  try {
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
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const older = readdirSync(folder).map((name) => ({ name, time: statSync(join(folder, name)).mtimeMs }));
    for (const { name } of older.sort((a, b) => b.time - a.time).slice(FILES_KEPT - 1)) rmSync(join(folder, name));
    const temporary = `${file}.${process.pid}`;
    writeFileSync(temporary, Buffer.concat([data, data]));
    renameSync(temporary, file);
  } catch {
    // A full or read-only disk only makes the next start slower.
  }
}
