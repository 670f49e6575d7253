import { branchTargets, instructionLength, readSwitch } from '../../instructions.ts';
import { OPCODES } from '../../opcode-table.ts';
import { Opcode } from '../../opcode.ts';
import { RewriteError } from '../errors.ts';

/** An instruction that can be moved: its targets are labels, or later the positions of other operations. */
export interface Operation<Target = string> {
  /** Where it was in the code that it was decoded from. */
  readonly offset: number;
  /** After `wide`, it is that of the widened instruction. */
  readonly opcode: number;
  readonly bytes: Uint8Array;
  /** Those of a switch. */
  readonly keys: readonly number[] | undefined;
  /** A switch has its cases in order, then its default. */
  readonly targets: readonly Target[];
}

/** The label of an offset in a method's original code. */
export function labelAt(bci: number): string {
  return `@${bci}`;
}

/** @param labelsOf names the targets of the jump or switch at an offset */
export function decode(
  bytecode: Uint8Array,
  labelsOf: (offset: number, targets: readonly number[]) => readonly string[],
): Operation[] {
  const operations: Operation[] = [];
  for (let offset = 0; offset < bytecode.length;) {
    const opcode = bytecode[bytecode[offset] === Opcode.wide ? offset + 1 : offset];
    const end = offset + (OPCODES[opcode] ? instructionLength(bytecode, offset) : 0);
    if (end <= offset || end > bytecode.length) throw new RewriteError(`the bytes at ${offset} are not an instruction`);
    const isSwitch = opcode === Opcode.tableswitch || opcode === Opcode.lookupswitch;
    const targets = branchTargets(bytecode, offset);
    operations.push({
      offset,
      opcode,
      bytes: bytecode.subarray(offset, end),
      keys: isSwitch ? readSwitch(bytecode, offset).keys : undefined,
      targets: targets.length > 0 ? labelsOf(offset, targets) : [],
    });
    offset = end;
  }
  return operations;
}

export function isSubroutineCall(opcode: number): boolean {
  return opcode === Opcode.jsr || opcode === Opcode.jsr_w;
}
