import { Header } from '@tazza/heap-gc';
import { ARITHMETIC } from '@tazza/semantics';
import { Opcode } from '@tazza/classfile';
import { Op, Type } from '@tazza/wasm';
import { Kind, type Lowering, type Node } from './ir.ts';
import type { Simplifier } from './simplifier.ts';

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
  return node.isIntConstant && node.value === 0;
}

/** `comparison < 0`, or with `isGreater`, `comparison > 0`. */
function foldOrder(s: Simplifier, comparison: Node, isGreater: boolean): Node | undefined {
  const ops = COMPARISONS.get(comparison.lower);
  if (!ops) return undefined;
  const [a, b] = isGreater ? comparison.inputs.toReversed() : comparison.inputs;
  return ops.le !== undefined && ops.nanIsLess !== isGreater ? s.not(s.int(ops.le, b, a)) : s.int(ops.lt, a, b);
}

function foldEquality(s: Simplifier, a: Node, b: Node): Node | undefined {
  if (a === b) return s.graph.int(1);
  if (isZero(b)) return s.not(a);
  const isIdentified = (node: Node): boolean => node.kind === Kind.Object || node.kind === Kind.New;
  return isIdentified(a) && isIdentified(b) ? s.graph.int(0) : undefined;
}

function foldOperation(s: Simplifier, node: Node): Node | undefined {
  const { graph } = s;
  const { op, inputs } = node;
  if (COMMUTATIVE.has(op) && inputs[0].kind === Kind.Constant) inputs.reverse();
  const a = inputs[0];
  const b = inputs[inputs.length - 1];
  if (a.kind === Kind.Constant && b.kind === Kind.Constant) {
    const result = INT_FOLDS[op]?.(a.value, b.value) ?? LONG_FOLDS[op]?.(a.wide, b.wide);
    if (result !== undefined)
      return node.type === Type.I64 ? graph.constant(Type.I64, result as bigint) : graph.int(Number(result));
    if (op === Op.I64ExtendI32S) return graph.constant(Type.I64, BigInt(a.value));
  }
  if (IGNORES_ZERO.has(op) && isZero(b)) return a;
  switch (op) {
    case Op.I32Sub:
      return b.isIntConstant ? s.int(Op.I32Add, a, graph.int(-b.value)) : undefined;
    case Op.I32Add:
      if (!b.isIntConstant || !a.is(Op.I32Add) || !a.inputs[1].isIntConstant) return undefined;
      return s.int(Op.I32Add, a.inputs[0], graph.int(a.inputs[1].value + b.value));
    case Op.I32Eq:
      return foldEquality(s, a, b);
    case Op.I32Eqz: {
      const truth = s.truthOf(a);
      if (truth !== undefined) return graph.int(Number(!truth));
      const ops = COMPARISONS.get(a.lower);
      return ops && s.int(ops.eq, a.inputs[0], a.inputs[1]);
    }
    case Op.I32LtS:
      if (a === b || (isZero(b) && isLength(a))) return graph.int(0);
      return isZero(b) ? foldOrder(s, a, false) : isZero(a) ? foldOrder(s, b, true) : undefined;
    case Op.I32WrapI64:
      return a.is(Op.I64ExtendI32S) ? a.inputs[0] : undefined;
    default:
      return undefined;
  }
}

function isHeaderLoad(node: Node, offset: number): boolean {
  return node.kind === Kind.Load && node.alias === undefined && node.value === offset;
}

export function isLength(node: Node): boolean {
  return isHeaderLoad(node, Header.length);
}

export function isClassWord(node: Node): boolean {
  return isHeaderLoad(node, Header.shape);
}

function foldTypeTest(s: Simplifier, { inputs: [object], target, value: ifNull }: Node): Node | undefined {
  const { graph } = s;
  const isNonNull = s.truthOf(object);
  if (isNonNull === false) return graph.int(ifNull);
  if (target && s.isSubtype(object, target)) return ifNull === 1 ? graph.int(1) : s.not(s.not(object));
  if (!s.exactClassOf(object)) return undefined;
  return ifNull === 1 ? s.not(object) : graph.int(0);
}

/** A simpler node with the same value, if there is one. */
export function fold(s: Simplifier, node: Node): Node | undefined {
  if (node.kind === Kind.Operation) return foldOperation(s, node);
  if (node.kind === Kind.InstanceOf) return foldTypeTest(s, node);
  if (isLength(node)) return node.inputs[0].length;
  if (!isClassWord(node) || s.truthOf(node.inputs[0]) !== true) return undefined;
  const type = s.exactClassOf(node.inputs[0]);
  return type && s.classConstant(type);
}
