// V8 unrolls small loops a few times. What it cannot see is that a loop goes round a known number of times: unrolled in
// full, its variable is a constant, and so are the shifts, indexes and bounds checks that come from that.
import { instructionLength, localAccess, Opcode } from '@tazza/classfile';
import type { Node, Slots } from '../graph/ir.ts';
import { isIntConstant, knownLength } from '../graph/nodes.ts';
import type { BytecodeBlock } from './control-flow.ts';

/** The blocks of the loop that starts at that index of `order`, if it holds no other. */
export function innermostLoopAt(order: readonly BytecodeBlock[], index: number): BytecodeBlock[] | undefined {
  let end = index + 1;
  while (order[end]?.enclosing === order[index]) if (order[end++].assigned) return undefined;
  return order.slice(index, end);
}

function lengthOf(array: Node | number | undefined): Node | undefined {
  return typeof array === 'object' ? knownLength(array) : undefined;
}

/** How far apart the two sides of a header's comparison are, if it does nothing else and both are constants. */
export function distanceToLimit(bytecode: Uint8Array, { start, last }: BytecodeBlock, slots: Slots): number {
  if (bytecode[last] < Opcode.ifeq || bytecode[last] > Opcode.if_icmple) return Infinity;
  const operands: (Node | number | undefined)[] = [];
  for (let bci = start; bci < last; bci += instructionLength(bytecode, bci)) {
    const opcode = bytecode[bci];
    const local = localAccess(bytecode, bci);
    if (local?.kind === 'load') operands.push(slots[local.slot]);
    else if (opcode === Opcode.arraylength) operands.push(lengthOf(operands.pop()));
    else if (opcode >= Opcode.iconst_m1 && opcode <= Opcode.iconst_5) operands.push(opcode - Opcode.iconst_0);
    else if (opcode === Opcode.bipush) operands.push((bytecode[bci + 1] << 24) >> 24);
    else return Infinity;
  }
  const values = operands.map((operand) =>
    typeof operand !== 'object' ? operand : isIntConstant(operand) ? operand.value : undefined,
  );
  if (values.length === 0 || values.includes(undefined)) return Infinity;
  return Math.abs((values[0] ?? 0) - (values[1] ?? 0));
}
