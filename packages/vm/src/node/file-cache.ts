import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '@tazza/loader';
import type { Cache } from '../assemble.ts';

/** About twenty snapshots. */
const BYTES_KEPT = 192 * 2 ** 20;
/** A file is a checksum of the rest, the lengths of its key and its value, the value, and the key. */
const HEADER_BYTES = 16;

/** Each step is a bijection, so one changed word always changes the sum. */
function checksum(words: Int32Array): number {
  let sum = words.length;
  for (let i = 1; i < words.length; i++) sum = Math.imul(((sum << 5) | (sum >>> 27)) ^ words[i], 0x01000193);
  return sum;
}

/** A cache in a folder that several processes share. A full or read-only disk only makes the next start slower. */
export class FileCache implements Cache {
  private readonly folder: string;
  private readonly buildId: string;

  constructor(folder: string, buildId: string) {
    this.folder = folder;
    this.buildId = buildId;
  }

  get(key: string): Uint8Array | undefined {
    try {
      const file = readFileSync(this.pathOf(key));
      const words = new Int32Array(file.buffer, file.byteOffset, file.length / 4);
      const end = HEADER_BYTES + words[2];
      const isIntact =
        file.toString('utf8', end, end + words[1]) === this.buildId + key && checksum(words) === words[0];
      return isIntact ? file.subarray(HEADER_BYTES, end) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, bytes: Uint8Array): void {
    const name = new TextEncoder().encode(this.buildId + key);
    const words = new Int32Array(Math.ceil((HEADER_BYTES + bytes.length + name.length) / 4));
    const file = new Uint8Array(words.buffer);
    words.set([name.length, bytes.length], 1);
    file.set(bytes, HEADER_BYTES);
    file.set(name, HEADER_BYTES + bytes.length);
    words[0] = checksum(words);
    const temporary = `${this.pathOf(key)}.${process.pid}`;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.evict();
      writeFileSync(temporary, file);
      renameSync(temporary, this.pathOf(key));
    } catch {
      // The next eviction removes what is left of the temporary file.
    }
  }

  async withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T | undefined> {
    let scratch;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      scratch = mkdtempSync(join(this.folder, 'scratch-'));
    } catch {
      return undefined;
    }
    try {
      return await work(scratch);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  private pathOf(key: string): string {
    return join(this.folder, `${this.buildId}-${(hashOf(key) >>> 0).toString(16)}`);
  }

  /** Removes the oldest entries. */
  private evict(): void {
    const files = readdirSync(this.folder).flatMap((name) => {
      const path = join(this.folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? { path, size: stats.size, time: stats.mtimeMs } : [];
    });
    let total = 0;
    for (const { path, size } of files.sort((a, b) => b.time - a.time)) {
      if ((total += size) > BYTES_KEPT) rmSync(path, { recursive: true, force: true });
    }
  }
}
