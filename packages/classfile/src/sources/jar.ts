// Section numbers are those of PKWARE's APPNOTE.TXT.
import { expectString } from '../arguments.ts';
import {
  DamagedSourceError,
  expectFile,
  readRange,
  readU64,
  viewOf,
  type ClassSource,
  type FoundClass,
  type RandomAccessFile,
} from './class-source.ts';
import { inflateExactly } from './inflate.ts';

const LOCAL_HEADER = { signature: 0x04034b50, size: 30 };
const CENTRAL_HEADER = { signature: 0x02014b50, size: 46 };
const END = { signature: 0x06054b50, size: 22 };
const ZIP64_END = { signature: 0x06064b50, size: 56 };
const ZIP64_LOCATOR = { signature: 0x07064b50, size: 20 };
const ZIP64_EXTRA = 1;
const IN_ZIP64_EXTRA = 0xffffffff;
const MAX_COMMENT = 0xffff;
const STORED = 0;
const DEFLATED = 8;
const ENCRYPTED = 1;

interface Directory {
  view: DataView;
  /** Where each entry's central header starts in `view`. */
  headers: Map<string, number>;
  /** The length of whatever precedes the archive, such as a launch script. */
  prefix: number;
}

/** Class files in a jar or zip. As for HotSpot's bootstrap loader, the manifest plays no part. */
export class JarSource implements ClassSource {
  readonly #file: RandomAccessFile;
  readonly #location: string;
  #directory: Directory | undefined;

  constructor(file: RandomAccessFile, location = 'the jar') {
    expectFile(file);
    this.#file = file;
    this.#location = location;
  }

  find(className: string): FoundClass | undefined {
    expectString(className, 'The name of a class');
    const bytes = this.entry(`${className}.class`);
    return bytes && { bytes, location: this.#location };
  }

  /** The names of all entries, in order. */
  names(): string[] {
    return [...(this.#directory ??= this.#readDirectory()).headers.keys()];
  }

  /** The contents of any entry. */
  entry(name: string): Uint8Array | undefined {
    const { view, headers, prefix } = (this.#directory ??= this.#readDirectory());
    const at = headers.get(name);
    if (at === undefined) return undefined;
    if (view.getUint16(at + 8, true) & ENCRYPTED) throw this.#damaged(`${name} is encrypted`);

    const [size, storedSize, offset] = sizesAndOffset(view, at);
    const local = viewOf(this.#read(prefix + offset, LOCAL_HEADER.size));
    if (local.getUint32(0, true) !== LOCAL_HEADER.signature) throw this.#damaged(`${name} has a bad header`);
    const start = prefix + offset + LOCAL_HEADER.size + local.getUint16(26, true) + local.getUint16(28, true);
    const stored = this.#read(start, storedSize);

    const method = view.getUint16(at + 10, true);
    if (method === STORED) return stored;
    if (method !== DEFLATED) throw this.#damaged(`${name} uses compression method ${method}`);
    const bytes = inflateExactly(stored, size, 'raw');
    if (!bytes) throw this.#damaged(`${name} does not inflate`);
    return bytes;
  }

  close(): void {
    this.#file.close();
  }

  #readDirectory(): Directory {
    const { start, size, prefix } = this.#findDirectory();
    const bytes = this.#read(start, size);
    const view = viewOf(bytes);
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    const headers = new Map<string, number>();
    // The entry count is not used: archivers let it wrap at 65,536.
    for (let at = 0; at < size;) {
      const name = at + CENTRAL_HEADER.size;
      if (name > size || view.getUint32(at, true) !== CENTRAL_HEADER.signature) {
        throw this.#damaged('its central directory is damaged');
      }
      const extra = name + view.getUint16(at + 28, true);
      headers.set(decoder.decode(bytes.subarray(name, extra)), at);
      at = extra + view.getUint16(at + 30, true) + view.getUint16(at + 32, true);
    }
    return { view, headers, prefix };
  }

  /** 4.3.16. The end record is followed by a comment, which may itself look like one. */
  #findDirectory(): { start: number; size: number; prefix: number } {
    const tailStart = Math.max(0, this.#file.size - END.size - MAX_COMMENT);
    const tail = viewOf(this.#read(tailStart, this.#file.size - tailStart));
    for (let at = tail.byteLength - END.size; at >= 0; at--) {
      if (tail.getUint32(at, true) !== END.signature) continue;
      const { end, size, offset } = this.#zip64End(tailStart + at) ?? {
        end: tailStart + at,
        size: tail.getUint32(at + 12, true),
        offset: tail.getUint32(at + 16, true),
      };
      const start = end - size;
      const endsFile = at + END.size + tail.getUint16(at + 20, true) === tail.byteLength;
      const isReal = size === 0 ? endsFile : this.#hasSignature(start, CENTRAL_HEADER.signature);
      if (isReal && offset <= start) return { start, size, prefix: start - offset };
    }
    throw this.#damaged('it is not a zip file, or is truncated');
  }

  /** 4.3.14. Found by position, since the locator's offset is wrong behind a prefix. */
  #zip64End(plainEnd: number): { end: number; size: number; offset: number } | undefined {
    const locator = plainEnd - ZIP64_LOCATOR.size;
    const end = locator - ZIP64_END.size;
    if (!this.#hasSignature(locator, ZIP64_LOCATOR.signature) || !this.#hasSignature(end, ZIP64_END.signature)) {
      return undefined;
    }
    const view = viewOf(this.#read(end, ZIP64_END.size));
    return { end, size: readU64(view, 40), offset: readU64(view, 48) };
  }

  #hasSignature(position: number, signature: number): boolean {
    return position >= 0 && viewOf(this.#read(position, 4)).getUint32(0, true) === signature;
  }

  #read(position: number, length: number): Uint8Array {
    return readRange(this.#file, this.#location, position, length);
  }

  #damaged(cause: string): DamagedSourceError {
    return new DamagedSourceError(this.#location, cause);
  }
}

/** An entry's size, stored size and offset. Those too large for the header follow in an extra field (4.5.3). */
function sizesAndOffset(view: DataView, header: number): number[] {
  const values = [24, 20, 42].map((field) => view.getUint32(header + field, true));
  let at = header + CENTRAL_HEADER.size + view.getUint16(header + 28, true);
  const end = Math.min(view.byteLength, at + view.getUint16(header + 30, true));
  while (at + 4 <= end && view.getUint16(at, true) !== ZIP64_EXTRA) at += 4 + view.getUint16(at + 2, true);
  at += 4;
  for (let i = 0; i < values.length && at + 8 <= end; i++) {
    if (values[i] !== IN_ZIP64_EXTRA) continue;
    values[i] = readU64(view, at);
    at += 8;
  }
  return values;
}
