import type { Address } from '@tazza/heap-gc';
import type { JavaThread, Runtime } from '@tazza/runtime';
import type { ProcessMemory } from '../machine/process-memory.ts';
import { Misuse } from '../misuse.ts';

/** Follows each copy. It ends a string, and under `-Xcheck:jni` shows a write past the end. */
const TRAILER = 16;
const GUARD = 0xab;

type Parts = Pick<Runtime, 'collector' | 'thread'>;

/** The contents of arrays and strings that C has got and not yet released. */
export class Loans {
  private readonly vm: Parts;
  private readonly memory: ProcessMemory;
  private readonly isChecked: boolean;
  /** The length of each copy. */
  private readonly copies = new Map<number, number>();
  private readonly pins: { address: number; thread: JavaThread }[] = [];

  constructor(vm: Parts, memory: ProcessMemory, isChecked: boolean) {
    this.vm = vm;
    this.memory = memory;
    this.isChecked = isChecked;
  }

  /** @param flag the address of a `jboolean` that says whether it is a copy, or null */
  copy(bytes: Uint8Array, flag: number): number {
    const address = this.memory.allocate(bytes.length + TRAILER);
    const copy = this.memory.buffer(address, bytes.length + TRAILER);
    copy
      .fill(GUARD, bytes.length)
      .fill(0, bytes.length, bytes.length + 2)
      .set(bytes);
    this.copies.set(address, bytes.length);
    if (flag !== 0) this.memory.buffer(flag, 1)[0] = 1;
    return address;
  }

  /** Undefined if there is no such copy, which HotSpot mostly survives. */
  contentsOf(address: number): Uint8Array | undefined {
    const length = this.copies.get(address);
    if (length === undefined) {
      if (this.isChecked && address !== 0)
        throw new Misuse('Elements released that JNI did not give, or released twice');
      return undefined;
    }
    const trailer = this.memory.buffer(address + length, TRAILER);
    if (this.isChecked && trailer.some((byte, i) => byte !== (i < 2 ? 0 : GUARD))) {
      throw new Misuse('Failed bounds check: C has written past the end of the elements');
    }
    return this.memory.buffer(address, length);
  }

  free(address: number): void {
    if (this.contentsOf(address) && this.copies.delete(address)) this.memory.deallocate(address);
  }

  /** Gives C that place in the heap itself. */
  pin(offset: Address, flag: number): number {
    const { thread, collector } = this.vm;
    const address = this.memory.linearBase + offset;
    if (flag !== 0) this.memory.buffer(flag, 1)[0] = 0;
    this.pins.push({ address, thread });
    collector.pins.push(thread);
    return address;
  }

  unpin(offset: Address): void {
    const { pins } = this.vm.collector;
    const address = this.memory.linearBase + offset;
    const own = this.pins.findIndex((pin) => pin.address === address && pin.thread === this.vm.thread);
    const index = own >= 0 ? own : this.pins.findIndex((pin) => pin.address === address);
    if (index >= 0) pins.splice(pins.indexOf(this.pins.splice(index, 1)[0].thread), 1);
    else if (this.isChecked) throw new Misuse('Elements released that JNI did not give, or released twice');
  }
}
