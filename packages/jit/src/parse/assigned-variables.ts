import type { Method } from '@tazza/loader';
import { FrameTypes, SlotType } from '@tazza/runtime';

/** Stands in for `Liveness` under a debugger, which may read any local variable that has a value. */
export class AssignedVariables {
  private readonly method: Method;
  private types: FrameTypes | undefined;
  private readonly known = new Map<number, readonly number[]>();

  constructor(method: Method) {
    this.method = method;
  }

  isLive(bci: number, slot: number): boolean {
    let slots = this.known.get(bci);
    if (!slots) this.known.set(bci, (slots = (this.types ??= new FrameTypes(this.method)).at(bci)[0] ?? []));
    return slots[slot] > SlotType.None;
  }
}
