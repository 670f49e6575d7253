import { branchTargets, type CodeAttribute, fallsThrough, instructionLength, Opcode, u2 } from '@tazza/classfile';
import { offsetBy } from '@tazza/heap-gc';
import { type Field, type JavaClass, lookUpField, type Method, MethodRecord } from '@tazza/loader';
import { PROBE_PADDING, type Runtime } from '@tazza/runtime';
import { InspectionError } from '../errors.ts';
import type { Location } from './events.ts';

function instructionsOf({ bytecode }: CodeAttribute): number[] {
  const starts = [];
  for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) starts.push(bci);
  return starts;
}

export function checkLocation({ method, bci }: Location): void {
  if (!method.code || !instructionsOf(method.code).includes(bci))
    throw new InspectionError('no such location', `${method} has no instruction at ${bci}`);
}

/** Where each piece of a line's code begins: a `finally` block has several copies, and a `for` several parts. */
function startsOfLine(code: CodeAttribute, line: number): number[] {
  const starts = code.lineNumbers.flatMap((entry) => (entry.line === line ? entry.start : [])).sort((a, b) => a - b);
  if (starts.length < 2) return starts;
  const { bytecode } = code;
  const jumps = instructionsOf(code).filter(
    (bci) => !fallsThrough(bytecode[bci]) || branchTargets(bytecode, bci).length > 0,
  );
  // A statement of several lines only comes back to its first.
  return starts.filter((start, i) => i === 0 || jumps.some((bci) => bci >= starts[i - 1] && bci < start));
}

export function lineLocations(type: JavaClass, sourceFile: string, line: number): Location[] {
  if (type.file.sourceFile !== sourceFile) return [];
  return type.methods.flatMap((method) =>
    (method.code ? startsOfLine(method.code, line) : []).map((bci) => ({ method, bci })),
  );
}

/** Whether a symbolic reference to a field of `named` resolves to this one (JVMS 5.4.3.2). */
export function resolvesTo(named: JavaClass, { name, descriptor, holder, index }: Field): boolean {
  const found = lookUpField(named, name, descriptor);
  return found?.holder === holder && found.index === index;
}

/** The instructions that read or write the field, and those that may once the class that they name is loaded. */
export function fieldLocations({ file, methods, loader }: JavaClass, field: Field, isWrite: boolean): Location[] {
  const opcode = (field.isStatic ? Opcode.getstatic : Opcode.getfield) + Number(isWrite);
  const mayUse = ({ bytecode }: CodeAttribute, bci: number): boolean => {
    if (bytecode[bci] !== opcode) return false;
    const { className, name, descriptor } = file.pool.memberRef(u2(bytecode, bci + 1));
    if (name !== field.name || descriptor !== field.descriptor) return false;
    const named = loader.find(className);
    return !named || resolvesTo(named, field);
  };
  return methods.flatMap((method) => {
    const { code } = method;
    return code ? instructionsOf(code).flatMap((bci) => (mayUse(code, bci) ? [{ method, bci }] : [])) : [];
  });
}

type Parts = Pick<Runtime, 'area' | 'compiler' | 'memory'>;

const NONE: ReadonlySet<never> = new Set();

/** The instructions that the interpreter reports, each with those who asked for it. */
export class Probes<Owner> {
  private readonly vm: Parts;
  private readonly byMethod = new Map<Method, Map<number, Set<Owner>>>();

  constructor(vm: Parts) {
    this.vm = vm;
  }

  at(method: Method, bci: number): ReadonlySet<Owner> {
    return this.byMethod.get(method)?.get(bci) ?? NONE;
  }

  add({ method, bci }: Location, owner: Owner): void {
    const { area, memory, compiler } = this.vm;
    let owners = this.byMethod.get(method);
    if (!owners) {
      // A native frame has two instructions, whatever bytecode it stands in for.
      const table = area.native.allocateZeroed(PROBE_PADDING + (method.code as CodeAttribute).bytecode.length + 1);
      if (table === 0) throw new InspectionError('out of memory', 'there is no memory for a breakpoint');
      method.setWord(MethodRecord.probes, table + PROBE_PADDING);
      this.byMethod.set(method, (owners = new Map()));
      compiler?.discardCode(method);
    }
    owners.set(bci, (owners.get(bci) ?? new Set<Owner>()).add(owner));
    memory.u8[method.word(MethodRecord.probes) + bci] = 1;
  }

  remove(owner: Owner): void {
    for (const [method, byIndex] of this.byMethod) {
      for (const [bci, owners] of byIndex) {
        if (!owners.delete(owner) || owners.size > 0) continue;
        byIndex.delete(bci);
        this.vm.memory.u8[method.word(MethodRecord.probes) + bci] = 0;
      }
      if (byIndex.size === 0) this.free(method);
    }
  }

  /** For classes whose code is about to go. */
  clear(isGone: (type: JavaClass) => boolean): void {
    for (const method of this.byMethod.keys()) if (isGone(method.holder)) this.free(method);
  }

  private free(method: Method): void {
    this.vm.area.native.free(offsetBy(method.addressIn(MethodRecord.probes), -PROBE_PADDING));
    method.setWord(MethodRecord.probes, 0);
    this.byMethod.delete(method);
  }
}
