// Every address is an unsigned offset into one linear memory. These types say what lies there, and cost nothing at run
// time. Arithmetic on one gives a plain number, so only an accessor that knows the layout says what the result is.
// Inside a collector the bounds of a range, which serve only for arithmetic, stay plain numbers.

declare const kind: unique symbol;
type Branded<Kind extends string> = number & { readonly [kind]: Kind };

/** An object in the collected heap, or 0 for null. It is good until the next collection. */
export type ObjectReference = Branded<'object'> | 0;

/** A word that holds an {@link ObjectReference}: a field, an element or a root. */
export type Slot = Branded<'slot'>;

/** Bytes that the collector does not interpret, in the heap or outside it. 0 for none. */
export type Address = Branded<'address'> | 0;

/** Metadata that never moves: the record of a shape, a class, a method, a loader or a thread. 0 for none. */
export type RecordAddress = Branded<'record'> | 0;

/** The slot at `offset` bytes in an object, a record or a block of memory. */
export function slotAt(base: ObjectReference | RecordAddress | Address, offset = 0): Slot {
  return (base + offset) as Slot;
}

/** The raw bytes at `offset` in an object, a record or a block of memory. */
export function offsetBy(base: ObjectReference | RecordAddress | Address, offset: number): Address {
  return (base + offset) as Address;
}
