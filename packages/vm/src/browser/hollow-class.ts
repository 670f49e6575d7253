// A class file in a browser's snapshot is all zeros, but for its second word: where the JDK's image has it.
import type { RandomAccessFile } from '@tazza/loader/internal';

const POSITION = 4;

export function hollow(place: Uint8Array, position: number): void {
  new DataView(place.fill(0).buffer, place.byteOffset).setUint32(POSITION, position);
}

export function refill(place: Uint8Array, image: RandomAccessFile): void {
  place.set(image.read(new DataView(place.buffer, place.byteOffset).getUint32(POSITION), place.length));
}
