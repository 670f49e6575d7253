import {
  branchTargets,
  type CodeAttribute,
  fallsThrough,
  instructionLength,
  localAccess,
  Opcode,
} from '@tazza/classfile';
import { SHUFFLES, slotsOf, stackEffect } from '@tazza/runtime';

/** An operand that more than one instruction may have pushed, or none. */
export const UNKNOWN_SOURCE = -1;

/** HotSpot tracks no more variables than this, and takes the rest to be assigned. */
const TRACKED_VARIABLES = 64;

export interface OperandSources {
  /** For each slot of the operand stack, the instruction that pushed it. */
  readonly stack: readonly number[];
  /** A bit for each local variable that may have been assigned. */
  readonly assigned: bigint;
}

export function isAssigned({ assigned }: OperandSources, slot: number): boolean {
  return slot >= TRACKED_VARIABLES || ((assigned >> BigInt(slot)) & 1n) !== 0n;
}

function execute({ bytecode, file }: CodeAttribute, bci: number, before: OperandSources): OperandSources {
  // A cast gives back the operand that it was given.
  if (bytecode[bci] === Opcode.checkcast) return before;
  const stack = before.stack.slice();
  const shuffle = SHUFFLES[bytecode[bci]];
  if (shuffle) {
    const taken = stack.splice(stack.length - shuffle.takes);
    stack.push(...shuffle.leaves.map((index) => taken[index]));
    return { stack, assigned: before.assigned };
  }
  const { pops, pushes } = stackEffect(file.pool, bytecode, bci);
  stack.splice(stack.length - pops, pops, ...new Array<number>(slotsOf(pushes)).fill(bci));
  const local = localAccess(bytecode, bci);
  if (local?.kind !== 'store' || local.slot >= TRACKED_VARIABLES) return { stack, assigned: before.assigned };
  return { stack, assigned: before.assigned | ((slotsOf(local.type) === 2 ? 3n : 1n) << BigInt(local.slot)) };
}

function merge(state: OperandSources, other: OperandSources | undefined): OperandSources {
  if (!other) return state;
  const stack = state.stack.map((source, i) => (source === other.stack[i] ? source : UNKNOWN_SOURCE));
  return { stack, assigned: state.assigned | other.assigned };
}

/**
 * Where the operands of each instruction come from, as far as is known when a sweep through the code first reaches
 * `goal`. That is no fixed point: what a loop does after `goal` is left out, as it is from HotSpot's messages.
 */
export function findOperandSources(code: CodeAttribute, goal: number): Map<number, OperandSources> {
  const { bytecode, handlers } = code;
  const states = new Map<number, OperandSources>([[0, { stack: [], assigned: 0n }]]);
  for (const { handler } of handlers) states.set(handler, { stack: [UNKNOWN_SOURCE], assigned: 0n });
  for (let known = 0; known < states.size;) {
    known = states.size;
    for (let bci = 0, next; bci < bytecode.length; bci = next) {
      next = bci + instructionLength(bytecode, bci);
      const before = states.get(bci);
      if (!before) continue;
      if (bci === goal) return states;
      let after = execute(code, bci, before);
      const goesOn = fallsThrough(bytecode[bytecode[bci] === Opcode.wide ? bci + 1 : bci]);
      for (const target of [...(goesOn ? [next] : []), ...branchTargets(bytecode, bci)]) {
        states.set(target, (after = merge(after, states.get(target))));
      }
    }
  }
  return states;
}
