import { Header, type ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, type Task } from '@tazza/loader';
import { type HeapAccess, type JavaAccess, libraryClass, type Value } from '@tazza/runtime';
import { box, type Primitive, unbox, widen } from '../../../support/boxes.ts';
import { nonNull } from '../../../support/common.ts';
import { illegalArgument } from '../../../support/types.ts';
import { GET_ELEMENT, GET_LENGTH, NEW_ARRAY, SET_ELEMENT } from './array-intrinsics.ts';

/** JVMS 4.4.1 */
const MAX_DIMENSIONS = 255;

function componentOf(vm: HeapAccess, array: ObjectReference, mustBePrimitive = false): JavaClass {
  const { component } = vm.objects.classOf(nonNull(array));
  if (!component) throw illegalArgument('Argument is not an array');
  if (mustBePrimitive && !component.isPrimitive) throw illegalArgument('Argument is not an array of primitive type');
  return component;
}

function offsetOf(vm: HeapAccess, array: ObjectReference, index: number): number {
  if (index < 0 || index >= vm.objects.length(array)) throw langError('ArrayIndexOutOfBoundsException');
  return Header.elements + index * 2 ** vm.objects.classOf(array).elementShift;
}

function store(vm: HeapAccess, array: ObjectReference, index: number, primitive: Primitive): void {
  const { descriptor } = componentOf(vm, array, true);
  vm.objects.write(array, offsetOf(vm, array, index), descriptor, widen(primitive, descriptor));
}

function withDimensions(vm: HeapAccess, component: JavaClass, dimensions: number): JavaClass {
  const present = component.isArray ? component.name.lastIndexOf('[') + 1 : 0;
  if (component.descriptor === 'V' || present + dimensions > MAX_DIMENSIONS) throw illegalArgument();
  let type = component;
  for (let i = 0; i < dimensions; i++) type = vm.classes.arrayOf(type);
  return type;
}

function checkLength(length: number): void {
  if (length < 0) throw langError('NegativeArraySizeException', String(length));
}

/** `getInt` and its kin. */
function getter<T extends Value = number>(type: string): (vm: HeapAccess, array: ObjectReference, index: number) => T {
  return (vm, array, index) => {
    const { descriptor } = componentOf(vm, array, true);
    return widen(
      { type: descriptor, value: vm.objects.read(array, offsetOf(vm, array, index), descriptor) },
      type,
    ) as T;
  };
}

function setter(type: string): (vm: HeapAccess, array: ObjectReference, index: number, value: Value) => void {
  return (vm, array, index, value) => store(vm, array, index, { type, value });
}

function getLength(vm: HeapAccess, array: ObjectReference): number {
  componentOf(vm, array);
  return vm.objects.length(array);
}

function get(vm: JavaAccess, array: ObjectReference, index: number): ObjectReference | Task<ObjectReference> {
  const { descriptor, isPrimitive } = componentOf(vm, array);
  const value = vm.objects.read(array, offsetOf(vm, array, index), descriptor);
  return isPrimitive ? box(vm, descriptor, value) : (value as ObjectReference);
}

function set(vm: HeapAccess, array: ObjectReference, index: number, value: ObjectReference): void {
  const component = componentOf(vm, array);
  if (component.isPrimitive) return store(vm, array, index, unbox(vm, value));
  const offset = offsetOf(vm, array, index);
  if (value !== 0 && !vm.objects.isInstance(value, component)) throw illegalArgument('array element type mismatch');
  vm.objects.write(array, offset, 'L', value);
}

function newArray(vm: HeapAccess, mirror: ObjectReference, length: number): Task<ObjectReference> {
  const component = vm.mirrors.classOf(nonNull(mirror));
  checkLength(length);
  return vm.objects.allocateArray(withDimensions(vm, component, 1), length);
}

function multiNewArray(vm: HeapAccess, mirror: ObjectReference, dimensions: ObjectReference): Task<ObjectReference> {
  const lengths = Array.from(vm.objects.ints(nonNull(dimensions)));
  const component = vm.mirrors.classOf(nonNull(mirror));
  if (lengths.length === 0 || lengths.length > MAX_DIMENSIONS) throw illegalArgument();
  lengths.forEach(checkLength);
  return vm.objects.allocateArrays(withDimensions(vm, component, lengths.length), lengths);
}

export const arrayMethods = libraryClass('java/lang/reflect/Array', {
  'static newArray(Ljava/lang/Class;I)Ljava/lang/Object;': { intrinsic: NEW_ARRAY, callsJava: newArray },
  'static multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;': { callsJava: multiNewArray },
  'static getLength(Ljava/lang/Object;)I': { intrinsic: GET_LENGTH, throws: getLength },

  'static get(Ljava/lang/Object;I)Ljava/lang/Object;': { intrinsic: GET_ELEMENT, callsJava: get },
  'static getBoolean(Ljava/lang/Object;I)Z': { throws: getter<number>('Z') },
  'static getByte(Ljava/lang/Object;I)B': { throws: getter('B') },
  'static getChar(Ljava/lang/Object;I)C': { throws: getter('C') },
  'static getShort(Ljava/lang/Object;I)S': { throws: getter('S') },
  'static getInt(Ljava/lang/Object;I)I': { throws: getter('I') },
  'static getLong(Ljava/lang/Object;I)J': { throws: getter<bigint>('J') },
  'static getFloat(Ljava/lang/Object;I)F': { throws: getter('F') },
  'static getDouble(Ljava/lang/Object;I)D': { throws: getter('D') },

  'static set(Ljava/lang/Object;ILjava/lang/Object;)V': { intrinsic: SET_ELEMENT, throws: set },
  'static setBoolean(Ljava/lang/Object;IZ)V': { throws: setter('Z') },
  'static setByte(Ljava/lang/Object;IB)V': { throws: setter('B') },
  'static setChar(Ljava/lang/Object;IC)V': { throws: setter('C') },
  'static setShort(Ljava/lang/Object;IS)V': { throws: setter('S') },
  'static setInt(Ljava/lang/Object;II)V': { throws: setter('I') },
  'static setLong(Ljava/lang/Object;IJ)V': { throws: setter('J') },
  'static setFloat(Ljava/lang/Object;IF)V': { throws: setter('F') },
  'static setDouble(Ljava/lang/Object;ID)V': { throws: setter('D') },
});
