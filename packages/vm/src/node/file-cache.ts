import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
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
  private readonly folder: string | undefined;
  private readonly buildId: string;
  private readonly shipped: string | undefined;
  private readonly checksums = checksumModule();

  /**
   * `folder` is not used if it cannot be made, or another user can change it.
   * @param shipped holds entries that came with the class library, and are trusted as its code is. The rarer ones are
   *   compressed, and go into `folder` at their first use
   */
  static open(folder: string, buildId: string, shipped?: string): FileCache | undefined {
    const own = makePrivateFolder(folder) ? folder : undefined;
    return own || shipped ? new FileCache(own, buildId, shipped) : undefined;
  }

  private constructor(folder: string | undefined, buildId: string, shipped: string | undefined) {
    this.shipped = shipped;
    this.folder = folder;
    this.buildId = buildId;
  }

  get(key: string): Uint8Array | undefined {
    return this.read(this.shipped, key, () => true) ?? this.read(this.folder, key, isPrivate) ?? this.unpack(key);
  }

  private unpack(key: string): Uint8Array | undefined {
    const path = this.shipped && `${this.pathOf(this.shipped, key)}.br`;
    if (!path || !existsSync(path)) return undefined;
    try {
      const zlib = createRequire(import.meta.url)('node:zlib') as typeof import('node:zlib');
      const bytes = zlib.brotliDecompressSync(readFileSync(path), { chunkSize: 2 ** 20 });
      const value = this.checked(key, bytes.length, (file) => bytes.copy(file));
      if (value) this.set(key, value);
      return value;
    } catch {
      return undefined;
    }
  }

  /** Undefined unless what `fill` gives is a whole file of that key. */
  private checked(key: string, size: number, fill: (file: Buffer) => void): Uint8Array | undefined {
    if (size < HEADER_BYTES || size % WORD !== 0) return undefined;
    const { file, checksum } = newContents(this.checksums, size);
    fill(file);
    const end = HEADER_BYTES + file.readUInt32LE(12);
    const name = file.toString('utf8', end, end + file.readUInt32LE(8));
    const isWhole = name === this.buildId + key && checksum() === file.readBigInt64LE();
    return isWhole ? file.subarray(HEADER_BYTES, end) : undefined;
  }

  private read(folder: string | undefined, key: string, isTrusted: typeof isPrivate): Uint8Array | undefined {
    if (folder === undefined) return undefined;
    let fd;
    try {
      const opened = (fd = openSync(this.pathOf(folder, key), 'r'));
      const stats = fstatSync(fd);
      return isTrusted(stats) ? this.checked(key, stats.size, (file) => readSync(opened, file)) : undefined;
    } catch {
      return undefined;
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }

  set(key: string, bytes: Uint8Array): void {
    if (this.folder === undefined) return;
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
      evict(this.folder);
      writeCacheFile(this.pathOf(this.folder, key), file);
    } catch {
      // The next run makes it again.
    }
  }

  async withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T | undefined> {
    if (this.folder === undefined) return undefined;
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

  private pathOf(folder: string, key: string): string {
    return join(folder, `${this.buildId}-${(hashOf(key) >>> 0).toString(16)}`);
  }
}

/** Removes the oldest entries. */
function evict(folder: string): void {
  let total = 0;
  for (const { path, size } of cacheEntries(folder)) {
    if ((total += size) > BYTES_KEPT) rmSync(path, { recursive: true, force: true });
  }
}
