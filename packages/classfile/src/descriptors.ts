// Descriptors (JVMS 4.3). These functions expect well-formed ones, which `checkFormat` ensures.

import { expectString } from './arguments.ts';

export interface MethodDescriptor {
  /** A field descriptor for each parameter. */
  parameters: string[];
  /** A field descriptor, or `V`. */
  returnType: string;
}

const PRIMITIVE_NAMES: Readonly<Record<string, string>> = {
  B: 'byte',
  C: 'char',
  D: 'double',
  F: 'float',
  I: 'int',
  J: 'long',
  S: 'short',
  V: 'void',
  Z: 'boolean',
};

/** Where the field descriptor that starts at `start` ends. */
function endOfType(descriptor: string, start: number): number {
  let at = start;
  while (descriptor[at] === '[') at++;
  return descriptor[at] === 'L' ? descriptor.indexOf(';', at) + 1 || descriptor.length : at + 1;
}

/** Takes a descriptor such as `(IJ)V` apart. */
export function parseMethodDescriptor(descriptor: string): MethodDescriptor {
  expectString(descriptor, 'A descriptor');
  const parameters: string[] = [];
  let at = 1;
  while (at < descriptor.length && descriptor[at] !== ')') {
    const end = endOfType(descriptor, at);
    parameters.push(descriptor.slice(at, end));
    at = end;
  }
  return { parameters, returnType: descriptor.slice(at + 1) };
}

/** How many local variables or operand-stack slots a value of this type takes. */
export function slotSize(descriptor: string): 0 | 1 | 2 {
  return descriptor === 'J' || descriptor === 'D' ? 2 : descriptor === 'V' ? 0 : 1;
}

/** How many slots a method's parameters take, not counting `this`. */
export function parameterSlots(descriptor: string): number {
  let slots = 0;
  for (let at = 1; at < descriptor.length && descriptor[at] !== ')'; at = endOfType(descriptor, at)) {
    slots += slotSize(descriptor[at]);
  }
  return slots;
}

/** The name as `Class.getName` gives it: `a/B` becomes `a.B`, and `[La/B;` becomes `[La.B;`. */
export function externalName(internalName: string): string {
  return internalName.replaceAll('/', '.');
}

/** The type as Java source writes it: `[I` becomes `int[]`, and `La/B;` becomes `a.B`. */
export function typeName(descriptor: string): string {
  let dimensions = 0;
  while (descriptor[dimensions] === '[') dimensions++;
  const element = PRIMITIVE_NAMES[descriptor[dimensions]] ?? externalName(descriptor.slice(dimensions + 1, -1));
  return element + '[]'.repeat(dimensions);
}
