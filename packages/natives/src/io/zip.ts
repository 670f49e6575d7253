import { JavaError, langError, type Task } from '@tazza/loader/internal';
import type { NativeTable, Runtime } from '@tazza/runtime/internal';
import type { Z_FlushMode, Z_Strategy, ZStream } from 'pako';
import { nothingToDo } from '../core/common.ts';
import { rawBytes } from '../core/raw-memory.ts';
import { Registry } from './descriptors.ts';
import { awaiting, type Methods } from './failures.ts';

type Pako = typeof import('pako');

const WINDOW_BITS = 15;
const MEMORY_LEVEL = 8;
const DEFLATED = 8;
/** The fields of pako's state that follow from the level and the strategy. */
const TUNING = ['level', 'strategy', 'max_lazy_match', 'good_match', 'nice_match', 'max_chain_length'];

/** The zlib streams of a VM. */
export class ZipStreams extends Registry<ZStream> {
  /** Loaded with the first stream. */
  pako!: Pako;
}

/** Spares the first stream its wait for the event loop. */
export async function preloadZip(vm: Runtime): Promise<void> {
  vm.state(ZipStreams).pako ??= await import('pako');
}

function* open(vm: Runtime, initialize: (pako: Pako, stream: ZStream) => number): Task<bigint> {
  const streams = vm.state(ZipStreams);
  streams.pako ??= yield* awaiting(import('pako'));
  const stream = new streams.pako.ZStream();
  if (initialize(streams.pako, stream) !== streams.pako.Z_OK) throw langError('IllegalArgumentException');
  return streams.add(stream);
}

function connect(stream: ZStream, input: Uint8Array, output: Uint8Array): void {
  stream.input = input;
  stream.next_in = stream.next_out = 0;
  stream.avail_in = input.length;
  stream.output = output as Uint8Array<ArrayBuffer>;
  stream.avail_out = output.length;
}

/** 31 bits of input used, 31 of output made, whether the stream has ended, and one more flag. */
function outcome(stream: ZStream, hasEnded: boolean, flag: boolean): bigint {
  return (
    BigInt(stream.next_in) | (BigInt(stream.next_out) << 31n) | (hasEnded ? 1n << 62n : 0n) | (flag ? 1n << 63n : 0n)
  );
}

function inflate(vm: Runtime, inflater: number, stream: ZStream): bigint {
  const { pako } = vm.state(ZipStreams);
  const status = pako.zlibInflate(stream, pako.Z_SYNC_FLUSH);
  if (status === pako.Z_DATA_ERROR) {
    vm.objects.set(inflater, 'inputConsumed', stream.next_in);
    vm.objects.set(inflater, 'outputConsumed', stream.next_out);
    throw new JavaError('java/util/zip/DataFormatException', stream.msg || undefined);
  }
  if (status < 0 && status !== pako.Z_BUF_ERROR) throw langError('InternalError', stream.msg);
  return outcome(stream, status === pako.Z_STREAM_END, status === pako.Z_NEED_DICT);
}

function initializeDeflater(pako: Pako, stream: ZStream, level: number, strategy: number, isRaw: boolean): number {
  // With zlib's own hash function the output is the JDK's, byte for byte.
  const bits = isRaw ? -WINDOW_BITS : WINDOW_BITS;
  return pako.zlibDeflateInit2(stream, level, DEFLATED, bits, MEMORY_LEVEL, strategy as Z_Strategy, true);
}

/** zlib's `deflateParams`, which pako lacks. Returns false if the block in progress needs more room first. */
function setParameters(pako: Pako, stream: ZStream, level: number, strategy: number): boolean {
  const model = new pako.ZStream();
  initializeDeflater(pako, model, level, strategy, true);
  const { state } = stream;
  const algorithm = ({ level }: { level: number }): number => (level === 0 ? 0 : level < 4 ? 1 : 2);
  const hasStarted = state.last_flush !== -2;
  if (hasStarted && (strategy !== state.strategy || algorithm(state) !== algorithm(model.state))) {
    pako.zlibDeflate(stream, pako.Z_BLOCK);
    if (stream.avail_in > 0 || state.strstart - state.block_start + state.lookahead > 0) return false;
  }
  // Stored blocks leave the hash chains behind the window.
  if (state.level === 0 && model.state.level !== 0) state.head.fill(0);
  for (const field of TUNING) state[field] = model.state[field];
  return true;
}

/** Bit 0 of `parameters` says that the strategy, in the next two, or the level, in the rest, has changed. */
function deflate(vm: Runtime, _deflater: number, stream: ZStream, flush: number, parameters: number): bigint {
  const { pako } = vm.state(ZipStreams);
  if (parameters & 1)
    return outcome(stream, false, !setParameters(pako, stream, parameters >> 3, (parameters >> 1) & 3));
  const status = pako.zlibDeflate(stream, flush as Z_FlushMode);
  if (status < 0 && status !== pako.Z_BUF_ERROR) throw langError('InternalError', stream.msg);
  return outcome(stream, status === pako.Z_STREAM_END, false);
}

/** Input and output each come as an array with an offset and a length, or as an address and a length. */
function takeBytes(vm: Runtime, args: (number | bigint)[]): Uint8Array {
  const first = args.shift() as number | bigint;
  if (typeof first === 'bigint') return rawBytes(vm, first, args.shift() as number);
  return vm.objects.bytes(first, args.shift() as number, args.shift() as number);
}

function methods(
  verb: 'Inflate' | 'Deflate',
  run: (vm: Runtime, self: number, stream: ZStream, flush: number, parameters: number) => bigint,
): Methods {
  function step(vm: Runtime, self: number, id: bigint, ...args: (number | bigint)[]): bigint {
    const stream = vm.state(ZipStreams).get(id);
    connect(stream, takeBytes(vm, args), takeBytes(vm, args));
    return run(vm, self, stream, args[0] as number, args[1] as number);
  }
  function setDictionary(vm: Runtime, id: bigint, ...args: (number | bigint)[]): void {
    const streams = vm.state(ZipStreams);
    const stream = streams.get(id);
    if (streams.pako[`zlib${verb}SetDictionary`](stream, takeBytes(vm, args)) !== streams.pako.Z_OK) {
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
    end: (vm, id: bigint) => void vm.state(ZipStreams).remove(id),
  };
}

export const zipNatives: NativeTable = {
  'java/util/zip/Inflater': {
    ...methods('Inflate', inflate),
    initIDs: nothingToDo,
    init: (vm, isRaw: number) =>
      open(vm, (pako, stream) => pako.zlibInflateInit2(stream, isRaw ? -WINDOW_BITS : WINDOW_BITS)),
  },
  'java/util/zip/Deflater': {
    ...methods('Deflate', deflate),
    init: (vm, level: number, strategy: number, isRaw: number) =>
      open(vm, (pako, stream) => initializeDeflater(pako, stream, level, strategy, isRaw !== 0)),
  },
};
