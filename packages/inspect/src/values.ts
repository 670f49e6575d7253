import type { ObjectReference } from '@tazza/heap-gc';
import { isReferenceType, type JavaClass, type LoaderData } from '@tazza/loader';
import type { HeapAccess, Value } from '@tazza/runtime';
import { check } from './checks.ts';
import { InspectionError } from './errors.ts';
import type { ObjectIds } from './object-ids.ts';

/** A Java value as plain data. Its type is the first letter of a descriptor, with `L` for arrays too. */
export type JavaValue =
  | { readonly type: 'Z' | 'B' | 'C' | 'S' | 'I' | 'F' | 'D'; readonly value: number }
  | { readonly type: 'J'; readonly value: bigint }
  | { readonly type: 'L'; readonly id: number };

/** What every array is an instance of (JLS 4.10.3). */
const ARRAY_SUPERTYPES = ['Ljava/lang/Object;', 'Ljava/lang/Cloneable;', 'Ljava/io/Serializable;'];

/** For a descriptor whose class a loader has not yet been asked for. */
function hasSupertypeNamed(type: JavaClass, descriptor: string): boolean {
  const { component } = type;
  if (type.descriptor === descriptor) return true;
  if (component) {
    return descriptor[0] === '['
      ? hasSupertypeNamed(component, descriptor.slice(1))
      : ARRAY_SUPERTYPES.includes(descriptor);
  }
  return [type.superclass, ...type.interfaces].some((other) => other && hasSupertypeNamed(other, descriptor));
}

export function checkValue(value: JavaValue): void {
  const content = value?.type === 'L' ? value.id : value?.value;
  const isRight = /^[ZBCSIJFDL]$/.test(value?.type) && typeof content === (value.type === 'J' ? 'bigint' : 'number');
  check(isRight, 'value', "like { type: 'I', value: 6 }, { type: 'J', value: 6n } or { type: 'L', id }");
}

/** Between the VM's values and {@link JavaValue}s. */
export class Values {
  private readonly vm: HeapAccess;
  private readonly ids: ObjectIds;

  constructor(vm: HeapAccess, ids: ObjectIds) {
    this.vm = vm;
    this.ids = ids;
  }

  wrap(descriptor: string, raw: Value): JavaValue {
    if (isReferenceType(descriptor)) return { type: 'L', id: this.ids.idOf(raw as ObjectReference) };
    return { type: descriptor, value: raw } as JavaValue;
  }

  /** Refuses a value that a variable of that type, in a class of `loader`, cannot hold: it could corrupt the heap. */
  unwrap(value: JavaValue, descriptor: string, loader: LoaderData): Value {
    checkValue(value);
    const refuse = (actual: string): never => {
      throw new InspectionError('wrong type', `a value of type ${actual} is no ${descriptor}`);
    };
    if (value.type !== 'L') return value.type === descriptor ? value.value : refuse(value.type);
    if (!isReferenceType(descriptor)) refuse('L');
    if (value.id === 0) return 0;
    const object = this.ids.require(value.id);
    const actual = this.vm.objects.classOf(object);
    const wanted = descriptor[0] === 'L' ? loader.find(descriptor.slice(1, -1)) : undefined;
    const fits = wanted ? actual.isSubtypeOf(wanted) : hasSupertypeNamed(actual, descriptor);
    return fits ? object : refuse(actual.descriptor);
  }
}
