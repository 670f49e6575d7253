// Arithmetic on pixels, written once and generated twice: for four pixels at a time in SIMD, and for one.
import { type Code, type Expr, lane, type Local, Op, op, select, Type, v128, when, withLane } from '@tazza/wasm';

/** A 32-bit integer for each pixel. A number is known at generation, and is folded where that saves code. */
export type Value = number | Local;

const LANES = [0, 1, 2, 3];

/** Each method writes its instructions at once, and gives the local that holds the result. */
export class Lanes {
  readonly code: Code;
  readonly isVector: boolean;

  constructor(code: Code, isVector: boolean) {
    this.code = code;
    this.isVector = isVector;
  }

  expr(value: Value): Expr {
    return this.isVector && typeof value === 'number' ? v128(value, value, value, value) : value;
  }

  keep(expr: Expr): Local {
    const local = this.code.local(this.isVector ? Type.V128 : Type.I32);
    this.code.emit(expr).set(local);
    return local;
  }

  /** The same `i32` for every pixel. */
  uniform(scalar: Expr): Local {
    return this.keep(this.isVector ? op(Op.I32x4Splat, scalar) : scalar);
  }

  /** `first` for the first pixel, and `step` more for each next one. */
  ramp(first: Expr, step: Local): Value {
    const start = this.uniform(first);
    return this.isVector ? this.add(start, this.mul(this.uniform(step), this.keep(v128(0, 1, 2, 3)))) : start;
  }

  /** Does for each pixel what SIMD cannot, such as a load from a table. */
  each(value: Value, scalar: (value: Expr) => Expr): Local {
    if (!this.isVector) return this.keep(scalar(value));
    const [first, ...rest] = LANES.map((index) => scalar(lane(this.expr(value), index)));
    return this.keep(rest.reduce<Expr>((vector, item, i) => withLane(vector, i + 1, item), op(Op.I32x4Splat, first)));
  }

  add(a: Value, b: Value): Value {
    if (typeof a === 'number' && typeof b === 'number') return a + b;
    return a === 0 ? b : b === 0 ? a : this.binary(Op.I32Add, Op.I32x4Add, a, b);
  }

  sub(a: Value, b: Value): Value {
    if (typeof a === 'number' && typeof b === 'number') return a - b;
    return b === 0 ? a : this.binary(Op.I32Sub, Op.I32x4Sub, a, b);
  }

  mul(a: Value, b: Value): Value {
    if (typeof a === 'number' && typeof b === 'number') return Math.imul(a, b);
    return this.binary(Op.I32Mul, Op.I32x4Mul, a, b);
  }

  /** For a product under 2^16, which is quicker. */
  mulSmall(a: Value, b: Value): Value {
    return this.binary(Op.I32Mul, Op.I16x8Mul, a, b);
  }

  and(a: Value, b: Value): Value {
    return a === 0 || b === 0 ? 0 : this.binary(Op.I32And, Op.V128And, a, b);
  }

  or(...values: Value[]): Value {
    return values.reduce((a, b) => (a === 0 ? b : b === 0 ? a : this.binary(Op.I32Or, Op.V128Or, a, b)));
  }

  xor(a: Value, b: Value): Value {
    return this.binary(Op.I32Xor, Op.V128Xor, a, b);
  }

  shl(a: Value, count: number): Value {
    if (typeof a === 'number') return a << count;
    return count === 0 ? a : this.keep(op(this.isVector ? Op.I32x4Shl : Op.I32Shl, a, count));
  }

  /** Shifts zeros in. */
  shr(a: Value, count: number): Value {
    if (typeof a === 'number') return a >>> count;
    return count === 0 ? a : this.keep(op(this.isVector ? Op.I32x4ShrU : Op.I32ShrU, a, count));
  }

  /** Shifts the sign in. */
  sar(a: Value, count: number | Local): Value {
    return this.keep(op(this.isVector ? Op.I32x4ShrS : Op.I32ShrS, this.expr(a), count));
  }

  /** `width` bits, from bit `from` up. */
  bits(a: Value, from: number, width: number): Value {
    return from + width === 32 ? this.shr(a, from) : this.and(this.shr(a, from), 2 ** width - 1);
  }

  min(a: Value, b: Value): Value {
    return this.isVector ? this.keep(op(Op.I32x4MinS, this.expr(a), this.expr(b))) : this.pick(this.less(a, b), a, b);
  }

  max(a: Value, b: Value): Value {
    return this.isVector ? this.keep(op(Op.I32x4MaxS, this.expr(a), this.expr(b))) : this.pick(this.less(a, b), b, a);
  }

  /** A condition. Those may be joined by {@link and} and {@link or}. */
  equal(a: Value, b: Value): Value {
    if (typeof a === 'number' && typeof b === 'number') return a === b ? -1 : 0;
    return this.binary(Op.I32Eq, Op.I32x4Eq, a, b);
  }

  less(a: Value, b: Value): Value {
    if (typeof a === 'number' && typeof b === 'number') return a < b ? -1 : 0;
    return this.binary(Op.I32LtS, Op.I32x4LtS, a, b);
  }

  pick(condition: Value, a: Value, b: Value): Value {
    if (typeof condition === 'number') return condition ? a : b;
    if (!this.isVector) return this.keep(select(condition, a, b));
    return this.keep(op(Op.V128Bitselect, this.expr(a), this.expr(b), condition));
  }

  /** Whether it holds for every pixel, as an `i32`. */
  holdsForAll(condition: Value): Expr {
    return this.isVector ? op(Op.I32x4AllTrue, this.expr(condition)) : condition;
  }

  /** `values`, or what `compute` gives where the condition holds. That is skipped if it holds nowhere. */
  replaceWhere(condition: Value, values: readonly Value[], compute: () => Value[]): Value[] {
    if (typeof condition === 'number') return condition ? compute() : [...values];
    const results = values.map((value) => this.keep(this.expr(value)));
    const replace = (code: Code): void =>
      compute().forEach((value, i) => {
        const picked = this.isVector ? this.pick(condition, value, results[i]) : value;
        code.emit(this.expr(picked)).set(results[i]);
      });
    this.code.emit(when(this.isVector ? op(Op.V128AnyTrue, condition) : condition, replace));
    return results;
  }

  private binary(scalar: Op, vector: Op, a: Value, b: Value): Local {
    return this.keep(op(this.isVector ? vector : scalar, this.expr(a), this.expr(b)));
  }
}
