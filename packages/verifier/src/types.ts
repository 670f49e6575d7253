/**
 * A verification type (JVMS 4.10.1.2) for one slot. A string is a class name or an array descriptor; the other
 * types are numbers. A long or a double takes two slots: itself, then its `secondHalf`.
 */
export type Type = number | string;

// These seven equal their tags in a StackMapTable (JVMS 4.7.4).
export const TOP = 0;
export const INT = 1;
export const FLOAT = 2;
export const DOUBLE = 3;
export const LONG = 4;
export const NULL = 5;
export const UNINITIALIZED_THIS = 6;

const DOUBLE_SECOND = 7;
const LONG_SECOND = 8;
const NAMES = ['top', 'integer', 'float', 'double', 'long', 'null', 'uninitializedThis', 'double_2nd', 'long_2nd'];

// These kinds carry a bytecode offset in their low 16 bits.
const UNINITIALIZED = 0x10000;
const RETURN_ADDRESS = 0x20000;

export const OBJECT = 'java/lang/Object';
export const THROWABLE = 'java/lang/Throwable';

/** The object made by the `new` at this offset, before its constructor has run. */
export function uninitialized(bci: number): Type {
  return UNINITIALIZED | bci;
}

/** What `jsr` pushes for the subroutine that starts at this offset. */
export function returnAddress(entry: number): Type {
  return RETURN_ADDRESS | entry;
}

export function offsetOf(type: Type): number {
  return (type as number) & 0xffff;
}

export function isNewObject(type: Type): boolean {
  return typeof type === 'number' && (type & UNINITIALIZED) !== 0;
}

export function isUninitialized(type: Type): boolean {
  return type === UNINITIALIZED_THIS || isNewObject(type);
}

export function isReturnAddress(type: Type): boolean {
  return typeof type === 'number' && (type & RETURN_ADDRESS) !== 0;
}

/** Whether it is null or a constructed object. */
export function isInitialized(type: Type): boolean {
  return typeof type === 'string' || type === NULL;
}

export function isReference(type: Type): boolean {
  return isInitialized(type) || isUninitialized(type);
}

export function isWide(type: Type): boolean {
  return type === LONG || type === DOUBLE;
}

export function secondHalf(type: Type): Type {
  return type === LONG ? LONG_SECOND : DOUBLE_SECOND;
}

export function isSecondHalf(type: Type): boolean {
  return type === LONG_SECOND || type === DOUBLE_SECOND;
}

/** The slots that these values take. */
export function slotsOf(values: readonly Type[]): Type[] {
  const slots: Type[] = [];
  for (const type of values) {
    slots.push(type);
    if (isWide(type)) slots.push(secondHalf(type));
  }
  return slots;
}

/** The type of a value with this field descriptor. */
export function typeOf(descriptor: string): Type {
  switch (descriptor[0]) {
    case 'L':
      return descriptor.slice(1, -1);
    case '[':
      return descriptor;
    case 'J':
      return LONG;
    case 'D':
      return DOUBLE;
    case 'F':
      return FLOAT;
    default:
      return INT;
  }
}

export function isArray(type: Type): boolean {
  return typeof type === 'string' && type[0] === '[';
}

export function dimensionsOf(type: string): number {
  let dimensions = 0;
  while (type[dimensions] === '[') dimensions++;
  return dimensions;
}

export function arrayOf(component: string, dimensions = 1): string {
  if (dimensions === 0) return component;
  return '['.repeat(dimensions) + (isArray(component) ? component : `L${component};`);
}

/** The component of an array of references. Undefined for any other type. */
export function referenceComponent(type: string): string | undefined {
  if (type[0] !== '[') return undefined;
  return type[1] === 'L' ? type.slice(2, -1) : type[1] === '[' ? type.slice(1) : undefined;
}

/** The two interfaces that arrays implement (JLS 4.10.3). */
export function isArrayInterface(name: string): boolean {
  return name === 'java/lang/Cloneable' || name === 'java/io/Serializable';
}

/** The type as HotSpot's messages spell it. */
export function describeType(type: Type): string {
  // A dot starts the suffix that `ClassContext.nameFor` adds.
  if (typeof type === 'string') return `'${type.replace(/\.\d+/, '')}'`;
  return NAMES[type] ?? `${isNewObject(type) ? 'uninitialized' : 'returnAddress'} ${offsetOf(type)}`;
}
