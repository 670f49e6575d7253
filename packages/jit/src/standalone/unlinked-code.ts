// With no interpreter, a method gets the prepared code of one that has never run: empty profiles, and nothing linked.
import { type CodeAttribute, instructionLength, localAccess, Opcode, s2, Tag, u2 } from '@tazza/classfile';
import { type Method, MethodRecord } from '@tazza/loader';
import { CODE_SCALE } from '@tazza/runtime';
import { type CompilerSupport, Linked, wordIndexOf } from '@tazza/semantics';

/** Writes the operand that the parser reads of an instruction. Returns false if it has none without linking. */
function writeOperand(method: Method, bytecode: Uint8Array, bci: number): boolean {
  const { view } = method.memory;
  const { pool } = method.holder.file;
  const at = (wordIndexOf(method, bci) + 1) * CODE_SCALE;
  const opcode = bytecode[bci];
  if (localAccess(bytecode, bci)?.kind === 'iinc') {
    view.setInt32(at, opcode === Opcode.wide ? s2(bytecode, bci + 4) : (bytecode[bci + 2] << 24) >> 24, true);
    return true;
  }
  if (opcode < Opcode.ldc || opcode > Opcode.ldc2_w) return false;
  const index = opcode === Opcode.ldc ? bytecode[bci + 1] : u2(bytecode, bci + 1);
  const tag = pool.tag(index);
  if (tag === Tag.Integer || tag === Tag.Float) view.setInt32(at, pool.rawBits(index), true);
  else if (tag === Tag.Long || tag === Tag.Double) view.setBigInt64(at, pool.rawLongBits(index), true);
  else return false;
  return true;
}

function prepare(method: Method): void {
  const { bytecode, handlers } = method.code as CodeAttribute;
  const size = (bytecode.length + handlers.length) * CODE_SCALE;
  method.setWord(MethodRecord.code, method.holder.data.arena.allocate(size));
  for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci))
    if (!writeOperand(method, bytecode, bci)) method.memory.u32[wordIndexOf(method, bci)] = Linked.link;
}

export function withoutInterpreter(): CompilerSupport {
  const table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  return { table, functions: {}, helpers: [], intrinsicOf: () => undefined, prepare, linkIfLoaded() {} };
}
