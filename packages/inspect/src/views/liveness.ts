import { branchTargets, type CodeAttribute, fallsThrough, instructionLength, localAccess } from '@tazza/classfile';

/** Whether some path from `bci` reads a local variable before it writes it. */
export function isLive({ bytecode, handlers }: CodeAttribute, bci: number, slot: number): boolean {
  // A set's iterator also visits what is added meanwhile.
  const reached = new Set([bci]);
  for (const at of reached) {
    const access = localAccess(bytecode, at);
    if (access?.slot === slot && access.kind !== 'store') return true;
    for (const { start, end, handler } of handlers) if (at >= start && at < end) reached.add(handler);
    if (access?.slot === slot) continue;
    for (const target of branchTargets(bytecode, at)) reached.add(target);
    if (fallsThrough(bytecode[at])) reached.add(at + instructionLength(bytecode, at));
  }
  return false;
}
