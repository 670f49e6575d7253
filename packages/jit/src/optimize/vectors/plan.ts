// Finds the loops whose iterations can run side by side.
import { STORAGE } from '@tazza/semantics';
import { Op } from '@tazza/wasm';
import type { Graph } from '../../graph/graph.ts';
import type { Load, Loop, Lowering, Macro, Node, Operation, Phi, Store } from '../../graph/ir.ts';
import { isOp, isRemovable } from '../../graph/nodes.ts';
import { Tuning } from '../../tuning.ts';
import { type Affine, asAffine, asCountedLoop, type CountedLoop } from '../counted-loops.ts';
import { isInvariant } from '../structure.ts';
import { type Layout, NARROW, operationOf, WIDE } from './operations.ts';

/** A variable that gathers a value from each iteration, in an order that does not matter. */
export interface Reduction {
  readonly phi: Phi;
  /** The last of the nodes that take a value in. They all do the same. */
  readonly step: Operation | Macro;
}

export interface Plan {
  readonly counted: CountedLoop;
  readonly layout: Layout;
  /** What an iteration does, in order, but for working out its indexes. */
  readonly steps: readonly Node[];
  /** For each load and store, in order. The scale is 1, or 0 for a load of one element. */
  readonly indexes: ReadonlyMap<Load | Store, Affine>;
  readonly reduction: Reduction | undefined;
}

/** Sums of floats are missing: their order shows in the result (JLS 15.7.3). */
const REDUCTIONS = new Set<Op | Lowering | undefined>([
  ...[Op.I32Add, Op.I32And, Op.I32Or, Op.I32Xor, Op.I32x4MinS, Op.I32x4MaxS],
  ...[Op.I64Add, Op.I64And, Op.I64Or, Op.I64Xor],
]);

/** A loop that counts up by one, and whose header does nothing but test. */
function asSimpleLoop(loop: Loop): CountedLoop | undefined {
  const { terminator, successors, nodes, frequency } = loop.header;
  if (loop.poll || terminator.kind !== 'branch') return undefined;
  if (frequency < loop.preheader.frequency * Tuning.vectorIterations) return undefined;
  const isNegated = isOp(terminator.value, Op.I32Eqz);
  const test = isNegated ? terminator.value.inputs[0] : terminator.value;
  if (!isOp(test, Op.I32LtS) || nodes.some((node) => node !== test && node !== terminator.value)) return undefined;
  const side = successors.findIndex((block) => block.index === loop.header.index + 1 && loop.contains(block));
  if (side < 0 || loop.contains(successors[1 - side])) return undefined;
  const counted = asCountedLoop(loop, test, (side === 0) !== isNegated, successors[side]);
  return counted?.step === 1 ? counted : undefined;
}

function isPlain(node: Node): boolean {
  if (node.kind === 'allocation' || (node.kind === 'macro' && node.memoryExit)) return false;
  return node.kind === 'store' || isRemovable(node);
}

export function isAccess(node: Node): node is Load | Store {
  return node.kind === 'load' || node.kind === 'store';
}

/** The nodes of an iteration, if it has no branch and cannot leave. */
function straightBody({ blocks }: Graph, { header, last }: Loop): Node[] | undefined {
  const body = blocks.slice(header.index + 1, last + 1);
  const goesOn = body.every(
    ({ terminator, successors, phis }, i) =>
      terminator.kind === 'goto' && phis.length === 0 && successors[0] === (body[i + 1] ?? header),
  );
  const nodes = body.flatMap((block) => block.nodes);
  return goesOn && nodes.length <= Tuning.vectorNodes && nodes.every(isPlain) ? nodes : undefined;
}

/** The phi and each partial result must have one use, which is the next. */
function asReduction(phi: Phi, nodes: readonly Node[]): Reduction | undefined {
  const result = phi.inputs[1];
  const operation = operationOf(result);
  if (!operation || !REDUCTIONS.has(operation)) return undefined;
  for (let partial: Node = phi; ;) {
    const users: Node[] = nodes.flatMap((node) => node.inputs.flatMap((input) => (input === partial ? node : [])));
    if (partial === result) return users.length === 0 ? { phi, step: result as Operation | Macro } : undefined;
    if (users.length !== 1 || operationOf(users[0]) !== operation) return undefined;
    [partial] = users;
  }
}

/** The operands that are vectors, or that a vector is shifted by. */
export function operandsOf({ kind, inputs }: Node): Node[] {
  return kind === 'load' ? [] : kind === 'store' ? inputs.slice(2) : inputs;
}

function stepsOf(nodes: readonly Node[], reduction: Reduction | undefined): Node[] {
  const needed = new Set([reduction?.phi.inputs[1], ...nodes.filter(({ kind }) => kind === 'store')]);
  for (const node of nodes.toReversed()) if (needed.has(node)) for (const input of operandsOf(node)) needed.add(input);
  return nodes.filter((node) => needed.has(node));
}

function indexOf(counted: CountedLoop, { kind, inputs, alias, storage }: Load | Store): Affine | undefined {
  if (alias !== storage || storage === STORAGE.A || inputs.length !== (kind === 'load' ? 2 : 3)) return undefined;
  const index = isInvariant(inputs[0], counted.loop) ? asAffine(counted, inputs[1]) : undefined;
  return index?.scale === 1 || (index?.scale === 0 && kind === 'load') ? index : undefined;
}

export function planVectors(graph: Graph, loop: Loop): Plan | undefined {
  const counted = asSimpleLoop(loop);
  const nodes = counted && straightBody(graph, loop);
  if (!counted || !nodes) return undefined;
  const others = loop.header.phis.filter((phi) => phi !== counted.variable);
  const reduction = others.length === 1 ? asReduction(others[0], nodes) : undefined;
  if (others.length > 0 && !reduction) return undefined;
  const steps = stepsOf(nodes, reduction);
  const indexes = new Map<Load | Store, Affine>();
  for (const node of steps.filter(isAccess)) {
    const index = indexOf(counted, node);
    if (!index) return undefined;
    indexes.set(node, index);
  }
  const operands = steps.flatMap(operandsOf);
  if (steps.length === 0 || operands.some((node) => loop.header.nodes.includes(node))) return undefined;

  const suits = (layout: Layout): boolean =>
    steps.every((node) => {
      const rule = layout.ruleFor(node);
      return isAccess(node) || (rule && (!rule.takesCount || isInvariant(node.inputs[1], loop)));
    });
  const [shift, ...otherShifts] = new Set(Array.from(indexes.keys(), ({ storage }) => storage.shift));
  const mayBeNarrow = !reduction && otherShifts.length === 0 && !operands.includes(counted.variable);
  const layout = [mayBeNarrow ? NARROW.at(shift) : undefined, WIDE].find((one) => one && suits(one));
  return layout && { counted, layout, steps, indexes, reduction };
}
