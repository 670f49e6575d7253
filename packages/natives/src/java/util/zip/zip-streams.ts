import { JavaError, langError, type Task } from '@tazza/loader';
import { type Handle, type NativeTable, Pressure, type Runtime } from '@tazza/runtime';
import type { Z_FlushMode, Z_Strategy, ZStream } from 'pako';
import { collectAndClean } from '../../../support/cleaning.ts';
import { nothingToDo } from '../../../support/common.ts';
import { rawBytes } from '../../../support/raw-memory.ts';
import { Host } from '../../../hosts/index.ts';
import { adler32 } from './checksums.ts';
import { Registry } from '../../../posix/descriptors.ts';
import { awaiting, type Methods } from '../../../posix/failures.ts';

type Pako = typeof import('pako');

const WINDOW_BITS = 15;
const MEMORY_LEVEL = 8;
const DEFLATED = 8;
/** The fields of pako's state that follow from the level and the strategy. */
const TUNING = ['level', 'strategy', 'max_lazy_match', 'good_match', 'nice_match', 'max_chain_length'];

/** How many bytes make a piece, after which other threads may run. */
const [INFLATED_INPUT, INFLATED_OUTPUT, DEFLATED_INPUT, STORED_INPUT] = [1 << 15, 1 << 18, 1 << 12, 16 * 0xffff];
/** The fuel for a byte. */
const [INFLATE_FUEL, DEFLATE_FUEL] = [2, 32];

/** A stream's window and tables. */
const STREAM_BYTES = { Inflate: 48 * 1024, Deflate: 272 * 1024 } as const;

/** The zlib streams of a VM. */
export class ZipStreams extends Registry<ZStream> {
  /** Loaded with the first stream. */
  pako!: Pako;
  /** What they hold in the host's memory. */
  bytes = 0;
  readonly pressure = new Pressure({ bytes: 32 * 2 ** 20, ofHeld: 1, ofHeap: 1 });
}

/** Spares the first stream its wait for the event loop. */
export async function preloadZip(vm: Runtime): Promise<void> {
  vm.state(ZipStreams).pako ??= await import('pako');
}

function* open(vm: Runtime, bytes: number, initialize: (pako: Pako, stream: ZStream) => number): Task<bigint> {
  const streams = vm.state(ZipStreams);
  streams.pako ??= yield* awaiting(import('pako'));
  // One that is never ended lives until its object is collected, and those are too small to fill the heap.
  const isFull = (): boolean => vm.provided(Host).memoryQuota.free < bytes;
  if (streams.pressure.note(streams.bytes, vm.heap.used) || isFull()) yield* collectAndClean(vm);
  if (isFull()) throw langError('OutOfMemoryError', "the host's memory for this VM is used up");
  const stream = new streams.pako.ZStream();
  if (initialize(streams.pako, stream) !== streams.pako.Z_OK) throw langError('IllegalArgumentException');
  const id = streams.add(stream, bytes);
  streams.bytes += bytes;
  return id;
}

/** The input or the output of a call: a run of an array, which may move between pieces, or of raw memory. */
class Run {
  /** How much of it has been read or written. */
  done = 0;
  private readonly length: number;
  private readonly view: (start: number, length: number) => Uint8Array;

  /** Takes an array with an offset and a length from `args`, or an address and a length. */
  constructor(vm: Runtime, args: (number | bigint)[]) {
    const first = args.shift() as number | bigint;
    if (typeof first === 'bigint') {
      this.view = (start, length) => rawBytes(vm, first + BigInt(start), length);
    } else {
      const [array, offset] = [vm.handle(first), args.shift() as number];
      this.view = (start, length) => vm.objects.bytes(array.object, offset + start, length);
    }
    this.length = args.shift() as number;
  }

  get left(): number {
    return this.length - this.done;
  }

  next(most = Infinity): Uint8Array<ArrayBuffer> {
    return this.view(this.done, Math.min(this.left, most)) as Uint8Array<ArrayBuffer>;
  }
}

/** One call of `inflate` or `deflate` from Java. */
class Call {
  readonly stream: ZStream;
  readonly input: Run;
  readonly output: Run;

  constructor(stream: ZStream, input: Run, output: Run) {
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

function* inflate(vm: Runtime, inflater: Handle, call: Call): Task<bigint> {
  const { pako } = vm.state(ZipStreams);
  const { stream, input, output } = call;
  for (;;) {
    const status = call.piece(INFLATED_INPUT, INFLATED_OUTPUT, () => pako.zlibInflate(stream, pako.Z_SYNC_FLUSH));
    vm.fuel.spend((stream.next_in + stream.next_out) * INFLATE_FUEL);
    if (status === pako.Z_DATA_ERROR) {
      vm.objects.set(inflater.object, 'inputConsumed', input.done);
      vm.objects.set(inflater.object, 'outputConsumed', output.done);
      throw new JavaError('java/util/zip/DataFormatException', stream.msg || undefined);
    }
    if (status < 0 && status !== pako.Z_BUF_ERROR) throw langError('InternalError', stream.msg);
    const wasCut = (stream.avail_in === 0 && input.left > 0) || (stream.avail_out === 0 && output.left > 0);
    if (status !== pako.Z_OK || !wasCut) return call.outcome(status === pako.Z_STREAM_END, status === pako.Z_NEED_DICT);
    yield* vm.fuel.pause();
  }
}

function initializeDeflater(pako: Pako, stream: ZStream, level: number, strategy: number, isRaw: boolean): number {
  // The hash function of the original zlib, which most JDKs use. It decides which matches are found.
  const bits = isRaw ? -WINDOW_BITS : WINDOW_BITS;
  return pako.zlibDeflateInit2(stream, level, DEFLATED, bits, MEMORY_LEVEL, strategy as Z_Strategy, true);
}

/** Whether a change to that level and strategy first ends the block in progress. */
function endsBlock({ state }: ZStream, level: number, strategy: number): boolean {
  const algorithm = (of: number): number => (of < 0 || of >= 4 ? 2 : Math.sign(of));
  const hasStarted = state.last_flush !== -2;
  return hasStarted && (strategy !== state.strategy || algorithm(state.level) !== algorithm(level));
}

/** Stored blocks leave the hash chains behind the window. `matches` then counts how often that has slid. */
function catchUpWithWindow({ state }: ZStream): void {
  if (state.matches > 1) state.head.fill(0);
  for (const chain of state.matches === 1 ? [state.head, state.prev] : []) {
    for (let i = 0; i < chain.length; i++) chain[i] = Math.max(chain[i] - state.w_size, 0);
  }
  state.matches = 0;
}

/** zlib's `deflateParams`, which pako lacks. Returns false if the block in progress needs more room first. */
function setParameters(pako: Pako, stream: ZStream, level: number, strategy: number): boolean {
  const model = new pako.ZStream();
  initializeDeflater(pako, model, level, strategy, true);
  const { state } = stream;
  if (endsBlock(stream, level, strategy)) {
    pako.zlibDeflate(stream, pako.Z_BLOCK);
    if (stream.avail_in > 0 || state.strstart - state.block_start + state.lookahead > 0) return false;
  }
  if (state.level === 0 && model.state.level !== 0) catchUpWithWindow(stream);
  for (const field of TUNING) state[field] = model.state[field];
  return true;
}

/** A piece ends where zlib would have stopped to fill its window or to end a stored block, so the output is the same. */
function pieceToDeflate({ state, total_in: taken }: ZStream): number {
  if (state.level === 0) return STORED_INPUT - (state.strstart - state.block_start);
  return DEFLATED_INPUT - (taken % DEFLATED_INPUT);
}

/** Given all the input at once, zlib would have filled its window. A change of level applies to what is in there. */
function fillWindow({ stream, input }: Call): void {
  const { state } = stream;
  if (state.level === 0 || input.done === 0) return;
  const bytes = input.next(state.window_size - state.strstart - state.lookahead);
  state.window.set(bytes, state.strstart + state.lookahead);
  if (state.wrap === 1) stream.adler = adler32(stream.adler, bytes);
  state.lookahead += bytes.length;
  stream.total_in += bytes.length;
  input.done += bytes.length;
}

/** Bit 0 of `parameters` says that the strategy, in the next two, or the level, in the rest, has changed. */
function* deflate(vm: Runtime, _deflater: Handle, call: Call, flush: number, parameters: number): Task<bigint> {
  const { pako } = vm.state(ZipStreams);
  const { stream, input, output } = call;
  const run = <T>(most: number, work: () => T): T => {
    const result = call.piece(most, Infinity, work);
    vm.fuel.spend(stream.next_in * (stream.state.level === 0 ? 1 : DEFLATE_FUEL));
    return result;
  };
  const [level, strategy] = [parameters >> 3, (parameters >> 1) & 3];
  const takesInput = !(parameters & 1) || endsBlock(stream, level, strategy);
  for (let most; takesInput && (most = pieceToDeflate(stream)) < input.left;) {
    if (run(most, () => pako.zlibDeflate(stream, pako.Z_NO_FLUSH)) !== pako.Z_OK) break;
    if (output.left === 0) {
      fillWindow(call);
      return call.outcome(false, (parameters & 1) !== 0);
    }
    yield* vm.fuel.pause();
  }
  if (parameters & 1) {
    const isSet = run(Infinity, () => setParameters(pako, stream, level, strategy));
    return call.outcome(false, !isSet);
  }
  const status = run(Infinity, () => pako.zlibDeflate(stream, flush as Z_FlushMode));
  if (status < 0 && status !== pako.Z_BUF_ERROR) throw langError('InternalError', stream.msg);
  return call.outcome(status === pako.Z_STREAM_END, false);
}

function methods(
  verb: 'Inflate' | 'Deflate',
  run: (vm: Runtime, self: Handle, call: Call, flush: number, parameters: number) => Task<bigint>,
): Methods {
  function step(vm: Runtime, self: number, id: bigint, ...args: (number | bigint)[]): Task<bigint> {
    const call = new Call(vm.state(ZipStreams).get(id), new Run(vm, args), new Run(vm, args));
    return run(vm, vm.handle(self), call, args[0] as number, args[1] as number);
  }
  function setDictionary(vm: Runtime, id: bigint, ...args: (number | bigint)[]): void {
    const streams = vm.state(ZipStreams);
    const stream = streams.get(id);
    if (streams.pako[`zlib${verb}SetDictionary`](stream, new Run(vm, args).next()) !== streams.pako.Z_OK) {
      throw langError('IllegalArgumentException', stream.msg || undefined);
    }
  }
  const forms = ['BytesBytes', 'BytesBuffer', 'BufferBytes', 'BufferBuffer'];
  return {
    ...Object.fromEntries(forms.map((form) => [verb.toLowerCase() + form, step])),
    setDictionary,
    setDictionaryBuffer: setDictionary,
    getAdler: (vm, id: bigint) => vm.state(ZipStreams).get(id).adler,
    reset: (vm, id: bigint) => void vm.state(ZipStreams).pako[`zlib${verb}Reset`](vm.state(ZipStreams).get(id)),
    end(vm, id: bigint) {
      const streams = vm.state(ZipStreams);
      streams.remove(id);
      streams.bytes -= STREAM_BYTES[verb];
    },
  };
}

export const zipNatives: NativeTable = {
  'java/util/zip/Inflater': {
    ...methods('Inflate', inflate),
    initIDs: nothingToDo,
    init: (vm, isRaw: number) =>
      open(vm, STREAM_BYTES.Inflate, (pako, stream) =>
        pako.zlibInflateInit2(stream, isRaw ? -WINDOW_BITS : WINDOW_BITS),
      ),
  },
  'java/util/zip/Deflater': {
    ...methods('Deflate', deflate),
    init: (vm, level: number, strategy: number, isRaw: number) =>
      open(vm, STREAM_BYTES.Deflate, (pako, stream) => initializeDeflater(pako, stream, level, strategy, isRaw !== 0)),
  },
};
