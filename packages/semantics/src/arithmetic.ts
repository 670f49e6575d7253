import { type Mnemonic, Opcode, OPCODES } from '@tazza/classfile';
import { and, eq, eqz, type Expr, i64, ifElse, Op, op, type Signature, sub, Type } from '@tazza/wasm';
import type { Support } from './support.ts';

/** The Wasm type of each type letter. */
export const WASM_TYPES: Readonly<Record<string, Type>> = {
  I: Type.I32,
  A: Type.I32,
  J: Type.I64,
  F: Type.F32,
  D: Type.F64,
};

/** An instruction that computes a value from its operands alone. They are constants or locals. */
export interface Arithmetic {
  /** The one Wasm instruction that does it, if there is one. */
  readonly op?: Op;
  /** True where it throws `ArithmeticException`. */
  readonly fails?: (a: Expr, b: Expr) => Expr;
  /** `frem` and `drem` call the helper `remainder`. The others need no support. */
  readonly emit: (support: Pick<Support, 'call'>, ...operands: Expr[]) => Expr;
}

const plain = (instruction: Op): Arithmetic => ({
  op: instruction,
  emit: (_, ...operands) => op(instruction, ...operands),
});
const longShift = (instruction: Op): Arithmetic => ({ emit: (_, a, b) => op(instruction, a, op(Op.I64ExtendI32U, b)) });
const intZero = (_: Expr, b: Expr): Expr => eqz(b);
const longZero = (_: Expr, b: Expr): Expr => op(Op.I64Eqz, b);

/** Any comparison with NaN is false, so the side that it should take is written as a negation. */
const compare = (greater: Op, less: Op, negated?: 'greater' | 'less'): Arithmetic => ({
  emit: (_, a, b) => {
    const side = (name: string, instruction: Op): Expr =>
      name === negated ? eqz(op(instruction, a, b)) : op(instruction, a, b);
    return sub(side('greater', greater), side('less', less));
  },
});

const BY_MNEMONIC: Partial<Record<Mnemonic, Arithmetic>> = {
  iadd: plain(Op.I32Add),
  ladd: plain(Op.I64Add),
  fadd: plain(Op.F32Add),
  dadd: plain(Op.F64Add),
  isub: plain(Op.I32Sub),
  lsub: plain(Op.I64Sub),
  fsub: plain(Op.F32Sub),
  dsub: plain(Op.F64Sub),
  imul: plain(Op.I32Mul),
  lmul: plain(Op.I64Mul),
  fmul: plain(Op.F32Mul),
  dmul: plain(Op.F64Mul),
  // Wasm traps on the one quotient that overflows; Java wraps.
  idiv: { fails: intZero, emit: (_, a, b) => ifElse(eq(b, -1), sub(0, a), op(Op.I32DivS, a, b), Type.I32) },
  ldiv: {
    fails: longZero,
    emit: (_, a, b) => ifElse(op(Op.I64Eq, b, i64(-1n)), op(Op.I64Sub, i64(0n), a), op(Op.I64DivS, a, b), Type.I64),
  },
  fdiv: plain(Op.F32Div),
  ddiv: plain(Op.F64Div),
  irem: { fails: intZero, emit: (_, a, b) => op(Op.I32RemS, a, b) },
  lrem: { fails: longZero, emit: (_, a, b) => op(Op.I64RemS, a, b) },
  // A remainder is exact, so widening the operands does not change it.
  frem: {
    emit: (support, a, b) =>
      op(Op.F32DemoteF64, support.call('remainder', op(Op.F64PromoteF32, a), op(Op.F64PromoteF32, b))),
  },
  drem: { emit: (support, a, b) => support.call('remainder', a, b) },
  ineg: { emit: (_, a) => sub(0, a) },
  lneg: { emit: (_, a) => op(Op.I64Sub, i64(0n), a) },
  fneg: plain(Op.F32Neg),
  dneg: plain(Op.F64Neg),
  ishl: plain(Op.I32Shl),
  lshl: longShift(Op.I64Shl),
  ishr: plain(Op.I32ShrS),
  lshr: longShift(Op.I64ShrS),
  iushr: plain(Op.I32ShrU),
  lushr: longShift(Op.I64ShrU),
  iand: plain(Op.I32And),
  land: plain(Op.I64And),
  ior: plain(Op.I32Or),
  lor: plain(Op.I64Or),
  ixor: plain(Op.I32Xor),
  lxor: plain(Op.I64Xor),
  i2l: plain(Op.I64ExtendI32S),
  i2f: plain(Op.F32ConvertI32S),
  i2d: plain(Op.F64ConvertI32S),
  l2i: plain(Op.I32WrapI64),
  l2f: plain(Op.F32ConvertI64S),
  l2d: plain(Op.F64ConvertI64S),
  f2i: plain(Op.I32TruncSatF32S),
  f2l: plain(Op.I64TruncSatF32S),
  f2d: plain(Op.F64PromoteF32),
  d2i: plain(Op.I32TruncSatF64S),
  d2l: plain(Op.I64TruncSatF64S),
  d2f: plain(Op.F32DemoteF64),
  i2b: plain(Op.I32Extend8S),
  i2c: { emit: (_, a) => and(a, 0xffff) },
  i2s: plain(Op.I32Extend16S),
  lcmp: compare(Op.I64GtS, Op.I64LtS),
  fcmpl: compare(Op.F32Gt, Op.F32Ge, 'less'),
  fcmpg: compare(Op.F32Le, Op.F32Lt, 'greater'),
  dcmpl: compare(Op.F64Gt, Op.F64Ge, 'less'),
  dcmpg: compare(Op.F64Le, Op.F64Lt, 'greater'),
};

/** The arithmetic, conversion and comparison instructions (JVMS 2.11.3, 2.11.4), by opcode. */
export const ARITHMETIC: ReadonlyMap<number, Arithmetic> = new Map(
  Object.entries(BY_MNEMONIC).map(([mnemonic, arithmetic]) => [Opcode[mnemonic as Mnemonic], arithmetic]),
);

/** One of {@link ARITHMETIC} by its name, with the types of its operands and its result. */
export function arithmeticOf(mnemonic: string): Arithmetic & { readonly signature: Signature } {
  const opcode = Opcode[mnemonic as Mnemonic];
  const arithmetic = ARITHMETIC.get(opcode);
  if (!arithmetic)
    throw new TypeError(
      `expected an arithmetic, conversion or comparison instruction, such as 'idiv', not ${String(mnemonic)}`,
    );
  const { pops, pushes } = OPCODES[opcode];
  const [params, [result]] = [pops, pushes].map((letters) =>
    Array.from(letters as string, (letter) => WASM_TYPES[letter]),
  );
  return { ...arithmetic, signature: { params, result } };
}

/** The comparisons of conditional branches, in the order of their opcodes. */
export const CONDITIONS = [Op.I32Eq, Op.I32Ne, Op.I32LtS, Op.I32GeS, Op.I32GtS, Op.I32LeS] as const;

/** Which of the {@link CONDITIONS} a conditional branch tests, and whether against zero or a second operand. */
export function conditionOf(opcode: number): { index: number; isBinary: boolean } | undefined {
  if (opcode === Opcode.ifnull || opcode === Opcode.ifnonnull)
    return { index: opcode - Opcode.ifnull, isBinary: false };
  if (opcode < Opcode.ifeq || opcode > Opcode.if_acmpne) return undefined;
  return { index: (opcode - Opcode.ifeq) % CONDITIONS.length, isBinary: opcode >= Opcode.if_icmpeq };
}
