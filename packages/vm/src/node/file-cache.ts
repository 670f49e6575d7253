import { closeSync, existsSync, fstatSync, openSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cacheEntries, isPrivate, makePrivateFolder, newPartialFolder, writeCacheFile } from '@tazza/jdk-shim/node';
import { hashOf } from '@tazza/loader';
import { i64, load, ModuleBuilder, Op, op, set, sub, tee, Type, whileLoop } from '@tazza/wasm';
import type { Cache } from '../assemble.ts';

/** A snapshot takes 5 MB, and one that holds javac 19. */
const BYTES_KEPT = 320 * 2 ** 20;
/** A file is a checksum of the rest, the lengths of its key and its value, the value, and the key. */
const HEADER_BYTES = 16;
const WORD = 8;
const PAGE = 2 ** 16;

/** Each step is a bijection, so one changed word always changes the sum. In Wasm, since JavaScript starts cold. */
function checksumModule(): WebAssembly.Module {
  const module = new ModuleBuilder();
  module.importMemory('memory');
  const checksum = module.addFunction('checksum', { params: [Type.I32], result: Type.I64 });
  const { code } = checksum;
  const [[end], sum] = [code.params, code.local(Type.I64)];
  const mixed = op(Op.I64Xor, op(Op.I64Rotl, sum, i64(5n)), load(end, 0, Op.I64Load));
  code.emitAll([whileLoop(tee(end, sub(end, WORD)), set(sum, op(Op.I64Mul, mixed, i64(0x100000001b3n)))), sum]);
  module.exportFunction('checksum', checksum);
  return new WebAssembly.Module(module.encode());
}

/** The contents of a file, where Wasm can read them. `size` is a positive number of words. */
function newContents(module: WebAssembly.Module, size: number): { file: Buffer; checksum(): bigint } {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) });
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return {
    file: Buffer.from(memory.buffer, 0, size),
    checksum: () => (exports.checksum as (end: number) => bigint)(size),
  };
}

/** A cache in a folder that several processes share. A full or read-only disk only makes the next start slower. */
export class FileCache implements Cache {
  private readonly folder: string;
  private readonly buildId: string;
  private readonly checksums = checksumModule();

  /** Undefined if the folder cannot be made, or another user can change it. */
  static open(folder: string, buildId: string): FileCache | undefined {
    return makePrivateFolder(folder) ? new FileCache(folder, buildId) : undefined;
  }

  private constructor(folder: string, buildId: string) {
    this.folder = folder;
    this.buildId = buildId;
  }

  get(key: string): Uint8Array | undefined {
    let fd;
    try {
      fd = openSync(this.pathOf(key), 'r');
      const stats = fstatSync(fd);
      const { size } = stats;
      if (!isPrivate(stats) || size < HEADER_BYTES || size % WORD !== 0) return undefined;
      const { file, checksum } = newContents(this.checksums, size);
      readSync(fd, file);
      const end = HEADER_BYTES + file.readUInt32LE(12);
      const name = file.toString('utf8', end, end + file.readUInt32LE(8));
      return name === this.buildId + key && checksum() === file.readBigInt64LE()
        ? file.subarray(HEADER_BYTES, end)
        : undefined;
    } catch {
      return undefined;
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }

  set(key: string, bytes: Uint8Array): void {
    try {
      const name = new TextEncoder().encode(this.buildId + key);
      const { file, checksum } = newContents(
        this.checksums,
        Math.ceil((HEADER_BYTES + bytes.length + name.length) / WORD) * WORD,
      );
      file.writeUInt32LE(name.length, 8);
      file.writeUInt32LE(bytes.length, 12);
      file.set(bytes, HEADER_BYTES);
      file.set(name, HEADER_BYTES + bytes.length);
      file.writeBigInt64LE(checksum());
      this.evict();
      writeCacheFile(this.pathOf(key), file);
    } catch {
      // The next run makes it again.
    }
  }

  async withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T | undefined> {
    let scratch;
    try {
      scratch = newPartialFolder(this.folder);
    } catch {
      return undefined;
    }
    try {
      const result = await work(scratch);
      // The cache may be deleted at any time, and what failed for that reason must not be kept.
      return existsSync(scratch) ? result : undefined;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  private pathOf(key: string): string {
    return join(this.folder, `${this.buildId}-${(hashOf(key) >>> 0).toString(16)}`);
  }

  /** Removes the oldest entries. */
  private evict(): void {
    let total = 0;
    for (const { path, size } of cacheEntries(this.folder)) {
      if ((total += size) > BYTES_KEPT) rmSync(path, { recursive: true, force: true });
    }
  }
}
