import { slotSize } from '../descriptors.ts';
import { branchTargets, fallsThrough, instructionLength, localAccess } from '../instructions.ts';
import { OPCODES } from '../opcode-table.ts';
import { Opcode } from '../opcode.ts';

/** The change in depth of `pop` to `swap`, in the order of their opcodes. */
const SHUFFLE_EFFECTS = [-1, -2, 1, 1, 1, 2, 2, 2, 0];

/** How many slots an instruction adds to the operand stack, where the opcode alone tells. */
function fixedEffect(opcode: number): number {
  if (opcode >= Opcode.pop && opcode <= Opcode.swap) return SHUFFLE_EFFECTS[opcode - Opcode.pop];
  if (opcode === Opcode.jsr || opcode === Opcode.jsr_w) return 1;
  const { pops = '', pushes = '' } = OPCODES[opcode];
  return [...pops].reduce<number>((sum, type) => sum - slotSize(type), pushes ? slotSize(pushes) : 0);
}

/** `max_stack` for the code. `effects` has an entry for each instruction: its effect if the opcode does not tell. */
export function maxStackDepth(
  bytecode: Uint8Array,
  effects: ReadonlyMap<number, number | undefined>,
  handlers: readonly number[],
): number {
  const pending = [{ bci: 0, depth: 0 }, ...handlers.map((bci) => ({ bci, depth: 1 }))];
  const visited = new Set<number>();
  let max = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { bci, depth } = next;
    max = Math.max(max, depth);
    if (visited.has(bci) || !effects.has(bci)) continue;
    visited.add(bci);
    const opcode = bytecode[bytecode[bci] === Opcode.wide ? bci + 1 : bci];
    const after = depth + (effects.get(bci) ?? fixedEffect(opcode));
    const following = bci + instructionLength(bytecode, bci);
    for (const target of branchTargets(bytecode, bci)) pending.push({ bci: target, depth: after });
    if (fallsThrough(opcode)) pending.push({ bci: following, depth: after });
    else if (opcode === Opcode.jsr || opcode === Opcode.jsr_w) pending.push({ bci: following, depth });
  }
  return max;
}

/** How many local variables the instructions at these offsets need. */
export function localsUsed(bytecode: Uint8Array, instructions: Iterable<number>): number {
  let count = 0;
  for (const bci of instructions) {
    const access = localAccess(bytecode, bci);
    if (access) count = Math.max(count, access.slot + slotSize(access.type));
  }
  return count;
}
