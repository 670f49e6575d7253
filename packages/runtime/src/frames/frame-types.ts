import {
  branchTargets,
  type CodeAttribute,
  fallsThrough,
  instructionLength,
  localAccess,
  Opcode,
} from '@tazza/classfile';
import type { Method } from '@tazza/loader';
import { SHUFFLES, stackEffect, typeLetter } from './stack-effects.ts';

/** What a slot holds. A return address is the negated index that it returns to. */
export const SlotType = { None: 0, I: 1, J: 2, F: 3, D: 4, A: 5 } as const;

function push(slots: number[], letter: string): void {
  if (letter === '') return;
  slots.push(SlotType[letter as keyof typeof SlotType]);
  if (letter === 'J' || letter === 'D') slots.push(SlotType.None);
}

/** The types of a method's arguments, slot by slot. */
export function argumentTypes(method: Method): number[] {
  const slots: number[] = method.isStatic ? [] : [SlotType.A];
  for (const parameter of method.parameters) push(slots, typeLetter(parameter));
  return slots;
}

/**
 * The types of the local variables, then the operands, before each instruction of a verified method.
 *
 * A subroutine sees variables of different types from different callers, so states with different return addresses
 * are kept apart. `ret` clears the variable that it used, which lets them join again.
 */
export class FrameTypes {
  private readonly method: Method;
  private readonly code: CodeAttribute;
  /** The states at the start of each block. */
  private readonly states = new Map<number, number[][]>();
  private readonly startsBlock: Uint8Array;
  private readonly pending: [number, number[]][] = [];

  constructor(method: Method) {
    this.method = method;
    this.code = method.code as CodeAttribute;
    const { bytecode, handlers, maxLocals } = this.code;
    this.startsBlock = new Uint8Array(bytecode.length + 1);
    for (let bci = 0, next; bci < bytecode.length; bci = next) {
      next = bci + instructionLength(bytecode, bci);
      const targets = branchTargets(bytecode, bci);
      for (const target of targets) this.startsBlock[target] = 1;
      if (targets.length > 0) this.startsBlock[next] = 1;
    }
    for (const { start, handler } of handlers) this.startsBlock[start] = this.startsBlock[handler] = 1;
    this.startsBlock[0] = 1;

    const entry = argumentTypes(method);
    while (entry.length < maxLocals) entry.push(SlotType.None);
    this.merge(0, entry);
    for (let item; (item = this.pending.pop());) this.flow(item[0], item[1].slice());
  }

  /** One state, but for code in or after a subroutine; none if the instruction is unreachable. */
  at(bci: number): number[][] {
    const { bytecode } = this.code;
    let start = bci;
    while (this.startsBlock[start] === 0) start--;
    return (this.states.get(start) ?? []).map((state) => {
      const slots = state.slice();
      for (let at = start; at < bci; at += instructionLength(bytecode, at)) this.execute(at, slots);
      return slots;
    });
  }

  private flow(start: number, slots: number[]): void {
    const { bytecode, handlers, maxLocals } = this.code;
    for (let bci = start, localsChanged = true; ;) {
      for (const { start: from, end, handler } of localsChanged ? handlers : []) {
        if (bci >= from && bci < end) this.merge(handler, [...slots.slice(0, maxLocals), SlotType.A]);
      }
      const local = localAccess(bytecode, bci);
      if (local?.kind === 'ret') {
        const target = -slots[local.slot];
        slots[local.slot] = SlotType.None;
        return this.merge(target, slots);
      }
      localsChanged = local?.kind === 'store';
      this.execute(bci, slots);
      for (const target of branchTargets(bytecode, bci)) this.merge(target, slots);
      if (!fallsThrough(bytecode[bci])) return;
      bci += instructionLength(bytecode, bci);
      if (this.startsBlock[bci] !== 0) return this.merge(bci, slots);
    }
  }

  private execute(bci: number, slots: number[]): void {
    const { bytecode } = this.code;
    const opcode = bytecode[bci];
    const shuffle = SHUFFLES[opcode];
    const local = localAccess(bytecode, bci);
    if (shuffle) {
      const taken = slots.splice(slots.length - shuffle.takes);
      for (const index of shuffle.leaves) slots.push(taken[index]);
    } else if (local?.kind === 'store') {
      if (local.type === 'J' || local.type === 'D') slots[local.slot + 1] = slots.pop() as number;
      slots[local.slot] = slots.pop() as number;
      const before = slots[local.slot - 1];
      if (before === SlotType.J || before === SlotType.D) slots[local.slot - 1] = SlotType.None;
    } else if (opcode === Opcode.jsr || opcode === Opcode.jsr_w) {
      slots.push(-(bci + instructionLength(bytecode, bci)));
    } else {
      const { pops, pushes } = stackEffect(this.method.holder.file.pool, bytecode, bci);
      slots.length -= pops;
      push(slots, pushes);
    }
  }

  private merge(bci: number, slots: readonly number[]): void {
    let states = this.states.get(bci);
    if (!states) this.states.set(bci, (states = []));
    let state = states.find((other) => other.every((type, i) => type === slots[i] || (type >= 0 && slots[i] >= 0)));
    let changed = !state;
    if (!state) states.push((state = slots.slice()));
    for (let i = 0; i < state.length; i++) {
      if (state[i] === slots[i] || state[i] === SlotType.None) continue;
      state[i] = SlotType.None;
      changed = true;
    }
    if (changed) this.pending.push([bci, state]);
  }
}
