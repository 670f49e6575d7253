import { Access } from '@tazza/classfile';
import { Header } from '@tazza/heap-gc';
import { type Field, type JavaClass, langError, type Task } from '@tazza/loader';
import type { Blocked, Native, NativeTable, Runtime, Value } from '@tazza/runtime';
import { classArgument, nonNull, nothingToDo } from './common.ts';
import { registerFinalizer } from './object.ts';
import { linearAddress, locate, rawAddress } from './raw-memory.ts';
import { currentTimeMillis } from './system.ts';

interface Accessor<T extends Value> {
  size: number;
  get(vm: Runtime, at: number): T;
  put(vm: Runtime, at: number, value: T, base: number): void;
}

type ViewType = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Float32' | 'Float64';

function primitive(type: ViewType, size: number): Accessor<number> {
  const getter: (this: DataView, at: number, littleEndian: boolean) => number = DataView.prototype[`get${type}`];
  const setter: (this: DataView, at: number, value: number, littleEndian: boolean) => void =
    DataView.prototype[`set${type}`];
  return {
    size,
    get: (vm, at) => getter.call(vm.memory.view, at, true),
    put: (vm, at, value) => setter.call(vm.memory.view, at, value, true),
  };
}

const ACCESSORS: Record<string, Accessor<Value>> = {
  Boolean: { ...primitive('Uint8', 1), get: (vm, at) => Number(vm.memory.u8[at] !== 0) },
  Byte: primitive('Int8', 1),
  Short: primitive('Int16', 2),
  Char: primitive('Uint16', 2),
  Int: primitive('Int32', 4),
  Float: primitive('Float32', 4),
  Double: primitive('Float64', 8),
  Long: {
    size: 8,
    get: (vm, at) => vm.memory.view.getBigInt64(at, true),
    put: (vm, at, value: bigint) => vm.memory.view.setBigInt64(at, value, true),
  },
  Reference: {
    size: 4,
    get: (vm, at) => vm.memory.u32[at >>> 2],
    put: (vm, at, value: number, base) => vm.heap.storeReference(base, at, value),
  },
};

/** Threads are green, so every access is atomic and in order. */
function accessNatives([type, { size, get, put }]: [string, Accessor<Value>]): [string, Native][] {
  const load = (vm: Runtime, _: number, base: number, offset: bigint): Value => get(vm, locate(vm, base, offset, size));
  const store = (vm: Runtime, _: number, base: number, offset: bigint, value: Value): void =>
    put(vm, locate(vm, base, offset, size), value, base);
  const exchange = (vm: Runtime, _: number, base: number, offset: bigint, expected: Value, value: Value): Value => {
    const at = locate(vm, base, offset, size);
    const found = get(vm, at);
    if (found === expected) put(vm, at, value, base);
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

function reallocateMemory(vm: Runtime, _: number, address: bigint, bytes: bigint): bigint {
  const { native } = vm.area;
  const old = linearAddress(vm, address, 0);
  const block = native.allocate(Number(bytes));
  if (block === 0) return 0n;
  vm.memory.u8.copyWithin(block, old, old + Math.min(native.capacityOf(old), Number(bytes)));
  native.free(old);
  return rawAddress(block);
}

/** Returns where the bytes went. */
function copyMemory(
  vm: Runtime,
  _: number,
  source: number,
  from: bigint,
  target: number,
  to: bigint,
  bytes: bigint,
): number {
  const length = Number(bytes);
  const start = locate(vm, source, from, length);
  const destination = locate(vm, target, to, length);
  vm.memory.u8.copyWithin(destination, start, start + length);
  return destination;
}

function copySwapMemory(
  vm: Runtime,
  self: number,
  source: number,
  from: bigint,
  target: number,
  to: bigint,
  bytes: bigint,
  elementSize: bigint,
): void {
  const { u8 } = vm.memory;
  const size = Number(elementSize);
  const start = copyMemory(vm, self, source, from, target, to, bytes);
  for (let element = start, end = start + Number(bytes); element < end; element += size) {
    for (let low = element, high = element + size - 1; low < high; low++, high--) {
      const byte = u8[low];
      u8[low] = u8[high];
      u8[high] = byte;
    }
  }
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

    allocateMemory0: (vm, _: number, bytes: bigint) => rawAddress(vm.area.native.allocate(Number(bytes))),
    reallocateMemory0: reallocateMemory,
    freeMemory0: (vm, _: number, address: bigint) => vm.area.native.free(linearAddress(vm, address, 0)),
    copyMemory0: copyMemory,
    copySwapMemory0: copySwapMemory,
    setMemory0(vm, _: number, base: number, offset: bigint, bytes: bigint, value: number) {
      const start = locate(vm, base, offset, Number(bytes));
      vm.memory.i8.fill(value, start, start + Number(bytes));
    },

    park,
    unpark(vm, _: number, object: number) {
      const thread = object === 0 ? undefined : vm.threads.of(object);
      if (thread) vm.threads.unpark(thread);
    },
  },
};
