import { decodeModifiedUtf8, encodeModifiedUtf8 } from '../modified-utf8.ts';
import { DamagedSourceError, readRange, viewOf, type RandomAccessFile } from './class-source.ts';

const MAGIC = 0xcafedada;
const VERSION_1_0 = 0x10000;
const HEADER_SIZE = 28;
const HASH_MULTIPLIER = 0x01000193;
const BLOCK_BITS = 13;
/** Seven attributes of up to nine bytes, and the end mark. */
const MAX_LOCATION_SIZE = 64;
const SLASH = 0x2f;
const DOT = 0x2e;

// The kinds of attribute in a location.
const END = 0;
const MODULE = 1;
const PARENT = 2;
const BASE = 3;
const EXTENSION = 4;
const OFFSET = 5;
const COMPRESSED_SIZE = 6;
const SIZE = 7;

export interface Resource {
  position: number;
  storedSize: number;
  isCompressed: boolean;
}

/**
 * The index at the start of an image: a perfect hash table from names to resources. It takes 1.5 MB and a short
 * program needs little of it, so it is read in blocks, on demand.
 */
export class JImageIndex {
  readonly #file: RandomAccessFile;
  readonly #location: string;
  readonly #tableLength: number;
  readonly #offsets: number;
  readonly #locations: number;
  readonly #strings: number;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #isBlockRead: Uint8Array;

  constructor(file: RandomAccessFile, location: string) {
    this.#file = file;
    this.#location = location;
    const header = viewOf(readRange(file, location, 0, HEADER_SIZE));
    if (header.getUint32(0, true) !== MAGIC) throw this.#damaged('it is not a little-endian jimage file');
    const version = header.getUint32(4, true);
    if (version !== VERSION_1_0) throw this.#damaged(`jimage version ${version >>> 16}.${version & 0xffff} is unknown`);
    this.#tableLength = header.getUint32(16, true);
    this.#offsets = HEADER_SIZE + 4 * this.#tableLength;
    this.#locations = this.#offsets + 4 * this.#tableLength;
    this.#strings = this.#locations + header.getUint32(20, true);
    const size = this.#strings + header.getUint32(24, true);
    if (size > file.size || this.#tableLength === 0) throw this.#damaged('it is truncated or damaged');
    this.#bytes = new Uint8Array(size);
    this.#view = viewOf(this.#bytes);
    this.#isBlockRead = new Uint8Array((size >>> BLOCK_BITS) + 1);
  }

  /** @param name such as `/java.base/java/lang/Object.class` */
  find(name: string): Resource | undefined {
    const key = encodeModifiedUtf8(name);
    const redirect = this.#int(HEADER_SIZE + 4 * (hash(key, HASH_MULTIPLIER) % this.#tableLength));
    if (redirect === 0) return undefined;
    const slot = redirect < 0 ? -1 - redirect : hash(key, redirect) % this.#tableLength;
    const attributes = this.#attributesIn(slot);
    // Any name hashes to some slot.
    return this.#isNamed(attributes, key) ? this.#resourceOf(attributes) : undefined;
  }

  /** Every resource, with the name of its module. This reads the whole index. */
  *resources(): Generator<[module: string, resource: Resource]> {
    for (let slot = 0; slot < this.#tableLength; slot++) {
      const attributes = this.#attributesIn(slot);
      yield [this.string(attributes[MODULE]), this.#resourceOf(attributes)];
    }
  }

  *names(): Generator<[module: string, path: string]> {
    for (let slot = 0; slot < this.#tableLength; slot++) {
      const parts = this.#attributesIn(slot).slice(MODULE, EXTENSION + 1);
      const [module, parent, base, extension] = parts.map((offset) => this.string(offset));
      yield [module, `${parent && `${parent}/`}${base}${extension && `.${extension}`}`];
    }
  }

  string(offset: number): string {
    const start = this.#strings + offset;
    let end = start;
    while (this.#byte(end) !== 0) end++;
    return decodeModifiedUtf8(this.#bytes, start, end);
  }

  #resourceOf(attributes: number[]): Resource {
    return {
      position: this.#bytes.length + attributes[OFFSET],
      storedSize: attributes[COMPRESSED_SIZE] || attributes[SIZE],
      isCompressed: attributes[COMPRESSED_SIZE] !== 0,
    };
  }

  #attributesIn(slot: number): number[] {
    const start = this.#locations + (this.#int(this.#offsets + 4 * slot) >>> 0);
    const attributes = [0, 0, 0, 0, 0, 0, 0, 0];
    for (let at = start; at < start + MAX_LOCATION_SIZE;) {
      const tag = this.#byte(at++);
      const kind = tag >> 3;
      if (kind === END) return attributes;
      if (kind > SIZE) break;
      let value = 0;
      for (let left = tag & 7; left >= 0; left--) value = value * 256 + this.#byte(at++);
      attributes[kind] = value;
    }
    throw this.#damaged('its index is damaged');
  }

  /** A name is stored as `/module/parent/base.extension`, where the last part and the parent are optional. */
  #isNamed(attributes: number[], key: Uint8Array): boolean {
    let at = this.#match(key, 0, SLASH, attributes[MODULE]);
    if (attributes[PARENT] !== 0) at = this.#match(key, at, SLASH, attributes[PARENT]);
    at = this.#match(key, at, SLASH, attributes[BASE]);
    if (attributes[EXTENSION] !== 0) at = this.#match(key, at, DOT, attributes[EXTENSION]);
    return at === key.length;
  }

  /** Where `key` goes on after a separator and a string, or -1 if it does not have them at `at`. */
  #match(key: Uint8Array, at: number, separator: number, string: number): number {
    if (at < 0 || key[at++] !== separator) return -1;
    for (let from = this.#strings + string, byte; (byte = this.#byte(from)) !== 0; from++) {
      if (key[at++] !== byte) return -1;
    }
    return at;
  }

  /** Tables are aligned, so an int lies within one block. */
  #int(at: number): number {
    if (at + 4 > this.#bytes.length) throw this.#damaged('its index is damaged');
    this.#byte(at);
    return this.#view.getInt32(at, true);
  }

  #byte(at: number): number {
    if (at >= this.#bytes.length) throw this.#damaged('its index is damaged');
    const block = at >>> BLOCK_BITS;
    if (this.#isBlockRead[block] === 0) {
      const start = block * 2 ** BLOCK_BITS;
      const length = Math.min(2 ** BLOCK_BITS, this.#bytes.length - start);
      this.#bytes.set(readRange(this.#file, this.#location, start, length), start);
      this.#isBlockRead[block] = 1;
    }
    return this.#bytes[at];
  }

  #damaged(cause: string): DamagedSourceError {
    return new DamagedSourceError(this.#location, cause);
  }
}

function hash(key: Uint8Array, seed: number): number {
  for (let i = 0; i < key.length; i++) seed = Math.imul(seed, HASH_MULTIPLIER) ^ key[i];
  return seed & 0x7fffffff;
}
