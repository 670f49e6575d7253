import { Access } from '../../constants.ts';
import { parseMethodDescriptor } from '../../descriptors.ts';

/** A type in a frame (JVMS 4.7.4): a class name or array descriptor, a tag, or `UNINITIALIZED` plus an offset. */
export type Type = number | string;

export const TOP = 0;
export const INTEGER = 1;
export const FLOAT = 2;
export const DOUBLE = 3;
export const LONG = 4;
export const NULL = 5;
export const UNINITIALIZED_THIS = 6;
export const UNINITIALIZED = 0x10000;

export const OBJECT = 'java/lang/Object';

/** Types by slot. A long or a double is followed by `TOP`, and a local past the end of the list is `TOP`. */
export interface Frame {
  locals: Type[];
  stack: Type[];
}

export interface MethodHeader {
  readonly accessFlags: number;
  readonly name: string;
  readonly descriptor: string;
}

const PRIMITIVES: Readonly<Record<string, Type>> = { F: FLOAT, D: DOUBLE, J: LONG };

export function typeOfDescriptor(descriptor: string): Type {
  if (descriptor[0] === 'L') return descriptor.slice(1, -1);
  return descriptor[0] === '[' ? descriptor : (PRIMITIVES[descriptor] ?? INTEGER);
}

export function isWide(type: Type): boolean {
  return type === LONG || type === DOUBLE;
}

export function slotsOf(values: readonly Type[]): Type[] {
  const slots: Type[] = [];
  for (const type of values) {
    slots.push(type);
    if (isWide(type)) slots.push(TOP);
  }
  return slots;
}

export function arrayOf(component: string): string {
  return component[0] === '[' ? `[${component}` : `[L${component};`;
}

/** Undefined unless it is an array of references. */
export function componentOf(type: Type): string | undefined {
  const component = typeof type === 'string' && type[0] === '[' ? typeOfDescriptor(type.slice(1)) : undefined;
  return typeof component === 'string' ? component : undefined;
}

/** The values that a method starts with (JVMS 4.10.1.6). */
export function argumentsOf(className: string, { accessFlags, name, descriptor }: MethodHeader): Type[] {
  const parameters = parseMethodDescriptor(descriptor).parameters.map(typeOfDescriptor);
  if (accessFlags & Access.Static || name === '<clinit>') return parameters;
  return [name === '<init>' && className !== OBJECT ? UNINITIALIZED_THIS : className, ...parameters];
}
