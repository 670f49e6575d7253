import { isUninitialized, type Type } from './types.ts';

/** An immutable operand stack, as a list from its top slot down, so that the frames of a method share their stacks. */
export type Stack = StackSlot | undefined;

export interface StackSlot {
  readonly type: Type;
  readonly below: Stack;
  /** The number of slots, this one included. */
  readonly depth: number;
  /** Whether this slot or one below holds an uninitialized object. */
  readonly hasUninitialized: boolean;
}

export function pushed(below: Stack, type: Type): StackSlot {
  const hasUninitialized = (below !== undefined && below.hasUninitialized) || isUninitialized(type);
  return { type, below, depth: depthOf(below) + 1, hasUninitialized };
}

export function depthOf(stack: Stack): number {
  return stack === undefined ? 0 : stack.depth;
}

/** Pushes types that are listed from the top down. */
export function pushedAll(below: Stack, topFirst: readonly Type[]): Stack {
  return topFirst.reduceRight<Stack>(pushed, below);
}

/** The types from the bottom up. */
export function stackTypes(stack: Stack): Type[] {
  const types = [];
  for (let slot = stack; slot; slot = slot.below) types.push(slot.type);
  return types.reverse();
}
