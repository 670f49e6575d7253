// What passes ask of a node of any kind.
import { Header } from '@tazza/heap-gc';
import { type Op, Type } from '@tazza/wasm';
import type { Constant, Exit, FrameState, Lowering, Node, Operation } from './ir.ts';

const LONGEST_REMOVABLE_ARRAY = 64;

/** Ends a switch over the kinds of node, which then does not compile if it leaves one out. */
export function unknownKind(node: never): never {
  throw new TypeError(`unknown kind of node: ${(node as Node).kind}`);
}

/** What now stands for a node. */
export function actual(node: Node): Node {
  let current = node;
  while (current.replacement) current = current.replacement;
  return current;
}

export function isIntConstant(node: Node): node is Constant & { type: typeof Type.I32 } {
  return node.kind === 'constant' && node.type === Type.I32;
}

export function isOp<O extends Op>(node: Node, op: O): node is Operation & { op: O } {
  return node.kind === 'operation' && node.op === op;
}

export function isWide({ type }: Node): boolean {
  return type === Type.I64 || type === Type.F64;
}

/** Undefined unless it is a macro. */
export function loweringOf(node: Node): Lowering | undefined {
  return node.kind === 'macro' ? node.lower : undefined;
}

function isHeaderLoad(node: Node, offset: number): boolean {
  return node.kind === 'load' && node.alias === undefined && node.offset === offset;
}

export function isLength(node: Node): boolean {
  return isHeaderLoad(node, Header.length);
}

export function isClassWord(node: Node): boolean {
  return isHeaderLoad(node, Header.shape);
}

/** The length of a constant or new array. */
export function knownLength(array: Node): Node | undefined {
  return array.kind === 'object' ? array.length : array.kind === 'allocation' ? array.inputs.at(2) : undefined;
}

/** The object whose type or length a value comes from. */
export function subjectOf(node: Node): Node | undefined {
  const { kind } = node;
  if (kind === 'operation') return node.subject;
  return kind === 'instanceOf' || (kind === 'load' && node.alias === undefined) ? node.inputs[0] : undefined;
}

/** Whether it may go if nothing uses its value. */
export function isRemovable(node: Node): boolean {
  switch (node.kind) {
    case 'operation':
    case 'load':
    case 'instanceOf':
    case 'phi':
    case 'constant':
    case 'object':
    case 'parameter':
      return true;
    case 'guard':
    case 'store':
    case 'call':
      return false;
    case 'macro':
      return (node.effect === 'pure' || node.effect === 'reads') && !node.exit;
    case 'allocation': {
      // Programs ask for a large array to see whether it fits. As on HotSpot, only a small one may go.
      const length = knownLength(node);
      return !length || (isIntConstant(length) && length.value <= LONGEST_REMOVABLE_ARRAY);
    }
    default:
      return unknownKind(node);
  }
}

/** Visits the ways in which a node can leave compiled code. */
export function forEachExit(node: Node, visit: (exit: Exit) => void): void {
  switch (node.kind) {
    case 'operation':
    case 'load':
      return;
    case 'guard':
    case 'call':
    case 'allocation':
      return visit(node.exit);
    case 'macro':
      if (node.exit) visit(node.exit);
      if (node.memoryExit) visit(node.memoryExit);
      return;
    case 'store':
    case 'instanceOf':
    case 'phi':
    case 'constant':
    case 'object':
    case 'parameter':
      return;
    default:
      return unknownKind(node);
  }
}

/** Visits the values that an exit needs, updating each to what now stands for it. It skips the states that `skip` says. */
export function forEachExitValue(exit: Exit, visit: (node: Node) => void, skip?: (state: FrameState) => boolean): void {
  for (let state: FrameState | undefined = exit.state; state && !skip?.(state); state = state.caller) {
    const { slots } = state;
    for (let i = 0; i < slots.length; i++) {
      const node = slots[i];
      if (node) visit((slots[i] = actual(node)));
    }
  }
  exit.locks?.forEach((object, index, locks) => visit((locks[index] = actual(object))));
  if (!exit.virtuals) return;
  for (const fields of exit.virtuals.values()) {
    for (const [field, node] of fields) {
      fields.set(field, actual(node));
      visit(actual(node));
    }
  }
}
