import { Op } from '@tazza/wasm';
import { actual, type Block, Kind, type Loop, type Node } from '../graph/ir.ts';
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
      next.is(Op.I32Add) && actual(next.inputs[0]) === variable && next.inputs[1].isIntConstant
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
  const isVariable = (node: Node): boolean => node.kind === Kind.Phi && node.block === loop.header;
  const [variable, limit] = isVariable(a) ? [a, b] : [b, a];
  if (!isVariable(variable) || !isInvariant(limit, loop)) return undefined;
  const step = stepOf(variable);
  const isBelowLimit = (variable === a) === truth;
  if (step === undefined || step > 0 !== isBelowLimit) return undefined;
  if (!loop.header.predecessors.slice(1).every((latch) => body.dominates(latch))) return undefined;
  return { loop, variable, step, limit, isInclusive: !truth, body };
}

/** Splits an index into the loop's variable and an offset that the loop does not change. */
export function offsetFromVariable({ loop, variable }: CountedLoop, index: Node, zero: Node): Node | undefined {
  if (index === variable) return zero;
  if (!index.is(Op.I32Add)) return undefined;
  const [a, b] = index.inputs;
  const offset = a === variable ? b : b === variable ? a : undefined;
  return offset && isInvariant(offset, loop) ? offset : undefined;
}
