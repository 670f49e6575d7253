import type { JavaClass } from '@tazza/loader';
import { ARITHMETIC } from '@tazza/semantics';
import { Opcode } from '@tazza/classfile';
import { Op, Type } from '@tazza/wasm';
import type { Graph } from './graph.ts';
import type { InstanceOf, Lowering, Node, Operation } from './ir.ts';
import { isClassWord, isIntConstant, isLength, isOp, knownLength, loweringOf } from './nodes.ts';

/** What folding needs of the place where a node is being added. */
export interface FoldingContext {
  readonly graph: Graph;
  /** Adds an operation whose result is an i32, or finds a node that has its value. */
  int(op: Op, ...inputs: Node[]): Node;
  not(value: Node): Node;
  classConstant(type: JavaClass): Node;
  truthOf(node: Node): boolean | undefined;
  exactClassOf(node: Node): JavaClass | undefined;
  isSubtype(node: Node, target: JavaClass): boolean;
}

const INT_FOLDS: Partial<Record<Op, (a: number, b: number) => number | boolean>> = {
  [Op.I32Add]: (a, b) => a + b,
  [Op.I32Sub]: (a, b) => a - b,
  [Op.I32Mul]: Math.imul,
  [Op.I32And]: (a, b) => a & b,
  [Op.I32Or]: (a, b) => a | b,
  [Op.I32Xor]: (a, b) => a ^ b,
  [Op.I32Shl]: (a, b) => a << b,
  [Op.I32ShrS]: (a, b) => a >> b,
  [Op.I32ShrU]: (a, b) => a >>> b,
  [Op.I32Eq]: (a, b) => a === b,
  [Op.I32LtS]: (a, b) => a < b,
  [Op.I32LtU]: (a, b) => a >>> 0 < b >>> 0,
  [Op.I32Eqz]: (a) => a === 0,
  [Op.I32Extend8S]: (a) => (a << 24) >> 24,
  [Op.I32Extend16S]: (a) => (a << 16) >> 16,
};

const LONG_FOLDS: Partial<Record<Op, (a: bigint, b: bigint) => bigint | boolean>> = {
  [Op.I64Add]: (a, b) => a + b,
  [Op.I64Sub]: (a, b) => a - b,
  [Op.I64Mul]: (a, b) => a * b,
  [Op.I64And]: (a, b) => a & b,
  [Op.I64Eq]: (a, b) => a === b,
  [Op.I64LtS]: (a, b) => a < b,
  [Op.I32WrapI64]: (a) => BigInt.asIntN(32, a),
};

const COMMUTATIVE = new Set<Op>([Op.I32Add, Op.I32Mul, Op.I32And, Op.I32Or, Op.I32Xor, Op.I32Eq]);
const IGNORES_ZERO = new Set<Op>([Op.I32Add, Op.I32Or, Op.I32Xor, Op.I32Shl, Op.I32ShrS, Op.I32ShrU]);

/** For each three-way comparison: the tests for equal and less, and for less or equal where NaN counts as less. */
const COMPARISONS = new Map<Lowering | undefined, { eq: Op; lt: Op; le?: Op; nanIsLess?: boolean }>([
  [ARITHMETIC.get(Opcode.lcmp)?.emit, { eq: Op.I64Eq, lt: Op.I64LtS }],
  [ARITHMETIC.get(Opcode.fcmpl)?.emit, { eq: Op.F32Eq, lt: Op.F32Lt, le: Op.F32Le, nanIsLess: true }],
  [ARITHMETIC.get(Opcode.fcmpg)?.emit, { eq: Op.F32Eq, lt: Op.F32Lt, le: Op.F32Le, nanIsLess: false }],
  [ARITHMETIC.get(Opcode.dcmpl)?.emit, { eq: Op.F64Eq, lt: Op.F64Lt, le: Op.F64Le, nanIsLess: true }],
  [ARITHMETIC.get(Opcode.dcmpg)?.emit, { eq: Op.F64Eq, lt: Op.F64Lt, le: Op.F64Le, nanIsLess: false }],
]);

function isZero(node: Node): boolean {
  return isIntConstant(node) && node.value === 0;
}

/** `comparison < 0`, or with `isGreater`, `comparison > 0`. */
function foldOrder(s: FoldingContext, comparison: Node, isGreater: boolean): Node | undefined {
  const ops = COMPARISONS.get(loweringOf(comparison));
  if (!ops) return undefined;
  const [a, b] = isGreater ? comparison.inputs.toReversed() : comparison.inputs;
  return ops.le !== undefined && ops.nanIsLess !== isGreater ? s.not(s.int(ops.le, b, a)) : s.int(ops.lt, a, b);
}

function foldEquality(s: FoldingContext, a: Node, b: Node): Node | undefined {
  if (a === b) return s.graph.int(1);
  if (isZero(b)) return s.not(a);
  const isIdentified = (node: Node): boolean =>
    node.kind === 'object' || (node.kind === 'allocation' && !node.javaClass.isArray);
  return isIdentified(a) && isIdentified(b) ? s.graph.int(0) : undefined;
}

function foldOperation(s: FoldingContext, node: Operation): Node | undefined {
  const { graph } = s;
  const { op, inputs } = node;
  if (COMMUTATIVE.has(op) && inputs[0].kind === 'constant') inputs.reverse();
  const a = inputs[0];
  const b = inputs[inputs.length - 1];
  if (a.kind === 'constant' && b.kind === 'constant') {
    const result = INT_FOLDS[op]?.(a.value, b.value) ?? LONG_FOLDS[op]?.(a.wide, b.wide);
    if (result !== undefined)
      return node.type === Type.I64 ? graph.constant(Type.I64, result as bigint) : graph.int(Number(result));
    if (op === Op.I64ExtendI32S) return graph.constant(Type.I64, BigInt(a.value));
  }
  if (IGNORES_ZERO.has(op) && isZero(b)) return a;
  switch (op) {
    case Op.I32Sub:
      return isIntConstant(b) ? s.int(Op.I32Add, a, graph.int(-b.value)) : undefined;
    case Op.I32Add:
      if (!isIntConstant(b) || !isOp(a, Op.I32Add) || !isIntConstant(a.inputs[1])) return undefined;
      return s.int(Op.I32Add, a.inputs[0], graph.int(a.inputs[1].value + b.value));
    case Op.I32Eq:
      return foldEquality(s, a, b);
    case Op.I32Eqz: {
      const truth = s.truthOf(a);
      if (truth !== undefined) return graph.int(Number(!truth));
      const ops = COMPARISONS.get(loweringOf(a));
      return ops && s.int(ops.eq, a.inputs[0], a.inputs[1]);
    }
    case Op.I32LtS:
      if (a === b || (isZero(b) && isLength(a))) return graph.int(0);
      return isZero(b) ? foldOrder(s, a, false) : isZero(a) ? foldOrder(s, b, true) : undefined;
    case Op.I32WrapI64:
      return isOp(a, Op.I64ExtendI32S) ? a.inputs[0] : undefined;
    default:
      return undefined;
  }
}

function foldTypeTest(s: FoldingContext, { inputs: [object], target, ifNull }: InstanceOf): Node | undefined {
  const { graph } = s;
  const isNonNull = s.truthOf(object);
  if (isNonNull === false) return graph.int(ifNull);
  if (s.isSubtype(object, target)) return ifNull === 1 ? graph.int(1) : s.not(s.not(object));
  if (!s.exactClassOf(object)) return undefined;
  return ifNull === 1 ? s.not(object) : graph.int(0);
}

/** A simpler node with the same value, if there is one. */
export function fold(s: FoldingContext, node: Node): Node | undefined {
  if (node.kind === 'operation') return foldOperation(s, node);
  if (node.kind === 'instanceOf') return foldTypeTest(s, node);
  if (isLength(node)) return knownLength(node.inputs[0]);
  if (!isClassWord(node) || s.truthOf(node.inputs[0]) !== true) return undefined;
  const type = s.exactClassOf(node.inputs[0]);
  return type && s.classConstant(type);
}
