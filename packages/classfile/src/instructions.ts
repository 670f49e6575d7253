// Decoding of single instructions. The code must be well-formed, which the verifier ensures.

import { s2, s4, u2 } from './bytes.ts';
import { OPCODES } from './opcode-table.ts';
import { Opcode } from './opcode.ts';

/** A decoded `tableswitch` or `lookupswitch`. Targets are offsets from the start of the method. */
export interface Switch {
  keys: number[];
  targets: number[];
  defaultTarget: number;
}

export interface LocalAccess {
  slot: number;
  type: 'I' | 'J' | 'F' | 'D' | 'A';
  kind: 'load' | 'store' | 'iinc' | 'ret';
}

const LOCAL_TYPES = ['I', 'J', 'F', 'D', 'A'] as const;

/** Where the operands of the switch at `bci` start, after the padding. */
export function switchOperands(bci: number): number {
  return (bci + 4) & ~3;
}

export function instructionLength(bytecode: Uint8Array, bci: number): number {
  const opcode = bytecode[bci];
  const { length } = OPCODES[opcode];
  if (length !== 0) return length;
  if (opcode === Opcode.wide) return bytecode[bci + 1] === Opcode.iinc ? 6 : 4;
  const at = switchOperands(bci);
  if (opcode === Opcode.lookupswitch) return at - bci + 8 + 8 * s4(bytecode, at + 4);
  return at - bci + 12 + 4 * (s4(bytecode, at + 8) - s4(bytecode, at + 4) + 1);
}

export function readSwitch(bytecode: Uint8Array, bci: number): Switch {
  const at = switchOperands(bci);
  const end = bci + instructionLength(bytecode, bci);
  const isTable = bytecode[bci] === Opcode.tableswitch;
  const low = s4(bytecode, at + 4);
  const keys: number[] = [];
  const targets: number[] = [];
  for (let target = at + 12; target < end; target += isTable ? 4 : 8) {
    keys.push(isTable ? low + keys.length : s4(bytecode, target - 4));
    targets.push(bci + s4(bytecode, target));
  }
  return { keys, targets, defaultTarget: bci + s4(bytecode, at) };
}

/** The offsets that the instruction names as targets. A switch gives its cases in order, then its default. */
export function branchTargets(bytecode: Uint8Array, bci: number): number[] {
  const opcode = bytecode[bci];
  if ((opcode >= Opcode.ifeq && opcode <= Opcode.jsr) || opcode === Opcode.ifnull || opcode === Opcode.ifnonnull) {
    return [bci + s2(bytecode, bci + 1)];
  }
  if (opcode === Opcode.goto_w || opcode === Opcode.jsr_w) return [bci + s4(bytecode, bci + 1)];
  if (opcode !== Opcode.tableswitch && opcode !== Opcode.lookupswitch) return [];
  const { targets, defaultTarget } = readSwitch(bytecode, bci);
  targets.push(defaultTarget);
  return targets;
}

/**
 * Whether control can pass straight to the next instruction. It is false for `jsr`, whose successor is reached by
 * `ret`. It is true for `wide`: ask about the widened opcode to recognise a wide `ret`.
 */
export function fallsThrough(opcode: number): boolean {
  if (opcode >= Opcode.goto && opcode <= Opcode.return) return false;
  return opcode !== Opcode.athrow && opcode !== Opcode.goto_w && opcode !== Opcode.jsr_w;
}

/** The local variable that the instruction uses, in any of its forms (`iload`, `iload_0`, `wide iload`). */
export function localAccess(bytecode: Uint8Array, bci: number): LocalAccess | undefined {
  const wide = bytecode[bci] === Opcode.wide;
  const opcode = bytecode[wide ? bci + 1 : bci];
  const slot = wide ? u2(bytecode, bci + 2) : bytecode[bci + 1];
  if (opcode >= Opcode.iload && opcode <= Opcode.aload_3) return loadOrStore('load', opcode - Opcode.iload, slot);
  if (opcode >= Opcode.istore && opcode <= Opcode.astore_3) return loadOrStore('store', opcode - Opcode.istore, slot);
  if (opcode === Opcode.iinc) return { slot, type: 'I', kind: 'iinc' };
  return opcode === Opcode.ret ? { slot, type: 'A', kind: 'ret' } : undefined;
}

/** Loads and stores each come as five opcodes with an operand, then four of each type with the slot built in. */
function loadOrStore(kind: 'load' | 'store', position: number, operand: number): LocalAccess {
  if (position < LOCAL_TYPES.length) return { slot: operand, type: LOCAL_TYPES[position], kind };
  const implicit = position - LOCAL_TYPES.length;
  return { slot: implicit & 3, type: LOCAL_TYPES[implicit >> 2], kind };
}
