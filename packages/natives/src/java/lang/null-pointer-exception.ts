// The messages of JEP 358: what could not be done, and which expression was null.
import {
  type CodeAttribute,
  externalName,
  instructionLength,
  localAccess,
  type MemberRef,
  Opcode,
  parseMethodDescriptor,
  s2,
  slotSize,
  typeName,
  u2,
} from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import { libraryClass, type Runtime, stackEffect } from '@tazza/runtime';
import { libraryFlags } from '../../support/flags.ts';
import { Settings } from '../../support/settings.ts';
import { findOperandSources, isAssigned, type OperandSources, UNKNOWN_SOURCE } from './operand-sources.ts';

/** In the order of the opcodes that load and store them. */
const ELEMENT_TYPES = ['int', 'long', 'float', 'double', 'object', 'byte/boolean', 'char', 'short'];
/** How many steps of an access path are spelled out. */
const MAX_STEPS = 5;

function isInvoke(opcode: number): boolean {
  return opcode >= Opcode.invokevirtual && opcode <= Opcode.invokeinterface;
}

function className(internalName: string): string {
  return externalName(internalName).replace(/^java\.lang\.(?=(Object|String)$)/, '');
}

function methodName(method: MemberRef): string {
  const parameters = parseMethodDescriptor(method.descriptor).parameters.map((type) =>
    typeName(type).replace(/^java\.lang\.(?=Object|String)/, ''),
  );
  return `${className(method.className)}.${method.name}(${parameters.join(', ')})`;
}

function memberAt({ file, bytecode }: CodeAttribute, bci: number): MemberRef {
  return file.pool.memberRef(u2(bytecode, bci + 1));
}

/** Undefined unless the instruction can find a null. A constructor's call is where `new NullPointerException()` stands. */
function failedAction(code: CodeAttribute, bci: number): string | undefined {
  const opcode = code.bytecode[bci];
  if (opcode >= Opcode.iaload && opcode <= Opcode.saload)
    return `load from ${ELEMENT_TYPES[opcode - Opcode.iaload]} array`;
  if (opcode >= Opcode.iastore && opcode <= Opcode.sastore)
    return `store to ${ELEMENT_TYPES[opcode - Opcode.iastore]} array`;
  switch (opcode) {
    case Opcode.arraylength:
      return 'read the array length';
    case Opcode.athrow:
      return 'throw exception';
    case Opcode.monitorenter:
      return 'enter synchronized block';
    case Opcode.monitorexit:
      return 'exit synchronized block';
    case Opcode.getfield:
      return `read field "${memberAt(code, bci).name}"`;
    case Opcode.putfield:
      return `assign field "${memberAt(code, bci).name}"`;
    case Opcode.invokevirtual:
    case Opcode.invokespecial:
    case Opcode.invokeinterface:
      return memberAt(code, bci).name === '<init>' ? undefined : `invoke "${methodName(memberAt(code, bci))}"`;
    default:
      return undefined;
  }
}

/** Turns operands back into source text. */
class Expressions {
  private readonly method: Method;
  private readonly code: CodeAttribute;
  private readonly states: Map<number, OperandSources>;

  constructor(method: Method, code: CodeAttribute, goal: number) {
    this.method = method;
    this.code = code;
    this.states = findOperandSources(code, goal);
  }

  /** The instruction that pushed the operand `depth` slots below the top, as `user` finds the stack. */
  sourceOf(user: number, depth: number): number {
    return this.states.get(user)?.stack.at(-1 - depth) ?? UNKNOWN_SOURCE;
  }

  describe(user: number, depth: number, steps: number): string | undefined {
    const bci = this.sourceOf(user, depth);
    if (steps === 0 || bci === UNKNOWN_SOURCE) return undefined;
    const { code } = this;
    const opcode = code.bytecode[bci];
    const local = localAccess(code.bytecode, bci);
    if (local) return this.variable(local.slot, bci, user);
    if (opcode >= Opcode.iconst_m1 && opcode <= Opcode.iconst_5) return String(opcode - Opcode.iconst_0);
    if (isInvoke(opcode)) return methodName(memberAt(code, bci));
    switch (opcode) {
      case Opcode.aconst_null:
        return 'null';
      case Opcode.bipush:
        return String((code.bytecode[bci + 1] << 24) >> 24);
      case Opcode.sipush:
        return String(s2(code.bytecode, bci + 1));
      case Opcode.iaload:
      case Opcode.aaload:
        return `${this.describe(bci, 1, steps - 1) ?? '<array>'}[${this.describe(bci, 0, steps) ?? '...'}]`;
      case Opcode.getstatic:
        return `${className(memberAt(code, bci).className)}.${memberAt(code, bci).name}`;
      case Opcode.getfield: {
        const object = this.describe(bci, 0, steps - 1);
        return `${object === undefined ? '' : `${object}.`}${memberAt(code, bci).name}`;
      }
      default:
        return undefined;
    }
  }

  private variable(slot: number, bci: number, user: number): string {
    const { method, code } = this;
    const declared = code.localVariables.find(
      (variable) => variable.slot === slot && bci >= variable.start && bci <= variable.start + variable.length,
    );
    if (declared) return declared.name;
    if (slot >= method.argumentSlots || isAssigned(this.states.get(user) as OperandSources, slot))
      return `<local${slot}>`;
    let end = method.isStatic ? 0 : 1;
    return slot < end
      ? 'this'
      : `<parameter${1 + method.parameters.findIndex((type) => slot < (end += slotSize(type)))}>`;
  }
}

/** The index in a backtrace may be that of code which an agent has since replaced. */
function startsInstruction({ bytecode }: CodeAttribute, bci: number): boolean {
  let at = 0;
  while (at < bci && at < bytecode.length) at += instructionLength(bytecode, at);
  return at === bci;
}

/** The message of a `NullPointerException` that the instruction at `bci` threw, if it can have. */
function describeNullPointer(method: Method, bci: number): string | undefined {
  const { code } = method;
  const action = code && startsInstruction(code, bci) && failedAction(code, bci);
  if (!action) return undefined;
  const expressions = new Expressions(method, code, bci);
  const depth = stackEffect(code.file.pool, code.bytecode, bci).pops - 1;
  const culprit = expressions.describe(bci, depth, MAX_STEPS);
  if (culprit === undefined) return `Cannot ${action}`;
  const isResult = isInvoke(code.bytecode[expressions.sourceOf(bci, depth)]);
  return `Cannot ${action} because ${isResult ? 'the return value of ' : ''}"${culprit}" is null`;
}

function extendedMessage(vm: Runtime, self: ObjectReference): ObjectReference {
  if (!libraryFlags.read(vm.provided(Settings).flags).ShowCodeDetailsInExceptionMessages) return 0;
  const { entries, hasHiddenTop } = vm.backtraces.read(vm.objects.getReference(self, 'backtrace'));
  if (hasHiddenTop || entries.length === 0) return 0;
  return vm.strings.create(describeNullPointer(entries[0].method, entries[0].bci));
}

export const nullPointerExceptionMethods = libraryClass('java/lang/NullPointerException', {
  'getExtendedNPEMessage()Ljava/lang/String;': { allocates: extendedMessage },
});
