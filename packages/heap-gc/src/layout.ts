import type { Memory } from './memory.ts';
import { defineRecord } from './record.ts';

/**
 * An object is 8-aligned. It starts with the address of its shape, which a collector may replace during a pause, and a
 * status word. An array goes on with its length, and then its elements.
 */
export const Header = { shape: 0, status: 4, SIZE: 8, length: 8, elements: 16 } as const;

/** The bits of the status word that are the collector's. The others are the VM's, and survive every move. */
export const COLLECTOR_BITS = 0xf;

/**
 * What the heap knows of a class. A shape is 8-aligned and lies outside the heap.
 *
 * - `size`: the bytes of an instance, a multiple of 8.
 * - `referenceOffsets`: the address of `referenceCount` words, each the byte offset of a strong field.
 * - `extraA`, `extraB`: see {@link ShapeKind}.
 * - `reached`: a whole-heap trace stores 1 here for every object it finds live. The binding clears it.
 */
export const Shape = defineRecord([
  'kind',
  'size',
  'elementShift',
  'referenceCount',
  'referenceOffsets',
  'extraA',
  'extraB',
  'reached',
]);

/**
 * An `Extended` object has a tail after `size` bytes. Its field at offset `extraA` holds its total size, and the one at
 * `extraB` how many references start the tail.
 *
 * A reference object has its referent at offset `extraA`, which is not among its strong fields, and `discovered` at
 * `extraB`, which is.
 */
export const ShapeKind = {
  Instance: 0,
  PrimitiveArray: 1,
  ReferenceArray: 2,
  Extended: 3,
  SoftReference: 4,
  WeakReference: 5,
  FinalReference: 6,
  PhantomReference: 7,
} as const;
export type ShapeKind = (typeof ShapeKind)[keyof typeof ShapeKind];

export type SlotVisitor = (slot: number) => void;

/** The bytes of an array, header included. It can exceed 2^32. */
export function arraySize(elementShift: number, length: number): number {
  return Math.ceil((length * (1 << elementShift)) / 8) * 8 + Header.elements;
}

export function sizeOf({ u32 }: Memory, object: number): number {
  const shape = u32[object >>> 2];
  const kind = u32[(shape + Shape.kind) >>> 2];
  if (kind === ShapeKind.PrimitiveArray || kind === ShapeKind.ReferenceArray)
    return arraySize(u32[(shape + Shape.elementShift) >>> 2], u32[(object + Header.length) >>> 2]);
  if (kind === ShapeKind.Extended) return u32[(object + u32[(shape + Shape.extraA) >>> 2]) >>> 2];
  return u32[(shape + Shape.size) >>> 2];
}

/** Visits every slot of `object` that can hold a reference, the referent of a reference object included. */
export function forEachReference({ u32 }: Memory, object: number, visit: SlotVisitor): void {
  const shape = u32[object >>> 2];
  const field = (offset: number): number => u32[(shape + offset) >>> 2];
  const visitRun = (first: number, count: number): void => {
    for (let i = 0; i < count; i++) visit(first + 4 * i);
  };
  const kind = field(Shape.kind);
  if (kind === ShapeKind.PrimitiveArray) return;
  if (kind === ShapeKind.ReferenceArray) return visitRun(object + Header.elements, u32[(object + Header.length) >>> 2]);
  const offsets = field(Shape.referenceOffsets) >>> 2;
  for (let i = 0, count = field(Shape.referenceCount); i < count; i++) visit(object + u32[offsets + i]);
  if (kind === ShapeKind.Extended) visitRun(object + field(Shape.size), u32[(object + field(Shape.extraB)) >>> 2]);
  else if (kind >= ShapeKind.SoftReference) visit(object + field(Shape.extraA));
}
