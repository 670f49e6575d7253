// Image I/O's reader.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import { type Argument, type Handle, libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { type Datastream, type Fill, tableKey, type Tables } from './datastream.ts';
import { checkHeader, conversionOf, Decoding, hasSeveralScans } from './decoding.ts';
import { type Frame, huffmanBody, JpegError, Marker, quantizationBody } from './format.ts';
import { codedSpaceForImageIo, embeddedProfile, usualSpace } from './header.ts';
import { huffmanTables, quantizationTables } from './java-tables.ts';
import { decode, filling, holding, newDatastream, reportingAs, withTurbo } from './tasks.ts';
import type { Turbo } from './turbo.ts';

const READER = 'com/sun/imageio/plugins/jpeg/JPEGImageReader';
const FAILURE = 'javax/imageio/IIOException';
const INVALID_ARGUMENT = 'Invalid argument to native readImage';
/** As in the JDK, since a stream is left where the last read of it ended. */
const BUFFER_BYTES = 4096;
const WARNING_NO_EOI = 0;
/** Each pass is decoded from the start. Those after this many repeat the one before, but for the last. */
const MOST_DECODED_PASSES = 20;

/** An image whose header has been read. */
interface Image {
  readonly stream: Datastream;
  readonly frame: Frame;
  readonly coded: number;
  wanted: number;
  /** Only its first warning is given. */
  hasWarned: boolean;
}

/** The pixels and passes that are asked for. */
interface Request {
  readonly buffer: Handle;
  readonly bands: readonly number[];
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly stepX: number;
  readonly stepY: number;
  readonly firstPass: number;
  readonly lastPass: number;
  readonly wantsUpdates: boolean;
}

class ReaderState {
  readonly tables: Tables = new Map();
  stream: Datastream | undefined;
  image: Image | undefined;
  isAborted = false;

  reset(): void {
    this.stream = this.image = undefined;
    this.isAborted = false;
  }
}

class Readers {
  readonly states = new Map<bigint, ReaderState>();
  last = 0n;
}

function stateOf(vm: Runtime, id: bigint): ReaderState {
  const state = vm.state(Readers).states.get(id);
  if (!state) throw langError('IllegalStateException', 'Attempting to use reader after dispose()');
  return state;
}

/** One call of a native method that reads. */
class Reading {
  private readonly vm: Runtime;
  private readonly reader: Handle;
  private readonly state: ReaderState;
  private readonly fill: Fill;

  constructor(vm: Runtime, reader: ObjectReference, id: bigint) {
    this.vm = vm;
    this.reader = vm.handle(reader);
    this.state = stateOf(vm, id);
    const buffer = vm.handle(vm.objects.newArray('[B', BUFFER_BYTES));
    const fill = filling(vm, buffer, (array, length) => this.call('readInputData', array, 0, length));
    const warn = (): Task<number> => this.call('warningOccurred', WARNING_NO_EOI);
    this.fill = function* () {
      const bytes = yield* fill();
      if (bytes.length === 0) yield* warn();
      return bytes;
    };
  }

  /** Gives whether the stream has only tables. */
  *readHeader(hasMoved: boolean, resets: boolean): Task<boolean> {
    const { vm, state } = this;
    const stream = (state.stream = newDatastream(vm, hasMoved ? undefined : state.stream?.takeRest()));
    state.image = undefined;
    yield* stream.readHeader(this.fill);
    const warning = yield* withTurbo(vm, function* (turbo) {
      return checkHeader(turbo, stream);
    });
    if (warning) yield* this.warn(warning);
    this.keepTables(stream);
    const { frame } = stream;
    if (!frame) return (yield* this.pushBack(stream), true);

    const coded = codedSpaceForImageIo(stream, frame);
    const image = { stream, frame, coded, wanted: usualSpace(coded), hasWarned: warning !== undefined };
    const profile = embeddedProfile(stream);
    const array = profile ? yield* vm.objects.allocateArray('[B', profile.length) : 0;
    if (profile) vm.objects.bytes(array).set(profile);
    yield* this.call('setImageData', frame.width, frame.height, coded, image.wanted, frame.components.length, array);
    if (!resets) state.image = image;
    return false;
  }

  /** Gives whether it was aborted. */
  *readImage(request: Request): Task<boolean> {
    const { vm, state } = this;
    const { image } = state;
    if (!image) throw new JpegError('Improper call to JPEG library in state 200');
    const { stream, frame } = image;
    const { x, y, width, height, stepX, stepY, firstPass, lastPass, bands } = request;
    const isInside = x >= 0 && y >= 0 && x + width <= frame.width && y + height <= frame.height;
    if (!isInside || Math.min(width, height, stepX, stepY) < 1 || firstPass < 0 || lastPass < firstPass) {
      throw new JpegError(INVALID_ARGUMENT);
    }
    const conversion = conversionOf(frame, image.coded, image.wanted);
    if (bands.length !== conversion.bands) throw new JpegError(INVALID_ARGUMENT);

    state.image = undefined;
    const decodingTables = new Map(state.tables);
    yield* stream.readRest(this.fill);
    yield* this.pushBack(stream);
    const decoding = new Decoding(stream, decodingTables, conversion, y + height);
    const passes = withTurbo(vm, (turbo) => this.sendPasses(image, request, decoding, turbo));
    yield* holding(vm, decoding.bytes, passes);
    this.keepTables(stream);
    state.stream = undefined;
    return state.isAborted;
  }

  private *sendPasses(image: Image, request: Request, decoding: Decoding, turbo: Turbo): Task {
    const { firstPass, lastPass, wantsUpdates } = request;
    const isProgressive = hasSeveralScans(image.stream, image.frame);
    // As on HotSpot, the first pass only numbers them.
    const passes = isProgressive ? Math.min(image.stream.scans.length, lastPass - firstPass + 1) : 1;
    for (let pass = wantsUpdates ? 1 : passes; pass <= passes; pass++) {
      if (wantsUpdates) yield* this.call('passStarted', isProgressive ? firstPass + pass - 1 : 0);
      if (!this.state.isAborted && (pass <= MOST_DECODED_PASSES || pass === passes)) {
        const warning = yield* decode(this.vm, decoding, turbo, isProgressive ? pass : image.stream.scans.length);
        if (warning && !image.hasWarned) yield* this.warn(warning);
        image.hasWarned ||= warning !== undefined;
      }
      yield* this.sendRows(request, decoding, isProgressive);
      if (wantsUpdates) yield* this.call('passComplete');
    }
  }

  private *sendRows(request: Request, decoding: Decoding, isProgressive: boolean): Task {
    const { buffer, bands, x, y, width, height, stepX, stepY } = request;
    const { step } = decoding;
    const isWhole = stepX === 1 && bands.length === step && bands.every((band, index) => band === index);
    for (let line = 0; line * stepY < height && !this.state.isAborted; line++) {
      const from = decoding.row(y + line * stepY).subarray(x * step, (x + width) * step);
      const to = this.vm.objects.bytes(buffer.object);
      if (isWhole) to.set(from.subarray(0, to.length));
      for (let at = 0, next = 0; !isWhole && at < from.length; at += stepX * step) {
        for (const band of bands) to[next++] = from[at + band];
      }
      this.vm.fuel.spend(width);
      yield* this.call('acceptPixels', line, isProgressive);
    }
  }

  private keepTables(stream: Datastream): void {
    for (const [key, body] of stream.tables) this.state.tables.set(key, body);
  }

  private *pushBack(stream: Datastream): Task {
    const { length } = stream.takeRest();
    if (length > 0) yield* this.call('pushBack', length);
  }

  private warn(message: string): Task<number> {
    return this.call('warningWithMessage', this.vm.strings.create(message));
  }

  private call(name: string, ...args: Argument[]): Task<number> {
    return this.vm.callVirtual(this.vm.method(READER, name), this.reader.object, ...args);
  }
}

/** The caller's tables count only where no stream has had any. */
function offerTables(
  vm: Runtime,
  { tables }: ReaderState,
  steps: ObjectReference,
  dc: ObjectReference,
  ac: ObjectReference,
): void {
  for (const [slot, table] of tables.has(tableKey(Marker.DQT, 0)) ? [] : quantizationTables(vm, steps)) {
    tables.set(tableKey(Marker.DQT, slot), quantizationBody(slot, table));
  }
  for (const [slot, table] of tables.has(tableKey(Marker.DHT, 0)) ? [] : huffmanTables(vm, dc, ac)) {
    tables.set(tableKey(Marker.DHT, slot), huffmanBody(slot, table));
  }
}

export const readerMethods = libraryClass(READER, {
  'static initReaderIDs(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;)V': NOTHING_TO_DO,
  'initJPEGImageReader()J': {
    writes(vm) {
      const readers = vm.state(Readers);
      readers.states.set(++readers.last, new ReaderState());
      return readers.last;
    },
  },
  'static disposeReader(J)V': { writes: (vm, id) => void vm.state(Readers).states.delete(id) },
  'setSource(J)V': { throws: (vm, _, id) => stateOf(vm, id).reset() },
  'resetReader(J)V': { throws: (vm, _, id) => stateOf(vm, id).reset() },
  'resetLibraryState(J)V': { throws: (vm, _, id) => void (stateOf(vm, id).image = undefined) },
  'abortRead(J)V': { throws: (vm, _, id) => void (stateOf(vm, id).isAborted = true) },
  'clearNativeReadAbortFlag(J)V': { throws: (vm, _, id) => void (stateOf(vm, id).isAborted = false) },
  'setOutColorSpace(JI)V': {
    throws(vm, _, id, space) {
      const { image } = stateOf(vm, id);
      if (image) image.wanted = space;
    },
  },
  'readImageHeader(JZZ)Z': {
    callsJava: (vm, reader, id, hasMoved, resets) =>
      reportingAs(FAILURE, new Reading(vm, reader, id).readHeader(hasMoved !== 0, resets !== 0)),
  },
  'readImage(IJ[BI[I[IIIIIII[Ljavax/imageio/plugins/jpeg/JPEGQTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;IIZ)Z':
    {
      callsJava(vm, reader, _index, id, buffer, count, bands, _sizes, ...rest) {
        const [x, y, width, height, stepX, stepY, steps, dc, ac, firstPass, lastPass, wantsUpdates] = rest;
        offerTables(vm, stateOf(vm, id), steps, dc, ac);
        const request = {
          ...{ x, y, width, height, stepX, stepY, firstPass, lastPass },
          buffer: vm.handle(buffer),
          bands: [...vm.objects.ints(bands).subarray(0, count)],
          wantsUpdates: wantsUpdates !== 0,
        };
        return reportingAs(FAILURE, new Reading(vm, reader, id).readImage(request));
      },
    },
});
