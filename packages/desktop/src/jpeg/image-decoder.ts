// The reader behind `Toolkit.createImage` and `ImageIcon`.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { Host } from '@tazza/natives';
import { type Handle, libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { checkHeader, conversionOf, Decoding, hasSeveralScans } from './decoding.ts';
import { type Frame, JpegError, Space } from './format.ts';
import { codedSpace } from './header.ts';
import { decode, filling, holding, newDatastream, reportingAs, withTurbo } from './tasks.ts';

const DECODER = 'sun/awt/image/JPEGImageDecoder';

function* sendRows(vm: Runtime, decoder: Handle, { width, height }: Frame, decoding: Decoding): Task {
  const isGrey = decoding.step === 1;
  const buffer = vm.handle(yield* vm.objects.allocateArray(isGrey ? '[B' : '[I', width));
  const sendPixels = vm.method(DECODER, 'sendPixels', isGrey ? '([BI)Z' : '([II)Z');
  for (let y = 0; y < height; y++) {
    const row = decoding.row(y);
    if (isGrey) {
      vm.objects.bytes(buffer.object).set(row);
    } else {
      const pixels = vm.objects.ints(buffer.object);
      for (let x = 0; x < width; x++) pixels[x] = (row[3 * x] << 16) | (row[3 * x + 1] << 8) | row[3 * x + 2];
    }
    vm.fuel.spend(width);
    if (!(yield* vm.callVirtual(sendPixels, decoder.object, buffer.object, y))) return;
  }
}

function* readImage(vm: Runtime, self: ObjectReference, input: ObjectReference, buffer: ObjectReference): Task {
  const [decoder, source] = [vm.handle(self), vm.handle(input)];
  const read = vm.method('java/io/InputStream', 'read', '([BII)I');
  const fill = filling(vm, vm.handle(buffer), (array, length) => vm.callVirtual(read, source.object, array, 0, length));
  const stream = newDatastream(vm);
  yield* stream.readHeader(fill);
  yield* withTurbo(vm, function* (turbo) {
    checkHeader(turbo, stream);
    const { frame } = stream;
    if (!frame) throw new JpegError('JPEG datastream contains no image');
    const coded = codedSpace(stream, frame);
    const isGrey = coded === Space.Grey;
    const header = [frame.width, frame.height, isGrey, false, hasSeveralScans(stream, frame)];
    if (!(yield* vm.callVirtual(vm.method(DECODER, 'sendHeaderInfo'), decoder.object, ...header))) return;
    const conversion = conversionOf(frame, coded, isGrey ? coded : Space.Rgb);
    yield* stream.readRest(fill);
    const decoding = new Decoding(stream, new Map(), conversion, frame.height);
    function* send(): Task {
      const found = yield* decode(vm, decoding, turbo, stream.scans.length);
      const warning = stream.isTruncated ? 'Premature end of JPEG file' : found;
      if (warning) vm.provided(Host).writeLine(2, warning);
      yield* sendRows(vm, decoder, frame as Frame, decoding);
    }
    yield* holding(vm, decoding.bytes, send());
  });
}

export const decoderMethods = libraryClass(DECODER, {
  'static initIDs(Ljava/lang/Class;)V': NOTHING_TO_DO,
  'readImage(Ljava/io/InputStream;[B)V': {
    callsJava: (vm, decoder, input, buffer) =>
      reportingAs('sun/awt/image/ImageFormatException', readImage(vm, decoder, input, buffer)),
  },
});
