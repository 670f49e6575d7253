import { wrongArgument } from './arguments.ts';
import { s2, u2 } from './bytes.ts';
import { type ClassFile, expectClassFile } from './class-file.ts';
import { CodeAttribute } from './code-attribute.ts';
import type { ConstantPool } from './constant-pool.ts';
import { Access, ARRAY_TYPES, ReferenceKind, Tag } from './constants.ts';
import { typeName } from './descriptors.ts';
import { branchTargets, instructionLength, localAccess, readSwitch } from './instructions.ts';
import { MethodInfo } from './members.ts';
import { OPCODES } from './opcode-table.ts';
import { Opcode } from './opcode.ts';

export interface DisassembledInstruction {
  bci: number;
  mnemonic: string;
  /** The operands as text, with constants spelled out and branch targets as offsets. Empty if there are none. */
  operands: string;
}

type Flag = keyof typeof Access;

const MEMBER_FLAGS: readonly Flag[] = ['Public', 'Private', 'Protected', 'Static', 'Final', 'Synthetic'];
const CLASS_FLAGS: readonly Flag[] = ['Public', 'Final', 'Abstract', 'Synthetic', 'Annotation', 'Enum', 'Module'];
const FIELD_FLAGS: readonly Flag[] = ['Volatile', 'Transient', 'Enum'];
const METHOD_FLAGS: readonly Flag[] = ['Synchronized', 'Bridge', 'Varargs', 'Native', 'Abstract', 'Strict'];

/** A listing of the class: its declaration, its fields, and each method with its code. */
export function disassembleClass(file: ClassFile): string {
  expectClassFile(file);
  const kind = file.accessFlags & Access.Interface ? 'interface' : 'class';
  let head = `${modifiers(file.accessFlags, CLASS_FLAGS)}${kind} ${file.name}`;
  if (file.superName) head += ` extends ${file.superName}`;
  if (file.interfaces.length > 0) head += ` implements ${file.interfaces.join(', ')}`;
  const fields = file.fields.map(({ accessFlags, name, descriptor, constantValue }) => {
    const value = constantValue ? ` = ${describeConstant(file.pool, constantValue)}` : '';
    return `${modifiers(accessFlags, MEMBER_FLAGS, FIELD_FLAGS)}${name}:${descriptor}${value}\n`;
  });
  const parts = [`${head}\nversion ${file.majorVersion}.${file.minorVersion}\n`, fields.join('')];
  return [...parts, ...file.methods.map(disassembleMethod)].filter(Boolean).join('\n');
}

/** A listing of one method: its declaration, its code and its exception handlers. */
export function disassembleMethod(method: MethodInfo): string {
  if (!(method instanceof MethodInfo)) throw wrongArgument('The method', 'one of the `methods` of a ClassFile', method);
  const { accessFlags, name, descriptor, code, file } = method;
  const lines = [`${modifiers(accessFlags, MEMBER_FLAGS, METHOD_FLAGS)}${name}${descriptor}`];
  if (code) {
    lines.push(`  stack ${code.maxStack}, locals ${code.maxLocals}`);
    for (const { bci, mnemonic, operands } of disassembleCode(code)) {
      lines.push(`${String(bci).padStart(6)}: ${mnemonic} ${operands}`.trimEnd());
    }
    for (const { start, end, handler, catchType } of code.handlers) {
      lines.push(`  catch ${catchType ? file.pool.className(catchType) : 'any'} in [${start}, ${end}) at ${handler}`);
    }
  }
  return lines.join('\n') + '\n';
}

/** The instructions of a method. Bytes that are not an instruction end the list, with the mnemonic `<illegal>`. */
export function disassembleCode(code: CodeAttribute): DisassembledInstruction[] {
  if (!(code instanceof CodeAttribute)) throw wrongArgument('The code', 'the `code` of a method', code);
  const { bytecode, file } = code;
  const instructions: DisassembledInstruction[] = [];
  for (let bci = 0; bci < bytecode.length;) {
    const info = OPCODES[bytecode[bci]];
    const length = info ? instructionLength(bytecode, bci) : 0;
    if (length <= 0 || bci + length > bytecode.length) {
      instructions.push({ bci, mnemonic: '<illegal>', operands: String(bytecode[bci]) });
      break;
    }
    instructions.push({ bci, mnemonic: info.mnemonic, operands: length > 1 ? operands(bytecode, bci, file.pool) : '' });
    bci += length;
  }
  return instructions;
}

function operands(bytecode: Uint8Array, bci: number, pool: ConstantPool): string {
  const first = bytecode[bci + 1];
  const local = localAccess(bytecode, bci);
  switch (bytecode[bci]) {
    case Opcode.bipush:
      return String((first << 24) >> 24);
    case Opcode.sipush:
      return String(s2(bytecode, bci + 1));
    case Opcode.ldc:
      return describeConstant(pool, first);
    case Opcode.iinc:
      return `${first}, ${(bytecode[bci + 2] << 24) >> 24}`;
    case Opcode.wide:
      if (!local) return String(first);
      return `${OPCODES[first].mnemonic} ${local.slot}${local.kind === 'iinc' ? `, ${s2(bytecode, bci + 4)}` : ''}`;
    case Opcode.newarray: {
      const element = ARRAY_TYPES[first];
      return element ? typeName(element) : String(first);
    }
    case Opcode.multianewarray:
      return `${describeConstant(pool, u2(bytecode, bci + 1))}, ${bytecode[bci + 3]}`;
    case Opcode.tableswitch:
    case Opcode.lookupswitch: {
      const { keys, targets, defaultTarget } = readSwitch(bytecode, bci);
      return `{ ${keys.map((key, i) => `${key}: ${targets[i]}, `).join('')}default: ${defaultTarget} }`;
    }
    default:
      return String(local?.slot ?? branchTargets(bytecode, bci)[0] ?? describeConstant(pool, u2(bytecode, bci + 1)));
  }
}

/** A constant-pool entry as text, or `#index` if the index names none. */
export function describeConstant(pool: ConstantPool, index: number): string {
  switch (pool.tag(index)) {
    case Tag.Utf8:
      return JSON.stringify(pool.utf8(index));
    case Tag.Integer:
      return String(pool.integer(index));
    case Tag.Float:
      return `${decimal(pool.float(index))}f`;
    case Tag.Long:
      return `${pool.long(index)}L`;
    case Tag.Double:
      return `${decimal(pool.double(index))}d`;
    case Tag.Class:
      return pool.className(index);
    case Tag.String:
      return JSON.stringify(pool.string(index));
    case Tag.Fieldref:
    case Tag.Methodref:
    case Tag.InterfaceMethodref: {
      const { className, name, descriptor } = pool.memberRef(index);
      return `${className}.${name}:${descriptor}`;
    }
    case Tag.NameAndType: {
      const { name, descriptor } = pool.nameAndType(index);
      return `${name}:${descriptor}`;
    }
    case Tag.MethodHandle: {
      const { kind, reference } = pool.methodHandle(index);
      const { className, name, descriptor } = pool.memberRef(reference);
      return `${Object.keys(ReferenceKind)[kind - 1]} ${className}.${name}:${descriptor}`;
    }
    case Tag.MethodType:
      return pool.methodType(index);
    case Tag.Dynamic:
    case Tag.InvokeDynamic: {
      const { bootstrap, name, descriptor } = pool.dynamic(index);
      return `${name}:${descriptor} by bootstrap ${bootstrap}`;
    }
    case Tag.Module:
    case Tag.Package:
      return pool.moduleOrPackageName(index);
    default:
      return `#${index}`;
  }
}

function decimal(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

function modifiers(accessFlags: number, ...kinds: (readonly Flag[])[]): string {
  return kinds.flat().reduce((text, flag) => (accessFlags & Access[flag] ? `${text}${flag.toLowerCase()} ` : text), '');
}
