// What the running thread is about to do, read from its top frame.
import { type CodeAttribute, Opcode, slotSize, u2 } from '@tazza/classfile';
import { offsetBy } from '@tazza/heap-gc';
import type { Field, JavaClass, Method } from '@tazza/loader';
import { readSlot, resolvedClass } from '@tazza/runtime';
import type { Inspector } from '../inspector.ts';
import { runsNatively } from '../stack-frame.ts';
import type { JavaValue } from '../values.ts';
import type { Location } from './events.ts';
import { resolvesTo } from './probes.ts';

export function locationOf(method: Method, bci: number): Location {
  return { method, bci: runsNatively(method) ? -1 : Math.max(bci, 0) };
}

/** A native frame is at index 1 once it has its result. */
export function isReturn(method: Method, bci: number): boolean {
  if (runsNatively(method)) return bci === 1;
  const opcode = (method.code as CodeAttribute).bytecode[bci];
  return opcode >= Opcode.ireturn && opcode <= Opcode.return;
}

/** The operand of that type which has `skipped` slots above it. */
function operand({ vm, values }: Inspector, descriptor: string, skipped = 0): JavaValue {
  const address = offsetBy(vm.thread.stack.sp, -4 * (skipped + slotSize(descriptor)));
  return values.wrap(descriptor, readSlot(vm.memory, address, descriptor));
}

export function returnedValue(inspector: Inspector, { returnType }: Method): JavaValue | undefined {
  return returnType === 'V' ? undefined : operand(inspector, returnType);
}

/** The object and the new value, if the field instruction at that location is about to use `field`. */
export function fieldUse(
  inspector: Inspector,
  { method, bci }: Location,
  field: Field,
): { object: number; value: JavaValue | undefined } | undefined {
  const { holder } = method;
  const { bytecode } = method.code as CodeAttribute;
  const { classIndex, className, descriptor } = holder.file.pool.memberRef(u2(bytecode, bci + 1));
  const isWrite = bytecode[bci] === Opcode.putfield || bytecode[bci] === Opcode.putstatic;
  const receiver = field.isStatic ? undefined : operand(inspector, 'L', isWrite ? slotSize(descriptor) : 0);
  const object = receiver?.type === 'L' ? receiver.id : 0;
  if (receiver && object === 0) return undefined;
  // An instruction that has never run may name a class that its loader has yet to be asked for.
  const named =
    resolvedClass(holder, classIndex) ??
    holder.loader.find(className) ??
    subclassNamed(field.holder.current, className);
  if (!named || !resolvesTo(named, field)) return undefined;
  return { object, value: isWrite ? operand(inspector, descriptor) : undefined };
}

function subclassNamed(type: JavaClass, name: string): JavaClass | undefined {
  const pending = [type];
  for (const other of pending) {
    if (other.name === name) return other;
    pending.push(...other.subclasses);
  }
  return undefined;
}
