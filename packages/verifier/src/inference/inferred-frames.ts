import { SLOT_STEPS } from '../budget.ts';
import type { Frame } from '../frame.ts';
import type { Locals } from '../locals.ts';
import type { MethodContext } from '../method-context.ts';
import { depthOf, pushedAll, type Stack } from '../operand-stack.ts';
import { describeType, TOP, type Type } from '../types.ts';
import { isAssignable, mergeTypes } from './merge-types.ts';
import { mergeSubroutines, type Subroutines } from './subroutines.ts';
import { WorkList } from './work-list.ts';

export interface InferredFrame extends Frame {
  subroutines: Subroutines;
}

/** What is known so far about the frame at each instruction (JVMS 4.10.2.2). */
export class InferredFrames {
  readonly changed: WorkList;
  private readonly context: MethodContext;
  private readonly frames: (InferredFrame | undefined)[];

  constructor(context: MethodContext) {
    this.context = context;
    this.frames = new Array<InferredFrame | undefined>(context.bytecode.length);
    this.changed = new WorkList(context.bytecode.length);
  }

  /** Undefined until control is known to reach the offset. A merge replaces the frame, and never changes it. */
  at(bci: number): InferredFrame | undefined {
    return this.frames[bci];
  }

  merge(target: number, incoming: InferredFrame): void {
    const { context } = this;
    context.spend(8);
    const present = this.frames[target];
    let merged = incoming;
    if (present) {
      merged = {
        stack: this.mergeStacks(present.stack, incoming.stack, target),
        locals: this.mergeLocals(present.locals, incoming.locals),
        thisUninitialized: present.thisUninitialized || incoming.thisUninitialized,
        subroutines: mergeSubroutines(context, present.subroutines, incoming.subroutines),
      };
      const sameTypes = merged.stack === present.stack && merged.locals === present.locals;
      if (
        sameTypes &&
        merged.thisUninitialized === present.thisUninitialized &&
        merged.subroutines === present.subroutines
      )
        return;
    }
    this.frames[target] = merged;
    this.changed.add(target);
  }

  /** As in HotSpot, slots are tested for assignability until one fails, and merged from there: that loads less. */
  private mergeLocals(present: Locals, incoming: Locals): Locals {
    const { owner, tree } = this.context;
    let merging = false;
    return tree.merge(present, incoming, (presentType, incomingType) => {
      merging ||= !isAssignable(owner, incomingType, presentType);
      return merging ? mergeTypes(owner, presentType, incomingType) : presentType;
    });
  }

  private mergeStacks(present: Stack, incoming: Stack, target: number): Stack {
    const { context } = this;
    if (depthOf(present) !== depthOf(incoming)) {
      context.fail(
        `Inconsistent stack height ${depthOf(incoming)} != ${depthOf(present)}`,
        `The paths to ${target} disagree.`,
      );
    }
    const pairs: [Type, Type][] = [];
    let shared = present;
    for (let other = incoming; shared && other && shared !== other; shared = shared.below, other = other.below) {
      pairs.push([shared.type, other.type]);
    }
    context.spend(4 * pairs.length);
    if (pairs.every(([presentType, incomingType]) => isAssignable(context.owner, incomingType, presentType)))
      return present;
    context.spend(pairs.length * SLOT_STEPS);
    const types = pairs.map(([presentType, incomingType]) => {
      const type = mergeTypes(context.owner, presentType, incomingType);
      if (type !== TOP) return type;
      const both = `${describeType(presentType)} and ${describeType(incomingType)}`;
      return context.fail('Mismatched stack types', `The paths to ${target} bring ${both} in the same slot.`);
    });
    return pushedAll(shared, types);
  }
}
