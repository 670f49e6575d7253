import { NODE_STEPS, type Budget } from './budget.ts';
import { isUninitialized, TOP, type Type } from './types.ts';

const BITS = 4;
const WIDTH = 1 << BITS;
const MASK = WIDTH - 1;

/**
 * The immutable types of a frame's local variables, as a tree of 16-way nodes in which undefined stands for all
 * `top`. Most methods need one leaf. In one with 65535 locals, frames share every node that they do not change, and
 * comparing two frames skips what they share.
 */
export type Locals = LocalsNode | undefined;

export class LocalsNode {
  /** Types in a leaf, and `Locals` above. */
  readonly items: readonly (Type | Locals)[];
  readonly hasUninitialized: boolean;
  /** The last node merged into this one and the result, which spare repeating that for each branch. */
  mergedWith: Locals | null = null;
  merged: Locals = undefined;

  constructor(items: readonly (Type | Locals)[]) {
    this.items = items;
    this.hasUninitialized = items.some(holdsUninitialized);
  }
}

function holdsUninitialized(item: Type | Locals): boolean {
  return typeof item === 'object' ? item.hasUninitialized : item !== undefined && isUninitialized(item);
}

/** Gives the type for a slot, from the one it has and a different one that arrives. */
export type MergeTypes = (present: Type, incoming: Type, slot: number) => Type;

/** The operations on the `Locals` of one method. Each returns the very node it was given if nothing changes. */
export class LocalsTree {
  private readonly budget: Budget;
  private readonly rootShift: number;
  private readonly width: number;

  constructor(maxLocals: number, budget: Budget) {
    let shift = 0;
    while (maxLocals > WIDTH << shift) shift += BITS;
    this.budget = budget;
    this.rootShift = shift;
    this.width = Math.min(maxLocals, WIDTH);
  }

  from(types: readonly Type[], shift = this.rootShift, first = 0): Locals {
    if (first >= types.length) return undefined;
    const items: (Type | Locals)[] = [];
    for (let i = 0; i < this.width; i++) {
      items.push(shift === 0 ? (types[first + i] ?? TOP) : this.from(types, shift - BITS, first + (i << shift)));
    }
    return this.node(items);
  }

  get(locals: Locals, slot: number): Type {
    let node = locals;
    for (let shift = this.rootShift; shift > 0; shift -= BITS) node = child(node, (slot >> shift) & MASK);
    return leafType(node, slot & MASK);
  }

  set(locals: Locals, slot: number, type: Type): Locals {
    return this.get(locals, slot) === type ? locals : this.copyWith(locals, slot, type, this.rootShift);
  }

  /** Merges slot by slot, in ascending order. A slot that is `top` stays so, and `mergeTypes` is not asked. */
  merge(present: Locals, incoming: Locals, mergeTypes: MergeTypes, shift = this.rootShift, first = 0): Locals {
    if (present === incoming || present === undefined) return present;
    if (present.mergedWith === incoming) return present.merged;
    this.budget.spend(this.width);
    let items: (Type | Locals)[] | undefined;
    for (let i = 0; i < this.width; i++) {
      let item = present.items[i];
      if (shift > 0)
        item = this.merge(item as Locals, child(incoming, i), mergeTypes, shift - BITS, first + (i << shift));
      else if (item !== TOP && item !== leafType(incoming, i))
        item = mergeTypes(item as Type, leafType(incoming, i), first + i);
      if (item !== present.items[i]) (items ??= present.items.slice())[i] = item;
    }
    present.mergedWith = incoming;
    return (present.merged = items ? this.node(items) : present);
  }

  /** Takes the slots that are not `top` in `chosen` from `over`, and the rest from `base`. */
  overlay(base: Locals, over: Locals, chosen: Locals, shift = this.rootShift): Locals {
    if (base === over || chosen === undefined) return base;
    return this.rebuild(base, shift, (i) => {
      if (shift > 0) return this.overlay(child(base, i), child(over, i), child(chosen, i), shift - BITS);
      return leafType(chosen.items[i] === TOP ? base : over, i);
    });
  }

  /** Replaces each uninitialized type. */
  mapUninitialized(
    locals: Locals,
    replace: (type: Type, slot: number) => Type,
    shift = this.rootShift,
    first = 0,
  ): Locals {
    if (!locals?.hasUninitialized) return locals;
    return this.rebuild(locals, shift, (i) => {
      if (shift > 0) return this.mapUninitialized(child(locals, i), replace, shift - BITS, first + (i << shift));
      const type = leafType(locals, i);
      return isUninitialized(type) ? replace(type, first + i) : type;
    });
  }

  private rebuild(node: Locals, shift: number, itemAt: (index: number) => Type | Locals): Locals {
    this.budget.spend(this.width);
    let items: (Type | Locals)[] | undefined;
    for (let i = 0; i < this.width; i++) {
      const item = itemAt(i);
      if (item !== (shift > 0 ? child(node, i) : leafType(node, i))) (items ??= this.copyItems(node, shift))[i] = item;
    }
    return items ? this.node(items) : node;
  }

  private copyWith(node: Locals, slot: number, type: Type, shift: number): Locals {
    const items = this.copyItems(node, shift);
    const index = (slot >> shift) & MASK;
    items[index] = shift === 0 ? type : this.copyWith(child(node, index), slot, type, shift - BITS);
    return this.node(items);
  }

  private copyItems(node: Locals, shift: number): (Type | Locals)[] {
    return node ? node.items.slice() : new Array<Type | Locals>(this.width).fill(shift === 0 ? TOP : undefined);
  }

  private node(items: readonly (Type | Locals)[]): LocalsNode {
    this.budget.spend(NODE_STEPS);
    return new LocalsNode(items);
  }
}

function child(node: Locals, index: number): Locals {
  return node?.items[index] as Locals;
}

function leafType(leaf: Locals, index: number): Type {
  return leaf === undefined ? TOP : (leaf.items[index] as Type);
}
