import { type Address, type ObjectReference, type Slot, slotAt } from '../addresses.ts';
import type { SlotVisitor } from '../layout.ts';
import type { Memory } from '../memory.ts';

/** A shadow stack. What it holds stays alive, and its entries follow their objects when those move. */
export class RootStack {
  private readonly memory: Memory;
  private readonly base: Address;
  private readonly capacity: number;
  private readonly check: (object: ObjectReference) => void;
  private count = 0;

  constructor(memory: Memory, base: Address, capacity: number, check: (object: ObjectReference) => void) {
    this.memory = memory;
    this.base = base;
    this.capacity = capacity;
    this.check = check;
  }

  get length(): number {
    return this.count;
  }

  /** Returns the index of the new entry. */
  push(object: ObjectReference): number {
    this.check(object);
    if (this.count === this.capacity) throw new RangeError(`the stack of roots is full, with ${this.capacity} entries`);
    this.memory.setReference(slotAt(this.base, 4 * this.count), object);
    return this.count++;
  }

  pop(): ObjectReference {
    const object = this.at(-1);
    this.count--;
    return object;
  }

  /** A negative index counts from the top. */
  at(index: number): ObjectReference {
    return this.memory.reference(this.slotOf(index));
  }

  set(index: number, object: ObjectReference): void {
    this.check(object);
    this.memory.setReference(this.slotOf(index), object);
  }

  /** For the collector. */
  visit(visit: SlotVisitor): void {
    for (let index = 0; index < this.count; index++) visit(slotAt(this.base, 4 * index));
  }

  private slotOf(index: number): Slot {
    if (!(Number.isInteger(index) && index >= -this.count && index < this.count))
      throw new RangeError(`the stack of roots has ${this.count} entries, and none at ${index}`);
    return slotAt(this.base, 4 * (index < 0 ? this.count + index : index));
  }
}
