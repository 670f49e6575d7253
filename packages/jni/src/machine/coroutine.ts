import type { Value } from '@tazza/runtime';
import type { Platform } from '../platform.ts';
import { Event, FLOAT_REGISTERS, INTEGER_REGISTERS, CoroutineRecord, CoroutineState } from './layout.ts';
import type { ProcessMemory } from './process-memory.ts';

/** Where a value travels: the offset of a register in a coroutine's record, or `STACK` plus an offset on the stack. */
export type Place = number;
export const STACK = CoroutineRecord.SIZE;

export function isFloat(type: string): boolean {
  return type === 'F' || type === 'D';
}

/** Where arguments of these types go (System V ABI, 3.2.3). */
export function placesOf(types: readonly string[]): Place[] {
  let [integers, floats, words] = [0, 0, 0];
  return types.map((type) => {
    if (isFloat(type) && floats < FLOAT_REGISTERS) return CoroutineRecord.floats + 8 * floats++;
    if (!isFloat(type) && integers < INTEGER_REGISTERS) return CoroutineRecord.integers + 8 * integers++;
    return STACK + 8 * words++;
  });
}

/** The stack stays aligned to 16 bytes. */
export function stackBytesOf(places: readonly Place[]): number {
  return (places.reduce((end, place) => Math.max(end, place + 8 - STACK), 0) + 15) & -16;
}

export function resultPlace(type: string): Place {
  return CoroutineRecord.results + (isFloat(type) ? 16 : 0);
}

/** C leaves the upper bits of a small integer undefined. */
export function narrow(value: number, type: string): number {
  switch (type) {
    case 'Z':
      return (value & 0xff) === 0 ? 0 : 1;
    case 'B':
      return (value << 24) >> 24;
    case 'C':
      return value & 0xffff;
    case 'S':
      return (value << 16) >> 16;
    default:
      return value;
  }
}

/**
 * A stack on which C runs, and the registers that it and the VM pass to each other. Each has a thread of the
 * system, and those that we make are fibers: the VM's own thread can run them in its place. Types are descriptors'
 * letters, with `P` for a pointer.
 */
export class Coroutine {
  readonly address: number;
  readonly isFiber: boolean;
  /** Told when a thread that had not answered in time has. */
  onRing: (() => void) | undefined;
  /** Where the stack stood at the outermost entry. */
  highestFrame = 0;
  private readonly memory: ProcessMemory;
  private readonly record: DataView;
  private readonly words: Int32Array;
  private stack: DataView = new DataView(new ArrayBuffer(0));
  private stackAddress = 0;

  constructor(platform: Platform, memory: ProcessMemory, address: number) {
    this.memory = memory;
    this.address = address;
    this.record = new DataView(platform.view(address, CoroutineRecord.SIZE));
    this.words = new Int32Array(this.record.buffer);
    this.isFiber = this.record.getInt32(CoroutineRecord.isFiber, true) !== 0;
  }

  get event(): number {
    return this.words[CoroutineRecord.event >> 2];
  }

  get hasReturned(): boolean {
    return this.event === Event.Returned;
  }

  /** As the last call left it. */
  get errno(): number {
    return this.record.getInt32(CoroutineRecord.errno, true);
  }

  /** Of the entry that C waits in. */
  get frame(): number {
    return this.read(CoroutineRecord.frame, 'P') as number;
  }

  /** Of the thread: see `CoroutineState`. */
  get state(): number {
    return Atomics.load(this.words, CoroutineRecord.state >> 2);
  }

  /** Has it ring when it answers. Gives false if it has answered meanwhile. */
  unwatch(): boolean {
    const { Awaited, Unwatched } = CoroutineState;
    return Atomics.compareExchange(this.words, CoroutineRecord.state >> 2, Awaited, Unwatched) === Awaited;
  }

  /** Sets up a call, whose arguments are to be written next. With a `target` of 0 the entry returns instead. */
  prepare(target: number, stackBytes = 0): void {
    this.setRegister(CoroutineRecord.target, target);
    this.words[CoroutineRecord.stackWords >> 2] = stackBytes >> 3;
    if (stackBytes === 0) return;
    if (stackBytes > this.stack.byteLength) this.growStack(stackBytes);
    this.setRegister(CoroutineRecord.stackEnd, this.stackAddress + stackBytes);
  }

  /** Like {@link write}, for a pointer in the record. */
  setRegister(place: Place, pointer: number): void {
    this.words[place >> 2] = pointer;
    this.words[(place >> 2) + 1] = pointer / 2 ** 32;
  }

  write(place: Place, type: string, value: Value): void {
    const view = place < STACK ? this.record : this.stack;
    const at = place < STACK ? place : place - STACK;
    if (typeof value === 'bigint') return view.setBigInt64(at, value, true);
    if (type === 'D') return view.setFloat64(at, value, true);
    if (type === 'F') return view.setFloat32(at, value, true);
    view.setInt32(at, value, true);
    view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
  }

  read(at: Place, type: string): Value {
    const { record } = this;
    if (type === 'P') return record.getUint32(at, true) + record.getInt32(at + 4, true) * 2 ** 32;
    if (type === 'J') return record.getBigInt64(at, true);
    if (type === 'D') return record.getFloat64(at, true);
    if (type === 'F') return record.getFloat32(at, true);
    return narrow(record.getInt32(at, true), type);
  }

  /** Sets up the return from the entry that C waits in. */
  answer(type: string, value: Value): void {
    this.prepare(0);
    this.write(resultPlace(type), type, value);
  }

  freeStack(): void {
    if (this.stackAddress !== 0) this.memory.deallocate(this.stackAddress);
  }

  private growStack(bytes: number): void {
    const { memory } = this;
    const address = memory.allocate(bytes);
    this.freeStack();
    this.stackAddress = address;
    const { buffer, byteOffset } = memory.buffer(address, bytes);
    this.stack = new DataView(buffer, byteOffset, bytes);
  }
}
