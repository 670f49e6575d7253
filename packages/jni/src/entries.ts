import type { JniFunction } from './env/functions.ts';
import { ENTRIES, ENTRY_BYTES, ENTRY_COUNT } from './machine/layout.ts';
import type { Machine } from './machine/machine.ts';

/** What C reaches through a function pointer. */
export interface Entry {
  readonly name: string;
  /** Whose first argument is a `JNIEnv`; that needs no Java thread; or, the last two, for which the caller is attached. */
  readonly kind: 'environment' | 'invocation' | 'upcall' | 'crash';
  /** The body of an upcall sets up the answer itself. */
  readonly function: JniFunction;
}

/** Every function pointer that leads from C to the VM, by the number that its stub reports. */
export class Entries {
  private readonly machine: Machine;
  private readonly entries: (Entry | undefined)[] = [];
  private readonly free: number[] = [];

  constructor(machine: Machine) {
    this.machine = machine;
  }

  /** Undefined once it has been removed. */
  get(number: number): Entry | undefined {
    return this.entries[number];
  }

  /** Gives its address, or 0 if there is no more room. */
  add(entry: Entry): number {
    const number = this.free.pop() ?? this.entries.length;
    if (number >= ENTRY_COUNT) return 0;
    this.entries[number] = entry;
    return this.machine.entry(number);
  }

  remove(address: number): void {
    const number = (address - ENTRIES) / ENTRY_BYTES;
    this.entries[number] = undefined;
    this.free.push(number);
  }
}
