import type { ObjectReference } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';
import type { ZStream } from 'pako';
import { rawBytes } from '../../../support/raw-memory.ts';

/** The input or the output of a call: a run of an array, which may move between pieces, or of raw memory. */
export class ByteRun {
  /** How much of it has been read or written. */
  done = 0;
  private readonly length: number;
  private readonly view: (start: number, length: number) => Uint8Array;

  static inArray(
    vm: Pick<Runtime, 'handle' | 'objects'>,
    array: ObjectReference,
    offset: number,
    length: number,
  ): ByteRun {
    const handle = vm.handle(array);
    return new ByteRun(length, (start, count) => vm.objects.bytes(handle.object, offset + start, count));
  }

  static at(vm: Runtime, address: bigint, length: number): ByteRun {
    return new ByteRun(length, (start, count) => rawBytes(vm, address + BigInt(start), count));
  }

  private constructor(length: number, view: (start: number, length: number) => Uint8Array) {
    this.length = length;
    this.view = view;
  }

  get left(): number {
    return this.length - this.done;
  }

  next(most = Infinity): Uint8Array<ArrayBuffer> {
    return this.view(this.done, Math.min(this.left, most)) as Uint8Array<ArrayBuffer>;
  }
}

/** One call of `inflate` or `deflate` from Java. */
export class ZipCall {
  readonly stream: ZStream;
  readonly input: ByteRun;
  readonly output: ByteRun;

  constructor(stream: ZStream, input: ByteRun, output: ByteRun) {
    this.stream = stream;
    this.input = input;
    this.output = output;
  }

  /** Runs zlib on at most that much of what is left. */
  piece<T>(mostInput: number, mostOutput: number, work: () => T): T {
    const { stream, input, output } = this;
    stream.input = input.next(mostInput);
    stream.output = output.next(mostOutput);
    stream.next_in = stream.next_out = 0;
    stream.avail_in = stream.input.length;
    stream.avail_out = stream.output.length;
    const result = work();
    input.done += stream.next_in;
    output.done += stream.next_out;
    return result;
  }

  /** 31 bits of input used, 31 of output made, whether the stream has ended, and one more flag. */
  outcome(hasEnded: boolean, flag: boolean): bigint {
    const counts = BigInt(this.input.done) | (BigInt(this.output.done) << 31n);
    return counts | (hasEnded ? 1n << 62n : 0n) | (flag ? 1n << 63n : 0n);
  }
}
