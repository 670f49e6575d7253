import { Header } from '@tazza/heap-gc';
import { type JavaClass, langError, PRIMITIVE_DESCRIPTORS, type Task } from '@tazza/loader';
import type { Native, NativeTable, Runtime, Value } from '@tazza/runtime';
import { box, type Primitive, unbox, widen } from '../../../support/boxes.ts';
import { illegalArgument, nonNull } from '../../../support/types.ts';

/** JVMS 4.4.1 */
const MAX_DIMENSIONS = 255;

function componentOf(vm: Runtime, array: number, mustBePrimitive = false): JavaClass {
  const { component } = vm.objects.classOf(nonNull(array));
  if (!component) throw illegalArgument('Argument is not an array');
  if (mustBePrimitive && !component.isPrimitive) throw illegalArgument('Argument is not an array of primitive type');
  return component;
}

function offsetOf(vm: Runtime, array: number, index: number): number {
  if (index < 0 || index >= vm.objects.length(array)) throw langError('ArrayIndexOutOfBoundsException');
  return Header.elements + index * 2 ** vm.objects.classOf(array).elementShift;
}

function store(vm: Runtime, array: number, index: number, primitive: Primitive): void {
  const { descriptor } = componentOf(vm, array, true);
  vm.objects.write(array, offsetOf(vm, array, index), descriptor, widen(primitive, descriptor));
}

function withDimensions(vm: Runtime, component: JavaClass, dimensions: number): JavaClass {
  const present = component.isArray ? component.name.lastIndexOf('[') + 1 : 0;
  if (component.descriptor === 'V' || present + dimensions > MAX_DIMENSIONS) throw illegalArgument();
  let type = component;
  for (let i = 0; i < dimensions; i++) type = vm.classes.arrayOf(type);
  return type;
}

function checkLength(length: number): void {
  if (length < 0) throw langError('NegativeArraySizeException', String(length));
}

/** `getInt`, `setInt` and their kin. */
function primitiveAccessors(): Record<string, Native> {
  const natives: Record<string, Native> = {};
  for (const [keyword, type] of Object.entries(PRIMITIVE_DESCRIPTORS)) {
    if (type === 'V') continue;
    const suffix = keyword[0].toUpperCase() + keyword.slice(1);
    natives[`get${suffix}`] = (vm, array: number, index: number): Value => {
      const { descriptor } = componentOf(vm, array, true);
      return widen({ type: descriptor, value: vm.objects.read(array, offsetOf(vm, array, index), descriptor) }, type);
    };
    natives[`set${suffix}`] = (vm, array: number, index: number, value: Value): void =>
      store(vm, array, index, { type, value });
  }
  return natives;
}

export const arrayNatives: NativeTable = {
  'java/lang/reflect/Array': {
    ...primitiveAccessors(),

    getLength(vm, array: number): number {
      componentOf(vm, array);
      return vm.objects.length(array);
    },

    get(vm, array: number, index: number): Value | Task<number> {
      const { descriptor, isPrimitive } = componentOf(vm, array);
      const value = vm.objects.read(array, offsetOf(vm, array, index), descriptor);
      return isPrimitive ? box(vm, descriptor, value) : value;
    },

    set(vm, array: number, index: number, value: number): void {
      const component = componentOf(vm, array);
      if (component.isPrimitive) return store(vm, array, index, unbox(vm, value));
      const offset = offsetOf(vm, array, index);
      if (value !== 0 && !vm.objects.isInstance(value, component)) throw illegalArgument('array element type mismatch');
      vm.objects.write(array, offset, 'L', value);
    },

    newArray(vm, mirror: number, length: number): Task<number> {
      const component = vm.mirrors.classOf(nonNull(mirror));
      checkLength(length);
      return vm.objects.allocateArray(withDimensions(vm, component, 1), length);
    },

    multiNewArray(vm, mirror: number, dimensions: number): Task<number> {
      const lengths = Array.from(vm.objects.ints(nonNull(dimensions)));
      const component = vm.mirrors.classOf(nonNull(mirror));
      if (lengths.length === 0 || lengths.length > MAX_DIMENSIONS) throw illegalArgument();
      lengths.forEach(checkLength);
      return vm.objects.allocateArrays(withDimensions(vm, component, lengths.length), lengths);
    },
  },
};
