import { SLOT_STEPS } from './budget.ts';
import type { Frame } from './frame.ts';
import type { Locals } from './locals.ts';
import type { MethodContext } from './method-context.ts';
import { depthOf, pushed, pushedAll, type Stack } from './operand-stack.ts';
import {
  describeType,
  isReference,
  isSecondHalf,
  isUninitialized,
  isWide,
  secondHalf,
  TOP,
  type Type,
} from './types.ts';

const BAD_OPERAND = 'Bad type on operand stack';

/** A frame that changes as instructions run on types, with the checked operations that they are made of. */
export abstract class FrameMachine implements Frame {
  locals: Locals = undefined;
  stack: Stack = undefined;
  thisUninitialized = false;
  protected readonly context: MethodContext;

  constructor(context: MethodContext) {
    this.context = context;
  }

  /** Whether a value of one type may be used as the other. The two verifiers differ in the corners. */
  protected abstract isAssignable(from: Type, to: Type): boolean;

  protected adopt({ locals, stack, thisUninitialized }: Frame): void {
    this.locals = locals;
    this.stack = stack;
    this.thisUninitialized = thisUninitialized;
  }

  protected push(type: Type): void {
    this.pushSlot(type);
    if (isWide(type)) this.pushSlot(secondHalf(type));
  }

  protected pushSlot(type: Type): void {
    this.stack = pushed(this.stack, type);
    if (this.stack.depth > this.context.code.maxStack)
      this.context.fail('Operand stack overflow', 'Exceeded max stack size.');
  }

  protected popSlot(): Type {
    const top = this.stack ?? this.context.fail('Operand stack underflow', 'Attempt to pop empty stack.');
    this.stack = top.below;
    return top.type;
  }

  /** Pops a value that must be assignable to `expected`, and returns its own type. */
  protected pop(expected: Type): Type {
    if (isWide(expected)) {
      const second = this.popSlot();
      if (second !== secondHalf(expected)) this.badOperand(second, describeType(secondHalf(expected)));
    }
    const actual = this.popSlot();
    if (actual !== expected) this.requireAssignable(actual, expected, depthOf(this.stack));
    return actual;
  }

  /** Pops any reference, even to an uninitialized object. */
  protected popReference(): Type {
    const actual = this.popSlot();
    if (!isReference(actual)) this.badOperand(actual, 'reference type');
    return actual;
  }

  protected requireAssignable(actual: Type, expected: Type, position: number, message = BAD_OPERAND): void {
    if (!this.isAssignable(actual, expected)) this.badOperand(actual, describeType(expected), message, position);
  }

  protected badOperand(actual: Type, expected: string, message = BAD_OPERAND, position = depthOf(this.stack)): never {
    this.context.fail(
      message,
      `Type ${describeType(actual)} (current frame, stack[${position}]) is not assignable to ${expected}`,
    );
  }

  /** Pops `count` slots, which must not end inside a long or a double. They are listed from the top down. */
  protected popWholeValues(count: number, allowTop: boolean): Type[] {
    const types: Type[] = [];
    while (types.length < count) {
      const type = this.popSlot();
      types.push(type);
      if ((type === TOP && !allowTop) || (isSecondHalf(type) && types.length === count))
        this.badOperand(type, 'category1 type');
    }
    return types;
  }

  /** Reads a local variable of a primitive type. Stores leave stale halves, so a wide one needs both of its own. */
  protected requireLocal(slot: number, expected: Type): void {
    const actual = this.context.tree.get(this.locals, slot);
    if (actual !== expected) this.badLocal(slot, describeType(expected));
    if (isWide(expected)) this.requireLocal(slot + 1, secondHalf(expected));
  }

  protected badLocal(slot: number, expected: string): never {
    const actual = describeType(this.context.tree.get(this.locals, slot));
    this.context.fail(
      'Bad local variable type',
      `Type ${actual} (current frame, locals[${slot}]) is not assignable to ${expected}`,
    );
  }

  protected setLocal(slot: number, type: Type): void {
    const { tree } = this.context;
    this.locals = tree.set(this.locals, slot, type);
    if (isWide(type)) this.locals = tree.set(this.locals, slot + 1, secondHalf(type));
  }

  /** Replaces the uninitialized types throughout the frame. `slot` is undefined for one on the stack. */
  protected mapUninitialized(replace: (type: Type, slot?: number) => Type): void {
    this.locals = this.context.tree.mapUninitialized(this.locals, replace);
    let scanned = 0;
    let changed = 0;
    for (let slot = this.stack; slot?.hasUninitialized; slot = slot.below) {
      scanned++;
      if (isUninitialized(slot.type) && replace(slot.type) !== slot.type) changed = scanned;
    }
    this.context.spend(scanned + changed * SLOT_STEPS);
    const types: Type[] = [];
    while (types.length < changed) types.push(replace(this.popSlot()));
    this.stack = pushedAll(this.stack, types);
  }
}
