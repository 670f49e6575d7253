import type { Coroutine } from './coroutine.ts';
import type { Machine } from './machine.ts';

const MOST_SPARE = 16;

/** Hands out fibers, and keeps some for virtual threads, which have one only during a call. */
export class Fibers {
  readonly spare: Coroutine[] = [];
  private readonly machine: Machine;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  /** A platform thread gets a new one, so that it meets no other thread's thread-local variables. */
  take(isVirtual: boolean): Coroutine {
    return (isVirtual ? this.spare.pop() : undefined) ?? this.machine.newFiber();
  }

  giveBack(fiber: Coroutine): void {
    if (this.spare.length < MOST_SPARE) this.spare.push(fiber);
    else this.dismiss(fiber);
  }

  dismiss(fiber: Coroutine): void {
    this.machine.dismiss(fiber);
  }
}
