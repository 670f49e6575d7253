// libjpeg-turbo, as `@cwasm/jpeg-turbo` builds it. That package's own wrapper gives only RGBA, and needs Node.
import { JpegError, OUT_OF_MEMORY } from './format.ts';

interface Exports {
  readonly memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  free(address: number): void;
  tjInitDecompress(): number;
  tjDestroy(handle: number): void;
  tjDecompressHeader3(handle: number, jpeg: number, size: number, ...results: number[]): number;
  tjDecompress2(handle: number, jpeg: number, size: number, pixels: number, ...sizeFormatAndFlags: number[]): number;
}

/** TurboJPEG's pixel formats, by their count of samples. */
const FORMATS: Record<number, number> = { 1: 6, 3: 0, 4: 11 };
const ACCURATE_DCT = 4096;
const LONGEST_MESSAGE = 200;
/** TurboJPEG's own complaints start with the function's name, and libjpeg's do not. */
const OWN_COMPLAINT = /^tj\w+\(\)/;
/** Memory never shrinks, so an instance that has grown past this is not used again. */
const LARGEST_KEPT = 32 * 2 ** 20;

const latin1 = new TextDecoder('latin1');

/** One instance of the library. It serves one image at a time. */
export class Turbo {
  private readonly exports: Exports;
  /** The build exports no getter for the last message. Its buffer is the last place that has its first text. */
  private readonly messageAddress: number;
  private allocations: number[] = [];
  private hasFailed = false;

  constructor(module: WebAssembly.Module) {
    const fail = (): never => {
      throw new JpegError(this.message);
    };
    // The library jumps only to give up.
    const env = { setjmp: () => 0, longjmp: fail };
    const files = { fd_close: fail, fd_seek: fail, fd_write: fail };
    const system = { ...files, proc_exit: fail, environ_sizes_get: () => 0, environ_get: () => 0 };
    const { exports } = new WebAssembly.Instance(module, { env, wasi_snapshot_preview1: system });
    this.exports = exports as unknown as Exports;
    this.messageAddress = latin1.decode(this.bytes).lastIndexOf('No error');
  }

  private get bytes(): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer);
  }

  private get message(): string {
    const text = this.bytes.subarray(this.messageAddress, this.messageAddress + LONGEST_MESSAGE);
    return latin1.decode(text.subarray(0, text.indexOf(0)));
  }

  /** Reads up to the first scan, and gives the first warning. */
  checkHeader(parts: readonly ArrayLike<number>[]): string | undefined {
    return this.run(parts, (handle, jpeg, size) => {
      const results = this.allocate(16);
      return this.exports.tjDecompressHeader3(handle, jpeg, size, results, results + 4, results + 8, results + 12);
    });
  }

  /** The samples are valid until the next call. */
  decode(
    parts: readonly ArrayLike<number>[],
    pixels: number,
    bands: number,
  ): { samples: Uint8Array; warning?: string } {
    let address = 0;
    const warning = this.run(parts, (handle, jpeg, size) => {
      address = this.allocate(pixels * bands);
      const status = this.exports.tjDecompress2(handle, jpeg, size, address, 0, 0, 0, FORMATS[bands], ACCURATE_DCT);
      if (status !== 0 && OWN_COMPLAINT.test(this.message)) throw new JpegError(this.message);
      return status;
    });
    return { samples: this.bytes.subarray(address, address + pixels * bands), warning };
  }

  get isWorthKeeping(): boolean {
    return !this.hasFailed && this.exports.memory.buffer.byteLength <= LARGEST_KEPT;
  }

  private allocate(bytes: number): number {
    const address = this.exports.malloc(bytes) >>> 0;
    if (address === 0) throw new JpegError(OUT_OF_MEMORY);
    this.allocations.push(address);
    return address;
  }

  private run(
    parts: readonly ArrayLike<number>[],
    call: (handle: number, jpeg: number, size: number) => number,
  ): string | undefined {
    // A jump out of C frees nothing, and leaves its stack where it was.
    this.hasFailed = true;
    try {
      for (const address of this.allocations.splice(0)) this.exports.free(address);
      const size = parts.reduce((sum, { length }) => sum + length, 0);
      const jpeg = this.allocate(size);
      parts.reduce((at, part) => (this.bytes.set(part, at), at + part.length), jpeg);
      const handle = this.exports.tjInitDecompress();
      const message = call(handle, jpeg, size) === 0 ? undefined : this.message;
      this.exports.tjDestroy(handle);
      this.hasFailed = false;
      return message === undefined || OWN_COMPLAINT.test(message) ? undefined : message;
    } catch (error) {
      throw error instanceof WebAssembly.RuntimeError ? new JpegError('Corrupt JPEG data') : error;
    }
  }
}
