// The pixels of a GIF, for `Toolkit.createImage`: LZW in sub-blocks (GIF89a, appendix F). Image I/O has a decoder in Java.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';

const CLASS = 'sun/awt/image/GifImageDecoder';
const MOST_CODE_BITS = 12;
const CODES = 1 << MOST_CODE_BITS;
/** For each pass of an interlaced image: its first row, the distance between its rows, and how many rows each stands for. */
const INTERLACED = [
  [0, 8, 8],
  [4, 8, 4],
  [2, 4, 2],
  [1, 2, 1],
];

class Lzw {
  /** Whether the end code, or one that cannot be, has come. */
  isOver = false;
  private readonly rootBits: number;
  private readonly prefixes = new Uint16Array(CODES);
  private readonly suffixes = new Uint8Array(CODES);
  private readonly text = new Uint8Array(CODES + 1);
  private codeBits = 0;
  private nextCode = 0;
  private previous = -1;
  private firstOfPrevious = 0;
  private bits = 0;
  private bitCount = 0;

  constructor(rootBits: number) {
    this.rootBits = rootBits;
    this.clear();
  }

  /** Gives what each code stands for. That is valid until the next. */
  *decode(bytes: Uint8Array): Generator<Uint8Array> {
    const clearCode = 1 << this.rootBits;
    for (const byte of bytes) {
      this.bits |= byte << this.bitCount;
      for (this.bitCount += 8; this.bitCount >= this.codeBits && !this.isOver;) {
        const code = this.bits & ((1 << this.codeBits) - 1);
        this.bits >>= this.codeBits;
        this.bitCount -= this.codeBits;
        if (code === clearCode) this.clear();
        else if (code === clearCode + 1 || code > this.nextCode - Number(this.previous < 0)) this.isOver = true;
        else yield this.expand(code);
      }
    }
  }

  private clear(): void {
    this.codeBits = this.rootBits + 1;
    this.nextCode = (1 << this.rootBits) + 2;
    this.previous = -1;
  }

  private expand(code: number): Uint8Array {
    const { text, prefixes, suffixes } = this;
    let at = text.length;
    let link = code;
    // The one code that is used before it is defined ends as it starts.
    if (code === this.nextCode) [text[--at], link] = [this.firstOfPrevious, this.previous];
    for (; link >> this.rootBits !== 0; link = prefixes[link]) text[--at] = suffixes[link];
    text[--at] = this.firstOfPrevious = link;
    if (this.previous >= 0 && this.nextCode < CODES) {
      prefixes[this.nextCode] = this.previous;
      suffixes[this.nextCode] = link;
      if (++this.nextCode >> this.codeBits !== 0 && this.codeBits < MOST_CODE_BITS) this.codeBits++;
    }
    this.previous = code;
    return text.subarray(at);
  }
}

/** Each row that comes, and how many it stands for until later passes fill those. */
function* rowsOf(height: number, isInterlaced: boolean): Generator<[number, number], undefined> {
  for (const [first, distance, count] of isInterlaced ? INTERLACED : [[0, 1, 1]]) {
    for (let y = first; y < height; y += distance) yield [y, count];
  }
}

/** Says whether to go on to the next image. As much of a damaged one is shown as can be. */
function* parseImage(
  vm: Runtime,
  object: ObjectReference,
  left: number,
  top: number,
  width: number,
  height: number,
  isInterlaced: number,
  rootBits: number,
  blockArray: ObjectReference,
  lineArray: ObjectReference,
  colorModel: ObjectReference,
): Task<boolean> {
  const { objects } = vm;
  if (rootBits < 0 || rootBits >= MOST_CODE_BITS - 1) return false;
  if (blockArray === 0 || lineArray === 0) throw langError('NullPointerException');
  if (objects.length(blockArray) < 256 || objects.length(lineArray) < width)
    throw langError('ArrayIndexOutOfBoundsException');
  const [self, block, line, model] = [object, blockArray, lineArray, colorModel].map((each) => vm.handle(each));
  const [readBytes, sendPixels] = ['readBytes', 'sendPixels'].map((name) => vm.method(CLASS, name));
  function* read(count: number): Task<Uint8Array> {
    const missing = yield* vm.call(readBytes, self.object, block.object, 0, count);
    return objects.bytes(block.object, 0, count - missing).slice();
  }

  const [lzw, rows] = [new Lzw(rootBits), rowsOf(width > 0 ? height : 0, isInterlaced !== 0)];
  let row = rows.next().value;
  let x = 0;
  const send = ([y, count]: number[]): Task<number> =>
    vm.call(sendPixels, self.object, left, top + y, width, count, line.object, model.object);
  for (let size = (yield* read(1)).at(0); size;) {
    const bytes = yield* read(size + 1);
    for (let text of row && !lzw.isOver ? lzw.decode(bytes.subarray(0, size)) : []) {
      while (row && text.length > 0) {
        const count = Math.min(text.length, width - x);
        vm.memory.u8.set(text.subarray(0, count), objects.bytes(line.object).byteOffset + x);
        text = text.subarray(count);
        if ((x += count) < width) break;
        if ((yield* send(row)) <= 0) return false;
        [row, x] = [rows.next().value, 0];
      }
    }
    size = bytes.at(size);
  }
  if (row && x > 0 && !lzw.isOver) yield* send(row);
  return true;
}

export const gifMethods = libraryClass(CLASS, {
  'parseImage(IIIIZI[B[BLjava/awt/image/IndexColorModel;)Z': { callsJava: parseImage },
});
