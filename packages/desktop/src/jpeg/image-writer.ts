// Image I/O's writer.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import { type Argument, type Handle, libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { Encoder, type Encoding } from './encoder.ts';
import { AC, JpegError, Space } from './format.ts';
import { huffmanTable, huffmanTables, quantizationTable, quantizationTables } from './java-tables.ts';
import { holding, reportingAs } from './tasks.ts';

const WRITER = 'com/sun/imageio/plugins/jpeg/JPEGImageWriter';
const FAILURE = 'javax/imageio/IIOException';
const BUFFER_BYTES = 2 ** 14;
/** By colour space. */
const COMPONENTS = [undefined, 1, 3, 3, 4, 4];
const FUEL_PER_SAMPLE = 8;

/** Where the pixels come from. */
interface Source {
  readonly buffer: Handle;
  /** The bits of each band. */
  readonly depths: readonly number[];
  readonly stepX: number;
  readonly stepY: number;
  readonly hasMetadata: boolean;
}

class Writers {
  readonly states = new Map<bigint, { isAborted: boolean }>();
  last = 0n;
}

function stateOf(vm: Runtime, id: bigint): { isAborted: boolean } {
  const state = vm.state(Writers).states.get(id);
  if (!state) throw langError('IllegalStateException', 'Attempting to use writer after dispose()');
  return state;
}

/** One call of a native method that writes. */
class Writing {
  readonly encoder = new Encoder();
  private readonly vm: Runtime;
  private readonly writer: Handle;
  private readonly state: { isAborted: boolean };
  private readonly buffer: Handle;

  constructor(vm: Runtime, writer: ObjectReference, id: bigint) {
    this.vm = vm;
    this.writer = vm.handle(writer);
    this.state = stateOf(vm, id);
    this.buffer = vm.handle(vm.objects.newArray('[B', BUFFER_BYTES));
  }

  setQuantization(tables: ObjectReference, areSent: boolean): void {
    for (const [slot, table] of quantizationTables(this.vm, tables))
      this.encoder.quantization.set(slot, table, areSent);
  }

  setHuffman(dc: ObjectReference, ac: ObjectReference, areSent: boolean): void {
    for (const [slot, table] of huffmanTables(this.vm, dc, ac)) this.encoder.huffman.set(slot, table, areSent);
  }

  *writeTables(): Task {
    this.encoder.writeTables();
    yield* this.flush();
  }

  /** Gives whether it was aborted. */
  *writeImage(encoding: Encoding, source: Source): Task<boolean> {
    const { frame, given, coded } = encoding;
    const { depths } = source;
    if (depths.length < 1 || depths.length > 4 || [given, coded].some((space) => space < 0 || space > Space.Ycck)) {
      throw new JpegError('Invalid argument to native writeImage');
    }
    if (depths.some((depth) => depth < 1 || depth > 8)) throw new JpegError('Invalid Image');
    if ((COMPONENTS[given] ?? depths.length) !== depths.length) throw new JpegError('Bogus input colorspace');
    yield* this.addDefaultTables();
    const bytes = 2 * (frame.width + 8) * (frame.height + 8) * frame.components.length;
    yield* holding(this.vm, bytes, this.encode(encoding, source));
    return this.state.isAborted;
  }

  /** Those of annex K stand in for any that the caller has left out, and are not written. */
  private *addDefaultTables(): Task {
    const { vm } = this;
    const { quantization, huffman } = this.encoder;
    const [steps, codes] = ['Q', 'Huffman'].map((kind) =>
      vm.classes.boot(`javax/imageio/plugins/jpeg/JPEG${kind}Table`),
    );
    yield* vm.initialize(steps);
    yield* vm.initialize(codes);
    for (const [slot, name] of ['Luminance', 'Chrominance'].entries()) {
      quantization.offer(slot, quantizationTable(vm, vm.objects.getStaticReference(steps, `K${slot + 1}Div2${name}`)));
      huffman.offer(slot, huffmanTable(vm, vm.objects.getStaticReference(codes, `StdDC${name}`)));
      huffman.offer(AC | slot, huffmanTable(vm, vm.objects.getStaticReference(codes, `StdAC${name}`)));
    }
  }

  private *encode(encoding: Encoding, { buffer, depths, stepX, stepY, hasMetadata }: Source): Task {
    const { vm, encoder } = this;
    const { width, height } = encoding.frame;
    const coefficients = encoder.begin(encoding);
    yield* this.flush();
    if (hasMetadata) yield* this.call('writeMetadata');
    const bands = depths.length;
    const largest = depths.map((depth) => 2 ** depth - 1);
    const row = stepX === 1 && depths.every((depth) => depth === 8) ? undefined : new Uint8Array(width * bands);
    for (let y = 0; y < height; y++) {
      if (this.state.isAborted) return;
      yield* this.call('grabPixels', y * stepY);
      const pixels = vm.objects.bytes(buffer.object);
      for (let x = 0; row && x < width; x++) {
        for (let band = 0; band < bands; band++) {
          row[x * bands + band] = (pixels[x * stepX * bands + band] * 255 + (largest[band] >> 1)) / largest[band];
        }
      }
      coefficients.addRow(row ?? pixels, bands);
      vm.fuel.spend(FUEL_PER_SAMPLE * width * bands);
    }
    for (const rows = encoder.finish(encoding, coefficients); !rows.next().done;) {
      vm.fuel.spend(FUEL_PER_SAMPLE * width * bands);
      yield* vm.fuel.pause();
      if (encoder.output.length >= BUFFER_BYTES) yield* this.flush();
    }
    yield* this.flush();
  }

  private *flush(): Task {
    const bytes = this.encoder.output.take();
    for (let at = 0; at < bytes.length; at += BUFFER_BYTES) {
      const part = bytes.subarray(at, at + BUFFER_BYTES);
      this.vm.objects.bytes(this.buffer.object).set(part);
      yield* this.call('writeOutputData', this.buffer.object, 0, part.length);
    }
  }

  private call(name: string, ...args: Argument[]): Task<number> {
    return this.vm.callVirtual(this.vm.method(WRITER, name), this.writer.object, ...args);
  }
}

export const writerMethods = libraryClass(WRITER, {
  'static initWriterIDs(Ljava/lang/Class;Ljava/lang/Class;)V': NOTHING_TO_DO,
  'initJPEGImageWriter()J': {
    writes(vm) {
      const writers = vm.state(Writers);
      writers.states.set(++writers.last, { isAborted: false });
      return writers.last;
    },
  },
  'static disposeWriter(J)V': { writes: (vm, id) => void vm.state(Writers).states.delete(id) },
  'setDest(J)V': { throws: (vm, _, id) => void (stateOf(vm, id).isAborted = false) },
  'resetWriter(J)V': { throws: (vm, _, id) => void (stateOf(vm, id).isAborted = false) },
  'abortWrite(J)V': { throws: (vm, _, id) => void (stateOf(vm, id).isAborted = true) },
  'writeTables(J[Ljavax/imageio/plugins/jpeg/JPEGQTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;)V':
    {
      callsJava(vm, writer, id, steps, dc, ac) {
        const writing = new Writing(vm, writer, id);
        writing.setQuantization(steps, true);
        writing.setHuffman(dc, ac, true);
        return reportingAs(FAILURE, writing.writeTables());
      },
    },
  'writeImage(J[BIII[IIIIII[Ljavax/imageio/plugins/jpeg/JPEGQTable;Z[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;ZZZI[I[I[I[I[IZI)Z':
    {
      callsJava(vm, writer, id, buffer, given, coded, bands, depths, _sourceWidth, width, height, ...rest) {
        const [stepX, stepY, steps, sendsSteps, dc, ac, sendsCodes, optimizes, isProgressive, scans, , ...last] = rest;
        const [ids, horizontal, vertical, selectors, hasMetadata, restartInterval] = last;
        const writing = new Writing(vm, writer, id);
        // HotSpot's refuses all scans that come from metadata.
        if (steps === 0 || scans !== 0) throw langError('NullPointerException');
        writing.setQuantization(steps, sendsSteps !== 0);
        if (!optimizes) writing.setHuffman(dc, ac, sendsCodes !== 0);
        const at = (array: ObjectReference, index: number): number => vm.objects.ints(array)[index] ?? 0;
        const components = Array.from({ length: COMPONENTS[coded] ?? bands }, (_, index) => ({
          id: at(ids, index),
          horizontal: at(horizontal, index),
          vertical: at(vertical, index),
          quantization: at(selectors, index),
        }));
        const frame = { width, height, components, isProgressive: isProgressive !== 0 };
        const encoding = { frame, given, coded, restartInterval, optimizes: optimizes !== 0 };
        const source = {
          ...{ stepX, stepY, hasMetadata: hasMetadata !== 0 },
          buffer: vm.handle(buffer),
          depths: [...vm.objects.ints(depths).subarray(0, bands)],
        };
        return reportingAs(FAILURE, writing.writeImage(encoding, source));
      },
    },
});
