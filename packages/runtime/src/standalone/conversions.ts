// Between JavaScript's values and the arguments and results of a Java method. No object moves meanwhile.
import { typeName } from '@tazza/classfile';
import { Header, type ObjectReference } from '@tazza/heap-gc';
import { isReferenceType, type JavaClass } from '@tazza/loader';
import type { HeapAccess } from '../access.ts';
import { Handle } from '../heap/handles.ts';
import type { Argument, Value } from '../values.ts';

/** A `long` is a bigint. An object that is neither a string nor an array is a `Handle`. */
export type HostValue = number | bigint | boolean | string | null | undefined | Handle | readonly HostValue[];

const STRING = 'java/lang/String';
const RANGES: Readonly<Record<string, readonly [number, number]>> = {
  B: [-(2 ** 7), 2 ** 7],
  C: [0, 2 ** 16],
  S: [-(2 ** 15), 2 ** 15],
  I: [-(2 ** 31), 2 ** 31],
};

function fitsPrimitive(descriptor: string, value: unknown): boolean {
  if (descriptor === 'Z') return typeof value === 'boolean';
  if (descriptor === 'J')
    return typeof value === 'bigint' ? BigInt.asIntN(64, value) === value : Number.isSafeInteger(value);
  if (typeof value !== 'number') return false;
  if (descriptor === 'F' || descriptor === 'D') return true;
  return Number.isInteger(value) && value >= RANGES[descriptor][0] && value < RANGES[descriptor][1];
}

function newArray(
  vm: HeapAccess,
  type: JavaClass,
  descriptor: string,
  values: readonly HostValue[],
  what: string,
): ObjectReference {
  const array = vm.objects.newArray(type, values.length);
  for (const [index, value] of values.entries()) {
    const element = toJava(vm, descriptor, value, `an element of ${what}`);
    vm.objects.write(array, Header.elements + (index << type.elementShift), descriptor, element);
  }
  return array;
}

/** Throws a `TypeError` that names `what`, unless the value suits the type. */
export function toJava(vm: HeapAccess, descriptor: string, value: HostValue, what: string): Argument {
  if (!isReferenceType(descriptor)) {
    if (fitsPrimitive(descriptor, value)) return value as Argument;
  } else if (value === null) {
    return 0;
  } else {
    const type = vm.classes.boot(descriptor[0] === 'L' ? descriptor.slice(1, -1) : descriptor);
    if (typeof value === 'string' && vm.classes.boot(STRING).isSubtypeOf(type)) return vm.strings.create(value);
    if (Array.isArray(value) && type.isArray) return newArray(vm, type, descriptor.slice(1), value, what);
    if (value instanceof Handle && vm.objects.isInstance(value.object, type)) return value.object;
  }
  const given = typeof value === 'number' || typeof value === 'bigint' ? value : `a value of type ${typeof value}`;
  throw new TypeError(`${what}: expected ${typeName(descriptor)}, not ${given}`);
}

/** An array is copied. The caller frees a handle, with `handles.free(handle.slot)`. */
export function fromJava(
  vm: HeapAccess,
  descriptor: string,
  value: Value,
  copies = new Map<Value, HostValue[]>(),
): HostValue {
  if (descriptor === 'V') return undefined;
  if (!isReferenceType(descriptor)) return descriptor === 'Z' ? value !== 0 : value;
  const object = value as ObjectReference;
  if (object === 0) return null;
  const { name, isArray, elementShift } = vm.objects.classOf(object);
  if (!isArray) return name === STRING ? vm.strings.read(object) : vm.handles.global(object);
  // An array may hold itself.
  if (copies.has(object)) return copies.get(object);
  const [copy, element]: [HostValue[], string] = [[], name.slice(1)];
  copies.set(object, copy);
  for (let index = 0; index < vm.objects.length(object); index++)
    copy.push(
      fromJava(vm, element, vm.objects.read(object, Header.elements + (index << elementShift), element), copies),
    );
  return copy;
}
