import { branchTargets, type CodeAttribute, fallsThrough, instructionLength, localAccess } from '@tazza/classfile';

/** Which local variables may still be read, before each instruction of a method with no subroutines. */
export class Liveness {
  private readonly words: number;
  private readonly bits: Int32Array;

  constructor({ bytecode, handlers, maxLocals }: CodeAttribute) {
    const words = (this.words = (maxLocals + 31) >>> 5);
    const bits = (this.bits = new Int32Array(words * bytecode.length));
    const instructions = [];
    let hasBackEdge = handlers.length > 0;
    for (let bci = 0, next; bci < bytecode.length; bci = next) {
      next = bci + instructionLength(bytecode, bci);
      const successors = branchTargets(bytecode, bci);
      for (const target of successors) hasBackEdge ||= target <= bci;
      if (fallsThrough(bytecode[bci])) successors.push(next);
      const catchers =
        handlers.length === 0 ? handlers : handlers.filter(({ start, end }) => bci >= start && bci < end);
      instructions.push({ bci, successors, catchers, local: localAccess(bytecode, bci) });
    }
    instructions.reverse();
    for (let changed = true; changed; changed &&= hasBackEdge) {
      changed = false;
      for (const { bci, successors, catchers, local } of instructions) {
        for (let word = 0; word < words; word++) {
          let live = 0;
          for (const successor of successors) live |= bits[successor * words + word];
          if (local && local.slot >>> 5 === word)
            live = local.kind === 'store' ? live & ~(1 << local.slot) : live | (1 << local.slot);
          for (const { handler } of catchers) live |= bits[handler * words + word];
          changed ||= live !== bits[bci * words + word];
          bits[bci * words + word] = live;
        }
      }
    }
  }

  isLive(bci: number, slot: number): boolean {
    return (this.bits[bci * this.words + (slot >>> 5)] & (1 << slot)) !== 0;
  }
}
