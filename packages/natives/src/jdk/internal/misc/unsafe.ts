import { Access } from '@tazza/classfile';
import { Header } from '@tazza/heap-gc';
import { type Field, type JavaClass, langError, type Task } from '@tazza/loader';
import type { Blocked, Native, NativeTable, Runtime, Value } from '@tazza/runtime';
import { copyMemory, reallocateMemory, setMemory } from './bulk-memory.ts';
import { allocateRaw } from '../../../support/cleaning.ts';
import { classArgument, nonNull, nothingToDo } from '../../../support/common.ts';
import { registerFinalizer } from '../../../java/lang/object.ts';
import { freeRaw, isForeign, locate, seekForeign } from '../../../support/raw-memory.ts';
import { currentTimeMillis } from '../../../java/lang/system.ts';

interface Accessor<T extends Value> {
  size: number;
  get(view: DataView, at: number): T;
  put(view: DataView, at: number, value: T, vm: Runtime, base: number): void;
}

type ViewType = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Float32' | 'Float64';

function primitive(type: ViewType, size: number): Accessor<number> {
  const getter: (this: DataView, at: number, littleEndian: boolean) => number = DataView.prototype[`get${type}`];
  const setter: (this: DataView, at: number, value: number, littleEndian: boolean) => void =
    DataView.prototype[`set${type}`];
  return {
    size,
    get: (view, at) => getter.call(view, at, true),
    put: (view, at, value) => setter.call(view, at, value, true),
  };
}

const ACCESSORS: Record<string, Accessor<Value>> = {
  Boolean: { ...primitive('Uint8', 1), get: (view, at) => Number(view.getUint8(at) !== 0) },
  Byte: primitive('Int8', 1),
  Short: primitive('Int16', 2),
  Char: primitive('Uint16', 2),
  Int: primitive('Int32', 4),
  Float: primitive('Float32', 4),
  Double: primitive('Float64', 8),
  Long: {
    size: 8,
    get: (view, at) => view.getBigInt64(at, true),
    put: (view, at, value: bigint) => view.setBigInt64(at, value, true),
  },
  Reference: {
    size: 4,
    get: (view, at) => view.getUint32(at, true),
    put: (_, at, value: number, vm, base) => vm.heap.storeReference(base, at, value),
  },
};

/** Threads are green, so among them every access is atomic and in order. */
function accessNatives([type, { size, get, put }]: [string, Accessor<Value>]): [string, Native][] {
  const isInC = (base: number, offset: bigint): boolean => base === 0 && type !== 'Reference' && isForeign(offset);
  const load = (vm: Runtime, _: number, base: number, offset: bigint): Value => {
    if (!isInC(base, offset)) return get(vm.memory.view, locate(vm, base, offset, size));
    const { window, at } = seekForeign(vm, offset);
    return get(window, at);
  };
  const store = (vm: Runtime, _: number, base: number, offset: bigint, value: Value): void => {
    if (!isInC(base, offset)) return put(vm.memory.view, locate(vm, base, offset, size), value, vm, base);
    const { window, at } = seekForeign(vm, offset);
    put(window, at, value, vm, base);
  };
  const exchange = (vm: Runtime, self: number, base: number, offset: bigint, expected: Value, value: Value): Value => {
    const found = load(vm, self, base, offset);
    if (found === expected) store(vm, self, base, offset, value);
    return found;
  };
  const compareAndSet = (
    vm: Runtime,
    self: number,
    base: number,
    offset: bigint,
    expected: Value,
    value: Value,
  ): boolean => exchange(vm, self, base, offset, expected, value) === expected;
  return [
    [`get${type}`, load],
    [`get${type}Volatile`, load],
    [`put${type}`, store],
    [`put${type}Volatile`, store],
    [`compareAndExchange${type}`, exchange],
    [`compareAndSet${type}`, compareAndSet],
  ];
}

function reflectedField(vm: Runtime, object: number, isStatic: boolean): Field {
  const { objects, mirrors } = vm;
  const field = mirrors.classOf(objects.get(nonNull(object), 'clazz')).fields[objects.get(object, 'slot')];
  if (field.isStatic !== isStatic) throw langError('IllegalArgumentException');
  return field;
}

function namedFieldOffset(vm: Runtime, _: number, mirror: number, nameObject: number): number {
  const name = vm.strings.read(nameObject);
  const field = classArgument(vm, mirror).fields.find((candidate) => candidate.name === name && candidate.info);
  if (!field) throw langError('InternalError', name);
  return field.offset;
}

function arrayClass(vm: Runtime, mirror: number): JavaClass {
  const type = classArgument(vm, mirror);
  if (!type.isArray) throw langError('IllegalArgumentException', `${type} is not an array class`);
  return type;
}

function allocateInstance(vm: Runtime, _: number, mirror: number): Task<number> {
  const type = classArgument(vm, mirror);
  if (!type.hasFile || type.is(Access.Abstract | Access.Interface))
    throw langError('InstantiationException', type.isPrimitive ? undefined : type.externalName);
  if (type.name === 'java/lang/Class') throw langError('IllegalAccessException', type.externalName);
  return (function* () {
    if (!type.isInitialized) yield* vm.initialize(type);
    const object = yield* vm.collector.allocate(type.instanceSize);
    vm.memory.u32[object >>> 2] = type.address;
    return yield* registerFinalizer(vm, object);
  })();
}

function park(vm: Runtime, _: number, isAbsolute: number, time: bigint): Blocked | undefined {
  if (isAbsolute) return vm.threads.park(Number(time) - currentTimeMillis(vm));
  return vm.threads.park(time === 0n ? Infinity : Number(time) / 1e6);
}

export const unsafeNatives: NativeTable = {
  'jdk/internal/misc/Unsafe': {
    ...Object.fromEntries(Object.entries(ACCESSORS).flatMap(accessNatives)),
    registerNatives: nothingToDo,
    fullFence: nothingToDo,
    loadFence: nothingToDo,
    storeFence: nothingToDo,

    objectFieldOffset0: (vm, _: number, field: number) => reflectedField(vm, field, false).offset,
    objectFieldOffset1: namedFieldOffset,
    staticFieldOffset0: (vm, _: number, field: number) => reflectedField(vm, field, true).offset,
    staticFieldBase0: (vm, _: number, field: number) => reflectedField(vm, field, true).holder.mirror,
    arrayBaseOffset0: (vm, _: number, mirror: number) => (arrayClass(vm, mirror), Header.elements),
    arrayIndexScale0: (vm, _: number, mirror: number) => 1 << arrayClass(vm, mirror).elementShift,

    allocateInstance,
    shouldBeInitialized0: (vm, _: number, mirror: number) => !classArgument(vm, mirror).isInitialized,
    ensureClassInitialized0: (vm, _: number, mirror: number) => vm.initialize(classArgument(vm, mirror)),
    throwException(vm, _: number, throwable: number) {
      throw vm.throwables.wrap(nonNull(throwable));
    },

    allocateMemory0: (vm, _: number, bytes: bigint) => allocateRaw(vm, Number(bytes)),
    reallocateMemory0: reallocateMemory,
    freeMemory0: (vm, _: number, address: bigint) => freeRaw(vm, address),
    copyMemory0: copyMemory,
    copySwapMemory0: copyMemory,
    setMemory0: setMemory,

    park,
    unpark(vm, _: number, object: number) {
      const thread = object === 0 ? undefined : vm.threads.of(object);
      if (thread) vm.threads.unpark(thread);
    },
  },
};
