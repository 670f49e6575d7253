import { Op } from '@tazza/wasm';
import type { Block, Loop, Node } from '../graph/ir.ts';
import { actual, isIntConstant, isOp } from '../graph/nodes.ts';
import { isInvariant } from './structure.ts';

/** A loop whose variable moves by a constant step towards a limit that the loop does not change. */
export interface CountedLoop {
  readonly loop: Loop;
  readonly variable: Node;
  readonly step: number;
  readonly limit: Node;
  /** Whether the body runs with the variable equal to the limit. */
  readonly isInclusive: boolean;
  /** The variable is within the limit in the blocks that this dominates, which include every latch. */
  readonly body: Block;
}

function stepOf(variable: Node): number | undefined {
  const steps = variable.inputs
    .slice(1)
    .map(actual)
    .map((next) =>
      isOp(next, Op.I32Add) && actual(next.inputs[0]) === variable && isIntConstant(next.inputs[1])
        ? next.inputs[1].value
        : 0,
    );
  return steps[0] !== 0 && steps.every((step) => step === steps[0]) ? steps[0] : undefined;
}

/** Recognizes the test of a counted loop in `a < b` having that truth from `body` on. */
export function asCountedLoop(
  loop: Loop,
  { inputs: [a, b] }: Node,
  truth: boolean,
  body: Block,
): CountedLoop | undefined {
  const isVariable = (node: Node): boolean => node.kind === 'phi' && node.block === loop.header;
  const [variable, limit] = isVariable(a) ? [a, b] : [b, a];
  if (!isVariable(variable) || !isInvariant(limit, loop)) return undefined;
  const step = stepOf(variable);
  const isBelowLimit = (variable === a) === truth;
  if (step === undefined || step > 0 !== isBelowLimit) return undefined;
  if (!loop.header.predecessors.slice(1).every((latch) => body.dominates(latch))) return undefined;
  return { loop, variable, step, limit, isInclusive: !truth, body };
}

/** `scale` times a loop's variable, plus multiples of values that the loop does not change. It wraps as an int does. */
export interface Affine {
  readonly scale: number;
  readonly terms: readonly (readonly [Node, factor: number])[];
}

const DEEPEST_INDEX = 6;

function times({ scale, terms }: Affine, by: number): Affine {
  return { scale: Math.imul(scale, by), terms: terms.map(([node, factor]) => [node, Math.imul(factor, by)]) };
}

export function asAffine(counted: CountedLoop, index: Node, depth = 0): Affine | undefined {
  if (index === counted.variable) return { scale: 1, terms: [] };
  if (isInvariant(index, counted.loop)) return { scale: 0, terms: [[index, 1]] };
  if (index.kind !== 'operation' || index.inputs.length !== 2 || depth === DEEPEST_INDEX) return undefined;
  const [left, right] = index.inputs;
  const a = asAffine(counted, left, depth + 1);
  if (!a) return undefined;
  if (isOp(index, Op.I32Mul) && isIntConstant(right)) return times(a, right.value);
  if (isOp(index, Op.I32Shl) && isIntConstant(right)) return times(a, 1 << right.value);
  const other = isOp(index, Op.I32Add) || isOp(index, Op.I32Sub) ? asAffine(counted, right, depth + 1) : undefined;
  const b = other && isOp(index, Op.I32Sub) ? times(other, -1) : other;
  return b && { scale: (a.scale + b.scale) | 0, terms: [...a.terms, ...b.terms] };
}
