import { type ConstantPool, Tag } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { isReferenceType, type Task } from '@tazza/loader';
import type { HeapAccess, JavaAccess, Value } from '@tazza/runtime';
import { illegalArgument, initialized } from './types.ts';

/** The wrapper class of each primitive type, by its descriptor. */
export const BOXES: Readonly<Record<string, string>> = {
  Z: 'java/lang/Boolean',
  B: 'java/lang/Byte',
  C: 'java/lang/Character',
  S: 'java/lang/Short',
  I: 'java/lang/Integer',
  J: 'java/lang/Long',
  F: 'java/lang/Float',
  D: 'java/lang/Double',
};
export const UNBOXED: ReadonlyMap<string, string> = new Map(
  Object.entries(BOXES).map(([descriptor, name]) => [name, descriptor]),
);

/** JLS 5.1.2 */
const WIDENS_TO: Readonly<Record<string, string | undefined>> = {
  B: 'SIJFD',
  S: 'IJFD',
  C: 'IJFD',
  I: 'JFD',
  J: 'FD',
  F: 'D',
};

export interface Primitive {
  /** Empty for an object that is no wrapper. */
  readonly type: string;
  readonly value: Value;
}

/** A new wrapper, as HotSpot makes it. A reference stays as it is, and `void` is null. */
export function* box(vm: JavaAccess, descriptor: string, value: Value, storedAs = descriptor): Task<ObjectReference> {
  if (descriptor === 'V') return 0;
  if (isReferenceType(descriptor)) return value as ObjectReference;
  const type = yield* initialized(vm, BOXES[descriptor]);
  const wrapper = vm.objects.newInstance(type);
  vm.objects.write(wrapper, vm.objects.fieldOf(type, 'value').offset, storedAs, value);
  return wrapper;
}

/** Boxes a numeric entry, bit for bit. Undefined for any other entry. */
export function boxConstant(vm: JavaAccess, pool: ConstantPool, index: number): Task<ObjectReference> | undefined {
  const tag = pool.tag(index);
  if (tag === Tag.Integer || tag === Tag.Float) return box(vm, tag === Tag.Float ? 'F' : 'I', pool.rawBits(index), 'I');
  if (tag === Tag.Long || tag === Tag.Double)
    return box(vm, tag === Tag.Long ? 'J' : 'D', pool.rawLongBits(index), 'J');
  return undefined;
}

export function unbox(vm: HeapAccess, wrapper: ObjectReference): Primitive {
  if (wrapper === 0) throw illegalArgument();
  const type = vm.objects.classOf(wrapper);
  const descriptor = UNBOXED.get(type.name);
  if (!descriptor) return { type: '', value: 0 };
  return { type: descriptor, value: vm.objects.read(wrapper, vm.objects.fieldOf(type, 'value').offset, descriptor) };
}

/** Going through a double would round twice, so the bits that it drops are first gathered into one that it keeps. */
function longToFloat(value: bigint): number {
  const magnitude = value < 0n ? -value : value;
  const isExact = magnitude < 2n ** 53n || (magnitude & 0xfffn) === 0n;
  const rounded = Math.fround(Number(isExact ? magnitude : (magnitude & ~0xfffn) | 0x800n));
  return value < 0n ? -rounded : rounded;
}

export function widen({ type, value }: Primitive, target: string): Value {
  if (type === target) return value;
  if (!WIDENS_TO[type]?.includes(target)) throw illegalArgument('argument type mismatch');
  if (target === 'F') return typeof value === 'bigint' ? longToFloat(value) : Math.fround(value);
  return target === 'J' ? BigInt(value) : Number(value);
}
