// Reads a font's tables through the library, which has its file open.

import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { type Handle, type Runtime, Thrown } from '@tazza/runtime';
import { assetsOf } from '../../assets.ts';
import type { Face } from '../face.ts';
import { unlessBroken } from '../font-error.ts';
import { openFace, openType1Face } from '../open-face.ts';
import { parseGlyphList } from '../type1/glyph-names.ts';
import { Fonts, type Scaler } from './fonts.ts';

/** A table passes through the heap in pieces of this size. */
const PIECE = 256 << 10;

function* type1Buffer(vm: Runtime, font: Handle): Task<ObjectReference> {
  try {
    return yield* vm.call<ObjectReference>(vm.method('sun/font/Type1Font', 'getBuffer'), font.object);
  } catch (error) {
    const hasGone = error instanceof Thrown && vm.objects.classOf(error.object).name === 'java/awt/FontFormatException';
    if (hasGone) return 0 as ObjectReference;
    throw error;
  }
}

/** Fills `bytes`, and gives the part of them that could be read. */
function* read(vm: Runtime, font: Handle, isType1: boolean, offset: number, bytes: Uint8Array): Task<Uint8Array> {
  const readBlock = vm.method('sun/font/TrueTypeFont', 'readBlock', '(II)Ljava/nio/ByteBuffer;');
  for (let at = 0; at < bytes.length;) {
    const buffer = yield* isType1
      ? type1Buffer(vm, font)
      : vm.call<ObjectReference>(readBlock, font.object, offset + at, Math.min(bytes.length - at, PIECE));
    const count = buffer && Math.min(vm.objects.get(buffer, 'limit'), bytes.length - at);
    if (count === 0) return bytes.subarray(0, at);
    bytes.set(vm.objects.bytes(vm.objects.getReference(buffer, 'hb'), 0, count), at);
    at += count;
  }
  return bytes;
}

/** A scaler's face, which is good until the next `yield`. Undefined if the font is broken. */
export function* faceOf(vm: Runtime, font2D: ObjectReference, scaler: Scaler | undefined): Task<Face | undefined> {
  const { cache, harfBuzz } = vm.state(Fonts);
  const known = scaler && cache.get(scaler);
  if (known || !scaler || font2D === 0) return known;
  const font = vm.handle(font2D);
  const { isType1, index, fileSize } = scaler;
  const reading = isType1 ? openType1Face(parseGlyphList(assetsOf(vm).read('aglfn.json'))) : openFace(index, harfBuzz);
  for (let size = 0, bytes: Uint8Array = new Uint8Array(); ;) {
    const step = unlessBroken(() => reading.next(bytes), undefined);
    if (!step || step.done) return step && cache.set(scaler, step.value, size);
    const length = Math.max(Math.min(step.value.length, fileSize - step.value.offset), 0);
    // Tables that overlap could fill the memory from a small file.
    if ((size += length) > 2 * fileSize) return undefined;
    cache.makeRoom(size);
    bytes = yield* read(vm, font, isType1, step.value.offset, new Uint8Array(length));
  }
}
