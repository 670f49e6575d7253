import { branchTargets, type CodeAttribute, fallsThrough, instructionLength, Opcode } from '@tazza/classfile';

/** Whether an instruction may throw, leaving aside errors that the VM can raise anywhere. */
export function canThrow(opcode: number): boolean {
  if (opcode >= Opcode.ldc && opcode <= Opcode.ldc2_w) return true;
  if ((opcode >= Opcode.iaload && opcode <= Opcode.saload) || (opcode >= Opcode.iastore && opcode <= Opcode.sastore))
    return true;
  if (opcode === Opcode.idiv || opcode === Opcode.ldiv || opcode === Opcode.irem || opcode === Opcode.lrem) return true;
  return (opcode >= Opcode.getstatic && opcode <= Opcode.monitorexit) || opcode === Opcode.multianewarray;
}

/**
 * How many monitors a method has entered before each instruction. Undefined unless every way out leaves as many as it
 * entered (JVMS 2.11.10), as in javac's code.
 */
export function monitorDepths({ bytecode, handlers }: CodeAttribute): Int32Array | undefined {
  const depths = new Int32Array(bytecode.length).fill(-1);
  const pending: number[] = [];
  const reach = (bci: number, depth: number): boolean => {
    if (depths[bci] < 0) pending.push(bci);
    else if (depths[bci] !== depth) return false;
    return (depths[bci] = depth) >= 0;
  };
  reach(0, 0);
  for (let bci; (bci = pending.pop()) !== undefined;) {
    const opcode = bytecode[bci];
    const depth = depths[bci];
    if (opcode === Opcode.jsr || opcode === Opcode.jsr_w) return undefined;
    if (opcode >= Opcode.ireturn && opcode <= Opcode.return && depth !== 0) return undefined;
    let escapes = canThrow(opcode);
    for (const { start, end, handler, catchType } of handlers) {
      if (!escapes || bci < start || bci >= end) continue;
      if (!reach(handler, depth)) return undefined;
      escapes = catchType !== 0;
    }
    if (escapes && depth !== 0) return undefined;
    const after = depth + Number(opcode === Opcode.monitorenter) - Number(opcode === Opcode.monitorexit);
    const successors = branchTargets(bytecode, bci);
    if (fallsThrough(opcode)) successors.push(bci + instructionLength(bytecode, bci));
    if (!successors.every((successor) => reach(successor, after))) return undefined;
  }
  return depths;
}
