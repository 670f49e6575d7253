import { type Address, defineRecord, type ObjectReference, type RecordAddress } from '@tazza/heap-gc';
import { langError, type NativeMemory } from '@tazza/loader';
import { Registers } from '../globals.ts';

/** An entry with no object is a marker: the bottom of the stack, or of a method that checks its monitors. */
export const LockEntry = defineRecord(['object', 'isRecursive']);
const INITIAL_BYTES = 7 * LockEntry.SIZE;

/** The monitors that a thread has entered, one entry for each time. An object's header says only that it is locked. */
export class LockStack {
  /** How many entries native code has made. They lie at the bottom. */
  nativeCount = 0;
  private readonly native: NativeMemory;
  private readonly u32: Uint32Array;
  private readonly home: { readonly registers: Address | RecordAddress };

  constructor(native: NativeMemory, home: { readonly registers: Address | RecordAddress }) {
    this.native = native;
    this.u32 = native.memory.u32;
    this.home = home;
  }

  /** The address of the bottom marker. */
  get base(): Address {
    return this.u32[(this.home.registers + Registers.lockBase) >>> 2] as Address;
  }

  /** The address of the last entry. */
  get top(): Address {
    return this.u32[(this.home.registers + Registers.lockTop) >>> 2] as Address;
  }

  get topObject(): ObjectReference {
    return this.u32[this.top >>> 2] as ObjectReference;
  }

  /** Without the bottom marker. */
  get count(): number {
    return (this.top - this.base) / LockEntry.SIZE;
  }

  /** The objects of the entries from one index to before another, with 0 for a marker. */
  entries(from = 0, to = this.count): ObjectReference[] {
    const objects: ObjectReference[] = [];
    for (let i = from; i < to; i++)
      objects.push(this.u32[(this.base + (i + 1) * LockEntry.SIZE) >>> 2] as ObjectReference);
    return objects;
  }

  /** The last entry for `object`, or 0. */
  find(object: ObjectReference, stopsAtMarker = false): Address {
    for (let entry = this.top, { base } = this; entry > base; entry = (entry - LockEntry.SIZE) as Address) {
      if (this.u32[entry >>> 2] === object) return entry;
      if (stopsAtMarker && this.u32[entry >>> 2] === 0) break;
    }
    return 0;
  }

  push(object: ObjectReference, isRecursive: boolean): void {
    const { u32, home } = this;
    this.ensureRoom(1);
    const entry = (u32[(home.registers + Registers.lockTop) >>> 2] += LockEntry.SIZE);
    u32[entry >>> 2] = object;
    u32[(entry + LockEntry.isRecursive) >>> 2] = Number(isRecursive);
  }

  /** For that many more entries. */
  ensureRoom(count: number): void {
    while (this.top + count * LockEntry.SIZE > this.u32[(this.home.registers + Registers.lockLimit) >>> 2]) this.grow();
  }

  /** Takes the last entries off. Their monitors stay locked. */
  drop(count: number): void {
    this.u32[(this.home.registers + Registers.lockTop) >>> 2] -= count * LockEntry.SIZE;
  }

  /** Returns whether the thread still holds the monitor. */
  remove(entry: Address): boolean {
    const { u32, top } = this;
    const isRecursive = u32[(entry + LockEntry.isRecursive) >>> 2] !== 0;
    if (entry !== top) u32.copyWithin(entry >>> 2, (entry + LockEntry.SIZE) >>> 2, (top + LockEntry.SIZE) >>> 2);
    u32[(this.home.registers + Registers.lockTop) >>> 2] = top - LockEntry.SIZE;
    return isRecursive;
  }

  free(): void {
    this.native.free(this.base);
  }

  private grow(): void {
    const { u32, base, top, home } = this;
    const limit = u32[(home.registers + Registers.lockLimit) >>> 2];
    const size = Math.max((limit - base + LockEntry.SIZE) * 2, INITIAL_BYTES);
    const newBase = this.native.allocate(size);
    if (newBase === 0) throw langError('OutOfMemoryError', 'no memory for a monitor');
    u32.copyWithin(newBase >>> 2, base >>> 2, (top + LockEntry.SIZE) >>> 2);
    this.native.free(base);
    u32[(home.registers + Registers.lockBase) >>> 2] = newBase;
    u32[(home.registers + Registers.lockTop) >>> 2] = newBase + top - base;
    u32[(home.registers + Registers.lockLimit) >>> 2] = newBase + size - LockEntry.SIZE;
  }
}
